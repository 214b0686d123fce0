"""Declarations as format 1 of snapshots has them. Users' files hold this wording, so it must not change.

It loses the nesting of blocks and the order of options, and holds only things, trees and tables.
"""

from collections.abc import Iterable, Iterator

from ...compiler.catalogue import Catalogue, Entry, Option, values
from ...grammar import syntax as s
from ...grammar import unparsing
from ...grammar.quoting import unescaped
from ..inspecting import facts
from ..inspecting.facts import Fact

CATEGORIES = ("thing", "tree", "table")

_SETTINGS = ("reads", "has", "lasts", "held-by", "given-by", "step", "roll", "columns")


def facts_of(catalogue: Catalogue, entry: Entry) -> Iterator[Fact]:
    written = _settings(catalogue, entry)
    known = values.fields_of(catalogue, entry.key) if entry.category == "thing" else {}
    for name, value in sorted(known.items()):
        if entry.is_a("effect") and name in ("infliction", "power"):
            yield Fact("field", name, price=facts.value_text(value))
        elif name in written and not (name == "lines" and entry.is_a("action")):
            yield Fact("field", name, facts.value_text(value))
    yield from (Fact("field", name, text) for name, text in sorted(written.items()) if name not in known)
    yield from (Fact("clause", _flat(line)) for line in entry.lines if isinstance(line, s.Clause))
    yield from _options(entry.options, ())
    yield from facts.nodes(entry.roots)
    for row, chance in facts.sorted_rows(entry):
        text = ", ".join(unescaped(unparsing.written(cell)) for cell in row.node.values)
        label = ", ".join(map(values.key_text, row.keys))
        yield Fact("row", label, text or "; ".join(map(_flat, row.node.body)), chance=chance)
    lines = (Fact("result", _flat(line)) for line in entry.lines if isinstance(line, s.ActionLine))
    yield from list(facts.results(catalogue, entry)) or lines


def _settings(catalogue: Catalogue, entry: Entry) -> dict[str, str]:
    """The last line of a name stands, but `has:` lines add up. What a used pack has gained is left out."""
    released = {*_SETTINGS, *(field.name for field in entry.fields if not field.is_later)}
    found: dict[str, str] = {}
    for part in entry.parts:
        for line in part.node.block.lines:
            if isinstance(line, s.Property) and (part.pack in catalogue.own or line.name.key in released):
                name, text = line.name.key, _flat(line).partition(": ")[2]
                found[name] = f"{found[name]}, {text}" if name == "has" and name in found else text
    return found


def _options(options: tuple[Option, ...], above: tuple[str, ...]) -> Iterator[Fact]:
    for option in sorted(options, key=lambda option: option.node.name.key):
        node = option.node
        flags = ["repeatable"] if node.repeatable else []
        flags += [f"only if {unescaped(unparsing.written(node.offered))}"] if node.offered else []
        does = "; ".join(_flat(line) for line in node.block.lines if not isinstance(line, s.Option))
        text = (f"({', '.join(flags)}) " if flags else "") + ("instead, " if node.instead else "") + does
        yield Fact("option", node.name.key, text.rstrip(", "), unparsing.option_price(node), above=above)
        yield from _options(option.upgrades, (*above, node.name.key))


def _flat(node: s.Line) -> str:
    head, *block = _lines([node])
    return f"{head} {{{'; '.join(block)}}}" if block else head


def _lines(nodes: Iterable[s.Line]) -> Iterator[str]:
    for node in nodes:
        for heading, body, _ in unparsing.sections(node):
            inner = list(_lines(body))
            if len(inner) == 1 and not isinstance(node, s.AnonymousTrait | s.Choose):
                yield f"{unescaped(heading)}, {inner[0]}"
            else:
                yield from (unescaped(heading), *inner)
