"""`rulebrew show`"""

from pathlib import Path

import click

from ...compiler.diagnostics import did_you_mean, listed
from ...grammar.source import fold
from ...runtime.model import BUILT_IN, Declaration, Option, Program
from .. import terminal
from ..inspecting import describing
from . import options


@click.command(short_help="Show one tag, rule, table or other declaration.")
@click.argument("name")
@options.packs
@options.json
def show(name: str, packs: list[Path], as_json: bool) -> None:
    """Show the declaration called NAME, with all that other packs add to it.

    Write PACK.NAME if two packs declare the name, and TAG.OPTION for one option.
    """
    game, compiled = options.load(packs, (), as_json)
    declaration = _find(game.program, name, bool(packs))
    if as_json:
        terminal.as_json(describing.as_json(compiled, declaration))
    else:
        terminal.result("\n".join(describing.as_text(compiled, declaration)))


def _find(program: Program, name: str, has_packs: bool) -> Declaration:
    every = list(program.declarations.values())
    key = fold(name)
    found = [one for one in every if key in (one.key, one.key.partition(".")[2])]
    found = found or [
        one
        for one in program.blueprints.values()
        if isinstance(one, Option) and f".{one.key}".endswith(f".{key}")
    ]
    found = [one for one in found if not any(one.pack in _used_by(program, other.pack) for other in found)]
    if len(found) == 1:
        return found[0]
    if found:
        raise click.UsageError(
            terminal.safe(f"`{name}` could mean {listed((one.key for one in found), 'or')}.")
        )
    help = did_you_mean(key, (one.name for one in every)) or "`rulebrew list --with PACK` shows the names."
    help = help if has_packs else "name its pack with --with."
    raise click.UsageError(terminal.safe(f"There is nothing called `{name}`; {help}"))


def _used_by(program: Program, name: str) -> set[str]:
    uses = next(pack.uses for pack in program.packs if pack.name == name)
    return {BUILT_IN, *uses, *(deeper for used in uses for deeper in _used_by(program, used))} - {name}
