"""`rulebrew fmt`"""

import difflib
import re
from pathlib import Path

import click

from ...compiler.diagnostics import Diagnostic, Report, counted
from ...compiler.packs import rules_files
from ...compiler.reading import read, refusal
from ...grammar.formatter import MeaningChangedError, formatted
from ...grammar.parser import parse_file
from ...grammar.source import Source
from .. import reports, terminal
from . import options


@click.command(short_help="Lay files out in the usual way.")
@options.paths
@click.option("--check", "only_check", is_flag=True, help="Change nothing, and fail if a file would change.")
@click.option("--diff", is_flag=True, help="As --check, and show the changes.")
def fmt(paths: list[Path], only_check: bool, diff: bool) -> None:
    """Even out the indents, spaces and blank lines of each .rules file in PATH, or in this folder.

    Comments and meaning are kept. A file with a line that cannot be read is left as it is.
    """
    files = list(
        dict.fromkeys(one for path in paths for one in (rules_files(path) if path.is_dir() else [path]))
    )
    changed = broken = 0
    for path in files:
        old = read(path, str(path))
        new = _laid_out(str(path), old) if isinstance(old, str) else (old,)
        if not isinstance(new, str):
            reports.show(new)
            broken += 1
        elif isinstance(old, str) and new != old:
            changed += 1
            if diff:
                lines = difflib.unified_diff(
                    old.splitlines(), new.splitlines(), str(path), str(path), lineterm=""
                )
                terminal.result("\n".join(lines))
            elif only_check:
                terminal.result(f"Would change {path}")
            else:
                options.save(path, new)
                terminal.result(f"Changed {path}")
    counts = {
        "would change" if only_check or diff else "changed": changed,
        "already laid out": len(files) - changed - broken,
        "left alone because of errors": broken,
    }
    summary = ", ".join(f"{counted(count, 'file')} {state}" for state, count in counts.items() if count)
    terminal.result(f"{summary or 'There are no .rules files here'}.")
    raise SystemExit(1 if broken or (changed and (only_check or diff)) else 0)


def _laid_out(name: str, text: str) -> str | tuple[Diagnostic, ...]:
    """Windows line ends and a byte-order mark are kept, since an editor would only put them back."""
    file, report = parse_file(Source(name, text)), Report()
    for mistake in file.mistakes:
        report.mistake(mistake)
    try:
        if file.mistakes:
            return report.sorted()
        ending = "\r\n" if re.match(r"[^\n]*\r\n", text) else "\n"
        return "\ufeff" * text.startswith("\ufeff") + "".join(line + ending for line in formatted(file))
    except (MeaningChangedError, RecursionError):
        help = "it is left as it is; split its longest lines"
        return (refusal("limit", "This file cannot be laid out without changing its meaning", name, help),)
