"""A pack's snapshots on disk: one file in syrupy's format, in a `__snapshots__` folder."""

import difflib
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from attrs import frozen
from syrupy.extensions.amber.serializer import AmberDataSerializer, MalformedAmberFile

from ...compiler.folders import rules_files

FORMAT = 2
FORMAT_ENTRY, FORMAT_NAME = "format", "rulebrew snapshots"
_MOST_DIFFERENT_LINES = 60


class SnapshotFileError(Exception):
    pass


def location_of(pack: Path) -> Path:
    """A folder with a single file shares that file's, so that it makes no difference which is named."""
    folder = pack if pack.is_dir() else pack.parent
    files = list(islice(rules_files(folder), 2)) if pack.is_dir() or pack.stem.lower() == "pack" else [pack]
    name = files[0].stem if len(files) == 1 else "pack" if pack.is_dir() else "pack-alone"
    return folder / "__snapshots__" / f"{name}.ambr"


@frozen
class Stored:
    path: Path
    format: int | None  # None if there is no file
    texts: Mapping[str, str]


def read(path: Path) -> Stored:
    """Raises SnapshotFileError."""
    if not path.exists():
        return Stored(path, None, {})
    try:
        found = {snapshot.name: str(snapshot.data) for snapshot in AmberDataSerializer.read_file(str(path))}
    except (MalformedAmberFile, UnicodeDecodeError, OSError):
        found = {}
    version = re.fullmatch(rf"{FORMAT_NAME} ([1-9][0-9]{{0,8}})", found.pop(FORMAT_ENTRY, "").strip("' "))
    if not version:
        message = "cannot be read as a pack's snapshots; restore it, or delete it and record them again"
        raise SnapshotFileError(f"{path} {message}.")
    if int(version[1]) > FORMAT:
        raise SnapshotFileError(f"{path} was written by a later Rulebrew; upgrade to use it.")
    texts = {name: tidied("\n".join(data.split("\n")[1:-1])) for name, data in found.items()}
    return Stored(path, int(version[1]), texts)


def tidied(text: str) -> str:
    """An editor may strip the spaces that end a line."""
    return "\n".join(line.rstrip() for line in text.split("\n"))


def difference(stored: str, now: str) -> list[str]:
    changes = difflib.unified_diff(
        stored.split("\n") if stored else [], now.split("\n") if now else [], lineterm="", n=2
    )
    found = ["  …" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in list(changes)[3:]]
    if len(found) > _MOST_DIFFERENT_LINES:
        found[_MOST_DIFFERENT_LINES:] = [f"  … and {len(found) - _MOST_DIFFERENT_LINES:,} more lines"]
    return found
