"""Obstacles that come `after` each other in a circle.

Whoever faces all of them can make progress on none. Delete one of the `after:` lines.
"""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from ...runtime.model import Obstacle
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"

_MOST_CIRCLES = 20  # each takes another search


def check(linter: LintContext) -> Iterator[Finding]:
    symbols = linter.context.symbols.by_key
    waits: dict[str, list[str]] = {}
    pending = [obstacle.key for _, obstacle in linter.declared(Obstacle)]
    for key in pending:
        if key not in waits:
            waits[key] = [
                earlier.template.blueprint.key for earlier in linter.value(key, "after") or () if earlier
            ]
            pending += waits[key]
    for _ in range(_MOST_CIRCLES):
        if not (circle := _circle(waits)):
            return
        spans = [linter.written(symbols[key], "after") or symbols[key].node.span for key in circle[:-1]]
        first = next((at for at, span in enumerate(spans) if linter.is_own(span)), 0)
        names = [f"`{symbols[key].name.text}`" for key in circle[first:-1] + circle[: first + 1]]
        related = tuple((span, "part of the circle") for span in spans if span != spans[first])
        message = f"Obstacles wait on each other: {' comes after '.join(names)}"
        yield Finding(spans[first], message, "delete one `after` in the circle", related)
        waits[circle[0]] = []


def _circle(waits: dict[str, list[str]]) -> list[str]:
    try:
        TopologicalSorter(waits).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []
