"""Small packs to start from."""

import re
from pathlib import Path

from ...grammar.quoting import escaped

_HERE = Path(__file__).parent


def starter(name: str, title: str, used: str | None) -> str:
    """`used` is as it stands on a `uses` line."""
    stem = "alone" if used is None else used if (_HERE / f"{used}.rules") in _HERE.iterdir() else "other"
    words = {"NAME": name, "TITLE": escaped(title), "USED": used or ""}
    return re.sub(
        "|".join(words), lambda found: words[found[0]], (_HERE / f"{stem}.rules").read_text("utf-8")
    )
