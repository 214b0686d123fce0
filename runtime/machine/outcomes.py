"""Results as plain values, which outlive their game and can pass between processes."""

from collections.abc import Collection, Iterable
from math import sqrt
from typing import Any

from ..dice.notation import Dice
from .naming import NamingText
from .things import Cells, Thing


class Name(str):
    """A thing's name, which sorts as the thing does."""

    order: tuple[Any, ...]


def portable(value: Any) -> Any:
    if isinstance(value, Thing):
        name = Name(value.name)
        name.order = value.order
        return name
    if type(value) is NamingText:
        return str(value)
    if isinstance(value, Cells):
        return Cells(value.columns, portable(value.values))
    return tuple(map(portable, value)) if isinstance(value, tuple) else value


def order(value: Any) -> tuple[Any, ...]:
    """Sorts results of any mix of types, with `none` last."""
    if isinstance(value, Name):
        return 1, value.order
    if isinstance(value, tuple):
        return 3, tuple(map(order, value))
    if isinstance(value, str | Dice):
        return 2, str(value)
    return (4,) if value is None else (0, value)


def in_order(values: Collection[Any]) -> list[Any]:
    return sorted(values, key=None if are_numbers(values) else order)


def are_numbers(values: Iterable[Any]) -> bool:
    """True and false count as 1 and 0, so that their mean is a chance."""
    return all(isinstance(value, int) for value in values)


def are_truths(values: Iterable[Any]) -> bool:
    return all(isinstance(value, bool) for value in values)


def spread(chances: Iterable[tuple[int, float]], mean: float) -> float:
    """The standard deviation."""
    return sqrt(sum(chance * (value - mean) ** 2 for value, chance in chances))
