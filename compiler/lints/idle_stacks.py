"""`stacks` where it is always 1: in a trait with no `max-stacks:`, or in an `on apply` hook.

Giving a trait again adds a stack only up to its `max-stacks`. That sets off `on renew`, and not `on apply`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...grammar.walking import walk
from ...runtime.model import Trait
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(survey: LintContext) -> Iterator[Finding]:
    for symbol, trait in survey.declared(Trait):
        for _, line in symbol.lines():
            is_applying = isinstance(line, s.Hook) and line.event.last.key == "apply"
            for use in _uses(survey, line):
                if survey.value(trait.key, "max-stacks") == 1:
                    yield Finding(
                        use.span, f"`{trait.name}` never has more than 1 stack", "add `max-stacks:`"
                    )
                elif is_applying:
                    yield Finding(use.span, "`on apply` runs only for the first stack", "use `on renew`")


def _uses(survey: LintContext, line: s.Node) -> list[s.Name]:
    """The trait's own `stacks`: not a field or a local of that name, nor `who.stacks(…)`."""
    nodes = list(walk([line]))
    others = {one.name.span for one in nodes if isinstance(one, s.Member | s.Let)}
    return [
        one
        for one in nodes
        if isinstance(one, s.Name) and one.key == "stacks"
        if one.span not in others and one.span not in survey.context.mentions
    ]
