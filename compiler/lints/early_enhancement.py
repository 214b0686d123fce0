"""An action enhances an effect that no earlier line of it inflicts.

Lines are paid for in order, so the effect's own line must come first.
"""

from collections.abc import Iterator

from ..analysis.actions import actions
from ..analysis.context import Finding, LintContext

SEVERITY = "error"


def check(linter: LintContext) -> Iterator[Finding]:
    for action, lines in actions(linter):
        inflicted = set()
        for line in lines:
            if not line.enhances:
                inflicted.add(line.effect)
            elif line.effect not in inflicted:
                message = f"`{action.name}` enhances `{line.effect.name}` before it inflicts it"
                yield Finding(line.span, message, f"put a line `{line.effect.name}` above this one")
