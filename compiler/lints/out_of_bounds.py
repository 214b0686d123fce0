"""A field that is declared with a number outside its bounds.

The thing starts at the nearest bound instead. Change the number, or the bound: often that is another field,
as `max-hp` is for `hp`.
"""

import re
from collections.abc import Iterator

from ...grammar import syntax as s
from ...grammar.unparsing import written
from ...runtime.model import Blueprint
from ..analysis.context import Finding, LintContext
from ..naming.shapes import shape_of

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, thing in linter.declared(Blueprint):
        shape = shape_of(linter.context, symbol)
        last = {
            field.key: line
            for pack, line in symbol.lines()
            if isinstance(line, s.Property) and (field := shape.field(line.name.key, pack))
        }
        for spec in thing.fields:
            if not (spec.low or spec.high) or spec.name not in last:
                continue
            members = list(linter.context.symbols.by_key[spec.keys].members) if spec.keys else []
            values = linter.value(thing.key, spec.name)
            if values is None:  # it depends on values in brackets
                continue
            for node in last[spec.name].values:
                key, number = (node.label.key, node.value) if isinstance(node, s.Argument) else (None, node)
                found = values[members.index(key or members[0])] if members else values
                if re.fullmatch(r"[-+]?\d+", text := written(number)) and int(text) != found:
                    message = f"{text} is out of the bounds of `{spec.name}`, so this is {found}"
                    yield Finding(node.span, message, "change this number, or the bound")
