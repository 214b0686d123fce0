"""Cut a row of a map into its cells. A space is never a cell, so one may stand between each two."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from .source import LOOKALIKES, Mistake, Span

BAR = "|"
EMPTY = "."  # needs no line in a legend

_PLAIN = LOOKALIKES | str.maketrans(dict.fromkeys("“”„", '"'))
_INVISIBLE = "\ufe0e\ufe0f\u200b"
_CLOSED = re.compile(r"\|[^|]*\|(?=\s+#)")


class Cell(NamedTuple):
    letter: str
    start: int
    end: int


def end_of_row(line: str, begin: int) -> int:
    """A `#` is a cell, so a comment can only come after a closing bar."""
    closed = _CLOSED.match(line, begin)
    return closed.end() if closed else len(line.rstrip())


def cells_in(text: str) -> list[Cell]:
    """An accent belongs to the letter before it."""
    cells: list[Cell] = []
    for at, character in enumerate(text.translate(_PLAIN)):
        is_joined = bool(cells) and cells[-1].end == at
        if is_joined and character in _INVISIBLE:
            cells[-1] = cells[-1]._replace(end=at + 1)
        elif is_joined and unicodedata.category(character).startswith("M"):
            cells[-1] = Cell(
                unicodedata.normalize("NFC", cells[-1].letter + character), cells[-1].start, at + 1
            )
        elif not character.isspace() and character not in _INVISIBLE:
            cells.append(Cell(unicodedata.normalize("NFC", character), at, at + 1))
    return cells


def read_row(text: str, span: Span) -> list[tuple[str, Span]]:
    """Each letter with its place. Raises Mistake where a space may have been meant as a cell."""
    cells = cells_in(text[1:].removesuffix(BAR))

    def between(start: int, end: int) -> Span:
        return span._replace(column=span.column + 1 + start, end_column=span.column + 1 + end)

    if not cells:
        raise Mistake("This row has no cells", span, f"draw an empty one as `{EMPTY}`", "bad-map")
    if bar := next((cell for cell in cells if cell.letter == BAR), None):
        help = "a bar only starts and ends a row of a map; draw this with another character"
        raise Mistake(f"`{BAR}` cannot be a cell", between(bar.start, bar.end), help, "bad-map")
    gaps = [(0, cells[0].start), *((left.end, right.start) for left, right in pairwise(cells))]
    is_spaced = all(start < end for start, end in gaps[1:])
    for start, end in gaps:
        if end - start > (1 if is_spaced or not start else 0):
            help = f"draw an empty cell as `{EMPTY}`, and put one space between all the cells or between none"
            if re.search(r"\s#\s*\w\w", text):
                help = f"if `#` starts a comment here, end the row with `{BAR}` before it"
            raise Mistake("A space is not a cell of a map", between(start, end), help, "bad-map")
    return [(cell.letter, between(cell.start, cell.end)) for cell in cells]


def read_letter(text: str, span: Span) -> str:
    """What a line of a legend has between its quotes."""
    cells = cells_in(text)
    if len(cells) != 1 or cells[0].letter == BAR:
        help = f'as in `"#": wall`. A space or a `{BAR}` cannot be a cell'
        raise Mistake("A line of a legend explains one character", span, help, "bad-map")
    return cells[0].letter
