"""Notice when the number in the name of a `new` thing matters.

Exact odds treat "goblin 1" and "goblin 7" as one thing for as long as nothing tells them apart. A text that
holds such a name tells nothing until it is itself kept, compared or shown, and most are only for the log.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from .things import Template, Thing

now = count(1).__next__  # a clock, so that each question heeds only what was read after it began


def templates_in(value: Any) -> Iterator[Template]:
    """Of the `new` things whose names are part of this value's."""
    if type(value) is Thing and value.is_new:
        yield from (value.template,) if value.serial else templates_in(value.arguments)
    elif type(value) is NamingText:
        yield from value.templates
    elif isinstance(value, tuple | list):
        for item in value:
            yield from templates_in(item)


def note_read(value: Any) -> None:
    for template in templates_in(value):
        template.name_read_at = now()


def _reading(method: Callable[..., Any]) -> Any:
    def read(text: NamingText, *others: Any) -> Any:
        note_read((text, others))
        return method(text, *others)

    return read


class NamingText(str):
    """A text with the names of `new` things in it. Comparing, hashing or copying it reads them."""

    templates: frozenset[Template]

    __eq__, __ne__, __hash__, __str__ = map(_reading, (str.__eq__, str.__ne__, str.__hash__, str.__str__))
    __lt__, __le__, __gt__, __ge__ = map(_reading, (str.__lt__, str.__le__, str.__gt__, str.__ge__))

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def marked(text: str, source: Any) -> str:
    """`text`, which was made from `source`."""
    if not (templates := frozenset(templates_in(source))):
        return text
    naming = NamingText(text)
    naming.templates = templates
    return naming
