"""Lists as people type them in a flag, at a question or in the workbench."""

import re


def values_in(text: str) -> list[str]:
    """Commas separate values, except inside brackets: `daze,square(2, 3)`."""
    found = re.findall(r"(?:[^,(\[]|\([^)]*\)?|\[[^\]]*\]?)+", text)
    return [value.strip() for value in found if value.strip()]


def faces_in(text: str) -> list[int]:
    """`4, 6`, `4 6` or `4+6`. Raises ValueError with the first word that is no face."""
    words = re.findall(r"[^,\s+]+", text)
    if wrong := [word for word in words if not re.fullmatch(r"-?[0-9]{1,9}", word)]:
        raise ValueError(wrong[0])
    return [100 if word == "00" else int(word) for word in words]
