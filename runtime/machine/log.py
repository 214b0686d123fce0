"""The narration of a game, and numbers that remember how they came about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import define

from ..errors import MAX_LOG_LINES, capital, past_limit

# A total kept through a long loop would otherwise list every turn of it.
MAX_WORKING_LENGTH = 200
_MOST_WORKINGS = 500


@define(eq=False)
class Line:
    depth: int
    text: str
    shown: bool = True
    about: Any = None  # lets the next line take this one over


# What a running rule has put in the log so far.
SILENT, SPOKEN_FOR, SPOKEN, HEADED = range(4)


class Log:
    """A line is indented under each rule that is still running and has already spoken.

    A rule's own lines stand level with each other, except that all of them stand under its `reads` line.
    """

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.stack: Sequence[Any] = ()
        self.workings: dict[tuple[Any, ...], Any] = {}  # how stats were modified, by stat and arguments
        self.hushed = 0  # how many `quietly` sentences are under way

    def say(self, text: str, *, aside: bool = False, is_heading: bool = False, about: Any = None) -> Line:
        """Add a line. Nothing is indented under an `aside`."""
        if self.hushed:
            return Line(0, text)
        if len(self.lines) >= MAX_LOG_LINES:
            error = past_limit("This never seems to end: its log is too long", f"{MAX_LOG_LINES:,} lines")
            error.code = "never-ends"
            raise error
        *callers, speaker = self.stack
        depth = sum(
            caller.voice >= SPOKEN or (caller.voice == SPOKEN_FOR and not caller.wants_value)
            for caller in callers
        )
        self.lines.append(line := Line(depth + (speaker.voice == HEADED), capital(text), about=about))
        if not aside:
            speaker.voice = max(speaker.voice, HEADED if is_heading else SPOKEN)
            # A rule called for its value speaks for a silent caller, so that a hit stands under its roll.
            while len(callers) > 1 and (caller := callers.pop()).wants_value:
                caller.voice = caller.voice or SPOKEN_FOR
        return line

    def note(self, stat: tuple[Any, ...], working: Any) -> None:
        """Keep the latest few, with the newest last."""
        self.workings.pop(stat, None)
        self.workings[stat] = working
        if len(self.workings) > _MOST_WORKINGS:
            del self.workings[next(iter(self.workings))]

    def text(self) -> list[str]:
        return ["  " * line.depth + line.text for line in self.lines if line.shown]


class Worked(int):
    """A number with its working, `14 + 5 + 2 (flat-footed)`. It exists only while a log is kept.

    It equals and hashes as the plain number, so narration never changes a game.
    """

    working: str
    rolls: tuple[Line, ...]

    def __new__(cls, value: int, working: str, rolls: tuple[Line, ...] = ()) -> Worked:
        worked = super().__new__(cls, value)
        worked.working, worked.rolls = (
            (working, rolls) if len(working) <= MAX_WORKING_LENGTH else (str(value), ())
        )
        return worked

    def __add__(self, other: Any) -> Any:
        return combine(self, "+", other, int.__add__(self, other))

    def __radd__(self, other: Any) -> Any:
        return combine(other, "+", self, int.__radd__(self, other))

    def __sub__(self, other: Any) -> Any:
        return combine(self, "-", other, int.__sub__(self, other))

    def __rsub__(self, other: Any) -> Any:
        return combine(other, "-", self, int.__rsub__(self, other))

    def __mul__(self, other: Any) -> Any:
        return combine(self, "×", other, int.__mul__(self, other))

    def __rmul__(self, other: Any) -> Any:
        return combine(other, "×", self, int.__rmul__(self, other))

    def __floordiv__(self, other: Any) -> Any:
        return combine(self, "/", other, int.__floordiv__(self, other))


def without_working(value: Any) -> Any:
    """A number without the working that it carries for the log."""
    return int(value) if type(value) is Worked else value


def combine(left: int, sign: str, right: int, value: int) -> Any:
    if value is NotImplemented:
        return value
    first, second = working_of(left), working_of(right)
    if second == ("0" if sign in "+-" else "1"):
        return left
    if sign == "+" and first == "0":
        return right
    if sign in "×/" and _is_sum(first):
        first = f"({first})"
    if sign != "+" and (_is_sum(second) or second.startswith("-")):
        second = f"({second})"
    if sign == "+" and second.startswith("-"):
        sign, second = "-", second[1:]
    return Worked(value, f"{first} {sign} {second}", getattr(left, "rolls", ()) + getattr(right, "rolls", ()))


def labelled(number: int, label: str) -> int:
    working = working_of(number)
    return Worked(number, f"{int(number) if _is_sum(working) else working} ({label})") if label else number


def working_of(number: int) -> str:
    return number.working if isinstance(number, Worked) else str(number)


def equation(number: int) -> str:
    """`6 + 3 = 9`. The rolls that this shows no longer need lines of their own."""
    for line in getattr(number, "rolls", ()):
        line.shown = False
    working, value = working_of(number), str(int(number))
    return working if working == value else f"{working} = {value}"


def _is_sum(working: str) -> bool:
    return " + " in working or " - " in working
