"""Which locals of a routine may yet be read before they are written. The others are no part of a state."""

from collections.abc import Sequence

from ..model import code


class Liveness:
    """It keeps a set only where paths meet or a frame can wait, as a long rule has many locals."""

    def __init__(self, instructions: Sequence[code.Instruction]) -> None:
        self.instructions = instructions
        self._known: dict[int, frozenset[int]] = {len(instructions): frozenset()}
        loops: set[int] = set()
        for at, instruction in enumerate(instructions):
            can_wait = isinstance(instruction, code.Wait | code.Enter | code.Hear)
            for target in successors(instruction, at):
                if target != at + 1 or can_wait:
                    self._known[target] = frozenset()
                if target <= at:
                    loops.add(target)
        while not loops.isdisjoint(self._sweep()):
            pass

    def before(self, at: int) -> frozenset[int]:
        if at not in self._known:
            end = next(later for later in range(at, len(self.instructions) + 1) if later in self._known)
            live = set(self._known[end])
            for earlier in reversed(range(at, end)):
                self._step_back(earlier, live)
            self._known[at] = frozenset(live)
        return self._known[at]

    def _sweep(self) -> list[int]:
        """Go through the routine from its end, and give the places where more turned out to be live."""
        live: set[int] = set()
        grown, last = [], frozenset[int]()
        for at in reversed(range(len(self.instructions))):
            self._step_back(at, live)
            if at in self._known and live != self._known[at]:
                self._known[at] = last = last if live == last else frozenset(live)
                grown.append(at)
        return grown

    def _step_back(self, at: int, live: set[int]) -> None:
        """Turn what is live before the next instruction into what is live before this one."""
        instruction = self.instructions[at]
        targets = successors(instruction, at)
        if at + 1 not in targets:
            live.clear()
        live.update(*(self._known[target] for target in targets if target != at + 1))
        if not isinstance(instruction, code.Hear):  # one that finds its queue empty writes nothing
            live.discard(instruction.slot)
        live |= slots_read(instruction)


def slots_read(instruction: code.Instruction) -> set[int]:
    if isinstance(instruction, code.Say):  # nobody reads the log
        return set()
    parts = [part for operand in instruction.operands for part in operand.walk()]
    slots = {part.slot for part in parts if isinstance(part, code.Local)}
    slots -= {part.slot for part in parts if isinstance(part, code.Select)}
    return slots | {instruction.queue} if isinstance(instruction, code.Hear) else slots


def successors(instruction: code.Instruction, at: int) -> tuple[int, ...]:
    if isinstance(instruction, code.Return):
        return ()
    if isinstance(instruction, code.Jump):
        return (instruction.target,)
    if isinstance(instruction, code.Branch | code.Hear):
        return at + 1, instruction.target
    return instruction.targets if isinstance(instruction, code.Switch) else (at + 1,)
