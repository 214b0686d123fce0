"""What `odds` or `simulate` found out about one expression, in a form that tables, charts and JSON share."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import frozen

from ...runtime.machine import outcomes
from ...runtime.odds.exact import Odds
from ...runtime.play import simulation
from . import values


@frozen
class Query:
    """An expression, and the values that one cell of a sweep gives to names in it."""

    text: str
    given: tuple[tuple[str, str], ...] = ()


@frozen
class Figures:
    query: Query
    chances: dict[Any, float]  # in the order of the results
    mean: float | None
    spread: float | None
    odds: Odds | None = None
    counts: dict[Any, int] | None = None

    @classmethod
    def exact(cls, query: Query, odds: Odds) -> "Figures":
        chances = {value: weight / odds.denominator for value, weight in odds.weights.items()}
        mean = None if odds.mean is None else float(odds.mean)
        return cls(
            query, chances, mean, None if mean is None else outcomes.spread(chances.items(), mean), odds=odds
        )

    @classmethod
    def sampled(cls, query: Query, counts: Counter[Any]) -> "Figures":
        trials = counts.total()
        ordered = {value: counts[value] for value in sorted(counts, key=outcomes.order)}
        chances = {value: count / trials for value, count in ordered.items()}
        if not outcomes.are_numbers(counts):
            return cls(query, chances, None, None, counts=ordered)
        mean = sum(value * count for value, count in counts.items()) / trials
        return cls(query, chances, mean, outcomes.spread(chances.items(), mean), counts=ordered)

    @property
    def is_truth(self) -> bool:
        return outcomes.are_truths(self.chances)

    @property
    def is_number(self) -> bool:
        return self.mean is not None and not self.is_truth

    @cached_property
    def trials(self) -> int:
        return sum(self.counts.values()) if self.counts else 0

    @property
    def margin(self) -> float:
        return simulation.margin(self.spread or 0, self.trials)

    def chances_by_value(self) -> dict[values.Value, Fraction | float]:
        """Fractions where they are exact."""
        chance = self.odds.chance if self.odds else self.chances.__getitem__
        return {values.value_of(value): chance(value) for value in self.chances}

    def interval(self, value: Any) -> tuple[float, float]:
        return simulation.interval((self.counts or {}).get(value, 0), self.trials)

    def at_least(self) -> dict[Any, float]:
        found, total = {}, 0.0
        for value in reversed(self.chances):
            found[value] = total = min(total + self.chances[value], 1.0)
        return found

    def as_json(self) -> dict[str, Any]:
        at_least = self.at_least() if self.is_number else {}
        rows = []
        for value, chance in self.chances.items():
            row = {"value": values.as_json(value), "probability": chance}
            if self.odds and self.odds.is_exact:
                row["fraction"] = fraction(self.odds.chance(value))
            elif self.counts:
                row |= dict(zip(("low", "high"), self.interval(value), strict=True)) | {
                    "count": self.counts[value]
                }
            rows.append(row | ({"at_least": at_least[value]} if at_least else {}))
        found = {"expression": self.query.text, "outcomes": rows, "mean": self.mean, "spread": self.spread}
        if self.query.given:
            found["parameters"] = {
                name: int(text) if text.removeprefix("-").isdecimal() else text
                for name, text in self.query.given
            }
        if not self.odds:
            ends = (None, None) if self.mean is None else (self.mean - self.margin, self.mean + self.margin)
            return found | {"mean_low": ends[0], "mean_high": ends[1], "trials": self.trials}
        if self.odds.is_exact and self.odds.mean is not None:
            found["mean_fraction"] = fraction(self.odds.mean)
        if self.odds.openings:
            found["openings"] = [
                {"answers": list(opening.answers), "mean": opening.mean} for opening in self.odds.openings
            ]
        return found | {"unresolved": self.odds.unresolved, "states": self.odds.states}


def fraction(ratio: Fraction | float) -> str:
    """Always with its `/`, so that a program can split it."""
    numerator, denominator = ratio.as_integer_ratio()
    return f"{numerator}/{denominator}"


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if 0 < chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= chance < 1 - 1e-9 else f"{chance:.2%}"


def decimal(number: float) -> str:
    return f"{round(number, 3) + 0.0:.3f}".rstrip("0").rstrip(".")
