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


def check(survey: LintContext) -> Iterator[Finding]:
    mentions = survey.context.mentions
    for _, field in survey.nodes(s.Field):
        # A bare name in a default can only be another field of the same thing.
        owners = {one.name.span for one in walk(field.default or ()) if isinstance(one, s.Member)}
        read = (one for one in walk(field.default or ()) if one.span in mentions and one.span not in owners)
        moving = next((one for one in read if mentions[one.span] in _changed(survey)), None)
        if moving and mentions.get(field.name.span, field.name.span) not in _changed(survey):
            message = f"`{field.name.text}` is worked out once, and will not follow `{moving.span.text}`"
            yield Finding(field.span, message, "make it a `stat`")


@once
def _changed(survey: LintContext) -> set[Span | None]:
    """Where the fields are declared that a `set` or a `change` names, outside the examples."""
    declarations = (one for unit in survey.context.units for one in unit.declarations())
    found = set()
    for line in walk(one for one in declarations if not isinstance(one, s.Example)):
        if isinstance(line, s.Assign):
            target = line.target.callee if isinstance(line.target, s.Call) else line.target
            found.add(
                survey.context.mentions.get((target.name if isinstance(target, s.Member) else target).span)
            )
    return found
