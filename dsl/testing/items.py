"""A pack as pytest's tests: each example and each snapshot is one, and so are its invariants together."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

import click
import pytest

from ..output import diagnostics
from ..output.snapshot_files import store
from ..output.test_failures import describe, describe_break
from ..services.errors import Diagnostic, Failure, Place
from ..services.packs import Packs, rules_files
from ..services.test import Case, SnapshotFileError, Suite, Update, location_of, outdated_note, suite_of


class Report(TypedDict):
    """Of a pack's snapshots. It is plain data, for an xdist worker to send."""

    file: str
    updated: int
    note: str
    error: str


class Pack:
    """Its first file answers for whatever belongs to none of its files."""

    def __init__(self, path: Path, is_updating: bool) -> None:
        self.path, self.is_updating = path, is_updating
        self.files = [file.resolve() for file in (rules_files(path) if path.is_dir() else [path])]
        self.changes: dict[str, str | None] = {}
        self.cases: dict[Path, list[Case]] = {}
        self.errors: tuple[Diagnostic, ...] = ()
        try:
            self.suite: Suite = suite_of(Packs([path]))
        except Failure as failure:
            self.errors = failure.diagnostics
        else:
            for case in self.suite.cases():
                self.cases.setdefault(self.file_of(case.place), []).append(case)

    def file_of(self, place: Place | None) -> Path:
        """Messages name the files of a shipped pack from the folder above it."""
        file = place and (self.path.parent / place.file).resolve()
        return file if file and file in self.files else self.files[0]

    def finish(self) -> Report:
        """Store the snapshots that have changed."""
        path, is_outdated = self.suite.stored.path, self.suite.is_outdated
        report: Report = {"file": str(path), "updated": 0, "note": "", "error": ""}
        try:
            if self.is_updating and (self.changes or is_outdated):
                store(Update(self.suite, self.changes))
                report["updated"] = len(self.changes)
            elif is_outdated:
                report["note"] = outdated_note(path, "--snapshot-update")
        except SnapshotFileError as error:
            report["error"] = str(error)
        return report


class _FailedError(Exception):
    pass


class RulesFile(pytest.File):
    """`is_named` says that the command line names this file."""

    def __init__(self, *, folder: Path, is_named: bool, load: Callable[[Path], Pack], **more: Any) -> None:
        super().__init__(**more)
        self.folder, self.is_named, self.load = folder, is_named, load

    def collect(self) -> Iterator[pytest.Item]:
        try:
            pack, here = self._pack(), self.path.resolve()
        except SnapshotFileError as error:
            raise self.CollectError(str(error)) from None
        if errors := [error for error in pack.errors if self.is_named or pack.file_of(error.place) == here]:
            raise self.CollectError(click.unstyle("\n\n".join(map(diagnostics.render, errors))))
        for case in pack.cases.get(here, ()):
            if case.example or pack.suite.stored.format or pack.is_updating:
                yield RulesItem.from_parent(self, name=case.name.replace("::", ": :"), pack=pack, case=case)
        if here == pack.files[0] and not pack.errors and pack.suite.games.has_invariants():
            yield InvariantsItem.from_parent(self, name="invariants", pack=pack)

    def _pack(self) -> Pack:
        """A named file is a pack of its own, unless the snapshots or the errors show that it is a part."""
        paths = [self.path, self.folder] if self.is_named else [self.folder]
        recorded = [path for path in paths if location_of(path).exists()]
        if (pack := self.load((recorded or paths)[0])).errors and not recorded:
            return min(map(self.load, paths), key=lambda other: len(other.errors))
        return pack


class _PackItem(pytest.Item):
    def __init__(self, *, pack: Pack, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pack = pack

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value)
            if isinstance(excinfo.value, _FailedError)
            else super().repr_failure(excinfo, style)
        )


class InvariantsItem(_PackItem):
    """One test, as the invariants share their games."""

    def runtest(self) -> None:
        broken = [verdict for verdict in self.pack.suite.games.play().verdicts if verdict.broken]
        if broken:
            reports = (f"The {verdict.name} failed.\n{describe_break(verdict)}" for verdict in broken)
            raise _FailedError(click.unstyle("\n\n".join(reports)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class RulesItem(_PackItem):
    def __init__(self, *, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case

    def runtest(self) -> None:
        verdict = self.pack.suite.run(self.case)
        if verdict.differs and self.pack.is_updating:
            self.pack.changes[self.case.name] = verdict.text
        elif verdict.is_broken or (verdict.differs and self.pack.suite.stored.format):
            advice = (
                "" if verdict.is_broken else "\nIf that is as you meant it, run pytest --snapshot-update."
            )
            raise _FailedError(click.unstyle(describe(verdict)) + advice)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.place.line - 1 if self.case.place else 0, self.case.name
