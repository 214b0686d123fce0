"""Plain words as they stand between quotes in a file, and back."""

import re

_SPECIAL = r'["“”\\{}]'


def quoted(text: str) -> str:
    return f'"{escaped(text)}"'


def escaped(text: str) -> str:
    return re.sub(_SPECIAL, r"\\\g<0>", text)


def unescaped(text: str) -> str:
    return re.sub(rf"\\({_SPECIAL})", r"\1", text)
