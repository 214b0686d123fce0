"""The `.rules` files that the workbench may read and write."""

from hashlib import sha256
from itertools import islice
from pathlib import Path

from attrs import frozen

from ..output import files
from ..services.editing import in_style_of, lines_of
from ..services.packs import (
    MAX_FILE_BYTES,
    MAX_FILES_A_PACK,
    SHIPPED,
    is_rules_file,
    read,
    rules_files,
    shipped,
)


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


@frozen
class Folder:
    """A file is named by its path from `root`, and a shipped one by `shipped:PACK/FILE`."""

    root: Path
    only: str | None = None  # the one file that is open, if it is not the whole folder
    starter: str = ""  # the text of that file, if it is not there yet

    def names(self) -> list[str]:
        if self.only:
            return [self.only]
        inside = (path for path in rules_files(self.root) if path.resolve().is_relative_to(self.root))
        return list(map(self._name_of, islice(inside, MAX_FILES_A_PACK)))

    def shipped(self) -> dict[str, Path]:
        paths = (path for pack in shipped().values() for path in rules_files(pack))
        return {f"shipped:{path.relative_to(SHIPPED).as_posix()}": path.resolve() for path in paths}

    def path(self, name: str, *, to_write: bool = False) -> Path:
        """Raises RefusedError for anything but a `.rules` file in the folder."""
        if name.startswith("shipped:") and not to_write and name in (theirs := self.shipped()):
            return theirs[name]
        try:
            path = (self.root / name).resolve()
        except (OSError, ValueError):
            path = self.root
        if (
            ":" in name
            or not path.is_relative_to(self.root)
            or not is_rules_file(path.name)
            or self.only not in (None, name)
        ):
            raise RefusedError(403, "Only the .rules files of the open folder can be used.")
        return path

    def load(self, name: str) -> tuple[str, str | None]:
        """Its text with plain line ends, and its version, which is None if it is not there."""
        if not (path := self.path(name)).exists():
            return self.starter, None
        text = self._read(path, name)
        return "\n".join(lines_of(text)), _version(text)

    def save(self, name: str, text: str, version: str | None, *, insists: bool) -> tuple[str, str]:
        """Its new version, and a note. Line ends and a byte-order mark stay as they were.

        If the file is not at the `version` that was loaded, `text` is kept beside it and this is refused.
        If the author then `insists`, the two change places.
        """
        path, note = self.path(name, to_write=True), ""
        old = self._read(path, name) if path.exists() else None
        text = in_style_of(old or "", text)
        if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
            raise RefusedError(413, f"A file holds at most {MAX_FILE_BYTES:,} bytes.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if insists and old is not None and old != text:
                files.write_text(copy := files.keep_beside(path, text), old)
                note = f"Saved. The other version is in {self._name_of(copy)}."
            is_known = insists or (old is not None and _version(old) == version)
            kept = files.rewrite(path, old if is_known else None, text)
        except (OSError, UnicodeError) as error:
            raise RefusedError(
                422, f"{name} cannot be written: {getattr(error, 'strerror', error)}."
            ) from None
        if kept != path:
            raise RefusedError(409, files.both_kept(name, self._name_of(kept)))
        return _version(text), note

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _read(self, path: Path, name: str) -> str:
        if not isinstance(text := read(path, name), str):
            raise RefusedError(422, f"{name}: {text.message}; {text.help}.")
        return text


def _version(text: str) -> str:
    return sha256(text.encode()).hexdigest()
