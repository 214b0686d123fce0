"""Merge the results of a roll that the rule cannot tell apart, such as every d20 that hits.

The instructions after a roll are tried out on each result, for as long as they only calculate. Results that
arrive at the same instruction with the same live locals have the same future, so one can stand for all.
"""

from collections.abc import Sequence
from typing import Any

from . import code
from .distributions import Distribution
from .errors import RuleError
from .machine import Machine
from .operations import OPERATIONS
from .state import Point, liveness, picker, slots_read, successors

_UNREAD: Any = object()

# Trying out costs a little for each result, so it is given up where it keeps merging nothing.
_PATIENCE = 8


class Grouper:
    """For the rolls that are made at one point of a routine."""

    def __init__(self, point: Point) -> None:
        self.routine = routine = point.routine
        self.slot = routine.slots[point.at]
        self.start = routine.resume[point.at]
        self.reach: set[int] = set()  # the instructions that can be tried out
        pending = [point.at + 1]
        for at in pending:
            if at not in self.reach and _only_calculates(routine.instructions[at], at):
                self.reach.add(at)
                pending += successors(routine.instructions[at], at)
        tried = [
            routine.instructions[at]
            for at in self.reach
            if not isinstance(routine.instructions[at], code.Say)
        ]
        self.reads = sorted({slot for one in tried for slot in slots_read(one)} & set(point.live))
        self.read = picker(self.reads)
        self.needs_world = not all(
            _is_arithmetic(part) for one in tried for operand in one.operands for part in operand.walk()
        )
        self.live = [picker(sorted(live)) for live in liveness(routine)[0]]
        self.patience = _PATIENCE if self.start in self.reach else 0
        self.known: dict[Any, Distribution] = {}

    def groups(self, machine: Machine, whole: Distribution) -> tuple[Distribution, int]:
        """One result of each group with the group's weight, and how many results were tried out."""
        if not self.patience or len(whole.values) < 3:
            return whole, 0
        given = self.read(machine.stack[-1].locals)
        key = None if self.needs_world else (id(whole), *given)
        if key in self.known:
            return self.known[key], 0
        try:
            found = self._try_out(machine, given, whole)
        except (RuleError, RecursionError):  # the real step will meet it, and say where
            return whole, len(whole.values)
        self.patience = self.patience - 1 if found is whole else _PATIENCE
        if key:
            self.known[key] = found
        return found, len(whole.values)

    def _try_out(self, machine: Machine, given: Sequence[Any], whole: Distribution) -> Distribution:
        before = [_UNREAD] * self.routine.procedure.size
        for slot, value in zip(self.reads, given, strict=True):
            before[slot] = value
        steps, reach = self.routine.steps, self.reach
        groups: dict[Any, list[Any]] = {}
        for value, weight in zip(whole.values, whole.weights, strict=True):
            locals, at = before.copy(), self.start
            locals[self.slot] = value
            while at in reach:
                at = steps[at](machine, locals)
            future = (type(machine.handed), machine.handed) if at < 0 else (at, *self.live[at](locals))
            groups.setdefault(future, [value, 0])[1] += weight
        if len(groups) == len(whole.values):
            return whole
        values, weights = zip(*groups.values(), strict=True)
        return Distribution(values, weights, whole.denominator)


def _only_calculates(instruction: code.Instruction, at: int) -> bool:
    if isinstance(instruction, code.Jump):
        return instruction.target > at
    if isinstance(instruction, code.Enter | code.Hear | code.Wait):
        return False
    return not any(
        isinstance(one, code.Apply) and one.operation in code.CHANGES for one in instruction.operands
    )


def _is_arithmetic(expr: code.Expr) -> bool:
    if isinstance(expr, code.Apply):
        return expr.operation in OPERATIONS
    return isinstance(expr, code.Const | code.Local | code.Named | code.When | code.Select)
