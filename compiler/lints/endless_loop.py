"""Tables or rules that always call each other, so that none of them ever finishes.

A row that says "roll again" is fine, so long as some other row does not. Give one of those named a way out: a
row with a plain result, or an `if` around the call.
"""

from collections.abc import Iterator

from ...grammar.source import Span
from ...runtime.model import code
from .. import typed
from ..analysis.context import Finding, LintContext

SEVERITY = "error"


def check(linter: LintContext) -> Iterator[Finding]:
    context = linter.context
    endless = _endless(linter)
    reported: set[str] = set()
    for key in (body.key for body in linter.bodies if body.key in endless):
        path: dict[str, Span] = {}
        while key not in path and key not in reported:
            path[key], key = next(_calls(context.bodies[key].statements, endless))
        reported |= path.keys()
        circle = list(path)[list(path).index(key) :] if key in path else []
        if own := [at for at, step in enumerate(circle) if linter.is_own(path[step])]:
            circle = circle[own[0] :] + circle[: own[0]]
            circle = [step for step in circle if step not in context.table_rollers.values()]
            titles = " leads to ".join(context.bodies[step].title for step in (*circle, circle[0]))
            related = tuple((path[step], "part of the circle") for step in circle[1:8])
            help = "give one of them a way to finish without the next"
            yield Finding(path[circle[0]], f"This never ends: {titles}", help, related)


def _endless(linter: LintContext) -> set[str]:
    """Take all to be endless, and cross off each that can finish with those crossed off so far."""
    context = linter.context
    callers: dict[str, list[str]] = {
        body.key: [] for body in linter.bodies if body.key in context.declarations
    }
    pending = list(callers)
    for key in pending:
        for called in context.calls.get(key, ()):
            if called not in callers:
                pending.append(called)
            callers.setdefault(called, []).append(key)
    endless = set(callers)
    while pending:
        key = pending.pop()
        if key in endless and any(_outcomes(context.bodies[key].statements, endless)):
            endless.remove(key)
            pending += callers[key]
    return endless


def _outcomes(block: typed.Block, endless: set[str]) -> tuple[bool, bool]:
    """Whether it can give a result, and whether it can reach its end."""
    can_return = False
    for statement in block:
        if _is_stuck(statement.value, endless):
            return can_return, False
        if isinstance(statement, typed.Return):
            return True, False
        inner = [_outcomes(block, endless) for block in statement.blocks()]
        can_return |= any(returns for returns, _ in inner)
        if isinstance(statement, typed.If | typed.Switch) and not any(goes_on for _, goes_on in inner):
            return can_return, False
    return can_return, True


def _is_stuck(expr: code.Expr, endless: set[str]) -> bool:
    if isinstance(expr, typed.Invoke) and expr.key in endless:
        return True
    stuck = [_is_stuck(operand, endless) for operand in expr.operands]
    if isinstance(expr, code.When | code.Select):
        return stuck[0] or (isinstance(expr, code.When) and all(stuck[1:]))
    return any(stuck)


def _calls(block: typed.Block, endless: set[str]) -> Iterator[tuple[Span, str]]:
    for statement in typed.walk(block):
        for part in statement.value.walk():
            if isinstance(part, typed.Invoke) and part.key in endless:
                yield statement.span, part.key
