"""`rulebrew simulate`"""

import os
from functools import partial
from pathlib import Path

import click

from ..services import simulate as service
from ..services.packs import load
from ..services.simulate import MAX_TRIALS
from . import analysis, options
from .progress import stoppable
from .workers import processes


@click.command(short_help="Play a rule many times, and count the results.", cls=options.TakesExpr)
@analysis.shared
@click.option(
    "--trials",
    type=click.IntRange(1, MAX_TRIALS),
    default=10_000,
    show_default=True,
    metavar="N",
    help="How many times to play.",
)
@click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", help="Get the same result as an earlier run."
)
@click.option(
    "--jobs",
    type=click.IntRange(0, 61),
    default=1,
    show_default=True,
    metavar="N",
    help="How many processes play at once; 0 is one for each core.",
)
def simulate(
    texts: tuple[str, ...],
    packs: list[Path],
    choose: list[str],
    prefer: list[str],
    tactics: list[str],
    sweep: analysis.Sweep,
    output: Path | None,
    as_csv: bool,
    as_json: bool,
    trials: int,
    seed: int | None,
    jobs: int,
) -> None:
    """Play EXPR many times, for a question that is too big for `odds`. Ctrl-C shows the figures so far.

    \b
      rulebrew simulate skirmish --with orcus --trials 1000 --jobs 0
    """
    options.at_most_one(csv=as_csv, json=as_json)
    request = service.SimulateRequest(
        expressions=texts,
        sweep=sweep,
        choose=choose,
        prefer=prefer,
        tactics=tactics,
        trials=trials,
        seed=seed,
    )
    jobs, rules = jobs or min(os.cpu_count() or 1, 61), load(*packs)
    workers = service.Workers(jobs, partial(processes, jobs)) if jobs > 1 else None
    with stoppable("Playing", trials * len(request.queries())) as progress:
        result = service.simulate(rules, request, progress, workers)
    analysis.present(result, output, as_csv, as_json)
