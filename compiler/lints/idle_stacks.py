"""`stacks` where it is always 1: in a trait with no `max-stacks:`, or in an `on apply` hook.

Giving a trait again adds a stack only up to its `max-stacks`. That sets off `on renew`, and not `on apply`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...grammar.walking import walk
from ...runtime.model import Trait
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, trait in linter.declared(Trait):
        for _, line in symbol.lines():
            is_applying = isinstance(line, s.Hook) and line.event.last.key == "apply"
            for use in _uses(linter, line):
                if linter.value(trait.key, "max-stacks") == 1:
                    yield Finding(
                        use.span, f"`{trait.name}` never has more than 1 stack", "add `max-stacks:`"
                    )
                elif is_applying:
                    yield Finding(use.span, "`on apply` runs only for the first stack", "use `on renew`")


def _uses(linter: LintContext, line: s.Node) -> list[s.Name]:
    """The trait's own `stacks`: not a field or a local of that name, nor `who.stacks(…)`."""
    nodes = list(walk([line]))
    others = {node.name.span for node in nodes if isinstance(node, s.Member | s.Let)}
    return [
        node
        for node in nodes
        if isinstance(node, s.Name) and node.key == "stacks"
        if node.span not in others and node.span not in linter.context.mentions
    ]
