"""`rulebrew list`"""

import shutil
import textwrap
from itertools import groupby
from pathlib import Path

import click

from ...compiler.diagnostics import did_you_mean, listed
from ...compiler.loading.packs import load_shipped
from ...grammar.source import fold
from ...runtime.model import BUILT_IN, Blueprint, Declaration
from .. import library, terminal
from . import options


@click.command("list", short_help="List the shipped packs, or what a pack offers.")
@click.argument("word", required=False)
@options.packs
@options.json
def list_(word: str | None, packs: list[Path], as_json: bool) -> None:
    """List what the packs offer, or only the declarations of one WORD, such as tag, rule or monster.

    With no --with, list the shipped packs.
    """
    if not packs and not word:
        return _list_shipped(as_json)
    if word and not packs and fold(word) in library.shipped():
        packs, word = [library.locate(word)], None
    game, _ = options.load(packs, (), as_json)
    found = [one for one in game.program.declarations.values() if one.pack != BUILT_IN or not packs]
    if word:
        built_in = {one.name for one in game.program.declarations.values() if one.word == "kind"}
        words = (
            {name for one in found for name in _words(one)} | built_in | {"table", "tree", "stat", "names"}
        )
        wanted = next(
            (
                one
                for one in (fold(word), fold(word).removesuffix("s"), fold(word)[:-3] + "y")
                if one in words
            ),
            None,
        )
        if wanted is None:
            help = (
                did_you_mean(fold(word), words)
                or f"try {listed(sorted({one.word for one in found}), 'or', 30)}"
            )
            raise click.UsageError(terminal.safe(f"Nothing is declared with the word `{word}`; {help}"))
        found = [one for one in found if wanted in _words(one)]
    found.sort(key=lambda one: (one.word, one.name.casefold(), one.pack))
    if as_json:
        return terminal.as_json(
            {"declarations": [{"name": one.name, "kind": one.word, "pack": one.pack} for one in found]}
        )
    if not found:
        return terminal.aside(f"There is no {word} here." + ("" if packs else " Name a pack with --with."))
    if word:
        return _columns([(one.name, one.pack, one.description) for one in found])
    for kind, group in groupby(found, key=lambda one: one.word):
        terminal.result(kind, bold=True)
        terminal.result(
            textwrap.fill(
                ", ".join(one.name for one in group),
                _width(),
                initial_indent="  ",
                subsequent_indent="  ",
                break_on_hyphens=False,
            )
        )
    return None


def _words(declaration: Declaration) -> set[str]:
    kinds = declaration.kinds if isinstance(declaration, Blueprint) else ()
    return {declaration.word, *(kind.partition(".")[2] for kind in kinds)}


def _list_shipped(as_json: bool) -> None:
    packs = [unit.about for unit in load_shipped(library.SOURCE)]
    if as_json:
        terminal.as_json(
            {
                "declarations": [
                    {"name": one.name, "kind": "pack", "pack": one.name, "title": one.title} for one in packs
                ]
            }
        )
    else:
        _columns([(pack.name, pack.title) for pack in packs])
        terminal.aside("To see what one offers: rulebrew list --with NAME")


def _columns(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    for *first, last in rows:
        start = "".join(cell.ljust(width) for cell, width in zip(first, widths, strict=True))
        terminal.result(
            (start + textwrap.shorten(last, max(_width() - len(start), 30), placeholder="…")).rstrip()
        )


def _width() -> int:
    return min(shutil.get_terminal_size((110, 24)).columns, 120) - 1
