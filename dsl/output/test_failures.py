"""Why a test failed, in the same words for `rulebrew test` and for pytest."""

import click

from ..services.test import Verdict, failure_of
from .diagnostics import render_failure
from .terminal import safe

_LAST_LINES = 40  # of a failed example's log
_HEADINGS = {
    "changed": "This differs from its snapshot (- then, + now):",
    "new": "This has no snapshot yet:",
    "stale": "This snapshot is of something that is no longer in the pack:",
}


def describe(verdict: Verdict) -> str:
    """With colour codes."""
    if verdict.outcome and (failure := failure_of(verdict)):
        log = verdict.outcome.log
        shown = ["…", *log[-_LAST_LINES:]] if len(log) > _LAST_LINES else log
        return "\n".join([*(f"  {safe(line)}" for line in shown), render_failure(failure)])
    colours = {"-": "red", "+": "green"}
    lines = (click.style(safe(line), fg=colours.get(line[0])) for line in verdict.difference)
    return "\n".join([_HEADINGS[verdict.snapshot], *lines])
