"""A step (`>` or `»`) toward a condition that is in no tree.

There is no path to walk, so the first step gives the condition outright, and with none of a tree's duration.
Put the condition in a tree (`extend tree footing`, then `brittle under slowed`), or write `give … to target`.
"""

from collections.abc import Iterator

from ...grammar import syntax as s
from ..analysis.context import Finding, LintContext
from ..declarations import trees

SEVERITY = "warning"


def check(linter: LintContext) -> Iterator[Finding]:
    for pack, step in linter.nodes(s.Step):
        goal = linter.meaning(pack, step.toward, "thing")
        is_local = step.toward.span in linter.context.mentions
        if goal and not is_local and goal.key not in trees.places(linter.context):
            name, who = goal.name.text, step.who.span.text if step.who else "target"
            help = f"put it in a tree, or write `give {step.toward.span.text} to {who}`"
            yield Finding(step.toward.span, f"`{name}` is in no tree, so there are no steps toward it", help)
