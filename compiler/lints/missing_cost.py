"""An effect with no `infliction:` cost, or one that an action enhances and that has no `power:` cost.

A cost that is left out is 0, so the effect comes free. Write the cost, even if it is 0. For something that no
action pays for, `condition` or `trait` may be the better word.
"""

from collections.abc import Iterator

from ...runtime.model import Effect
from ..analysis.actions import actions
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, effect in linter.declared(Effect):
        if not linter.written(symbol, "infliction"):
            yield Finding(
                symbol.node.span, f"`{effect.name}` has no cost", "add a line such as `infliction: 3`"
            )
    for _, lines in actions(linter):
        for line in lines:
            if line.enhances and line.symbol and not linter.written(line.symbol, "power"):
                message = f"`{line.effect.name}` is enhanced here, but has no power cost"
                related = ((line.symbol.node.span, "add a line such as `power: 2`"),)
                yield Finding(line.span, message, "this would come free", related)
