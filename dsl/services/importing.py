"""Turn a random table or a spreadsheet into `.rules` text."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from ...compiler.diagnostics import one_of
from ...compiler.library import as_used
from ...grammar.formatter import formatted
from ...grammar.source import fold
from ..importing import tables, things
from ..importing.drafts import Draft, name_from
from ..importing.sheets import Row, RowError, rows_of
from .errors import BadRequestError, Diagnostic, Failure
from .packs import Packs, load, read

_NOT_TEXT = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".pdf")


@frozen(kw_only=True)
class ImportRequest:
    file: Path
    pasted: bytes | None = None  # stands in for the file
    name: str | None = None
    dice: str | None = None
    keep_dice: bool = False
    kind: str | None = None
    packs: Sequence[Path] = ()
    fields: Sequence[tuple[str, str]] = ()  # the field for a heading, or no text to leave its column out
    output: Path | None = None  # where the text will stand, for its `uses` lines


@frozen
class ImportResult:
    text: str
    notes: tuple[str, ...]


def import_table(request: ImportRequest) -> ImportResult:
    try:
        draft = _draft(request)
    except RowError as error:
        raise _failure(request.file, [error]) from None
    return ImportResult(_checked(request, draft), tuple(draft.notes))


def _draft(request: ImportRequest) -> Draft:
    renamed = {
        fold(name_from(heading)): field and fold(name_from(field)) for heading, field in request.fields
    }
    if not (rows := rows_of(_text_of(request), request.file.suffix.lower())):
        raise RowError(0, "There is nothing in this file", "paste a table into it, and save")
    if not request.kind and not renamed:
        rows = tables.dice_first(rows)
        if not _has_names(rows) and tables.looks_like_a_table(rows):
            usual = request.file.stem.casefold() if request.pasted is None else "imported"
            return tables.table(rows, request.name, usual, request.dice, request.keep_dice)
    catalogue = load(*request.packs).catalogue
    if request.kind is None:
        return things.things(catalogue, things.kind_for(catalogue, rows, renamed), rows, renamed)
    kinds = {kind.name.key: kind for kind in things.kinds_in(catalogue)}
    if (wanted := fold(request.kind)) not in kinds:
        help = one_of(wanted, kinds) + ("" if request.packs else ", or name its pack with --with")
        raise BadRequestError(f"There is no kind called `{request.kind}`; {help}")
    return things.things(catalogue, kinds[wanted], rows, renamed)


def _text_of(request: ImportRequest) -> str:
    file = request.file
    if file.suffix.lower() in _NOT_TEXT:
        help = "save it as CSV UTF-8, or paste the table into a text file"
        raise RowError(0, f"A {file.suffix} file cannot be read", help)
    if isinstance(text := read(file, str(file), request.pasted), str):
        return text
    if text.code == "encoding" and text.place:
        raise RowError(text.place.line, text.message, f"{text.help}; in a spreadsheet, save as CSV UTF-8")
    raise RowError(0, text.message, text.help)


def _has_names(rows: list[Row]) -> bool:
    """A sheet of things whose first column is headed Name, even if some name starts with a number."""
    return any(len(row.filled) > 1 and fold(row.cells[0]) == things.NAME for row in rows[:20])


def _checked(request: ImportRequest, draft: Draft) -> str:
    """Compile the draft, so that a gap or an unknown name is told by its row."""
    path = request.output or Path("imported.rules")
    lines = [(0, f"uses {as_used(pack, path.parent)}") for pack in request.packs] + draft.lines
    compiled = Packs([path], {path.resolve(): "\n".join(line for _, line in lines)}).compile()
    for found in () if draft.errors else compiled.diagnostics:
        places = [found.place, *(place for place, _ in found.related)]
        first, *others = [
            lines[place.line - 1][0] if place and place.file == str(path) else 0 for place in places
        ]
        also = "".join(f" (see also row {number})" for number in others if number)
        help = (
            "correct the numbers, or the dice with --roll" if found.code.startswith("table-") else found.help
        )
        draft.errors.append(RowError(first, found.message + also, help))
    if draft.errors or compiled.game is None:
        raise _failure(request.file, draft.errors)
    return "".join(f"{line}\n" for line in formatted(compiled.own[0].files[0]))


def _failure(file: Path, errors: list[RowError]) -> Failure:
    where = (f"{file}, row {error.number}" if error.number else file for error in errors)
    return Failure(
        Diagnostic("import", f"{row}: {error.message}", error.help, None)
        for row, error in zip(where, errors, strict=True)
    )
