"""Look ahead from a roll, to merge the results that the rule cannot tell apart and to skip the machine.

The instructions after a roll are tried out on each result, for as long as they only calculate. Results that
arrive at the same instruction with the same live locals have the same future, so one can stand for all, as
one d20 that hits does. Where that instruction is the next roll, the next state is already known.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..dice.distributions import Distribution
from ..errors import MAX_STEPS, RuleError
from ..machine.interpreter import Machine
from ..machine.naming import NamingText
from ..machine.operations import OPERATIONS
from ..machine.registry import Lazy
from ..machine.requests import Decision, Roll
from ..machine.steps import WAIT, may_not_wait
from ..model import code
from .liveness import slots_read, successors
from .states import Point, is_wide, picker, points, reader

_UNREAD: Any = object()

# Looking ahead costs a little for each result, so it is given up where it keeps gaining nothing.
_PATIENCE = 8
_MOST_REMEMBERED = 4_096

# How many instructions it looks at for each result, or each roll of a long rule would read all the rest.
_REACH = 16
_MOST_EMPTY_ROLLS = 2  # it looks past this many rolls that may have no dice in them


class Shortcut(NamedTuple):
    """The next roll, and the frame that waits on it: `pick(old frame + written)`."""

    request: Roll
    written: tuple[Any, ...]
    pick: Callable[[Any], Any]


class Plan(NamedTuple):
    """For each group: one of its results, its rough chance and any shortcut; and its weight."""

    steps: Sequence[tuple[Any, float, Shortcut | None]]
    weights: Sequence[int]


def plan_of(values: Sequence[Any], weights: Sequence[int], denominator: int, shortcuts: Any = None) -> Plan:
    chances = [weight / denominator for weight in weights]
    return Plan(list(zip(values, chances, shortcuts or [None] * len(values), strict=True)), weights)


class Grouper:
    """For the rolls that are made at one point of a routine."""

    def __init__(self, point: Point, results: int) -> None:
        self.point = point
        self.routine = routine = point.routine
        self.start = routine.resume[point.at]
        self.reach: set[int] = set()  # the instructions that can be tried out
        pending, passed = [point.at + 1], 0
        for at in pending:
            instruction = routine.instructions[at]
            if len(self.reach) > _REACH * (results + 4):
                break
            if at not in self.reach and _only_calculates(instruction):
                self.reach.add(at)
                if isinstance(instruction, code.Wait):
                    if passed == _MOST_EMPTY_ROLLS or not may_not_wait(instruction):
                        continue
                    passed += 1
                pending += successors(instruction, at)
        tried = [routine.instructions[at] for at in self.reach]
        tried = [instruction for instruction in tried if not isinstance(instruction, code.Say)]
        self.reads = sorted(
            {slot for instruction in tried for slot in slots_read(instruction)} & set(point.live)
        )
        self.places = {slot: place for place, slot in enumerate(point.live, 1)}
        self.read = picker([self.places[slot] for slot in self.reads])
        self.needs_world = not all(
            _is_arithmetic(part)
            for instruction in tried
            for operand in instruction.operands
            for part in operand.walk()
        )
        watched = routine.procedure.watched
        self.live = Lazy[int, Any](
            lambda at: reader(routine, sorted(points(routine).liveness.before(at) | watched))
        )
        self.patience = _PATIENCE if self.start in self.reach else 0
        self.known: dict[Any, Plan] = {}

    def look_ahead(self, machine: Machine, frame: tuple[Any, ...], whole: Distribution) -> Plan | None:
        """`machine` is in the state whose top frame is `frame`, and is left in it."""
        machine.fuel = MAX_STEPS
        try:
            plan = self._try_out(machine, self.read(frame), whole)
        except (RuleError, RecursionError):  # the real step will meet it, and say where
            self.patience = 0
            return None
        has_gained = len(plan.steps) < len(whole.values) or any(shortcut for _, _, shortcut in plan.steps)
        self.patience = _PATIENCE if has_gained else self.patience - 1
        if not self.needs_world and len(self.known) < _MOST_REMEMBERED:
            self.known[id(whole), self.read(frame)] = plan
        return plan

    def _try_out(self, machine: Machine, given: Sequence[Any], whole: Distribution) -> Plan:
        size = self.routine.procedure.size
        before: Any = defaultdict(lambda: _UNREAD) if is_wide(self.routine) else [_UNREAD] * size
        for slot, value in zip(self.reads, given, strict=True):
            before[slot] = value
        steps, reach, slot = self.routine.steps, self.reach, self.routine.slots[self.point.at]
        groups: dict[Any, list[Any]] = {}
        future: tuple[Any, ...]
        for value, weight in zip(whole.values, whole.weights, strict=True):
            locals, at, last = before.copy(), self.start, 0
            locals[slot] = value
            while at in reach:
                last, at = at, steps[at](machine, locals)
            handed = machine.handed
            if at >= 0:
                future = (at, *self.live[at](locals))
            elif at != WAIT:
                # To compare texts that name new things would pin those, and the caller may throw this away.
                future = (object(),) if type(handed) is NamingText else (type(handed), handed)
            else:
                request = (handed.chooser, handed.answers) if type(handed) is Decision else handed
                future = (last, request, *points(self.routine)[last].read(locals))
            if future not in groups:
                groups[future] = [value, 0, self._shortcut(*future) if at == WAIT else None]
            groups[future][1] += weight
        values, weights, shortcuts = zip(*groups.values(), strict=True)
        return plan_of(values, weights, whole.denominator, shortcuts)

    def _shortcut(self, at: int, request: Any, *live: Any) -> Shortcut | None:
        if type(request) is not Roll:
            return None
        point, first = points(self.routine)[at], len(self.places) + 1
        pairs = enumerate(zip(point.live, live, strict=True), first + 1)
        places = [self.places.get(slot, -1) if value is _UNREAD else place for place, (slot, value) in pairs]
        return Shortcut(request, (point, *live, None), picker([first, *places]))


def _only_calculates(instruction: code.Instruction) -> bool:
    if isinstance(instruction, code.Enter | code.Hear):
        return False
    return not any(
        isinstance(operand, code.Apply) and operand.operation in code.CHANGES
        for operand in instruction.operands
    )


def _is_arithmetic(expr: code.Expr) -> bool:
    if isinstance(expr, code.Apply):
        return expr.operation in OPERATIONS or expr.operation in ("roll", "decision", "lookup")
    return isinstance(expr, code.Const | code.Local | code.Named | code.When | code.Select)
