"""What a graph of states is made of. A node is known by its number."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import RuleError
from ..machine.requests import Done
from .renumbering import Numbering

CUT = 0  # the node for the tail of exploding dice


class Chance(NamedTuple):
    targets: Sequence[int]
    weights: Sequence[int]
    denominator: int


class Choice(NamedTuple):
    """An open decision. For each answer: where it leads, and how things are renumbered on the way."""

    targets: Sequence[int]
    answers: Sequence[Any]
    steps: Sequence[Numbering]


# A node that is not explored yet is None, and one where a rule failed is its error.
Node = Chance | Choice | Done | RuleError | None


class Made(NamedTuple):
    """How many `new` things of one template are made on the way from a node to the next."""

    most: int
    mean: float
