"""A stopped machine as a hashable value, holding only what can still affect the game.

Locals that will not be read again are left out, `new` things that nothing can reach are dropped, and the
rest are renumbered without gaps. Two games with the same future are then the same state.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import code
from .machine import Frame, Machine
from .steps import Routine
from .things import Template, Thing

# The world, and then for each frame its point and its live locals.
State = tuple[Any, ...]


class Point:
    """A place in a routine where a frame can wait, with the locals that matter after it."""

    __slots__ = ("at", "live", "routine")

    def __init__(self, routine: Routine, at: int, live: Iterable[int]) -> None:
        self.routine = routine
        self.at = at
        self.live = sorted(live)


def freeze(machine: Machine) -> State:
    frames: list[Any] = []
    for frame in machine.stack:
        point, locals = points(frame.routine)[frame.at], frame.locals
        frames.append((point, *[locals[slot] for slot in point.live]))
    records, held, made = machine.records, machine.held, machine.made
    if made:
        frames, records, held, made = _renumbered(machine, frames)
    return (frozenset(records.items()), frozenset(held.items()), frozenset(made.items())), *frames


def thaw(state: State, machine: Machine) -> None:
    """Put `machine` in a state that it, or another machine of its game, was frozen in."""
    (records, held, made), *frames = state
    machine.records, machine.held, machine.made = dict(records), dict(held), dict(made)
    machine.stack.clear()
    for point, *values in frames:
        locals: list[Any] = [None] * point.routine.procedure.size
        for slot, value in zip(point.live, values, strict=True):
            locals[slot] = value
        machine.stack.append(Frame(point.routine, point.at, locals))


def points(routine: Routine) -> list[Point]:
    if routine.points is None:
        after = _live_after(routine)
        # A running hook is known by its holder and trait, whether or not it reads them.
        always = {code.HOLDER, code.HELD} if routine.procedure.is_hook else set()
        routine.points = [
            Point(routine, at, (live - {routine.slots[at]}) | always) for at, live in enumerate(after)
        ]
    return routine.points


def _live_after(routine: Routine) -> list[set[int]]:
    """For each instruction, the locals that some later one may read before writing."""
    instructions = routine.instructions
    reads = [
        _reads(one) if routine.narrated or not isinstance(one, code.Say) else set() for one in instructions
    ]
    before: list[set[int]] = [set() for _ in instructions]
    after: list[set[int]] = [set() for _ in instructions]
    changed = True
    while changed:
        changed = False
        for at in reversed(range(len(instructions))):
            one = instructions[at]
            after[at] = set().union(*(before[following] for following in _successors(one, at)))
            # A Hear that finds its queue empty writes nothing.
            live = (after[at] if isinstance(one, code.Hear) else after[at] - {one.slot}) | reads[at]
            changed |= live != before[at]
            before[at] = live
    return after


def _reads(instruction: code.Instruction) -> set[int]:
    parts = [part for operand in instruction.operands for part in operand.walk()]
    slots = {part.slot for part in parts if isinstance(part, code.Local)}
    slots -= {part.slot for part in parts if isinstance(part, code.Select)}
    return slots | {instruction.queue} if isinstance(instruction, code.Hear) else slots


def _successors(instruction: code.Instruction, at: int) -> tuple[int, ...]:
    match instruction:
        case code.Return():
            return ()
        case code.Jump(target=target):
            return (target,)
        case code.Branch(target=target) | code.Hear(target=target):
            return at + 1, target
        case code.Switch(targets=targets):
            return targets
    return (at + 1,)


def _renumbered(machine: Machine, frames: list[Any]) -> tuple[Any, Any, Any, Any]:
    game, records, held = machine.game, machine.records, machine.held
    listed = game.program.listed_kinds
    pending: list[Any] = [frames]
    for thing, content in (*records.items(), *held.items()):
        # A thing with traits can be found by `holders of`, and its traits may hear others' events.
        if not thing.is_new or thing in held or thing.template.kinds & listed:
            pending += [thing, content]
    reached: set[Thing] = set()
    while pending:
        value = pending.pop()
        if type(value) is Thing:
            if value.is_new and value not in reached:
                reached.add(value)
                pending += [value.arguments, records.get(value)]
        elif isinstance(value, tuple | list):
            pending += value

    made: dict[Template, int] = {}
    serials: dict[Thing, int] = {}
    for thing in sorted((thing for thing in reached if thing.serial), key=lambda thing: thing.serial):
        serials[thing] = made[thing.template] = made.get(thing.template, 0) + 1
    records = {thing: record for thing, record in records.items() if not thing.is_new or thing in reached}
    if all(thing.serial == serial for thing, serial in serials.items()):
        return frames, records, held, made

    def rename(value: Any) -> Any:
        if type(value) is Thing and value.is_new:
            return game.thing(value.template, rename(value.arguments), serials.get(value, 0))
        if isinstance(value, tuple):
            return tuple.__new__(type(value), map(rename, value))
        return value

    return (
        list(map(rename, frames)),
        dict(map(rename, records.items())),
        dict(map(rename, held.items())),
        made,
    )
