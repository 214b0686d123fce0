"""`rulebrew check`"""

import time
from collections.abc import Iterable
from pathlib import Path

import click
from attrs import frozen

from ...compiler.diagnostics import SEVERITIES, Diagnostic, counted
from ...compiler.folders import rules_files
from ...compiler.linting import lint
from .. import library, reports, terminal
from . import options

_SECONDS_BETWEEN_LOOKS = 0.3


@frozen
class _Checked:
    diagnostics: list[Diagnostic]
    allowed: list[tuple[Diagnostic, str]]
    packs: list[Path]  # with those that they use

    def count(self, severity: str) -> int:
        return sum(one.severity == severity for one in self.diagnostics)


@click.command(short_help="Find the mistakes in packs.")
@options.paths
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--fix", is_flag=True, help="Apply the mends that leave no doubt, such as a plain misspelling.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved, until Ctrl-C.")
@click.option("--show-allowed", is_flag=True, help="Also show what `# allow` comments cover.")
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@options.json
def check(
    paths: list[Path], strict: bool, fix: bool, watch: bool, show_allowed: bool, github: bool, as_json: bool
) -> None:
    """Find the mistakes in each PATH: a .rules file, a folder of them, or a shipped pack's name.

    With no PATH, check this folder. Errors come first: warnings and notes are looked for once there are none.
    `rulebrew explain NAME` says more about a finding.
    """
    if github and as_json:
        raise click.UsageError("Give either --github or --json, not both.")
    if fix and watch:
        raise click.UsageError("--fix would change a file under your editor, so it does not go with --watch.")
    for path in paths if fix else ():
        _fix(path)
    while True:
        stamps = _stamps(paths) if watch else {}
        checked = _check(paths)
        if as_json:
            allowed = [reports.as_json(one) | {"reason": reason} for one, reason in checked.allowed]
            terminal.as_json(
                {"diagnostics": list(map(reports.as_json, checked.diagnostics)), "allowed": allowed}
            )
        else:
            _tell(checked, len(paths), show_allowed, github)
        if not watch:
            raise SystemExit(1 if checked.count("error") or (strict and checked.count("warning")) else 0)
        _wait_for_a_change(checked.packs, _stamps(checked.packs) | stamps)


def _check(paths: list[Path]) -> _Checked:
    diagnostics: list[Diagnostic] = []
    allowed: list[tuple[Diagnostic, str]] = []
    packs = list(paths)
    for path in paths:
        linted = lint(compiled := library.compile_together([path]))
        diagnostics += linted.diagnostics
        allowed += linted.allowed
        packs += [unit.path for unit in compiled.context.units if unit.path and not unit.is_shipped]
    return _Checked(list(dict.fromkeys(diagnostics)), allowed, packs)


def _tell(checked: _Checked, packs: int, show_allowed: bool, github: bool) -> None:
    for diagnostic, reason in checked.allowed if show_allowed and not github else ():
        click.echo(reports.render_allowed(diagnostic, reason) + "\n")
    for diagnostic in checked.diagnostics:
        click.echo(reports.as_annotation(diagnostic) if github else reports.render(diagnostic) + "\n")
    errors, warnings, notes = (
        counted(count, one) if (count := checked.count(one)) else "" for one in SEVERITIES
    )
    extras = list(filter(None, [notes, f"{len(checked.allowed)} allowed" * bool(checked.allowed)]))
    mistakes = " and ".join(filter(None, [errors, warnings])) or "No mistakes"
    terminal.result(
        f"{mistakes} in {counted(packs, 'pack')}" + f" ({', '.join(extras)})" * bool(extras) + "."
    )


def _fix(pack: Path) -> None:
    from ..editing import mending

    texts, edits = mending.mended(pack)
    for path, text in texts.items():
        options.save(path, text)
    for edit in edits:
        change = f"`{edit.old}` is now `{edit.new.strip()}`" if edit.new else f"`{edit.old}` is gone"
        terminal.aside(f"Mended {edit.place.file}:{edit.place.line}: {change}")


def _stamps(packs: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    return library.stamps(file for pack in packs for file in (rules_files(pack) if pack.is_dir() else [pack]))


def _wait_for_a_change(packs: list[Path], stamps: dict[Path, tuple[int, int]]) -> None:
    terminal.aside("Watching for changes. Ctrl-C stops.", dim=True)
    try:
        while _stamps(packs) == stamps:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        time.sleep(_SECONDS_BETWEEN_LOOKS / 3)  # for the editor to finish writing
    except KeyboardInterrupt:
        raise SystemExit(0) from None
    click.clear()
