"""What `odds` and `simulate` share: expressions with a sweep in, and tables, CSV, JSON or a chart out."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import click

from ...compiler.compile import Entry
from ...compiler.diagnostics import listed
from ...grammar.source import fold
from ...runtime.machine.answers import Script
from .. import running, terminal, typed_in
from ..analysis import tabulating
from ..analysis.figures import Figures
from ..analysis.series import sheet_to_chart
from . import options

MAX_CELLS = 2_500

Sweep = list[tuple[str, list[str]]]


def _sweep(context: click.Context, parameter: click.Parameter, written: Sequence[str]) -> Sweep:
    sweep: Sweep = []
    for one in written:
        name, _, rest = (part.strip() for part in one.partition("="))
        values: list[str] = []
        for item in typed_in.values_in(rest):
            if ends := re.fullmatch(r"([-+]?[0-9]{1,15}) *(?:\.\.|to|-|–) *([-+]?[0-9]{1,15})", item):
                low, high = map(int, ends.groups())
                step = 1 if low <= high else -1
                values += map(str, range(low, high + step, step)[: MAX_CELLS + 1])
            else:
                values.append(item)
        if not name or not values:
            raise click.BadParameter("write a name and its values, as in level=1..30 or pace=slow,fast")
        sweep.append((name, list(dict.fromkeys(values))))
    if len(sweep) > 2 or len({name.casefold() for name, _ in sweep}) < len(sweep):
        raise click.BadParameter("a table has room for two parameters, with different names")
    if prod(len(values) for _, values in sweep) > MAX_CELLS:
        raise click.BadParameter(f"a sweep has at most {MAX_CELLS:,} cells")
    return sweep


def _output(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".svg", ".csv"):
        raise click.BadParameter("end the name in .svg for a chart, or in .csv for a spreadsheet")
    if path and not path.parent.is_dir():
        raise click.BadParameter(terminal.safe(f"there is no folder {path.parent}"))
    return path


def shared(command: Callable[..., Any]) -> Callable[..., Any]:
    for decorator in reversed(
        [
            click.argument("texts", metavar="EXPR...", nargs=-1, required=True),
            options.packs,
            options.choose,
            options.prefer,
            click.option(
                "--for",
                "sweep",
                multiple=True,
                metavar="NAME=1..30",
                callback=_sweep,
                help="Make a table, with a name, or a field such as ogre.hp, as each of these values. "
                "May be given twice.",
            ),
            click.option(
                "--output",
                "-o",
                type=click.Path(dir_okay=False, path_type=Path),
                metavar="FILE",
                callback=_output,
                help="Also write a chart (.svg) or a spreadsheet (.csv).",
            ),
            click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV."),
            options.json,
        ]
    ):
        command = decorator(command)
    return command


def entries(texts: Sequence[str], sweep: Sweep, as_csv: bool, as_json: bool) -> list[Entry]:
    if as_csv and as_json:
        raise click.UsageError("Give either --csv or --json, not both.")
    written = fold(" ".join([*texts, *(value for _, values in sweep for value in values)]))
    for name, _ in sweep:
        if "." not in name and not re.search(rf"(?<![\w.]){re.escape(fold(name))}(?!\w)", written):
            raise click.UsageError(
                terminal.safe(f"No EXPR uses `{name}`. For a field, write --for WHO.{name}=…")
            )
    cells = list(product(*([(name, value) for value in values] for name, values in sweep)))
    return [Entry(text.strip(), given) for text in dict.fromkeys(texts) for given in cells]


def where(entry: Entry) -> str:
    return f"With {', '.join(f'{name} = {value}' for name, value in entry.given)}:" if entry.given else ""


def how_answered(script: Script, defaults: Iterable[str], is_the_rest: bool = False) -> list[str]:
    notes = []
    unused = script.unused()
    for flag, names in (("--choose", script.choices), ("--prefer", script.prefer)):
        if used := [name for name in names if name not in unused]:
            notes.append(f"Answered by {flag} where on offer: {listed(used)}.")
    if names := sorted(set(defaults)):
        subject = "Other decisions" if notes or is_the_rest else "Decisions"
        notes.append(f"{subject} took their default answers: {listed(names, most=6)}.")
    return notes


def present(
    found: Sequence[Figures],
    script: Script,
    notes: list[str],
    more: dict[str, Any],
    output: Path | None,
    as_csv: bool,
    as_json: bool,
) -> None:
    warnings = running.unused_answers(script)
    for text in dict.fromkeys(one.entry.text for one in found if list(one.chances) == [None]):
        notes = [
            *notes,
            f'That gives no result. To ask about what it leaves behind, write "{text}; QUESTION".',
        ]
    if as_json:
        each = [one.as_json() for one in found]
        document = each[0] if len(each) == 1 and not found[0].entry.given else {"results": each}
        terminal.as_json(document | more | {"notes": notes, "warnings": warnings})
    elif as_csv:
        terminal.result(tabulating.as_csv(found), nl=False)
        for note in notes:
            terminal.aside(note)
    else:
        terminal.result("\n".join([*tabulating.as_text(found), *[""] * bool(notes), *notes]))
    for warning in warnings:
        terminal.aside(f"warning: {warning}", fg="yellow")
    if output and output.suffix.lower() == ".csv":
        options.save(output, "\ufeff" + tabulating.as_csv(found))  # the mark tells Excel that it is UTF-8
        terminal.aside(f"The table is in {output}")
    elif output:
        from ..analysis.charts import as_svg

        options.save(output, as_svg(sheet_to_chart(found)))
        terminal.aside(f"The chart is in {output}")
