"""Run the rules that have a `check:` line on each of the author's things."""

from collections.abc import Iterator

from ...runtime.errors import Place, RuleError
from ...runtime.machine.interpreter import Machine
from ...runtime.machine.log import Log
from ...runtime.machine.maps import PLACEMENT, placements
from ...runtime.machine.requests import Done
from ...runtime.machine.things import Thing
from ...runtime.machine.world import World
from ...runtime.model import BUILT_IN
from ..analysis.context import LintContext
from ..declarations.maps import rows_of
from ..diagnostics import Diagnostic, place_of
from ..naming.shapes import parameters_of
from ..naming.symbols import Symbol
from ..types import Kind


def run(linter: LintContext) -> Iterator[Diagnostic]:
    for check, severity in linter.context.checks.items():
        kind = parameters_of(linter.context, check)[0].type
        assert isinstance(kind, Kind)
        help = check.node.block.description or f"`{check.name.text}` is a check of the pack {check.pack.name}"
        for thing, place in _placements(linter) if kind.key == PLACEMENT else _things(linter, kind.key):
            try:
                for said in _findings(linter, check, thing):
                    yield Diagnostic(check.name.key, said, help, place, (), severity)
            except RuleError as error:
                related = ((place, f"while `{check.name.text}` checked this"),)
                yield Diagnostic(error.code, error.message, error.help, error.place, related)
                break  # it would most likely fail, as slowly, on every other thing


def _things(linter: LintContext, kind: str) -> Iterator[tuple[Thing, Place]]:
    for thing in linter.game.declared(kind):
        symbol = linter.context.symbols.by_key.get(thing.template.blueprint.key)
        place = (
            place_of(linter.heading(symbol)) if symbol and symbol.parts else thing.template.blueprint.place
        )
        if linter.is_own(place):
            yield thing, place


def _placements(linter: LintContext) -> Iterator[tuple[Thing, Place]]:
    """Each at its cell, or at the author's `extend` of another pack's map."""
    for map, heading in _things(linter, f"{BUILT_IN}.map"):
        rows = rows_of(linter.context.symbols.by_key[map.template.blueprint.key])
        for placement in placements(World(linter.game), map):
            _, x, y, _ = placement.arguments
            cell = rows[-y].cells[x - 1]
            yield placement, place_of(cell) if linter.is_own(cell) else heading


def _findings(linter: LintContext, check: Symbol, thing: Thing) -> list[str]:
    """All that it says, and the reason if it refuses."""
    machine = Machine(linter.game, log := Log())
    refusal = []
    try:
        if not isinstance(machine.start(check.key, [thing]), Done):
            message = "A check cannot roll dice or ask for a choice"
            raise machine.located(
                RuleError("not-a-calculation", message, "use `highest of` or `lowest of` for dice")
            )
    except RuleError as error:
        if error.code != "refused":
            raise
        refusal.append(error.message)
    return [*(line.strip() for line in log.text()), *refusal]
