"""Go through a syntax tree."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from . import syntax as s


def walk(nodes: Iterable[s.Node]) -> Iterator[s.AnyNode]:
    """The nodes and all that they hold, each before its parts."""
    pending: list[Any] = list(nodes)[::-1]
    while pending:
        item = pending.pop()
        if isinstance(item, s.Node):
            yield cast(s.AnyNode, item)
        if type(item) is tuple:
            pending += item[::-1]
        elif isinstance(item, s.Node | s.Block | s.Whose):
            pending += [getattr(item, name) for name in reversed(s.compared_fields(type(item)))]
