"""A field that is worked out from another one, which rules then change.

A field is worked out once, at the start, and does not follow. For a value that does, declare a stat:
`stat full (clock: clock) = clock.ticks is 4`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...grammar.source import Span
from ...grammar.walking import walk
from ..analysis.context import Finding, LintContext
from ..memo import once

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    mentions = linter.context.mentions
    for _, field in linter.nodes(s.Field):
        # A bare name in a default can only be another field of the same thing.
        owners = {node.name.span for node in walk(field.default or ()) if isinstance(node, s.Member)}
        read = (
            node for node in walk(field.default or ()) if node.span in mentions and node.span not in owners
        )
        moving = next((node for node in read if mentions[node.span] in _changed(linter)), None)
        if moving and mentions.get(field.name.span, field.name.span) not in _changed(linter):
            message = f"`{field.name.text}` is worked out once, and will not follow `{moving.span.text}`"
            yield Finding(field.span, message, "make it a `stat`")


@once
def _changed(linter: LintContext) -> set[Span | None]:
    """Where the fields are declared that a `set` or a `change` names, outside the examples."""
    declarations = (node for unit in linter.context.units for node in unit.declarations())
    found = set()
    for line in walk(node for node in declarations if not isinstance(node, s.Example)):
        if isinstance(line, s.Assign):
            target = line.target.callee if isinstance(line.target, s.Call) else line.target
            name = target.name if isinstance(target, s.Member) else target
            # A used pack's `set who.level to level` sets a thing up on request, and is no part of play.
            is_setter = (
                isinstance(name, s.Name) and isinstance(line.value, s.Name) and name.key == line.value.key
            )
            if linter.is_own(line.span) or not is_setter:
                found.add(linter.context.mentions.get(name.span))
    return found
