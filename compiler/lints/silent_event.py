"""A hook that can never run, because nothing signals its event.

Write `signal EVENT(…)` in the rule where it happens. `on overcome` belongs in an obstacle that has
`successes:`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...runtime.model import Obstacle, Trait
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(survey: LintContext) -> Iterator[Finding]:
    hooks = survey.nodes(s.Hook)
    called = set().union(*survey.context.calls.values()) if hooks else set()
    for pack, hook in hooks:
        event = survey.meaning(pack, hook.event, "event")
        if event and event.key not in called:
            name = event.name.text
            help = f"write `signal {name}{'(…)' * bool(event.node.parameters)}` in the rule where it happens"
            yield Finding(hook.span, f"Nothing signals `{name}`, so this never runs", help)
    for symbol, trait in survey.declared(Trait):
        if isinstance(trait, Obstacle) and survey.value(trait.key, "successes") != 0:
            continue
        for pack, line in symbol.lines():
            if (
                isinstance(line, s.Hook)
                and line.event.last.key == "overcome"
                and not survey.meaning(pack, line.event, "event")
            ):
                help = (
                    "add a `successes:` line"
                    if isinstance(trait, Obstacle)
                    else "only an obstacle is; write `on end`"
                )
                yield Finding(line.span, f"`{trait.name}` is never overcome, so this never runs", help)
