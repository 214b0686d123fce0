"""`rulebrew show`"""

from pathlib import Path

import click

from ..output import terminal
from ..services import show as service
from ..services.packs import load
from . import options


@click.command(short_help="Show one tag, rule, table or other declaration.")
@click.argument("name")
@options.packs
@options.json
def show(name: str, packs: list[Path], as_json: bool) -> None:
    """Show the declaration called NAME, with all that other packs add to it.

    Write PACK.NAME if two packs declare the name, and TAG.OPTION for one option.
    """
    shown = service.show(load(*packs), name)
    if as_json:
        terminal.as_json(shown.as_json())
    else:
        terminal.result("{text}\n\n# In {pack} ({file}:{line})\n".format(**shown.document) + shown.source)
