"""An option or an upgrade that costs potency and changes nothing.

Say what it does after a colon, or on indented lines under it. One that a rule asks for, as in
`attack has rowdy.slam`, is not reported. If the GM rules on its effect, let it `say` so.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ..analysis.context import Finding, LintContext
from ..analysis.offers import offers

SEVERITY = "warning"

_NEUTRAL = {"by": 0, "times": 1, "divided by": 1}


def check(linter: LintContext) -> Iterator[Finding]:
    for offer in offers(linter):
        node, lines = offer.node, offer.own_lines
        takes_away = node.instead and not lines  # such as a drawback of its parent
        if node.cost <= 0 or takes_away or not linter.is_own(node.span) or not all(map(_is_idle, lines)):
            continue
        if f"{offer.tag.key}.{node.name.key}" not in linter.asked_about:
            help = "change its number" if lines else f"say what it does: `{node.name.text}: on hit, …`"
            yield Finding(node.span, f"`{node.name.text}` does nothing", help)


def _is_idle(line: s.Node) -> bool:
    if not isinstance(line, s.Modifier):
        return False
    amount = (
        line.amount.operand
        if isinstance(line.amount, s.Prefix) and line.amount.operator == "+"
        else line.amount
    )
    return isinstance(amount, s.Number) and amount.value == _NEUTRAL.get(line.operation)
