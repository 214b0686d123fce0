"""Find who hears an event or modifies a stat, and work out stats."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .log import Worked, labelled, working_of
from .model import ANYONE, Clause, Modifier
from .operations import checked, divide
from .things import Held, Template, Thing, order_of
from .wording import worded
from .world import World

# A top-level clause has no holder. A thing's own clause has no Held.
Listener = tuple[Clause, Thing | None, Held | None]


class Channel:
    """The clauses for one event or stat, indexed by what must be true for each to apply."""

    def __init__(self, top_level: Iterable[Clause], owned: Iterable[tuple[Template, Clause]]) -> None:
        self.always: list[Listener] = [(clause, None, None) for clause in top_level]
        near: dict[int, dict[Template, list[Clause]]] = {}
        self.far: dict[Template, list[Clause]] = {}
        for template, clause in owned:
            index = self.far if clause.of else near.setdefault(clause.position, {})
            index.setdefault(template, []).append(clause)
        self.near = list(near.items())
        self.is_silent = not (self.always or self.near or self.far)

    def listeners(self, world: World, arguments: Sequence[Any]) -> list[Listener]:
        found = self.always.copy()
        for position, index in self.near:
            holder = arguments[position]
            if holder is None:
                continue
            if holder.template in index:
                found += [(clause, holder, None) for clause in index[holder.template]]
            for held in world.held.get(holder, ()):
                if held.trait.template in index or (held.duration and held.duration.template in index):
                    found += _clauses(index, holder, held)
        if far := self.far:
            for holder, traits in world.held.items():
                for held in traits:
                    if held.trait.template in far or (held.duration and held.duration.template in far):
                        found += [
                            listener
                            for listener in _clauses(far, holder, held)
                            if (of := listener[0].of) == ANYONE
                            or world.work_out(of or "", holder, held) is arguments[listener[0].position]
                        ]
        if len(found) > len(self.always):
            found.sort(key=_turn)
        return found


def _clauses(index: dict[Template, list[Clause]], holder: Thing, held: Held) -> list[Listener]:
    clauses = index.get(held.trait.template, [])
    if held.trait.template.is_option:
        clauses = clauses * held.stacks  # an option counts once for each time it was bought
    if held.duration:
        clauses = clauses + index.get(held.duration.template, [])
    return [(clause, holder, held) for clause in clauses]


def _turn(listener: Listener) -> tuple[Any, ...]:
    clause, holder, held = listener
    return clause.rank, holder.order if holder else (), held.trait.order if held else ()


Applied = tuple[Modifier, Any, Thing | None]  # with its amount, and the trait or thing that it comes from
_ORDER = {"by": 0, "times": 1, "divided by": 2, "to": 3, "to at least": 4, "to at most": 5}


class Working(NamedTuple):
    base: Any
    applied: list[Applied]
    suppressed: list[Applied]  # by a better one of their type
    value: Any


def modified(world: World, value: Any, listeners: list[Any], arguments: Sequence[Any]) -> Any:
    """A stat's value, from its base: add, multiply, divide, set, and last the floors and ceilings."""
    formulas = world.game.formulas
    applied: list[Applied] = []
    for modifier, holder, held in listeners:
        if modifier.guard is None or formulas[modifier.guard](world, [holder, held, *arguments]):
            amount = formulas[modifier.body](world, [holder, held, *arguments])
            applied.append((modifier, amount, held.trait if held else holder))
    suppressed: list[Applied] = []
    if len(applied) > 1:
        applied, suppressed = _by_type(applied)
        # Of two that set the value, the one whose turn is first has the last word.
        setting = [one for one in applied if one[0].operation == "to"]
        applied = [one for one in applied if one[0].operation != "to"] + setting[::-1]
        applied.sort(key=lambda one: _ORDER[one[0].operation])
    narrated = world.log is not None and isinstance(value, int) and not isinstance(value, bool)
    base = value
    for modifier, amount, origin in applied:
        if narrated and amount != 0:
            amount = labelled(amount, _label(world, modifier, origin))
        value = _operate(value, modifier.operation, amount)
    if world.log and applied:
        world.log.note((applied[0][0].channel, *arguments), Working(base, applied, suppressed, value))
    if narrated and suppressed:
        left_out = ", ".join(f"{amount:+} {_label(world, mod, origin)}" for mod, amount, origin in suppressed)
        value = Worked(value, f"{working_of(value)} [not stacking: {left_out}]")
    return value


def _by_type(applied: list[Applied]) -> tuple[list[Applied], list[Applied]]:
    """Of the modifiers that share a type, the best bonus and the worst penalty count."""
    best: dict[tuple[str, bool], Applied] = {}
    for one in applied:
        modifier, amount, _ = one
        if modifier.type and abs(amount) > abs(best.setdefault((modifier.type, amount > 0), one)[1]):
            best[modifier.type, amount > 0] = one
    if not best:
        return applied, []
    counted: list[Applied] = []
    suppressed: list[Applied] = []
    for one in applied:
        counts = not one[0].type or best[one[0].type, one[1] > 0] is one
        (counted if counts else suppressed).append(one)
    return counted, suppressed


def _operate(value: Any, operation: str, amount: Any) -> Any:
    match operation:
        case "by":
            return checked(value + amount)
        case "times":
            return checked(value * amount)
        case "divided by":
            return divide(value, amount)
        case "to":
            return amount
        case "to at least":
            return max(value, amount, key=order_of)
        case _:
            return min(value, amount, key=order_of)


def _label(world: World, modifier: Modifier, origin: Thing | None) -> str:
    if origin is None and modifier.type:
        origin = world.game.named(modifier.type)
    return worded(world, origin) if origin else ""
