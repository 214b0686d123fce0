"""An effect with a `power:` cost that never looks at its `power-level`.

Enhancing it takes points and changes nothing. Use `power-level` in one of its lines, as in
`deal 3 + power-level to holder`, or delete the cost.
"""

from collections.abc import Iterator
from contextlib import suppress

from ...runtime.errors import RuleError
from ...runtime.machine.evaluation import link
from ...runtime.machine.things import Held
from ...runtime.machine.world import World
from ...runtime.model import Clause, Effect, Modifier, code
from .. import typed
from ..analysis.context import Finding, LintContext
from ..bodies.scope import aspect_of_held
from ..memo import once

SEVERITY = "warning"

_LEVEL = code.const("level")


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, effect in linter.declared(Effect):
        span = linter.written(symbol, "power")
        if (
            not span
            or not linter.value(effect.key, "power")
            or linter.value(effect.key, "max-power-level") == 0
        ):
            continue
        if not _reads_own_level(linter, effect) and effect.key not in _levels_read(linter):
            message = f"`{effect.name}` has a power cost, but its power level is never used"
            where = span if linter.is_own(span) else linter.heading(symbol)
            yield Finding(where, message, "use `power-level` in one of its lines, or delete the cost")


def _reads_own_level(linter: LintContext, effect: Effect) -> bool:
    context = linter.context
    clauses = [clause for clause in effect.clauses if not _is_switched_off(linter, effect, clause)]
    for clause in clauses:
        for key in filter(None, (clause.body, clause.guard if isinstance(clause, Modifier) else None)):
            for part in linter.parts(context.bodies[key]):
                if (
                    isinstance(part, code.Apply)
                    and part.operation in ("own-aspect", "aspect")
                    and part.operands[2] == _LEVEL
                ):
                    return True
                if clause.channel == "lasts" and isinstance(part, code.Named):  # a duration can read it too
                    clauses += [
                        clause for clause in context.blueprints[part.key].clauses if clause not in clauses
                    ]
    return False


def _is_switched_off(linter: LintContext, effect: Effect, clause: Clause) -> bool:
    """A kind may give all its effects a hook whose `if` looks at a field that this one leaves empty."""
    first = linter.context.bodies[clause.body].statements[0]
    if not isinstance(first, typed.If) or first.otherwise or effect.parameters:
        return False
    this = aspect_of_held("trait")
    for test in _all_needed(first.value):
        if all(
            isinstance(part, code.Const | code.Field) or part in this.walk() or _is_plain(part)
            for part in test.walk()
        ):
            with suppress(RuleError):
                if not link(test, linter.game)(
                    World(linter.game), [None, Held(linter.game.named(effect.key))]
                ):
                    return True
    return False


def _all_needed(test: code.Expr) -> list[code.Expr]:
    if isinstance(test, code.When) and test.operands[2] is code.FALSE:
        return [*_all_needed(test.operands[0]), *_all_needed(test.operands[1])]
    return [test]


def _is_plain(part: code.Expr) -> bool:
    return isinstance(part, code.Apply) and part.operation in ("count", "not", "is", "is not", "<", ">")


@once
def _levels_read(linter: LintContext) -> set[str]:
    """The traits that some `who.power-level(…)` names."""
    return {
        part.operands[1].key
        for part in linter.all_parts
        if isinstance(part, code.Apply) and part.operation == "aspect" and part.operands[2] == _LEVEL
        if isinstance(part.operands[1], code.Named)
    }
