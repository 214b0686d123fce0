"""`rulebrew play`"""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click
from attrs import evolve

from ...compiler.compile import Entry
from ...runtime.errors import RuleError
from .. import running, terminal
from ..playing import saves
from ..playing.session import Session
from ..playing.table import Table
from . import options

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(short_help="Play a scene at the table.", cls=options.TakesExpr)
@click.argument("words", metavar="[EXPR]", nargs=-1)
@options.packs
@click.option("--save", type=_FILE, metavar="FILE", help="Save every move in this file.")
@click.option("--resume", type=_FILE, metavar="FILE", help="Go on with a saved game.")
@click.option("--own-dice", is_flag=True, help="Ask for the faces of each roll.")
@click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", help="Roll the same dice as an earlier game."
)
def play(
    words: tuple[str, ...],
    packs: list[Path],
    save: Path | None,
    resume: Path | None,
    own_dice: bool,
    seed: int | None,
) -> None:
    """Play EXPR, and be asked each decision. At any question, `help` lists what else you can do.

    A save holds its own rules. With --resume, --with plays its moves again on other rules, up to the first
    difference.

    \b
      rulebrew play skirmish --with orcus --save fight.json
      rulebrew play --resume fight.json
    """
    if bool(words) == bool(resume) or (resume and seed is not None):
        raise click.UsageError("Give an EXPR to start a game, or --resume with no EXPR and no --seed.")
    if save and os.path.lexists(save) and not (resume and save.resolve() == resume.resolve() and not packs):
        raise click.UsageError(
            terminal.safe(f"{save} is already there. Go on with it with --resume, or pick another name.")
        )
    if resume:
        session = _resumed(resume, packs, own_dice)
        save = save or (None if packs else resume)
    else:
        _, compiled = options.load(packs, [Entry(" ".join(words))], False)
        session = Session(compiled, " ".join(words), running.seed_or_new(seed), own_dice)
        session.replay()
    if save and not os.path.lexists(save):
        options.save(save, saves.Saver(session).text())
    if sys.stdin.isatty() and not session.is_over:
        terminal.result("At any question, `help` lists what you can do.", dim=True)
    table, status = Table(session, save), 0
    try:
        table.play(is_resumed=bool(resume))
    except KeyboardInterrupt:
        table.save()  # `auto` saves only when it is done
        terminal.aside()
        status = 130
    except RuleError as error:  # from wording a question
        options.fail(error, False)
    if session.error:
        options.fail(session.error, False)
    if not session.is_over:
        shown = f'"{table.path}"' if " " in str(table.path) else table.path
        terminal.aside(
            f"To go on: rulebrew play --resume {shown}"
            if table.path
            else "The game was not saved. --save FILE would keep it."
        )
    raise SystemExit(status)


def _resumed(path: Path, packs: list[Path], own_dice: bool) -> Session:
    try:
        if path.stat().st_size > saves.MAX_BYTES:
            _refuse(path, f"is too big: a save holds at most {saves.MAX_BYTES:,} bytes")
        save = saves.read(path.read_text(encoding="utf-8"))
        save = evolve(save, own_dice=save.own_dice or own_dice)
        if not packs:
            return saves.resumed(save)
    except UnicodeDecodeError:
        _refuse(path, "is damaged, or is not a save: it is not UTF-8 text")
    except saves.SaveError as error:
        _refuse(path, str(error))
    except OSError as error:
        raise click.UsageError(terminal.safe(f"{path} cannot be read: {error.strerror}")) from None
    session = saves.started(save, options.load(packs, [Entry(save.expression)], False)[1])
    if difference := session.replay(save.moves, exactly=True):
        where = f"move {session.replayed + 1:,} of {len(save.moves):,}"
        terminal.aside(f"These rules part from the save at {where}: {difference}.", fg="yellow")
    terminal.aside(f"{path} stays as it is. `save FILE` keeps this game in another.", dim=True)
    return session


def _refuse(path: Path, reason: str) -> NoReturn:
    terminal.aside(f"{path} {reason}. It has not been changed.", fg="red")
    raise SystemExit(1)
