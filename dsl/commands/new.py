"""`rulebrew new`"""

import os
import re
from pathlib import Path

import click

from ..output import terminal
from ..output.snapshot_files import store
from ..services.errors import BadRequestError
from ..services.new import starter
from ..services.packs import Packs, locate
from ..services.test import SnapshotFileError, TestRequest, test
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
        raise BadRequestError(f"Windows keeps `{folder.name}` for a device, so pick another name.")
    text = starter(folder, None if used is None else locate(used))
    if os.path.lexists(folder) and not (
        folder.is_dir() and all(path.name.startswith(".") for path in folder.iterdir())
    ):
        raise BadRequestError(f"{folder} is already there and is not empty, so nothing was written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not options.rewrite(folder / "pack.rules", None, text):
            raise SystemExit(1)
        for update in test(TestRequest(packs=[Packs([folder])], update=True, games=0)).updates:
            store(update)
    except (OSError, SnapshotFileError) as error:
        raise BadRequestError(f"{folder} cannot be made: {getattr(error, 'strerror', error)}") from None
    shown = f'"{folder}"' if " " in str(folder) else folder
    terminal.result(f"Made {folder / 'pack.rules'} and its snapshots. Edit it in any text editor, and then:")
    terminal.result(f"  rulebrew check {shown}\n  rulebrew test {shown}")
