"""Between our columns, which count characters from 1, and the client's, which count its units from 0."""

from collections.abc import Callable

from attrs import frozen
from lsprotocol import types

from ..services.errors import Place


@frozen
class Positions:
    units: Callable[[str], int]  # the length of a text as the client counts it

    def position(self, text: str, line: int, column: int) -> types.Position:
        return types.Position(line - 1, self.units(text[: column - 1]))

    def of_place(self, place: Place) -> types.Range:
        """One that is past the end of its line marks the last character."""
        column = min(place.column, max(len(place.text), 1))
        return types.Range(*(self.position(place.text, place.line, at) for at in (column, place.end_column)))

    def column(self, text: str, character: int) -> int:
        count = 0
        for at, letter in enumerate(text):
            if count >= character:
                return at + 1
            count += self.units(letter)
        return len(text) + 1
