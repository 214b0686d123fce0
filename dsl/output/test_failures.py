"""Why a test failed, in the same words for `rulebrew test` and for pytest."""

import re
from collections.abc import Sequence
from textwrap import wrap

import click

from ..services.errors import Failure
from ..services.packs import SHIPPED
from ..services.test import InvariantVerdict, Verdict, failure_of
from .diagnostics import render_failure
from .terminal import safe

_LAST_LINES = 40  # of a failed game's log, and of its answers
_HEADINGS = {
    "changed": "This differs from its snapshot (- then, + now):",
    "new": "This has no snapshot yet:",
    "stale": "This snapshot is of something that is no longer in the pack:",
}


def describe(verdict: Verdict) -> str:
    """With colour codes."""
    if verdict.outcome and (failure := failure_of(verdict)):
        return "\n".join([*_indented(_last(verdict.outcome.log)), render_failure(failure)])
    colours = {"-": "red", "+": "green"}
    lines = (click.style(safe(line), fg=colours.get(line[0])) for line in verdict.difference)
    return "\n".join([_HEADINGS[verdict.snapshot], *lines])


def describe_break(verdict: InvariantVerdict, in_full: bool = False) -> str:
    """With colour codes."""
    broken, pack = verdict.broken, verdict.tested
    assert broken
    answers, log = (lines if in_full else _last(lines) for lines in (broken.answers, broken.log))
    # A shell would read a quote, a dollar or a backtick in a title, and any part of the title will do.
    title = max(re.split(r'["$`!%\\]', verdict.invariant.title), key=len)
    tested = pack.name if pack.parent == SHIPPED else f'"{pack}"' if " " in str(pack) else pack
    again = f'rulebrew test {tested} --only "{title}" --seed {broken.seed} --games 1 --verbose'
    taken = f"the answers {', '.join(answers)}" if answers else "no answers"
    heading = f"In `{broken.scene.text}`, with seed {broken.seed} and {taken}:"
    return "\n".join(
        [
            *map(safe, wrap(heading, 100, break_on_hyphens=False)),
            *_indented(log),
            render_failure(Failure.of(broken.error)),
            safe(f"To watch this game again: {again}"),
        ]
    )


def _last(lines: Sequence[str]) -> Sequence[str]:
    return ["…", *lines[-_LAST_LINES:]] if len(lines) > _LAST_LINES else lines


def _indented(log: Sequence[str]) -> list[str]:
    return [f"  {safe(line)}" for line in log]
