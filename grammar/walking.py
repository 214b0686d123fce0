"""Go through a syntax tree."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from attrs import fields

from . import syntax as s


def walk(nodes: Iterable[s.Node]) -> Iterator[s.Node]:
    """The nodes and all that they hold, each before its parts."""
    pending: list[Any] = list(nodes)[::-1]
    while pending:
        item = pending.pop()
        if isinstance(item, s.Node):
            yield item
        if type(item) is tuple:
            pending += item[::-1]
        elif isinstance(item, s.Node | s.Block | s.Whose):
            pending += [getattr(item, name) for name in _parts(type(item))]


@cache
def _parts(cls: type) -> list[str]:
    return [one.name for one in fields(cls) if one.eq][::-1]
