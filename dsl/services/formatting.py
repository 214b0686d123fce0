"""Give a file the usual layout."""

from pathlib import Path

from attrs import frozen

from ...compiler.ide.formatting import formatted_text
from ..inspecting.excerpts import hunks
from .errors import Failure
from .packs import read


@frozen
class FormatResult:
    old: str
    new: str

    def difference(self, name: str) -> list[str]:
        return [f"--- {name}", f"+++ {name}", *hunks(self.old.splitlines(), self.new.splitlines(), context=3)]


def format_file(path: Path, edited: str | None = None) -> FormatResult:
    """`edited` stands in for what is on disk."""
    if not isinstance(old := read(path, str(path), edited), str):
        raise Failure([old])
    if not isinstance(new := formatted_text(str(path), old), str):
        raise Failure(new)
    return FormatResult(old, new)
