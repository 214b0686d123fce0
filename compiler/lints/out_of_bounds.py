"""A field that is declared with a number outside its bounds.

The thing starts at the nearest bound instead. Change the number, or the bound: often that is another field,
as `max-hp` is for `hp`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ...runtime.model import Blueprint
from ..linting.survey import Finding, Survey

SEVERITY = "warning"


def check(survey: Survey) -> Iterator[Finding]:
    for symbol, thing in survey.declared(Blueprint):
        last = {line.name.key: line for _, line in symbol.lines() if isinstance(line, s.Property)}
        for spec in thing.fields:
            if (spec.low or spec.high) and not spec.keys and spec.name in last:
                written, found = thing.constant(spec.name), survey.value(thing.key, spec.name)
                if written is not None and found != written:
                    message = (
                        f"The `{spec.name}` of `{thing.name}` is {found}, as {written} is out of its bounds"
                    )
                    yield Finding(last[spec.name].span, message, "change this number, or the bound")
