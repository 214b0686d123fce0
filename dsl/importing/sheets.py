"""Read CSV, TSV, a Markdown table or pasted text as numbered rows of cells."""

import csv
import html
import io
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from ...grammar.layout import MAX_LINE_LENGTH
from ...grammar.source import LOOKALIKES, Source

MAX_ROWS = 10_000


class Row(NamedTuple):
    number: int  # as a spreadsheet or an editor counts it
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class RowError(Exception):
    """`number` is 0 for what concerns the whole file."""

    def __init__(self, number: int, message: str, help: str) -> None:
        self.number, self.message, self.help = number, message, help


def rows_of(text: str, ending: str) -> list[Row]:
    """Without the blank rows and columns. Pasted text with no tabs has one cell a row. Raises RowError."""
    lines = Source("", unicodedata.normalize("NFC", text)).lines
    if len(lines) > 3 * MAX_ROWS:
        raise RowError(0, "This file is too long", f"a table has at most {MAX_ROWS:,} rows")
    for number in (at for at, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH):
        raise RowError(number, "This row is too long", f"a row holds at most {MAX_LINE_LENGTH:,} characters")
    lines = ["" if line.startswith("```") else line for line in lines]  # as copied from a chat or a forum
    if ending in (".csv", ".tsv"):
        rows = _delimited(lines, "\t" if ending == ".tsv" else None)
    else:
        is_markdown = ending in (".md", ".markdown") or any(
            "|" in line and _is_a_rule(line) for line in lines
        )
        is_piped = is_markdown or sum("|" in line for line in lines) * 2 > sum(map(bool, lines))
        rows = [
            Row(number, _piped(line) if is_piped and "|" in line else tuple(line.split("\t")))
            for number, line in enumerate(lines, 1)
            if not _is_a_rule(line)
        ]
        rows = [Row(row.number, tuple(map(_unmarked, row.cells))) for row in rows] if is_markdown else rows
    rows = [Row(row.number, tuple(" ".join(cell.split()) for cell in row.cells)) for row in rows]
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    return [
        Row(row.number, tuple(row.cells[at] for at in used if at < len(row.cells)))
        for row in rows
        if row.filled
    ]


def _is_a_rule(line: str) -> bool:
    """The line under a Markdown header, or one across a page."""
    plain = line.translate(LOOKALIKES)
    return not plain.strip(" \t|:+=-") and plain.count("-") + plain.count("=") > 1


def _delimited(lines: list[str], delimiter: str | None) -> list[Row]:
    if stated := re.fullmatch(r"sep=(.)[,;\t]*", lines[0]):  # Excel's own note
        lines = ["", *lines[1:]]
        delimiter = delimiter if stated[1] == '"' else stated[1]  # a quote cannot also part the cells
    readings = [_read("\n".join(lines), separator) for separator in delimiter or "\t;,"]
    # The right delimiter cuts the most rows into the same number of cells.
    rows, is_whole = max(
        readings,
        key=lambda reading: (
            max(Counter(len(row.cells) for row in reading[0] if row.cells[1:]).values(), default=0),
            reading[1],
        ),
    )
    if not is_whole:
        raise RowError(
            len(rows) + 1, "A quote in this row is not closed", 'write a quote inside a cell twice: ""'
        )
    return rows


def _read(text: str, delimiter: str) -> tuple[list[Row], bool]:
    """As many rows as can be read, and whether that is all."""
    rows: list[Row] = []
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"
    )
    try:
        for number, cells in enumerate(reader, 1):
            rows.append(Row(number, tuple(cells)))
    except csv.Error:
        return rows, False
    return rows, True


def _piped(line: str) -> tuple[str, ...]:
    inner = re.sub(r"^\s*\||(?<!\\)\|\s*$", "", line)
    return tuple(re.split(r"(?<!\\)\|", inner))


def _unmarked(cell: str) -> str:
    """A cell's words, without Markdown's emphasis, links and escapes."""
    cell = re.sub(r"^\s*#+ |<br ?/?>", " ", cell)
    cell = re.sub(
        r"\[\[(?:[^\]|]*\\?\|)?([^\]]*)\]\]|\[([^\]]*)\]\([^)]*\)",
        lambda found: found[1] or found[2] or "",
        cell,
    )
    cell = re.sub(r"(?<![\\\w])(\*{1,3}|_{1,3}|`)(?=\S)(.+?)(?<=[^\s\\])\1(?!\w)", r"\2", cell)
    return html.unescape(re.sub(r"\\([^\w\s])", r"\1", cell))
