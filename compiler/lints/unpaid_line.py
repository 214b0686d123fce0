"""A line of an action that comes after `enhance … repeatedly`, which takes all the points that are left.

Move the line up, or give the repeated effect a `max-power-level:` so that the repeating stops.
"""

from collections.abc import Iterator
from itertools import pairwise

from ..analysis.actions import actions
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for _, lines in actions(linter):
        for line, following in pairwise(lines):
            if line.is_unlimited and line.power > 0:
                related = ((line.span, "this takes all that are left"),)
                help = f"move it up, or give `{line.effect.name}` a `max-power-level:`"
                yield Finding(following.span, "No points ever reach this line", help, related)
                break
