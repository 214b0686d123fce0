"""`rulebrew play`"""

import os
import sys
import textwrap
from pathlib import Path
from typing import NoReturn

import click

from ..output import terminal
from ..services import play as service
from ..services import scenes
from ..services.errors import BadRequestError
from ..services.packs import load
from . import options
from .play_loop import PlayLoop, read_line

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
@options.tactics
def play(
    words: tuple[str, ...],
    packs: list[Path],
    save: Path | None,
    resume: Path | None,
    own_dice: bool,
    seed: int | None,
    tactics: list[str],
) -> None:
    """Play EXPR, and be asked each decision. At any question, `help` lists what else you can do.

    With no EXPR, you are offered the scenes of the packs.

    A save holds its own rules. With --resume, --with plays its moves again on other rules, up to the first
    difference.

    \b
      rulebrew play skirmish --with orcus --save fight.json
      rulebrew play --resume fight.json
    """
    if (words or seed is not None) if resume else not (words or packs):
        raise click.UsageError("Give an EXPR to start a game, or --resume with no EXPR and no --seed.")
    is_in_place = resume and not packs and os.path.realpath(save or resume) == os.path.realpath(resume)
    if save and os.path.lexists(save) and not is_in_place:
        raise BadRequestError(f"{save} is already there. Go on with it with --resume, or pick another name.")
    saved = None
    if resume:
        game, saved = _resumed(resume, packs, own_dice, tactics)
        save = save or (None if packs else resume)
    else:
        rules = load(*packs)
        expression = " ".join(words) if words else _ask_for_scene(scenes.scenes_of(rules)).name
        game = service.start(
            rules, service.PlayRequest(expression=expression, seed=seed, own_dice=own_dice, tactics=tactics)
        )
    if save and not is_in_place and not options.rewrite(save, None, saved := game.save()):
        raise SystemExit(1)
    if sys.stdin.isatty() and not game.is_over:
        terminal.result("At any question, `help` lists what you can do.", dim=True)
    loop, status = PlayLoop(game, save, saved), 0
    try:
        loop.play(is_resumed=bool(resume))
    except KeyboardInterrupt:
        loop.save()  # `auto` saves only when it is done
        terminal.aside()
        status = 130
    if failure := game.failure:
        raise failure
    if not game.is_over:
        shown = f'"{loop.path}"' if " " in str(loop.path) else loop.path
        unsaved = "The game was not saved. --save FILE would keep it."
        terminal.aside(f"To go on: rulebrew play --resume {shown}" if loop.path else unsaved)
    raise SystemExit(status)


def _ask_for_scene(offered: tuple[scenes.Scene, ...]) -> scenes.Scene:
    if not offered:
        raise click.UsageError(
            f"Give an EXPR to start a game, as there is no scene to offer. {scenes.HOW_TO_MARK}"
        )
    terminal.result("Which scene?", bold=True)
    for number, scene in enumerate(offered, 1):
        terminal.result(f"  {number}. {scene.name}: {scene.title}")
        if scene.description:
            terminal.result(textwrap.indent(textwrap.fill(scene.description, 100), "     "), dim=True)
    while (answer := read_line()) is not None and answer.casefold() != "quit":
        try:
            return scenes.pick(offered, answer or "1")
        except BadRequestError as error:
            terminal.aside(str(error), fg="red")
    raise click.UsageError("No scene was chosen. Give one as EXPR, or answer with its number.")


def _resumed(path: Path, packs: list[Path], own_dice: bool, tactics: list[str]) -> tuple[service.Play, str]:
    """The game, and the text of its save."""
    try:
        if path.stat().st_size > service.MAX_BYTES:
            _refuse(path, f"is too big: a save holds at most {service.MAX_BYTES:,} bytes")
        text = path.read_bytes().decode()
        game = service.resume(text, load(*packs) if packs else None, own_dice=own_dice, tactics=tactics)
    except UnicodeDecodeError:
        _refuse(path, "is damaged, or is not a save: it is not UTF-8 text")
    except service.SaveError as error:
        _refuse(path, str(error))
    except OSError as error:
        raise BadRequestError(f"{path} cannot be read: {error.strerror}") from None
    if game.warning:
        terminal.aside(game.warning, fg="yellow")
    if packs:
        terminal.aside(f"{path} stays as it is. `save FILE` keeps this game in another.", dim=True)
    return game, text


def _refuse(path: Path, reason: str) -> NoReturn:
    terminal.aside(f"{path} {reason}. It has not been changed.", fg="red")
    raise SystemExit(1)
