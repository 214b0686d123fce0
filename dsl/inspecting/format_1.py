"""How format 1 of snapshots writes syntax. Users' files hold this wording, so it must not change."""

from collections.abc import Iterable, Iterator

from ...grammar import syntax as s
from ...grammar.quoting import unescaped
from ...grammar.unparsing import sections
from ...grammar.unparsing import written as in_full


def written(node: s.AnyNode) -> str:
    if not isinstance(node, s.Line):
        return unescaped(in_full(node))
    head, *block = lines([node])
    return f"{head} {{{'; '.join(line.strip() for line in block)}}}" if block else head


def lines(nodes: Iterable[s.Line]) -> Iterator[str]:
    for node in nodes:
        for heading, body, _ in sections(node):
            inner = list(lines(body))
            if len(inner) == 1 and not isinstance(node, s.AnonymousTrait | s.Choose):
                yield f"{unescaped(heading)}, {inner[0]}"
            else:
                yield from (unescaped(heading), *(f"  {line}" for line in inner))
