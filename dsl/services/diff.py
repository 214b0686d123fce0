"""What changed in the game between two versions of a pack."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from ...runtime.odds.exact import Odds
from ..inspecting.changes import SORTS, Change, compare, compare_odds
from ..playing.running import run_example
from .errors import BadRequestError, Json
from .odds import OddsRequest, odds
from .packs import Packs, Rules, load


@frozen(kw_only=True)
class DiffRequest:
    old: Path | None  # with none, the packs that the new one uses
    new: Path
    expressions: Sequence[str] = ()  # whose odds to compare too
    choose: Sequence[str] = ()
    prefer: Sequence[str] = ()


@frozen
class DiffResult:
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]

    def as_json(self) -> Json:
        keys = ("kind", "name", "part", "before", "after")
        changes = [
            {"change": change.sort} | {key: getattr(change, key) for key in keys} | {"text": str(change)}
            for change in self.changes
        ]
        return {"changes": changes, "warnings": self.warnings}


def diff(request: DiffRequest) -> DiffResult:
    new = load(request.new)
    olds = (
        [request.old]
        if request.old
        else [used.path for unit in new.compiled.own for used in unit.uses if used.path]
    )
    if not olds:
        raise BadRequestError(f"{request.new} uses no other pack, so name an older version before it.")
    old = load(*olds)
    changes, warnings, before = compare(old.catalogue, new.catalogue), (), _pinned(old)
    for name, after in _pinned(new).items():
        changes += compare_odds(name, before[name], after) if name in before else []
    if request.expressions:
        asked = OddsRequest(expressions=request.expressions, choose=request.choose, prefer=request.prefer)
        was, now = odds(old, asked), odds(new, asked)
        warnings = (
            () if not was.warnings else now.warnings
        )  # an answer that only one version offers is no slip
        for first, second in zip(was.figures, now.figures, strict=True):
            assert first.odds and second.odds
            changes += compare_odds(first.query.text, first.odds, second.odds)
    return DiffResult(tuple(sorted(changes, key=lambda change: SORTS.index(change.sort))), warnings)


def _pinned(rules: Rules) -> dict[str, Odds]:
    """The odds that the examples pin, those of the used packs too, with all the packs in force."""
    everything, own = (
        [unit.path for unit in units if unit.path] for units in (rules.compiled.units, rules.compiled.own)
    )
    game = Packs(everything).compile().game or Packs(own).compile().game
    found: dict[str, Odds] = {}
    for example in game.program.examples if game else ():
        counts: Counter[str] = Counter()
        for label, pinned in run_example(game, example).pinned if game and example.pins_odds else ():
            counts[label] += 1
            again = f", time {counts[label]}" if counts[label] > 1 else ""
            found[f'{label} in "{example.title}"{again}'] = pinned
    return found
