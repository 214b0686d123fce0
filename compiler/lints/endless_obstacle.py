"""An obstacle that can neither end nor be overcome, so whoever meets it has it for good.

Say how many `successes:` overcome it, or how long it `lasts:`, or let a rule `remove` it.
"""

from collections.abc import Iterator

from ...runtime.model import Obstacle, code
from .. import typed
from ..analysis.context import EXPIRE, REMOVE, Finding, LintContext
from ..memo import once

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, obstacle in linter.declared(Obstacle):
        is_timed = obstacle.lasts is not None and obstacle.lasts.casefold() != "forever"
        if is_timed or linter.value(obstacle.key, "successes") != 0 or _ends_itself(linter, obstacle):
            continue
        if obstacle.key not in _ended_by_rules(linter) | linter.given_a_duration:
            message = f"`{obstacle.name}` can neither end nor be overcome"
            yield Finding(linter.heading(symbol), message, "add a `successes:` line, or a `lasts:` line")


def _ends_itself(linter: LintContext, obstacle: Obstacle) -> bool:
    return any(
        (isinstance(part, code.Apply) and part.operation == "end")
        or (
            isinstance(part, typed.Invoke)
            and part.key in (REMOVE, EXPIRE)
            and not isinstance(part.operands[0], code.Named)
        )
        for clause in obstacle.clauses
        for part in linter.parts(linter.context.bodies[clause.body])
    )


@once
def _ended_by_rules(linter: LintContext) -> set[str]:
    ended = (call.operands[0] for key in (REMOVE, EXPIRE) for call in linter.calls_of(key))
    return {operand.key for operand in ended if isinstance(operand, code.Named)}
