"""`rulebrew check`"""

from pathlib import Path

import click

from ...compiler.diagnostics import counted
from .. import library, reports, terminal
from . import options


@click.command(short_help="Find the mistakes in packs.")
@options.paths
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.json
def check(paths: list[Path], strict: bool, as_json: bool) -> None:
    """Find the mistakes in each PATH: a .rules file, a folder of them, or a shipped pack's name.

    With no PATH, check this folder.
    """
    found = list(dict.fromkeys(one for path in paths for one in library.compile_together([path]).diagnostics))
    errors, warnings = (sum(one.severity == severity for one in found) for severity in ("error", "warning"))
    if as_json:
        terminal.as_json({"diagnostics": list(map(reports.as_json, found))})
    else:
        for diagnostic in found:
            click.echo(reports.render(diagnostic) + "\n")
        counts = [counted(count, noun) for count, noun in ((errors, "error"), (warnings, "warning")) if count]
        terminal.result(f"{' and '.join(counts) or 'No mistakes'} in {counted(len(paths), 'pack')}.")
    raise SystemExit(1 if errors or (strict and warnings) else 0)
