"""A stopped machine as a hashable value, holding only what can still affect the game.

Locals that will not be read again are left out, `new` things that nothing can reach are dropped, and the
rest are renumbered without gaps. Two games with the same future are then the same state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from ..machine.interpreter import Frame, Machine
from ..machine.steps import Routine
from ..machine.things import Template, Thing
from ..model import code

# The world, and then for each frame its point and its live locals.
State = tuple[Any, ...]


class Point:
    """A place in a routine where a frame can wait, with the locals that matter after it."""

    __slots__ = ("at", "hands_back", "is_call", "live", "read", "routine", "spread")

    def __init__(self, routine: Routine, at: int, live: Iterable[int]) -> None:
        self.routine = routine
        self.at = at
        self.live = sorted(live)
        following = routine.instructions[routine.resume[at]] if at < len(routine.resume) else None
        self.hands_back = (  # whatever it is waiting for, as its own result
            isinstance(following, code.Return) and following.operands == (code.local(routine.slots[at]),)
        )
        self.is_call = isinstance(routine.instructions[at], code.Enter)
        self.read = picker(self.live)
        places = {slot: place for place, slot in enumerate(self.live, 1)}
        self.spread = picker([places.get(slot, -1) for slot in range(routine.procedure.size)])

    def frame(self, frozen: tuple[Any, ...]) -> Frame:
        return Frame(self.routine, self.at, [*self.spread((*frozen, None))])


def picker(places: list[int]) -> Callable[[Any], Sequence[Any]]:
    """The items at some places. `itemgetter` alone gives no sequence for fewer than two."""
    if len(places) == 1 and places[0] < 0:
        return itemgetter(slice(-1, None))
    if len(places) < 2:
        return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
    return itemgetter(*places)


class Snapshot:
    """The three maps of a world. Equal worlds share one, so a state is quick to hash and small to keep."""

    __slots__ = ("maps",)

    def __init__(self, maps: tuple[frozenset[Any], ...]) -> None:
        self.maps = maps


class Freezer:
    """Freezes one machine into states, and thaws it from them any number of times."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.size = 0  # the entries in all the distinct maps so far
        self._maps: dict[frozenset[Any], frozenset[Any]] = {}
        self._snapshots: dict[tuple[frozenset[Any], ...], Snapshot] = {}
        # The world last thawed. Most steps change none of its maps, or one.
        self._base: Snapshot | None = None
        self._copies: list[Any] = [None, None, None]
        self._is_unchanged = False

    def freeze(self) -> State:
        machine = self.machine
        frames: list[Any] = []
        for frame in machine.stack:
            point = (frame.routine.points or points(frame.routine))[frame.at]
            frames.append((point, *point.read(frame.locals)))
        maps = [machine.records, machine.held, machine.made]
        self._is_unchanged = maps == self._copies
        if machine.made:
            frames, *maps = _renumbered(machine, frames)
            if maps == self._copies:
                return self._base, *frames
        elif self._is_unchanged:
            return self._base, *frames
        return self._snapshot(maps), *frames

    def _snapshot(self, maps: list[Any]) -> Snapshot:
        frozen = []
        for at, one in enumerate(maps):
            if self._base and one == self._copies[at]:
                frozen.append(self._base.maps[at])
                continue
            items = frozenset(one.items())
            frozen.append(shared := self._maps.setdefault(items, items))
            self.size += len(items) * (shared is items)
        key = tuple(frozen)
        return self._snapshots.get(key) or self._snapshots.setdefault(key, Snapshot(key))

    def thaw(self, state: State) -> None:
        machine, snapshot = self.machine, state[0]
        if snapshot is not self._base:
            self._base, self._copies, self._is_unchanged = snapshot, list(map(dict, snapshot.maps)), False
        if not self._is_unchanged:
            records, held, made = self._copies
            machine.records, machine.held, machine.made = records.copy(), held.copy(), made.copy()
        self._is_unchanged = False  # until a freeze finds it so
        machine.stack[:] = [frame[0].frame(frame) for frame in state[1:]]


def points(routine: Routine) -> list[Point]:
    if routine.points is None:
        _, after = liveness(routine)
        # A running hook is known by its holder and trait, whether or not it reads them.
        always = {code.HOLDER, code.HELD} if routine.procedure.is_hook else set()
        routine.points = [
            Point(routine, at, (live - {routine.slots[at]}) | always) for at, live in enumerate(after)
        ]
    return routine.points


def liveness(routine: Routine) -> tuple[list[set[int]], list[set[int]]]:
    """Before and after each instruction, the locals that may yet be read before they are written."""
    instructions = routine.instructions
    reads = [
        slots_read(one) if routine.narrated or not isinstance(one, code.Say) else set()
        for one in instructions
    ]
    before: list[set[int]] = [set() for _ in instructions]
    after: list[set[int]] = [set() for _ in instructions]
    changed = True
    while changed:
        changed = False
        for at in reversed(range(len(instructions))):
            one = instructions[at]
            after[at] = set().union(*(before[following] for following in successors(one, at)))
            # A Hear that finds its queue empty writes nothing.
            live = (after[at] if isinstance(one, code.Hear) else after[at] - {one.slot}) | reads[at]
            changed |= live != before[at]
            before[at] = live
    return before, after


def slots_read(instruction: code.Instruction) -> set[int]:
    parts = [part for operand in instruction.operands for part in operand.walk()]
    slots = {part.slot for part in parts if isinstance(part, code.Local)}
    slots -= {part.slot for part in parts if isinstance(part, code.Select)}
    return slots | {instruction.queue} if isinstance(instruction, code.Hear) else slots


def successors(instruction: code.Instruction, at: int) -> tuple[int, ...]:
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
