"""`rulebrew list`"""

import shutil
import textwrap
from itertools import groupby
from pathlib import Path

import click

from ..output import terminal
from ..services.listing import list_declared, list_shipped
from ..services.packs import load, locate, shipped
from ..services.scenes import HOW_TO_MARK
from . import options


@click.command("list", short_help="List the shipped packs, or what a pack offers.")
@click.argument("word", required=False)
@options.packs
@options.json
def list_(word: str | None, packs: list[Path], as_json: bool) -> None:
    """List what the packs offer, or only the declarations of one WORD, such as tag, rule or monster.

    `list scenes` shows what is ready to play. With no --with, list the shipped packs.
    """
    if word and not packs and word.casefold() in shipped():
        packs, word = [locate(word)], None
    result = list_declared(load(*packs), word) if packs or word else list_shipped()
    found = [item for item in result.declarations if not item.is_helper]
    if as_json:
        terminal.as_json(result.as_json())
    elif not packs and not word:
        _columns([(item.name, item.description) for item in found])
        terminal.aside("To see what one offers: rulebrew list --with NAME")
    elif not found and packs and word in ("scene", "scenes"):
        terminal.aside(f"There is no scene here. {HOW_TO_MARK}")
    elif not found:
        terminal.aside(
            f"There is no {word or 'declaration'} here." + ("" if packs else " Name a pack with --with.")
        )
    elif word:
        _columns([(item.name, item.pack, _about(item.title, item.description)) for item in found])
    else:
        for kind, group in groupby(found, key=lambda item: item.kind):
            terminal.result(kind, bold=True)
            names = textwrap.fill(
                ", ".join(item.name for item in group), _width() - 2, break_on_hyphens=False
            )
            terminal.result(textwrap.indent(names, "  "))
        if result.scenes:
            terminal.result("scenes to play", bold=True)
            _columns([(f"  {scene.name}", _about(scene.title, scene.description)) for scene in result.scenes])


def _about(title: str, description: str) -> str:
    return f"{title}: {description}" if title and description else title or description


def _columns(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    for *first, last in rows:
        start = "".join(cell.ljust(width) for cell, width in zip(first, widths, strict=True))
        terminal.result(
            (start + textwrap.shorten(last, max(_width() - len(start), 30), placeholder="…")).rstrip()
        )


def _width() -> int:
    return min(shutil.get_terminal_size((110, 24)).columns, 120) - 1
