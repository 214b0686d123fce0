"""`.rules` text in the making, with the row that each line comes from."""

import re
import unicodedata

from attrs import Factory, define

from ...grammar.parser import RESERVED
from ...grammar.source import LOOKALIKES
from .sheets import RowError

DICE = r"\d*[dD](?:\d+|%)"


@define
class Draft:
    lines: list[tuple[int, str]] = Factory(list)
    errors: list[RowError] = Factory(list)
    notes: list[str] = Factory(list)

    def add(self, number: int, line: str) -> None:
        self.lines.append((number, line))

    def keep_as_comment(self, number: int, text: str, indent: str = "") -> None:
        self.add(number, f"{indent}# {text}")
        self.notes.append(f"Row {number} is kept as a comment: {text}")


def quoted(text: str) -> str:
    return f'"{escaped(text)}"'


def escaped(text: str) -> str:
    return re.sub(r'["“”\\{}]', r"\\\g<0>", text)


def name_from(text: str, noun: str = "") -> str:
    """A name of the language, as near as can be. `noun` makes up for one that cannot stand alone."""
    kept = "".join(
        one if one == "'" or unicodedata.category(one)[0] in "LM" or one in "0123456789" else " "
        for one in text.translate(LOOKALIKES)
    )
    name = ""
    for word in filter(
        None, (re.sub(r"^'+|'+$|'+(?=[\d'])|(?<=')\w*?\d\w*", "", word) for word in kept.split())
    ):
        is_glued = re.match(r"\d|[dD](\d|[fF]$)", word)  # no part may start with a digit, or look like dice
        name = (
            f"{name or noun or 'n'}{'_' * (not name.endswith(tuple('abcefghijklmnopqrstuvwxyz')))}{word}"
            if is_glued
            else f"{name}-{word}".lstrip("-")
        )
    return (
        f"{name}-{noun}".strip("-")
        if not name or name.casefold() in (*RESERVED, "true", "false", "none")
        else name
    )
