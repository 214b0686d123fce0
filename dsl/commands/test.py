"""`rulebrew test`"""

from pathlib import Path
from typing import Any

import click

from ...compiler.diagnostics import Diagnostic, counted
from ...runtime.model import Example
from .. import library, reports, running, terminal
from . import options

_LAST_LINES = 40  # of a failed example's log


@click.command(short_help="Run the examples of packs.")
@options.paths
@click.option("--only", metavar="TEXT", default="", help="Run only the examples with this in their title.")
@click.option("--verbose", "-v", is_flag=True, help="Show every example with its log.")
@options.json
def test(paths: list[Path], only: str, verbose: bool, as_json: bool) -> None:
    """Run the examples of each PATH: a .rules file, a folder of them, or a shipped pack's name.

    With no PATH, test this folder.
    """
    errors: list[Diagnostic] = []
    results: list[dict[str, Any]] = []
    for path in paths:
        compiled = library.compile_together([path])
        if compiled.game is None:
            errors += [one for one in compiled.diagnostics if one.severity == "error" and one not in errors]
            continue
        for example in compiled.game.program.examples:
            if example.pack in compiled.packs and only.casefold() in example.title.casefold():
                outcome = running.run_example(compiled.game, example)
                results.append(_as_json(example, outcome))
                if not as_json and (verbose or outcome.error):
                    _tell(example, outcome)
    reports.show(errors)
    failed = sum(not result["passed"] for result in results)
    if as_json:
        diagnostics = list(map(reports.as_json, errors))
        terminal.as_json(
            {
                "examples": results,
                "passed": len(results) - failed,
                "failed": failed,
                "diagnostics": diagnostics,
            }
        )
    elif results:
        passed = f"{counted(len(results) - failed, 'example')} passed"
        terminal.result(
            f"{passed}, {failed} failed." if failed else f"{passed}.", fg="red" if failed else "green"
        )
    elif not errors:
        terminal.result(f'No example has "{only}" in its title.' if only else "There are no examples to run.")
    if errors and not as_json:
        terminal.aside(f"{counted(len(errors), 'error')} kept a pack's examples from running.", fg="red")
    raise SystemExit(1 if errors or failed or (only and not results) else 0)


def _tell(example: Example, outcome: running.Outcome) -> None:
    verdict, colour = ("FAILED", "red") if outcome.error else ("passed", "green")
    terminal.result(
        f"{verdict}: {example.title} ({example.place.file}:{example.place.line})", fg=colour, bold=True
    )
    log = outcome.log
    if outcome.error and len(log) > _LAST_LINES:
        log = ("…", *log[-_LAST_LINES:])
    for line in log:
        terminal.result(f"  {line}")
    if outcome.error:
        click.echo(reports.render_failure(outcome.error))
    terminal.result()


def _as_json(example: Example, outcome: running.Outcome) -> dict[str, Any]:
    return {
        "title": example.title,
        "pack": example.pack,
        "passed": not outcome.error,
        "log": list(outcome.log),
        "error": outcome.error and reports.as_json(Diagnostic.of(outcome.error)),
    }
