"""`held:` and `keeps:`, which say what comes of giving a trait to someone who has it."""

from collections.abc import Callable
from typing import Any

from ...grammar import syntax as s
from ..context import Context
from ..diagnostics import one_of
from ..memo import once
from ..naming.shapes import HOLDING, Written


def settings(context: Context, find: Callable[[str], Written | None]) -> dict[str, Any]:
    """The settings that `find` has a line for, as the fields of a `model.Trait`."""
    return {name: _word(context, name, written) for name in HOLDING if (written := find(name))}


@once
def _word(context: Context, name: str, written: Written) -> str:
    node, words = written.values[0], HOLDING[name]
    if isinstance(node, s.Name) and node.key in words and len(written.values) == 1:
        return node.key
    about = "whether each source's counts apart" if name == "held" else "which duration stays"
    message = f"`{name}` says in one word {about} when a trait is given again"
    span = node.span.to(written.values[-1].span)
    context.report.error("wrong-values", message, span, one_of(span.text.casefold(), words))
    return words[0]
