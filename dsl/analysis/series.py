"""Arrange the figures of several expressions, or of a sweep, as named series over one axis."""

from collections.abc import Sequence

from attrs import evolve, frozen

from ...runtime.machine import outcomes
from ...runtime.machine.things import spelled
from .figures import Figures


@frozen
class Series:
    name: str
    points: list[float]
    is_chance: bool
    across: str = ""  # the value of a sweep's second parameter


@frozen
class Sheet:
    axis: str
    labels: list[str]
    series: list[Series]
    is_sweep: bool = False


def by_result(found: Sequence[Figures]) -> Sheet:
    """One series for each expression: the chance of each result."""
    # True is not 1 here.
    chances = [
        {(isinstance(value, bool), value): chance for value, chance in figures.chances.items()}
        for figures in found
    ]
    results = sorted(
        {key for side in chances for key in side}, key=lambda key: (key[0], outcomes.order(key[1]))
    )
    series = [
        Series(figures.query.text, [mine.get(key, 0.0) for key in results], is_chance=True)
        for figures, mine in zip(found, chances, strict=True)
    ]
    return Sheet("result", [spelled(value) for _, value in results], series)


def by_parameter(found: Sequence[Figures]) -> Sheet:
    """A number gives its mean, a truth its chance, and any other result a series for each of its values."""
    groups: dict[str, dict[str, list[Figures]]] = {}
    for figures in found:
        across = ", ".join(f"{name} {value}" for name, value in figures.query.given[1:])
        groups.setdefault(figures.query.text, {}).setdefault(across, []).append(figures)
    series = []
    for text, columns in groups.items():
        every = [figures for column in columns.values() for figures in column]
        if all(figures.mean is not None for figures in every):
            is_chance = all(figures.is_truth for figures in every)
            series += [
                Series(text, [figures.mean or 0 for figures in column], is_chance, across)
                for across, column in columns.items()
            ]
            continue
        for value in sorted({value for figures in every for value in figures.chances}, key=outcomes.order):
            name = spelled(value) if len(groups) == 1 else f"{text} is {spelled(value)}"
            series += [
                Series(name, [figures.chances.get(value, 0) for figures in column], True, across)
                for across, column in columns.items()
            ]
    labels = list(dict.fromkeys(figures.query.given[0][1] for figures in found))
    return Sheet(found[0].query.given[0][0], labels, series, is_sweep=True)


def sheet_of(found: Sequence[Figures]) -> Sheet:
    return by_parameter(found) if found[0].query.given else by_result(found)


def sheet_to_chart(found: Sequence[Figures]) -> Sheet:
    return by_parameter(found) if found[0].query.given else _without_tails(by_result(found))


def _without_tails(sheet: Sheet) -> Sheet:
    """Of many results, leave out those at each end that are too unlikely to be seen."""
    if len(sheet.labels) <= 30:
        return sheet
    tallest = [max(column) for column in zip(*(curve.points for curve in sheet.series), strict=True)]
    least = max(tallest) / 1000
    seen = [at for at, chance in enumerate(tallest) if chance >= least]
    kept = slice(seen[0], seen[-1] + 1)
    return evolve(
        sheet,
        labels=sheet.labels[kept],
        series=[evolve(curve, points=curve.points[kept]) for curve in sheet.series],
    )


def title_of(series: Series, sheet: Sheet) -> str:
    if not series.across:
        return series.name
    return (
        series.across
        if all(curve.name == series.name for curve in sheet.series)
        else f"{series.name}, {series.across}"
    )
