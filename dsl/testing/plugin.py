"""The pytest plugin: each example and each snapshot of a pack is a test. `--snapshot-update` accepts changes.

Pytest loads this in every project, so the compiler is imported only once a pack is found.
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
    from .suite import Case, Suite

# Firewalls, udev and Firebase have `.rules` files too. A line like one of these marks a file as ours.
_OURS = re.compile(
    rb'(?im)^(?:\xef\xbb\xbf)?(?:pack +[^\s=]+\s*(?:#.*)?$|uses +["\w]|example +(?:"|\xe2\x80\x9c))'
)


class _Pack:
    def __init__(self, path: Path) -> None:
        from .suite import Suite

        self.suite: Suite = Suite(path)
        self.changes: dict[str, str | None] = {}
        self.files = {
            name: file.resolve() for unit in self.suite.compiled.own for name, file in unit.paths.items()
        }
        self.first = next(iter(self.files.values()), path)  # it answers for what belongs to no file
        self.cases: dict[Path, list[Case]] = {}
        for case in self.suite.cases():
            self.cases.setdefault(self.files[case.place.file] if case.place else self.first, []).append(case)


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

        from .. import reports
        from .snapshots import SnapshotFileError

        packs, here = self.config.stash.setdefault(_PACKS, {}), self.path.resolve()
        try:
            pack = packs.get(self.pack) or packs.setdefault(self.pack, _Pack(self.pack))
        except SnapshotFileError as error:
            raise self.CollectError(str(error)) from None
        diagnostics = pack.suite.compiled.diagnostics
        if errors := [
            one
            for one in diagnostics
            if pack.files.get(one.place.file if one.place else "", pack.first) == here
        ]:
            raise self.CollectError(click.unstyle("\n\n".join(map(reports.render, errors))))
        for case in pack.cases.get(here, ()):
            if case.example or pack.suite.store.exists or _is_updating(self.config):
                yield RulesItem.from_parent(self, name=case.name.replace("::", ": :"), pack=pack, case=case)


class RulesItem(pytest.Item):
    def __init__(self, *, pack: _Pack, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pack = pack
        self.case = case

    def runtest(self) -> None:
        import click

        from .telling import failure

        verdict = self.pack.suite.run(self.case)
        if verdict.differs and _is_updating(self.config):
            self.pack.changes[self.case.name] = verdict.text
        elif verdict.is_broken or (verdict.differs and self.pack.suite.store.exists):
            advice = (
                "" if verdict.is_broken else "\nIf that is as you meant it, run pytest --snapshot-update."
            )
            raise _FailedError(click.unstyle(failure(verdict)) + advice)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value)
            if isinstance(excinfo.value, _FailedError)
            else super().repr_failure(excinfo, style)
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.place.line - 1 if self.case.place else 0, self.case.name


def _is_updating(config: pytest.Config) -> bool:
    return bool(config.getoption("--snapshot-update", False))


def pytest_sessionfinish(session: pytest.Session) -> None:
    for pack in session.config.stash.get(_PACKS, {}).values():
        if pack.changes:
            pack.suite.store.update(pack.changes)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for pack in config.stash.get(_PACKS, {}).values():
        if pack.changes:
            terminalreporter.write_line(
                f"Updated {len(pack.changes)} of the snapshots in {pack.suite.store.path}"
            )
