"""`rulebrew new`"""

import os
import re
from pathlib import Path

import click

from ...grammar.parser import parse_file
from ...grammar.source import Source, fold
from .. import library, terminal
from ..starters import starter
from ..testing.snapshots import SnapshotFileError
from ..testing.suite import Suite
from . import options


@click.command(short_help="Start a pack of your own.")
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
@click.option(
    "--uses",
    "used",
    metavar="PACK",
    shell_complete=options.complete_pack,
    help="Build on a shipped pack, or on one at a path.",
)
def new(folder: Path, used: str | None) -> None:
    """Make a folder NAME with a small pack in it, with examples and a snapshot. It overwrites nothing."""
    folder = folder.with_suffix("") if folder.suffix.lower() == ".rules" else folder
    if re.fullmatch(r"(?i)(con|prn|aux|nul|com[1-9]|lpt[1-9])(\..*)?", folder.name):
        raise click.UsageError(
            terminal.safe(f"Windows keeps `{folder.name}` for a device, so pick another name.")
        )
    title = folder.resolve().name
    name = re.sub(r"[\s_.]+", "-", fold(title)).strip("-")
    if parse_file(Source("", f"pack {name}")).mistakes or "#" in name:
        raise click.UsageError(
            terminal.safe(f"`{title}` cannot name a pack. Start each word with a letter, as in frost-magic.")
        )
    if name in library.shipped():
        raise click.UsageError(
            f"A shipped pack is called {name}. To build on it: rulebrew new my-{name} --uses {name}"
        )
    if os.path.lexists(folder) and not (
        folder.is_dir() and all(one.name.startswith(".") for one in folder.iterdir())
    ):
        raise click.UsageError(
            terminal.safe(f"{folder} is already there and is not empty, so nothing was written.")
        )
    if used is not None:
        (path,) = options.located(None, None, [used])
        options.load([path], (), False)
        used = library.as_used(path, folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        options.save(folder / "pack.rules", starter(name, title.replace("-", " ").capitalize(), used))
        suite = Suite(folder)
        suite.store.update({case.name: suite.run(case).text for case in suite.cases()})
    except (OSError, SnapshotFileError) as error:
        raise click.UsageError(
            terminal.safe(f"{folder} cannot be made: {getattr(error, 'strerror', error)}")
        ) from None
    shown = f'"{folder}"' if " " in str(folder) else folder
    terminal.result(f"Made {folder / 'pack.rules'} and its snapshots. Edit it in any text editor, and then:")
    terminal.result(f"  rulebrew check {shown}\n  rulebrew test {shown}")
