"""A modifier, or a hook on an event, in an effect that is over at once.

An effect with no `lasts:` line only runs its `on apply`. Add a line such as `lasts: save-ends`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...runtime.model import MOMENTS, Effect
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, effect in linter.declared(Effect):
        for pack, line in symbol.lines() if effect.lasts is None else ():
            is_moment = (
                isinstance(line, s.Hook)
                and line.event.last.key in set(MOMENTS) - {"renew"}
                and not linter.meaning(pack, line.event, "event")
            )
            if (
                isinstance(line, s.Hook | s.Modifier)
                and not is_moment
                and effect.key not in linter.given_a_duration
            ):
                message = f"`{effect.name}` is over at once, so this line never takes effect"
                yield Finding(line.span, message, "say how long it lasts, with a `lasts:` line")
