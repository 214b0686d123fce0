"""`rulebrew odds`"""

from collections.abc import Sequence
from pathlib import Path

import click

from ...compiler.diagnostics import listed, one_of
from ...grammar.source import fold
from ...runtime.errors import RuleError
from ...runtime.machine.answers import Script
from ...runtime.machine.game import Game
from ...runtime.machine.requests import Decision
from ...runtime.odds import exact
from ...runtime.odds.graph import STATES
from .. import terminal
from ..analysis.figures import Figures
from . import analysis, options


@click.command(short_help="Work out the exact odds of a rule.", cls=options.TakesExpr)
@analysis.shared
@click.option(
    "--best", is_flag=True, help="Answer decisions so as to get the highest mean, or chance of true."
)
@click.option(
    "--chooser",
    "choosers",
    multiple=True,
    metavar="NAME",
    help="Play best only for this thing or kind. May repeat.",
)
@click.option(
    "--states",
    type=click.IntRange(min=1),
    default=STATES,
    show_default=True,
    metavar="N",
    help="Give up past this many states of the game.",
)
def odds(
    texts: tuple[str, ...],
    packs: list[Path],
    choose: list[str],
    prefer: list[str],
    sweep: analysis.Sweep,
    output: Path | None,
    as_csv: bool,
    as_json: bool,
    best: bool,
    choosers: tuple[str, ...],
    states: int,
) -> None:
    """Work out the chance of each result of EXPR. Several, each in its own quotes, are shown side by side.

    \b
      rulebrew odds 4d6kh3 3d6
      rulebrew odds "attack-outcome(bonus, 20)" --for bonus=0..15 --with orcus
      rulebrew odds "hold-your-drink(3)" --with tavern.rules --best
    """
    entries = analysis.entries(texts, sweep, as_csv, as_json)
    game, compiled = options.load(packs, entries, as_json)
    script, keys = Script(choose, prefer), _keys_of(game, choosers)

    def is_open(decision: Decision) -> bool:
        template = decision.chooser and decision.chooser.template
        return not keys or bool(template and (template.blueprint.key in keys or template.kinds & keys))

    found = []
    for entry, key in zip(entries, [compiled.add(entry.text, entry.given) for entry in entries], strict=True):
        try:
            found.append(
                Figures.exact(
                    entry,
                    exact.odds(game, key, script, budget=states, best=is_open if best or keys else None),
                )
            )
        except RuleError as error:
            options.fail(error, as_json, analysis.where(entry))
    results = [one.odds for one in found if one.odds]
    notes = _notes(results, script, best or bool(keys), choosers)
    analysis.present(found, script, notes, {}, output, as_csv, as_json)


def _keys_of(game: Game, choosers: Sequence[str]) -> set[str]:
    keys: set[str] = set()
    for name in choosers:
        found = {key for key in game.program.blueprints if fold(name) in (key, key.partition(".")[2])}
        if not found:
            help = one_of(name, (one.name for one in game.program.blueprints.values() if len(one.kinds) > 1))
            raise click.UsageError(terminal.safe(f"There is no thing or kind called `{name}`; {help}"))
        keys |= found
    return keys


def _notes(results: Sequence[exact.Odds], script: Script, best: bool, choosers: Sequence[str]) -> list[str]:
    notes = []
    whose = f" for {listed(choosers)}" if choosers else ""
    played = any(one.choices for one in results)
    if played:
        notes.append(f"Best play{whose}. It assumes perfect information: all is known but the rolls to come.")
    elif best:
        notes.append(f"There is no decision{whose} to play best.")
    notes += analysis.how_answered(script, (name for one in results for name in one.defaults), played)
    if unresolved := max(one.unresolved for one in results):
        notes.append(
            f"Cut off as too unlikely to follow: a chance of {unresolved:.1e}"
            + " at most" * (len(results) > 1)
            + "."
        )
    elif not all(one.is_exact for one in results):
        notes.append(
            "The exact fractions grew too long, so these figures are rounded, far past the digits shown."
        )
    return notes
