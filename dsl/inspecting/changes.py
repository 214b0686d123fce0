"""What differs between two compiled games, in the games' own names."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from ...compiler.compile import Compiled
from ...grammar import syntax as s
from ...runtime import model
from ...runtime.machine.things import spelled
from ...runtime.odds.exact import Odds
from ..analysis.figures import decimal
from .facts import Fact, facts_of, procedure_of
from .format_1 import written

SORTS = ("added", "removed", "repriced", "changed", "odds")

_MOST_RESULTS = 12  # past this many numbers, only their mean is compared
_SUBJECT = re.compile(r"(?:on|before|modify) [^ ,]+")

Label = tuple[str, int]


@frozen
class Change:
    sort: str
    kind: str
    name: str
    part: str = ""
    before: str | float | None = None  # a chance or a mean, for odds
    after: str | float | None = None

    def __str__(self) -> str:
        if self.sort == "odds":
            return f"{self.name}: {self.part} {' → '.join(self.figures)}"
        subject = f"{self.kind} {self.name}".strip() + f": {self.part}" * bool(self.part)
        values = " → ".join(str(one) or "nothing" for one in (self.before, self.after) if one is not None)
        return subject + (f"{':' if self.sort != 'repriced' else ''} {values}" if values else "")

    @property
    def figures(self) -> list[str]:
        """With as many decimals as it takes to tell the two apart."""
        numbers = [one for one in (self.before, self.after) if isinstance(one, float)]
        if self.part == "mean":
            return list(map(decimal, numbers))
        return next(
            (
                shown
                for places in (1, 2, 3)
                if len(set(shown := [f"{one:.{places}%}" for one in numbers])) > 1
            ),
            [f"{one:.6%}" for one in numbers],
        )


def compare(old: Compiled, new: Compiled) -> list[Change]:
    before, after = _by_name(old), _by_name(new)
    changes: list[Change] = []
    for name in sorted(before.keys() | after.keys()):
        was, now = (side.get(name) for side in (before, after))
        if was and now and was.word == now.word:
            changes += _compare((old, was), (new, now))
        else:
            changes += [
                Change(sort, one.word, one.name) for sort, one in (("removed", was), ("added", now)) if one
            ]
    was_top, now_top = _top_level(old), _top_level(new)
    changes += [Change("added", "", "for everyone", line) for line in sorted((now_top - was_top).elements())]
    return changes + [
        Change("removed", "", "for everyone", line) for line in sorted((was_top - now_top).elements())
    ]


def _by_name(compiled: Compiled) -> dict[str, model.Declaration]:
    """Packs may have been renamed. Of two with one name, the one that hides the other is told apart."""
    found: dict[str, model.Declaration] = {}
    for key, symbol in compiled.context.symbols.by_key.items():
        if declaration := compiled.context.declarations.get(key):
            name = symbol.name.key
            while name in found:
                name += "'"
            found[name] = declaration
    return found


def _top_level(compiled: Compiled) -> Counter[str]:
    nodes = (node for unit in compiled.context.units for node in unit.declarations())
    return Counter(written(node) for node in nodes if isinstance(node, s.Hook | s.Modifier))


def _compare(*sides: tuple[Compiled, model.Declaration]) -> Iterator[Change]:
    declaration = sides[1][1]
    kind, name = declaration.word, declaration.name
    was_text, now_text = (procedure_of(compiled.context.symbols.by_key[one.key]) for compiled, one in sides)
    for sort, a, b, c, d in difflib.SequenceMatcher(None, was_text, now_text, autojunk=False).get_opcodes():
        if sort != "equal":
            yield Change(
                "changed",
                kind,
                name,
                "",
                *("; ".join(map(str.strip, part)) for part in (was_text[a:b], now_text[c:d])),
            )
    was, now = (facts_of(compiled, one.key) for compiled, one in sides)
    if all(any(fact.chance is not None for fact in side) for side in (was, now)):
        yield from _odds(kind, name, *map(_shares, (was, now)))
        was, now = ([fact for fact in side if fact.chance is None] for side in (was, now))
    before, after = map(_by_label, (was, now))
    if kind == "names":  # members rank as they are written
        orders = [
            ", ".join(key[0] for key in side if key in before and key in after) for side in (before, after)
        ]
        if orders[0] != orders[1]:
            yield Change("changed", kind, name, "order", *orders)
    for old, new in _rewritten(before, after):
        yield Change("changed", kind, name, "", before.pop(old).label, after.pop(new).label)
    for label in {**before, **after}:
        yield from _compare_fact(kind, name, before.get(label), after.get(label))


def _by_label(facts: list[Fact]) -> dict[Label, Fact]:
    """A line that stands twice counts twice."""
    seen: Counter[str] = Counter()
    found = {}
    for fact in facts:
        seen[fact.label] += 1
        found[fact.label, seen[fact.label]] = fact
    return found


def _rewritten(before: dict[Label, Fact], after: dict[Label, Fact]) -> list[tuple[Label, Label]]:
    """The hooks and modifiers that are gone, each with the new one for the same event or stat."""

    def by_subject(side: dict[Label, Fact], other: dict[Label, Fact]) -> dict[str, Label]:
        return {found[0]: key for key in side if key not in other and (found := _SUBJECT.match(key[0]))}

    gone, new = by_subject(before, after), by_subject(after, before)
    return [(key, new[subject]) for subject, key in gone.items() if subject in new]


def _compare_fact(kind: str, name: str, was: Fact | None, now: Fact | None) -> Iterator[Change]:
    if not was or not now:
        if (fact := was or now) and not fact.is_inherited:  # a kind's new field is told once, for the kind
            part = f"{fact.price} {fact.label}".strip() + (f" under {fact.above[-1]}" if fact.above else "")
            yield Change(
                "added" if now else "removed",
                kind,
                name,
                part,
                *((None, fact.text or None) if now else (fact.text or None, None)),
            )
        return
    if was.price != now.price:
        yield Change("repriced", kind, name, now.label, was.price, now.price)
    if was.text != now.text:
        yield Change("changed", kind, name, now.label, was.text, now.text)
    if was.above[-1:] != now.above[-1:]:
        yield Change(
            "changed",
            kind,
            name,
            now.label,
            *(f"under {one.above[-1]}" if one.above else "at the top" for one in (was, now)),
        )


def _shares(rows: list[Fact]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for row in rows:
        if row.chance is not None:
            shares[row.text] = shares.get(row.text, 0) + float(row.chance)
    return shares


def _odds(kind: str, name: str, before: Mapping[str, float], after: Mapping[str, float]) -> Iterator[Change]:
    for result in {**before, **after}:
        if abs((was := before.get(result, 0.0)) - (now := after.get(result, 0.0))) > 1e-8:
            yield Change("odds", kind, name, result, was, now)


def compare_odds(name: str, before: Odds, after: Odds) -> list[Change]:
    def chances(odds: Odds) -> dict[str, float]:
        shown: dict[Any, Any] = {True: odds.weights.get(True, 0)} if is_truth else odds.weights
        each = (
            {spelled(value): float(odds.chance(value)) for value in shown}
            if is_short or not is_number
            else {}
        )
        return ({"mean": float(odds.mean or 0)} if is_number else {}) | each

    values = {*before.weights, *after.weights}
    is_truth = before.is_truth and after.is_truth
    is_number = not is_truth and before.mean is not None and after.mean is not None
    is_short = len(values) <= _MOST_RESULTS
    return list(_odds("expression", name, chances(before), chances(after)))
