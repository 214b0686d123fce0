"""Why a test failed, in the same words for `rulebrew test` and for pytest."""

import click

from .. import reports
from ..terminal import safe
from .suite import Verdict

_LAST_LINES = 40  # of a failed example's log
_HEADINGS = {
    "changed": "This differs from its snapshot (- then, + now):",
    "new": "This has no snapshot yet:",
    "stale": "This snapshot is of something that is no longer in the pack:",
}


def failure(verdict: Verdict) -> str:
    """With colour codes."""
    if verdict.outcome and verdict.outcome.error:
        log = verdict.outcome.log
        shown = ["…"] * (len(log) > _LAST_LINES) + list(log[-_LAST_LINES:])
        return "\n".join(
            [*(f"  {safe(line)}" for line in shown), reports.render_failure(verdict.outcome.error)]
        )
    colours = {"-": "red", "+": "green"}
    lines = (click.style(safe(line), fg=colours.get(line[0])) for line in verdict.difference)
    return "\n".join([_HEADINGS[verdict.snapshot], *lines])
