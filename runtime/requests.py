"""What a stopped machine asks of its driver."""

from typing import Any, NamedTuple

from .dice import Dice
from .things import Thing


class Roll(NamedTuple):
    """Answered with the total, or with every kept die, highest first, if `each`."""

    dice: Dice
    each: bool


class Answer(NamedTuple):
    """A named answer of a `choose` block."""

    name: str
    description: str


class Decision(NamedTuple):
    """Answered with one of `answers`: an Answer, a tag's option, or any value. The first is the default."""

    chooser: Thing | None
    question: str
    answers: tuple[Any, ...]


class Measure(NamedTuple):
    """`chance(…)` or `mean(…)`: answered with the mean result of a procedure run from here."""

    procedure: str
    arguments: tuple[Any, ...]


class Done(NamedTuple):
    result: Any


Request = Roll | Decision | Measure | Done
