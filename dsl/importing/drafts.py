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


def name_from(text: str, noun: str = "") -> str:
    """A name of the language, as near as can be. `noun` makes up for one that cannot stand alone."""
    letters = (
        letter if letter in "'0123456789" or unicodedata.category(letter)[0] in "LM" else " "
        for letter in text.translate(LOOKALIKES)
    )
    name = ""
    for word in "".join(letters).split():
        word = word.replace("'", "") if re.search(r"\d|''", word) else word.strip("'")
        if re.match(r"\d|[dD](\d|[fF]$)", word):  # no part may start with a digit, or look like dice
            name = f"{name or noun or 'n'}_{word}"
        elif word:
            name = f"{name}-{word}".lstrip("-")
    is_taken = name.casefold() in (*RESERVED, "true", "false", "none")
    return f"{name}-{noun}".strip("-") if is_taken or not name else name
