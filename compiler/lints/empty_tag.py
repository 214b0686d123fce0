"""A tag with no options, so there is nothing to spend potency on.

Add a line such as `◆ shove: on hit, push target by 1`. A tag that is only a label, and that your rules ask
for by name, is not reported.
"""

from collections.abc import Iterator

from ...runtime.model import Tag
from ..analysis.context import Finding, LintContext

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for symbol, tag in linter.declared(Tag):
        if not tag.options and tag.key not in linter.asked_about:
            help = "add one, such as `◆ name: on hit, …`"
            yield Finding(linter.heading(symbol), f"The tag `{tag.name}` has no options", help)
