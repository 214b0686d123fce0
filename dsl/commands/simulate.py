"""`rulebrew simulate`"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ...compiler.diagnostics import counted
from ...runtime.errors import RuleError
from ...runtime.machine.answers import Script, name_of
from ...runtime.play.simulation import MAX_TRIALS
from .. import running, terminal
from ..analysis.figures import Figures
from . import analysis, options

_INTERRUPTED = 130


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
    from ..analysis.trials import Trials

    entries = analysis.entries(texts, sweep, as_csv, as_json)
    game, compiled = options.load(packs, entries, as_json)
    seed = running.seed_or_new(seed)
    script = Script(choose, prefer)
    played, is_whole = (
        Trials(game, script, [compiled.add(entry.text, entry.given) for entry in entries], seed, trials),
        True,
    )
    try:
        with _progress_bar(trials * len(entries)) as progress:
            played.run(jobs or min(os.cpu_count() or 1, 61), progress)
    except KeyboardInterrupt:
        is_whole = False
    except RuleError as error:
        options.fail(
            error, as_json, f"A trial failed. To watch it, use `run` with --seed {error.seed}", seed=seed
        )
    if not all(played.counts):
        terminal.aside("Stopped before there was anything to show.")
        raise SystemExit(_INTERRUPTED)
    found = [Figures.sampled(entry, counts) for entry, counts in zip(entries, played.counts, strict=True)]
    done = min(one.trials for one in found)
    each = " each" * (len(found) > 1)
    early = "" if is_whole else f" of {trials:,}, stopped early"
    notes = [f"{counted(done, 'trial')}{each}{early}, with seed {seed}."]
    if len(found) > 1:
        widest = max(
            one.interval(value)[1] - one.interval(value)[0] for one in found for value in one.chances
        )
        notes[0] += f" The 95% interval of a chance is at most {widest:.2%} wide."
    notes += analysis.how_answered(script, map(name_of, played.simulator.defaulted))
    more = {"trials": done, "seed": seed, "interrupted": not is_whole}
    analysis.present(found, script, notes, more, output, as_csv, as_json)
    raise SystemExit(0 if is_whole else _INTERRUPTED)


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Playing", total=total)
        yield lambda count: bar.advance(task, count)
