"""`rulebrew run`"""

from pathlib import Path

import click

from ...compiler.compile import Entry
from ...compiler.diagnostics import counted
from ...runtime.machine.answers import Script
from ...runtime.machine.things import spelled
from .. import running, terminal, typed_in
from ..inspecting import json_values
from . import options

# Of a run that never ends, only this much of the log is shown.
_RUNAWAY_LINES = 20


def _faces(context: click.Context, parameter: click.Parameter, lists: tuple[str, ...]) -> list[int] | None:
    try:
        return typed_in.faces_in(" ".join(lists)) if lists else None
    except ValueError as word:
        raise click.BadParameter(
            f"{terminal.safe(str(word))!r} is not a number. Write the faces as in --dice 15,4"
        ) from None


@click.command(short_help="Run a rule once, and narrate it.", cls=options.TakesExpr)
@click.argument("words", metavar="EXPR", nargs=-1, required=True)
@options.packs
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Roll the same dice as an earlier run.")
@click.option(
    "--dice", multiple=True, metavar="15,4", callback=_faces, help="The faces, in the order rolled."
)
@options.choose
@options.prefer
@options.json
def run(
    words: tuple[str, ...],
    packs: list[Path],
    seed: int | None,
    dice: list[int] | None,
    choose: list[str],
    prefer: list[str],
    as_json: bool,
) -> None:
    """Run EXPR once and narrate it. EXPR is an expression or a sentence; one that yields dice is rolled.

    \b
      rulebrew run 4d6kh3
      rulebrew run "attack-outcome(5, 15)" --with orcus --dice 20
      rulebrew run skirmish --with orcus --seed 7
    """
    if seed is not None and dice is not None:
        raise click.UsageError("Give either --seed or --dice, not both.")
    if dice is None:
        seed = running.seed_or_new(seed)
    game, compiled = options.load(packs, [Entry(" ".join(words).strip())], as_json)
    outcome = running.run_once(
        game, compiled.add(" ".join(words).strip()), Script(choose, prefer), dice, seed
    )
    log = list(outcome.log)
    if outcome.error and outcome.error.code in ("never-ends", "limit") and len(log) > _RUNAWAY_LINES:
        log[_RUNAWAY_LINES:] = [f"… and {counted(len(log) - _RUNAWAY_LINES, 'more line')}"]
    if not as_json:
        if log:
            terminal.result("\n".join(log))
        if not outcome.error and (outcome.result is not None or not log):
            terminal.result(f"Result: {spelled(outcome.result)}", bold=True)
        if seed is not None and outcome.has_rolled:
            terminal.aside(f"Seed: {seed}", dim=True)
    if outcome.error:
        options.fail(outcome.error, as_json, log=log, seed=seed)
    for note in outcome.leftovers:
        terminal.aside(f"warning: {note}", fg="yellow")
    if as_json:
        terminal.as_json(
            {
                "result": json_values.as_json(outcome.result),
                "log": log,
                "seed": seed,
                "warnings": list(outcome.leftovers),
            }
        )
