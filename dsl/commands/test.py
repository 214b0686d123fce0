"""`rulebrew test`"""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from ...compiler.diagnostics import Diagnostic, counted
from .. import reports, terminal
from ..testing import telling
from ..testing.reach import Unreached, unreached
from ..testing.snapshots import SnapshotFileError
from ..testing.suite import Suite, Verdict
from . import options

_MOST_UNREACHED = 15


class _Run:
    def __init__(self, only: str, update: bool, verbose: bool, is_silent: bool) -> None:
        self.only, self.update, self.verbose, self.is_silent = only, update, verbose, is_silent
        self.errors: list[Diagnostic] = []
        self.examples: list[Verdict] = []
        self.snapshots: list[Verdict] = []
        self.unreached: list[Unreached] = []
        self.unrecorded = 0  # packs that have no snapshots yet

    def test(self, path: Path) -> None:
        suite = Suite(path)
        self.errors += [one for one in suite.compiled.diagnostics if one not in self.errors]
        compares = suite.store.exists or self.update
        verdicts = []
        for case in suite.cases():
            if self.only.casefold() in case.name.casefold():
                verdicts.append(verdict := suite.run(case))
                self._tell(verdict, verdict.is_broken or (verdict.differs and compares and not self.update))
        self.examples += [one for one in verdicts if one.outcome]
        self.snapshots += [one for one in verdicts if one.snapshot != "none" and compares]
        self.unrecorded += not compares and any(one.differs for one in verdicts)
        if self.update and (changes := {one.case.name: one.text for one in verdicts if one.differs}):
            suite.store.update(changes)
        if suite.game and not self.only and not any(one.is_broken for one in verdicts):
            self.unreached += unreached(suite.compiled, suite.reached)

    def _tell(self, verdict: Verdict, has_failed: bool) -> None:
        case = verdict.case
        if self.is_silent or not (has_failed or (self.verbose and case.example)):
            return
        title = case.example.title if case.example else case.name
        where = f" ({case.place.file}:{case.place.line})" if case.place else ""
        word, colour = ("FAILED", "red") if has_failed else ("passed", "green")
        terminal.result(f"{word}: {title}{where}", fg=colour, bold=True)
        if has_failed:
            click.echo(telling.failure(verdict))
        elif verdict.text:
            terminal.result("\n".join(f"  {line}" for line in verdict.text.split("\n")))
        terminal.result()

    @property
    def failed(self) -> int:
        return sum(one.is_broken for one in self.examples)

    @property
    def differing(self) -> int:
        return 0 if self.update else sum(one.differs for one in self.snapshots)


@click.command(short_help="Run the examples of packs, and compare their snapshots.")
@options.paths
@click.option("--update", is_flag=True, help="Record the snapshots as things now are.")
@click.option("--only", metavar="TEXT", default="", help="Run only the tests with this in their name.")
@click.option("--verbose", "-v", is_flag=True, help="Show every example's log, and all that is unreached.")
@options.json
def test(paths: list[Path], update: bool, only: str, verbose: bool, as_json: bool) -> None:
    """Run the examples of each PATH, and compare what the pack does with its snapshots.

    A PATH is a .rules file, a folder of them, or a shipped pack's name. With none, test this folder.
    """
    run = _Run(only, update, verbose, as_json)
    try:
        for path in paths:
            run.test(path)
    except SnapshotFileError as error:
        terminal.aside(str(error), fg="red")
        raise SystemExit(1) from None
    reports.show(run.errors)
    if as_json:
        terminal.as_json(_as_json(run))
    else:
        _summarise(run)
    is_empty = only and not run.examples and not run.snapshots
    raise SystemExit(1 if run.errors or run.failed or run.differing or is_empty else 0)


def _summarise(run: _Run) -> None:
    if run.unreached:
        shown = run.unreached if run.verbose else run.unreached[:_MOST_UNREACHED]
        terminal.result("No example reaches:", bold=True)
        for place, kind, name in shown:
            terminal.result(f"  {kind} {name} ({place.file}:{place.line})")
        terminal.result(
            f"  and {len(run.unreached) - len(shown):,} more, which --verbose lists\n"
            * (shown != run.unreached)
        )
    sentences = []
    if run.examples:
        sentences.append(
            f"{counted(len(run.examples) - run.failed, 'example')} passed"
            + f", {run.failed} failed" * bool(run.failed)
        )
    if run.snapshots:
        counts = Counter(one.snapshot for one in run.snapshots)
        states = ("same", "changed", "new", "stale")
        words = ("the same", *(("updated", "recorded", "dropped") if run.update else states[1:]))
        (first, word), *others = [
            (counts[one], word) for one, word in zip(states, words, strict=True) if counts[one]
        ]
        parts = [f"{counted(first, 'snapshot')} {word}", *(f"{count} {word}" for count, word in others)]
        sentences.append(", ".join(parts))
    if sentences:
        terminal.result(f"{'. '.join(sentences)}.", fg="red" if run.failed or run.differing else "green")
    elif not run.errors:
        terminal.result(
            f'No test has "{run.only}" in its name.' if run.only else "There are no examples to run."
        )
    if run.differing:
        terminal.aside("If the differences are as you meant them, accept them with --update.")
    elif run.unrecorded:
        terminal.aside("There are no snapshots yet. --update records them.", dim=True)
    if run.errors:
        terminal.aside(f"{counted(len(run.errors), 'error')} kept a pack's tests from running.", fg="red")


def _as_json(run: _Run) -> dict[str, Any]:
    return {
        "examples": [
            {
                "name": one.case.example.title,
                "pack": one.case.example.pack,
                "file": one.case.example.place.file,
                "line": one.case.example.place.line,
                "passed": not one.is_broken,
                "log": list(one.outcome.log),
                "diagnostics": [
                    reports.as_json(Diagnostic.of(error)) for error in [one.outcome.error] if error
                ],
            }
            for one in run.examples
            if one.case.example and one.outcome
        ],
        "passed": len(run.examples) - run.failed,
        "failed": run.failed,
        "snapshots": [
            {"name": one.case.name, "state": one.snapshot, "difference": one.difference}
            for one in run.snapshots
        ],
        "unreached": [
            {"kind": kind, "name": name, "file": place.file, "line": place.line}
            for place, kind, name in run.unreached
        ],
        "diagnostics": list(map(reports.as_json, run.errors)),
    }
