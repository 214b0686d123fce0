"""An action enhances an effect repeatedly, and each time is free, so the points never run out.

Give the effect a `power:` cost of 1 or more, or a `max-power-level:`.
"""

from collections.abc import Iterator

from ..analysis.actions import actions
from ..analysis.context import Finding, LintContext

SEVERITY = "error"


def check(linter: LintContext) -> Iterator[Finding]:
    for _, lines in actions(linter):
        for line in lines:
            if line.is_unlimited and line.power <= 0:
                message = f"`{line.effect.name}` is enhanced repeatedly for free, so this would never end"
                help = "give the effect a `power:` cost of 1 or more, or a `max-power-level:`"
                is_theirs = line.symbol and not linter.is_own(line.span)
                yield Finding(
                    linter.heading(line.symbol) if line.symbol and is_theirs else line.span, message, help
                )
