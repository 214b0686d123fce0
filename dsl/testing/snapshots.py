"""A pack's snapshots on disk: one file in syrupy's format, in a `__snapshots__` folder."""

import difflib
from itertools import islice
from pathlib import Path

from syrupy.data import Snapshot, SnapshotCollection
from syrupy.extensions.amber.serializer import AmberDataSerializer, MalformedAmberFile

from ...compiler.folders import rules_files

FORMAT = "rulebrew snapshots 1"

_FORMAT_ENTRY = "format"
_MOST_DIFFERENT_LINES = 60


class SnapshotFileError(Exception):
    pass


def location_of(pack: Path) -> Path:
    """A folder with a single file shares that file's, so that it makes no difference which is named."""
    folder = pack if pack.is_dir() else pack.parent
    files = list(islice(rules_files(folder), 2)) if pack.is_dir() or pack.stem.lower() == "pack" else [pack]
    name = files[0].stem if len(files) == 1 else "pack" if pack.is_dir() else "pack-alone"
    return folder / "__snapshots__" / f"{name}.ambr"


class Store:
    """Raises SnapshotFileError if the file cannot be read or written."""

    def __init__(self, pack: Path) -> None:
        self.path = location_of(pack)
        self.exists = self.path.exists()
        self.texts = self._read()

    def _read(self) -> dict[str, str]:
        try:
            found = {one.name: str(one.data) for one in AmberDataSerializer.read_file(str(self.path))}
        except (MalformedAmberFile, UnicodeDecodeError, OSError):
            found = None
        version = found.pop(_FORMAT_ENTRY, "").strip("' ") if found else ""
        if version.startswith(FORMAT[:-1]) and version != FORMAT:
            raise SnapshotFileError(f"{self.path} was written by a later Rulebrew; upgrade to use it.")
        if found is None or (self.path.exists() and version != FORMAT):
            message = "cannot be read as a pack's snapshots; restore it, or delete it and record them again"
            raise SnapshotFileError(f"{self.path} {message}.")
        return {name: tidied("\n".join(data.split("\n")[1:-1])) for name, data in found.items()}

    def update(self, changes: dict[str, str | None]) -> None:
        """None drops a snapshot. The file is read afresh, as another process may have written others."""
        texts = self._read() | changes
        self.texts = {name: text for name, text in texts.items() if text is not None}
        collection = SnapshotCollection(location=str(self.path))
        collection.add(Snapshot(name=_FORMAT_ENTRY, data=AmberDataSerializer.serialize(FORMAT)))
        for name, text in self.texts.items():
            collection.add(Snapshot(name=name, data=f"'''\n{text}\n'''"))
        try:
            self.path.parent.mkdir(exist_ok=True)
            AmberDataSerializer.write_file(collection)
        except OSError as error:
            raise SnapshotFileError(f"{self.path} cannot be written: {error.strerror}.") from None
        self.exists = True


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
