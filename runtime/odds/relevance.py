"""Leave out of exact odds the number fields that cannot affect the result, such as a mere tally.

Which procedures a question runs is known only by running it. So a field counts as idle while no procedure
linked so far depends on it, and the driver starts again if one that does turns up after a change was skipped.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..machine.game import Game
from ..model import BUILT_IN, code


class Stale(Exception):
    """A field turned out to matter after a change to it was skipped."""


class Relevance:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.skipped: set[str] = set()
        self._needed: set[str] = set()
        self._seen: set[str] = set()
        self._linked = 0

    def skips(self, name: str) -> bool:
        """Whether a change to this field can be left unmade."""
        if name not in self._needed:
            self._catch_up()
        if name in self._needed:
            return False
        self.skipped.add(name)
        return True

    def check(self) -> None:
        """Raises Stale if a change was wrongly skipped."""
        if self.skipped:
            self._catch_up()

    def _catch_up(self) -> None:
        game = self.game
        if not self._linked:  # the runtime itself reads the fields of the built-in kinds
            built_in = (one for one in game.program.blueprints.values() if one.pack == BUILT_IN)
            self._needed.update(spec.name for one in built_in for spec in one.fields)
        if (linked := len(game.quiet) + len(game.formulas)) != self._linked:
            self._linked = linked
            for key in {*game.quiet, *game.formulas} - self._seen:
                self._seen.add(key)
                self._needed.update(_depended_on(game.program.procedures[key].instructions))
            if not self._needed.isdisjoint(self.skipped):
                raise Stale

    def start_again(self, *, with_all: bool = False) -> None:
        """`with_all` makes every field that was skipped matter."""
        self._needed |= self.skipped if with_all else set()
        self.skipped = set()


def _depended_on(instructions: tuple[code.Instruction, ...]) -> Iterator[str]:
    """The fields that are read for more than the log, or than working out their own next value."""
    for at, instruction in enumerate(instructions):
        if isinstance(instruction, code.Say):
            continue
        effects = (instruction,)
        if isinstance(instruction, code.Branch) and instruction.target > at:
            effects = instructions[at + 1 : instruction.target]
        changed = {_field_set(one) for one in effects if not isinstance(one, code.Say)}
        for operand in instruction.operands:
            for part in operand.walk():
                if isinstance(part, code.Field) and not changed <= {part.name}:
                    yield part.name


def _field_set(instruction: code.Instruction) -> str | None:
    match instruction:
        case code.Assign(operands=(code.Apply(operation="set", operands=(_, code.Const(value=name), *_)),)):
            return name
    return None
