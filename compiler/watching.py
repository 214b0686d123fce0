"""Make packs that compile ready for random play against their invariants.

The invariants of the packs that they use are compiled only here, and only the program made here stops at
events. So nothing else pays for invariants, or can be changed by them.
"""

from collections import ChainMap
from collections.abc import Iterable

from attrs import evolve, frozen

from ..grammar import syntax as s
from ..runtime.model import BEFORE, BUILT_IN, Program
from ..runtime.model.code import apply, const, local
from ..runtime.model.invariants import Invariant
from . import typed
from .compile import Compiled
from .context import Context
from .declarations import invariants
from .diagnostics import Diagnostic, Report
from .loading.packs import Unit
from .lowering.instructions import Procedures
from .lowering.purity import check_calculations

GAIN = f"{BUILT_IN}.gain"


@frozen
class Watched:
    program: Program
    invariants: tuple[Invariant, ...]
    left_out: tuple[tuple[str, Diagnostic], ...]  # by title, used ones that do not fit a homebrew's changes
    changed: frozenset[str]  # the keys of the blueprints that the packs asked for declare, extend or replace
    own: tuple[s.Invariant, ...]  # as those packs wrote them


def titles(compiled: Compiled) -> list[str]:
    """Of the invariants in force, without compiling them."""
    return [node.title for _, node in invariants.in_force(compiled.context.units)]


def watched(compiled: Compiled) -> Watched:
    context, game = compiled.context, compiled.game
    assert game
    ready, left_out = [], []
    for pack, node in invariants.in_force(context.units):
        found = _compiled(context, pack, node)
        if isinstance(found, Invariant):
            ready.append(found)
        else:
            left_out.append((node.title, found))
    channels = {GAIN, *(channel for invariant in ready for channel in invariant.checks)}
    procedures = game.program.procedures
    assert isinstance(procedures, Procedures)
    bodies = ChainMap(_stopping(context, channels), context.bodies)
    program = evolve(game.program, procedures=Procedures(bodies, procedures.inline))
    own = tuple(node for _, node in invariants.written_in(compiled.own))
    return Watched(program, tuple(ready), tuple(left_out), _changed(compiled), own)


def _compiled(context: Context, pack: Unit, node: s.Invariant) -> Invariant | Diagnostic:
    key = _compiled, node.span
    if key not in context.memo:
        context.report = context.symbols.report = report = Report()
        context.calculations.clear()
        invariant = invariants.checked(context, pack, node)
        check_calculations(context)
        context.memo[key] = report.sorted()[0] if report.has_errors else invariant
    return context.memo[key]


def _stopping(context: Context, channels: Iterable[str]) -> dict[str, typed.Body]:
    """The events that are watched, each with a stop after its `before` hooks, or after its `on` hooks."""
    has_hooks = {clause.channel for clause in context.all_clauses}
    span, bodies = context.symbols.built_in("gain").node.span, {}
    for channel in sorted(channels):
        key = channel.removeprefix(BEFORE)
        if key in context.events:
            body = bodies.setdefault(
                key, evolve(context.bodies[key], statements=[*context.bodies[key].statements])
            )
            stop = typed.request("heard", const(channel), apply("list", *map(local, range(body.parameters))))
            at = len(body.statements) if channel == key else int(channel in has_hooks)
            body.statements.insert(at, typed.Set(span, stop))
    return bodies


def _changed(compiled: Compiled) -> frozenset[str]:
    own, context = compiled.own, compiled.context
    files = {file.source.name for unit in own for file in unit.files}
    symbols = context.symbols.of("thing")
    return frozenset(
        [key for key, blueprint in context.blueprints.items() if blueprint.place.file in files]
        + [symbol.key for symbol in symbols if any(pack in own for pack, _ in symbol.parts)]
    )
