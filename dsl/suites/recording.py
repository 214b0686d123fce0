"""The text of each snapshot."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from ...compiler.catalogue import Catalogue, Entry
from ...grammar.unparsing import INDENT
from ...runtime.machine.things import spelled
from ...runtime.odds.exact import Odds
from ..analysis.figures import decimal, percent
from ..inspecting import facts
from ..inspecting.facts import Fact
from ..playing.running import Outcome
from . import format_1

_MOST_RESULTS = 60  # of pinned odds, past which the rarest are summed


def of_entry(catalogue: Catalogue, entry: Entry, format: int) -> str:
    if format == 1:
        return _text(format_1.facts_of(catalogue, entry)) if entry.category in format_1.CATEGORIES else ""
    if entry.parts[0].pack in catalogue.own:
        return _text(facts.facts_of(catalogue, entry)) or f"{entry.word} {entry.name.key}"
    # Only the lines that extend it, so that the snapshot holds whatever the other pack gains.
    lines = [facts.code_of([part.node]) for part in entry.parts if part.pack in catalogue.own]
    for (row, chance), fact in zip(facts.sorted_rows(entry), facts.rows(entry), strict=True):
        if chance is not None and catalogue.pack_of(row.node) in catalogue.own:
            lines.append(f"Chance of {fact.label}: {percent(float(chance))}")
    return "\n".join(lines)


def of_general(catalogue: Catalogue, format: int) -> str:
    own = (line.node for line in catalogue.general if line.pack in catalogue.own and format > 1)
    return "\n".join(sorted(facts.code_of([node]) for node in own))


def of_example(outcome: Outcome) -> str:
    return "\n".join([*outcome.log, *(line for pin in outcome.pinned for line in _pinned(*pin))])


def _text(found: Iterable[Fact]) -> str:
    lines = (indent(_line(fact), INDENT * len(fact.above)) for fact in found if not fact.is_inherited)
    return "\n".join(filter(None, lines))


def _line(fact: Fact) -> str:
    if fact.sort == "code":
        return fact.text
    if fact.sort == "field":
        value = fact.price or fact.text
        if fact.formula:
            is_sum = value.lstrip("-").isdecimal() and not fact.formula.lstrip("+").isdecimal()
            value = f"{fact.formula}  # {value}" if is_sum else fact.formula
        return f"{fact.label}: {value}" if value else fact.label
    chance = "" if fact.chance is None else f" ({percent(float(fact.chance))})"
    head = f"{fact.price} {fact.label}{chance}".lstrip()
    if "\n" in fact.text:
        return f"{head}:\n" + indent(fact.text.strip("\n"), INDENT)
    return f"{head}: {fact.text}" if fact.text else head


def _pinned(label: str, odds: Odds) -> Iterator[str]:
    is_number = odds.mean is not None and not odds.is_truth
    yield f"Odds of {label}" + (f", mean {decimal(float(odds.mean or 0))}" if is_number else "")
    chances = {value: float(odds.chance(value)) for value in odds.weights}
    likely = (value for value, chance in chances.items() if chance >= 0.00005)
    likeliest = set(sorted(likely, key=lambda value: -round(chances[value], 12))[:_MOST_RESULTS])
    yield from (
        f"  {spelled(value)}: {percent(chance)}" for value, chance in chances.items() if value in likeliest
    )
    if len(likeliest) < len(chances):
        rest = sum(chance for value, chance in chances.items() if value not in likeliest)
        yield f"  anything else: {percent(rest)}"
