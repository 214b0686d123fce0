"""The pytest plugin: each example and each snapshot of a pack is a test, and so are its invariants together.

`--snapshot-update` accepts changes. Pytest loads this in every project, so the compiler is imported only
once a pack is found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ...compiler.folders import is_rules_file, outermost_pack, rules_files

if TYPE_CHECKING:
    from ..services.errors import Diagnostic, Place
    from ..services.test import Case, Suite

# Firewalls, udev and Firebase have `.rules` files too. A line like one of these marks a file as ours.
_OURS = re.compile(
    rb'(?im)^(?:\xef\xbb\xbf)?(?:pack +[^\s=]+\s*(?:#.*)?$|uses +["\w]'
    rb'|(?:example|invariant) +(?:"|\xe2\x80\x9c))'
)


class _Pack:
    """Its first file answers for whatever belongs to none of its files."""

    def __init__(self, path: Path) -> None:
        from ..services.errors import Failure
        from ..services.packs import Packs
        from ..services.test import suite_of

        self.path, self.files = path, [file.resolve() for file in rules_files(path)]
        self.changes: dict[str, str | None] = {}
        self.cases: dict[Path, list[Case]] = {}
        self.errors: dict[Path, list[Diagnostic]] = {}
        try:
            self.suite: Suite = suite_of(Packs([path]))
        except Failure as failure:
            for error in failure.diagnostics:
                self.errors.setdefault(self._file_of(error.place), []).append(error)
        else:
            for case in self.suite.cases():
                self.cases.setdefault(self._file_of(case.place), []).append(case)

    def _file_of(self, place: Place | None) -> Path:
        """Messages name the files of a shipped pack from the folder above it."""
        file = place and (self.path.parent / place.file).resolve()
        return file if file and file in self.files else self.files[0]


_PACKS = pytest.StashKey[dict[Path, _Pack]]()
_IS_OURS = pytest.StashKey[dict[Path, bool]]()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_rules_file(file_path.name):
        return None
    pack = outermost_pack(file_path, parent.config.rootpath) or file_path.parent
    known = parent.config.stash.setdefault(_IS_OURS, {})
    if pack not in known:
        known[pack] = any(pack.glob("__snapshots__/*.ambr")) or any(map(_is_ours, rules_files(pack)))
    return RulesFile.from_parent(parent, path=file_path, pack=pack) if known[pack] else None


def _is_ours(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as opened:
        return bool(_OURS.search(opened.read(2_000_000)))
    return False


class _FailedError(Exception):
    pass


class RulesFile(pytest.File):
    def __init__(self, *, pack: Path, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pack = pack

    def collect(self) -> Iterator[pytest.Item]:
        import click

        from ..output import diagnostics
        from ..services.test import SnapshotFileError

        packs, here = self.config.stash.setdefault(_PACKS, {}), self.path.resolve()
        try:
            pack = packs.get(self.pack) or packs.setdefault(self.pack, _Pack(self.pack))
        except SnapshotFileError as error:
            raise self.CollectError(str(error)) from None
        if errors := pack.errors.get(here):
            raise self.CollectError(click.unstyle("\n\n".join(map(diagnostics.render, errors))))
        for case in pack.cases.get(here, ()):
            if case.example or pack.suite.stored.format or _is_updating(self.config):
                yield RulesItem.from_parent(self, name=case.name.replace("::", ": :"), pack=pack, case=case)
        if here == pack.files[0] and not pack.errors and pack.suite.games.has_invariants():
            yield InvariantsItem.from_parent(self, name="invariants", pack=pack)


class _PackItem(pytest.Item):
    def __init__(self, *, pack: _Pack, **arguments: Any) -> None:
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
        import click

        from ..output.test_failures import describe_break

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
        import click

        from ..output.test_failures import describe

        verdict = self.pack.suite.run(self.case)
        if verdict.differs and _is_updating(self.config):
            self.pack.changes[self.case.name] = verdict.text
        elif verdict.is_broken or (verdict.differs and self.pack.suite.stored.format):
            advice = (
                "" if verdict.is_broken else "\nIf that is as you meant it, run pytest --snapshot-update."
            )
            raise _FailedError(click.unstyle(describe(verdict)) + advice)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.place.line - 1 if self.case.place else 0, self.case.name


def _is_updating(config: pytest.Config) -> bool:
    return bool(config.getoption("--snapshot-update", False))


def _suites(config: pytest.Config) -> list[_Pack]:
    return [pack for pack in config.stash.get(_PACKS, {}).values() if pack.cases]


def pytest_sessionfinish(session: pytest.Session) -> None:
    for pack in _suites(session.config):
        if pack.changes or (pack.suite.is_outdated and _is_updating(session.config)):
            from ..output.snapshot_files import store
            from ..services.test import Update

            store(Update(pack.suite, pack.changes))


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for pack in _suites(config):
        from ..services.test import outdated_note

        if pack.changes:
            terminalreporter.write_line(
                f"Updated {len(pack.changes)} of the snapshots in {pack.suite.stored.path}"
            )
        elif pack.suite.is_outdated and not _is_updating(config):
            terminalreporter.write_line(outdated_note(pack.suite.stored.path, "--snapshot-update"))
