"""The server's state, and the diagnostics that it publishes."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ..services.editing import Editor, lines_of
from ..services.errors import Diagnostic, Place
from .positions import Positions

_PAUSE = 0.3  # seconds without a key, before the whole pack is checked
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def _on_disk(uri: str) -> Path | None:
    """None unless it names a place where a file is, or could be."""
    with suppress(OSError, ValueError, RuntimeError):  # the last is for links that go round in a circle
        if written := to_fs_path(uri):
            path = Path(written).resolve()
            with suppress(FileNotFoundError):
                path.stat()
            return path
    return None


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would also count a form feed or U+2028 as the end of a line.
        super().__init__("rulebrew", version("rulebrew"), types.TextDocumentSyncKind.Full)
        self.files = Editor()
        self._uris: dict[Path, str] = {}  # as the client spells them
        self._marked: set[Path] = set()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def positions(self) -> Positions:
        return Positions(self.workspace.position_codec.client_num_units)

    def follow_folders(self, uris: Iterable[str | None]) -> None:
        self.files.roots = [path for uri in uris if uri and (path := _on_disk(uri))]
        self.files.forget_packs()

    def path_of(self, uri: str) -> Path:
        """What is no file here, such as an unsaved buffer or one side of a diff, is a pack of its own."""
        if not (path := _on_disk(uri)) or path.is_dir():
            # With its dot, this name is in no folder's pack.
            path = Path(f".{sha256(ascii(uri).encode()).hexdigest()[:16]}.rules").resolve()
        self._uris[path] = uri
        return path

    def uri_of(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def at(self, uri: str, position: types.Position) -> tuple[Path, int, int]:
        lines = self.lines_of(path := self.path_of(uri))
        line = min(position.line, len(lines) - 1)
        return path, line + 1, self.positions.column(lines[line], position.character)

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri_of(Path(place.file)), self.positions.of_place(place))

    def lines_of(self, path: Path) -> list[str]:
        return lines_of(self.files.edited.get(path, ""))

    def changed(self, path: Path) -> None:
        """The file's own errors go out at once, and all else once the typing pauses."""
        if errors := self.files.first_errors(path):
            self._publish(path, map(self.converted, errors))
            self._marked.add(path)
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self.check_all)

    def check_all(self) -> None:
        found: dict[Path, list[types.Diagnostic]] = {path: [] for path in self.files.edited}
        for opened in {self.files.pack_of(path): path for path in reversed(self.files.edited)}.values():
            for diagnostic, _, _ in self.files.findings(opened):
                shown = found.setdefault(Path(diagnostic.place.file) if diagnostic.place else opened, [])
                if (converted := self.converted(diagnostic)) not in shown:
                    shown.append(converted)
        for path in {*found, *self._marked}:
            self._publish(path, found.get(path, []))
        self._marked = {path for path in found if found[path]}

    def converted(self, diagnostic: Diagnostic) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.location(place), label)
            for place, label in diagnostic.related
        ]
        return types.Diagnostic(
            self.positions.of_place(diagnostic.place)
            if diagnostic.place
            else types.Range(types.Position(0, 0), types.Position(0, 0)),
            "\n".join(filter(None, [diagnostic.message, str(diagnostic.help)])),
            _SEVERITIES[diagnostic.severity],
            diagnostic.code,
            source="rulebrew",
            related_information=related or None,
        )

    def _publish(self, path: Path, diagnostics: Iterable[types.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(self.uri_of(path), list(diagnostics))
        )
