"""All that an entry says about play, as a list of facts. Snapshots record them, and `diff` compares them.

No fact depends on layout or on a description, and they keep the order of writing only where play does.
Stored snapshots hold this wording, so a change to it is a new format.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from attrs import frozen

from ...compiler.catalogue import Catalogue, Entry, Option, Row, values
from ...grammar import syntax as s
from ...grammar import unparsing
from ...runtime import model
from ...runtime.machine.things import spelled

_PRICES = ("infliction", "power")


@frozen
class Fact:
    sort: str  # "code", "field", "clause", "option", "node", "member", "row" or "result"
    label: str
    text: str = ""  # this and a clause's label can run to several lines
    price: str = ""
    formula: str = ""  # a field as written, if that is not just its value
    chance: Fraction | None = None
    above: tuple[str, ...] = ()  # the labels that it stands under
    queue: str = ""  # the facts of one queue take their turns in order
    is_inherited: bool = False  # a field that has its kind's default


def code_of(lines: Iterable[s.Line | s.TopLevel]) -> str:
    return "\n".join(unparsing.lines(lines, described=False))


def facts_of(catalogue: Catalogue, entry: Entry) -> list[Fact]:
    """An entry can have only some sorts of line, so this takes whichever there are."""
    if entry.category in ("rule", "event", "stat"):
        return [Fact("code", "", f"{_first_line(entry)}\n{code_of(entry.lines)}".strip())]
    paid = code_of(line for line in entry.lines if isinstance(line, s.ActionLine))
    clauses = [clause_fact(line) for line in entry.lines if isinstance(line, s.Clause)]
    return [
        Fact("code", "", _first_line(entry)),
        *fields(catalogue, entry),
        *sorted(clauses, key=lambda fact: fact.queue),
        *(
            Fact("clause", code_of([line]), queue="order of the preferences")
            for line in entry.lines
            if isinstance(line, s.Preference)
        ),
        *(Fact("member", line.key, queue="order") for line in entry.lines if isinstance(line, s.Name)),
        *_options(entry.options, ()),
        *nodes(entry.roots),
        *rows(entry),
        *results(catalogue, entry),
        Fact("code", "paid in order", paid),
        Fact("code", "drawing", code_of(line for line in entry.lines if isinstance(line, s.MapRow))),
        *_legend(entry),
    ]


def _first_line(entry: Entry) -> str:
    """Unless it is only the word and the name."""
    signature = unparsing.signature(entry.node)
    visibility = "" if entry.visibility == "public" else f"{entry.visibility} "
    is_told = signature or visibility or (entry.category, entry.word) == ("rule", "decision")
    return f"{visibility}{entry.word} {entry.name.key}{signature}" if is_told else ""


def clause_fact(node: s.Clause) -> Fact:
    if isinstance(node, s.Offer):
        return Fact("clause", code_of([node]), queue=f"offer in {node.decision.last.key}")
    if isinstance(node, s.Modifier):
        return Fact("clause", code_of([node]), queue=f"modify {node.stat.last.key}")
    return Fact("clause", code_of([node]), queue=f"{'before' if node.before else 'on'} {node.event.last.key}")


def fields(catalogue: Catalogue, entry: Entry) -> Iterator[Fact]:
    """Settings too. A thing's fields have their values where those can be worked out."""
    written: dict[str, list[str]] = {}
    for line in entry.lines:
        if isinstance(line, s.Property | s.Field):
            written.setdefault(line.name.key, []).append(unparsing.written(line).partition(": ")[2])
    known = values.fields_of(catalogue, entry.key) if entry.category == "thing" else {}
    if entry.is_a("action") and "lines" not in written:
        known.pop("lines", None)
    for name in sorted({*written, *known}):
        formula = ", ".join(written.get(name, ()))
        value = value_text(known[name]) if name in known else formula
        is_price = name in known and name in _PRICES and entry.is_a("effect")
        yield Fact(
            "field",
            name,
            "" if is_price else value,
            price=value if is_price else "",
            formula="" if formula == value else formula,
            is_inherited=not formula and not is_price,
        )


def _legend(entry: Entry) -> Iterator[Fact]:
    for line in sorted(
        (line for line in entry.lines if isinstance(line, s.LegendLine)), key=lambda line: line.letter
    ):
        yield Fact("field", unparsing.quoted(line.letter), ", ".join(map(unparsing.written, line.values)))


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.name} = {spelled(item)}" for key, item in value.items())
    return spelled(value)


def _options(options: tuple[Option, ...], above: tuple[str, ...]) -> Iterator[Fact]:
    """Their order is that of the answers on offer, and of their hooks."""
    for option in options:
        node, name = option.node, option.node.name.key
        does = code_of(line for line in node.block.lines if not isinstance(line, s.Option))
        terms = " ".join(filter(None, [unparsing.option_flags(node), "instead," if node.instead else ""]))
        if f"\n{unparsing.INDENT}" in does:
            text = f"{terms.rstrip(',')}\n{does}".strip()
        else:
            text = " ".join([terms, does.replace("\n", "; ")]).strip(", ")
        queue = f"order of the upgrades of {above[-1]}" if above else "order of the options"
        yield Fact("option", name, text, unparsing.option_price(node), above=above, queue=queue)
        yield from _options(option.upgrades, (*above, name))


def nodes(siblings: tuple[model.TreeNode, ...], above: tuple[str, ...] = ()) -> Iterator[Fact]:
    for node in sorted(siblings, key=lambda node: node.name.casefold()):
        yield Fact("node", label := node.key.partition(".")[2], above=above)
        yield from nodes(node.children, (*above, label))


def sorted_rows(table: Entry) -> list[tuple[Row, Fraction | None]]:
    def order(item: tuple[Row, Any]) -> tuple[int, int, str]:
        key = item[0].keys[0]
        return (
            (key.low is not None, key.low or 0, "")
            if isinstance(key, model.Band)
            else (2, 0, values.key_text(key))
        )

    return sorted(zip(table.rows, values.chances_of(table), strict=True), key=order)


def rows(table: Entry) -> Iterator[Fact]:
    for row, chance in sorted_rows(table):
        text = code_of([row.node]).partition(":")[2].removeprefix(" ").replace(f"\n{unparsing.INDENT}", "\n")
        yield Fact("row", ", ".join(map(values.key_text, row.keys)), text, chance=chance)


def results(catalogue: Catalogue, entry: Entry) -> Iterator[Fact]:
    for points, levels in values.results_of(catalogue, entry) if entry.is_a("action") else ():
        label = " and ".join(f"{effect.name} at level {level}" for effect, level in levels.items())
        yield Fact("result", label, f"from {points} {'point' if points == 1 else 'points'}")
