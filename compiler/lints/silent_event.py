"""A hook that can never run, because nothing signals its event.

Write `signal EVENT(…)` in the rule where it happens. `on overcome` belongs in an obstacle that has
`successes:`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...runtime.model import Obstacle, Trait
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    hooks = linter.nodes(s.Hook)
    called = set().union(*linter.context.calls.values()) if hooks else set()
    for pack, hook in hooks:
        event = linter.meaning(pack, hook.event, "event")
        if event and event.key not in called:
            name = event.name.text
            call = f"{name}(…)" if event.node.parameters else name
            help = f"write `signal {call}` in the rule where it happens"
            yield Finding(hook.span, f"Nothing signals `{name}`, so this never runs", help)
    for symbol, trait in linter.declared(Trait):
        if isinstance(trait, Obstacle) and linter.value(trait.key, "successes") != 0:
            continue
        for pack, line in symbol.lines():
            if (
                isinstance(line, s.Hook)
                and line.event.last.key == "overcome"
                and not linter.meaning(pack, line.event, "event")
            ):
                help = (
                    "add a `successes:` line"
                    if isinstance(trait, Obstacle)
                    else "only an obstacle is; write `on end`"
                )
                yield Finding(line.span, f"`{trait.name}` is never overcome, so this never runs", help)
