"""A map as its drawing, and the lines of its legend."""

from collections.abc import Iterator

from ...compiler.catalogue import Entry
from ...grammar import syntax as s
from ..prose.values import Voice
from ..prose.words import joined
from .blocks import Block, Drawing, Item, Items


def map_blocks(voice: Voice, entry: Entry) -> Iterator[Block]:
    """A map explains the letters that it draws, and a kind of map those that it declares."""
    if entry.drawing:
        yield Drawing(tuple(" ".join(row) for row in entry.drawing))
    drawn = dict.fromkeys(letter for row in entry.drawing for letter in row)
    lines = [entry.legend[letter] for letter in drawn if letter in entry.legend] or [
        line for line in entry.lines if isinstance(line, s.LegendLine)
    ]
    if lines:
        yield Items(tuple(Item(joined(map(voice.value, line.values)), line.letter) for line in lines))
