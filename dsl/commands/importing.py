"""`rulebrew import`"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from ...compiler.diagnostics import Diagnostic, counted, one_of
from ...compiler.loading.reading import MAX_FILE_BYTES, read
from ...grammar.formatter import formatted
from ...grammar.source import fold
from .. import library, reports, terminal
from ..importing import tables, things
from ..importing.drafts import Draft, name_from
from ..importing.sheets import Row, RowError, rows_of
from . import options

_NOT_TEXT = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".pdf")
_MOST_ERRORS = 30


@click.command("import", short_help="Turn a random table or a spreadsheet into .rules text.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--name", metavar="NAME", help="The table's name. Without it, the title or the file gives one.")
@click.option("--roll", "dice", metavar="2d6", help="The table's dice, if its header and rows do not tell.")
@click.option("--keep-dice", is_flag=True, help="Leave dice inside a row as text, and do not roll them.")
@click.option("--kind", metavar="KIND", help="What each row of a spreadsheet is, such as effect or weapon.")
@options.packs
@click.option("--column", "columns", multiple=True, metavar="HEADING=FIELD", help="The field for a column.")
@click.option("--skip", "skipped", multiple=True, metavar="HEADING", help="Leave a column out.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a new file.",
)
def import_(
    file: Path,
    name: str | None,
    dice: str | None,
    keep_dice: bool,
    kind: str | None,
    packs: list[Path],
    columns: tuple[str, ...],
    skipped: tuple[str, ...],
    output: Path | None,
) -> None:
    """Print FILE as .rules text. It is pasted text, Markdown, CSV or TSV; `-` reads standard input.

    \b
      rulebrew import weather.txt
      rulebrew import weapons.csv --kind weapon --with orcus -o weapons.rules
    """
    if output and os.path.lexists(output):
        raise click.UsageError(terminal.safe(f"{output} is already there; pick another name."))
    if any("=" not in one for one in columns):
        raise click.BadParameter('write it as in --column "Hit Points=max-hp"')
    renamed = {
        fold(name_from(heading)): fold(name_from(field))
        for heading, _, field in (one.rpartition("=") for one in columns)
    }
    renamed |= {fold(name_from(heading)): "" for heading in skipped}
    try:
        rows = rows_of(_text_of(file), file.suffix.lower())
        if not rows:
            raise RowError(0, "There is nothing in this file", "paste a table into it, and save")
        rows = rows if kind or renamed else tables.dice_first(rows)
        if not kind and not renamed and not _has_names(rows) and tables.looks_like_a_table(rows):
            draft = tables.table(
                rows, name, "imported" if str(file) == "-" else file.stem.casefold(), dice, keep_dice
            )
        else:
            draft = _things(rows, kind, packs, renamed)
    except RowError as error:
        _fail(file, [error])
    text = _checked(file, draft, packs, output)
    for note in draft.notes:
        terminal.aside(note, fg="yellow")
    if output:
        options.save(output, text)
        terminal.aside(f"Wrote {output}")
    else:
        terminal.result(text, nl=False)


def _text_of(file: Path) -> str:
    if file.suffix.lower() in _NOT_TEXT:
        raise RowError(
            0,
            f"A {file.suffix} file cannot be read",
            "save it as CSV UTF-8, or paste the table into a text file",
        )
    text = read(file, str(file), sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if str(file) == "-" else None)
    if isinstance(text, Diagnostic):
        more = "; in a spreadsheet, save as CSV UTF-8" * (text.code == "encoding")
        raise RowError(text.place.line if text.place and more else 0, text.message, text.help + more)
    return text


def _has_names(rows: list[Row]) -> bool:
    """A sheet of things whose first column is headed Name, even if some name starts with a number."""
    return any(len(row.filled) > 1 and fold(row.cells[0]) == things.NAME for row in rows[:20])


def _things(rows: list[Row], kind: str | None, packs: Sequence[Path], renamed: dict[str, str]) -> Draft:
    context = options.load(packs, (), False)[1].context
    if kind is None:
        return things.things(context, things.kind_for(context, rows, renamed), rows, renamed)
    kinds = {one.name.key: one for one in context.symbols.of("kind") if not one.node.parameters}
    if fold(kind) not in kinds:
        help = one_of(fold(kind), kinds) + ("" if packs else ", or name its pack with --with")
        raise click.UsageError(terminal.safe(f"There is no kind called `{kind}`; {help}"))
    return things.things(context, kinds[fold(kind)], rows, renamed)


def _checked(file: Path, draft: Draft, packs: Sequence[Path], output: Path | None) -> str:
    """Compile the draft, so that a gap or an unknown name is told by its row."""
    path = output or Path("imported.rules")
    lines = [(0, f"uses {library.as_used(pack, path.parent)}") for pack in packs] + draft.lines
    compiled = library.compile_together([path], edited={path.resolve(): "\n".join(line for _, line in lines)})
    for one in () if draft.errors else compiled.diagnostics:
        places = [one.place, *(place for place, _ in one.related)]
        first, *others = [
            lines[place.line - 1][0] if place and place.file == str(path) else 0 for place in places
        ]
        also = "".join(f" (see also row {number})" for number in others if number)
        help = "correct the numbers, or the dice with --roll" if one.code.startswith("table-") else one.help
        draft.errors.append(RowError(first, one.message + also, help))
    if draft.errors or compiled.game is None:
        _fail(file, draft.errors)
    return "".join(f"{line}\n" for line in formatted(compiled.own[0].files[0]))


def _fail(file: Path, errors: list[RowError]) -> NoReturn:
    for error in errors[:_MOST_ERRORS]:
        where = f"{file}, row {error.number}" if error.number else str(file)
        reports.show([Diagnostic("import", f"{where}: {error.message}", error.help, None)])
    terminal.aside(f"{counted(len(errors), 'error')}, so nothing was imported.", fg="red")
    raise SystemExit(1)
