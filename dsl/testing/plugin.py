"""The pytest plugin. `--snapshot-update` accepts changes.

Pytest loads this in every project, and in one with no pack it must change nothing. So it adds no option that
was not asked for, and imports the compiler only once a pack is found.
"""

from __future__ import annotations

import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ...compiler.folders import is_rules_file
from .recognition import are_our_snapshots, is_a_pack

if TYPE_CHECKING:
    from .items import Pack, Report

_UPDATE = "--snapshot-update"


@pytest.hookimpl(trylast=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    """By now syrupy, another plugin or a conftest may have added this flag, and two would clash."""
    if _UPDATE in args and early_config.getoption(_UPDATE, ...) is ...:
        parser.addoption(_UPDATE, action="store_true", help="Record the snapshots of packs.")


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(pytest, "StashKey"):  # a pytest before 7 would refuse our hooks, and stop
        config.pluginmanager.register(_Run(config))
        _hide_snapshots_from_syrupy(config)


def _hide_snapshots_from_syrupy(config: pytest.Config) -> None:
    """It takes every file in a `__snapshots__` folder as its own, and deletes those that no test claims."""
    extensions = sys.modules.get("syrupy.extensions.base")
    if walk := getattr(extensions, "walk_snapshot_dir", None):

        def walk_past_ours(*arguments: Any, **options: Any) -> list[str]:
            return [file for file in walk(*arguments, **options) if not are_our_snapshots(Path(file))]

        (patch := pytest.MonkeyPatch()).setattr(extensions, "walk_snapshot_dir", walk_past_ours)
        config.add_cleanup(patch.undo)


class _Run:
    """Under xdist, each worker stores the snapshots of its own tests, and the controller reports."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._is_a_pack = cache(is_a_pack)
        self._packs: dict[Path, Pack] = {}
        self._reports: list[Report] = []

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if not is_rules_file(file_path.name):
            return None
        above = [folder for folder in file_path.parents[1:] if folder.is_relative_to(self._config.rootpath)]
        if not (folder := next(filter(self._is_a_pack, reversed([file_path.parent, *above])), None)):
            return None
        from .items import RulesFile

        is_named = parent.session.isinitpath(file_path)
        return RulesFile.from_parent(
            parent, path=file_path, folder=folder, is_named=is_named, load=self._load
        )

    def _load(self, path: Path) -> Pack:
        from .items import Pack

        if path not in self._packs:
            self._packs[path] = Pack(path, bool(self._config.getoption(_UPDATE, False)))
        return self._packs[path]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._reports += getattr(node, "workeroutput", {}).get("rulebrew", [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._reports += [pack.finish() for pack in self._packs.values() if pack.cases]
        getattr(self._config, "workeroutput", {})["rulebrew"] = self._reports
        if any(report["error"] for report in self._reports):
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        updated: Counter[str] = Counter()
        for report in self._reports:
            updated[report["file"]] += report["updated"]
        lines = [f"Updated {count} of the snapshots in {file}" for file, count in updated.items() if count]
        lines += [report["error"] or report["note"] for report in self._reports]
        for line in dict.fromkeys(filter(None, lines)):
            terminalreporter.write_line(line)
