"""`rulebrew odds`"""

from pathlib import Path

import click

from ..services import odds as service
from ..services.odds import STATES
from ..services.packs import load
from . import analysis, options
from .progress import stoppable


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
    tactics: list[str],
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
    options.at_most_one(csv=as_csv, json=as_json)
    request = service.OddsRequest(
        expressions=texts,
        sweep=sweep,
        choose=choose,
        prefer=prefer,
        tactics=tactics,
        best=best,
        choosers=choosers,
        states=states,
    )
    rules = load(*packs)
    with stoppable("Following states", None) as progress:
        result = service.odds(rules, request, progress)
    analysis.present(result, output, as_csv, as_json)
