"""A random table, from rows that each start with a number or a range."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...grammar.quoting import escaped, quoted
from ...grammar.source import LOOKALIKES
from ...runtime.model import Band
from .drafts import DICE, Draft, name_from
from .sheets import MAX_ROWS, Row, RowError

_NUMBER = r"[-+]?[0-9]{1,9}"
_ENDING = rf" ?(?:-+|to|~|\.\.) ?{_NUMBER}| ?\+| or (?:less|lower|fewer|more|higher)"
_KEY = rf"(?:(?:<=|≤|>=|≥) ?{_NUMBER}|{_NUMBER}(?:{_ENDING})?)"
_KEYS = re.compile(rf"(?P<keys>{_KEY}(?:(?:, ?| or ){_KEY})*)%?[.:)]?", re.IGNORECASE)
_PASTED = re.compile(rf"{_KEYS.pattern}(?:$| [-:=] | |(?<=[.:)])(?![0-9]))", re.IGNORECASE)
_BULLET = re.compile(r"^[-*•] ")
_DATE = re.compile(
    r"\d+[-. ][A-Za-z]{3}\.?(?:[- ]\d+)?|[A-Za-z]{3}[- ]\d+|\d+([-/.])\d+\1\d+(?: [\d:]+)?|\d+/\d+"
)
_TIMES = r" ?[×x*] ?(?:\d{1,3}(?:,\d{3})+|\d+)"
_ROLL = re.compile(rf"(?<![\w.]){DICE}(?: ?[-+] ?(?:{DICE}|\d+))*(?:{_TIMES})?(?![\w%]|-[^\W\d])")
_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)


class _Entry(NamedTuple):
    number: int
    keys: str
    cells: list[str]


def dice_first(rows: list[Row]) -> list[Row]:
    """If the only column headed by dice is not the first, move it there."""
    for header in rows[:20]:
        found = [at for at, cell in enumerate(header.cells) if re.fullmatch(rf"(?i){DICE}|roll", cell)]
        below = [row for row in rows if row.number > header.number and len(row.filled) > 1]
        if found and len(header.filled) > 1:
            at = found[0]
            if not below or not all(
                row.cells[at:] and _KEYS.fullmatch(row.cells[at].translate(LOOKALIKES)) for row in below
            ):
                return rows
            return [
                Row(row.number, (row.cells[at], *row.cells[:at], *row.cells[at + 1 :]))
                if len(row.filled) > 1 and row.cells[at:]
                else row
                for row in rows
            ]
    return rows


def looks_like_a_table(rows: list[Row]) -> bool:
    return any(_split(row) or _DATE.fullmatch(row.cells[0]) for row in rows) or all(
        len(row.filled) == 1 for row in rows
    )


def table(rows: list[Row], name: str | None, fallback: str, dice: str | None, keeps_dice: bool) -> Draft:
    """`fallback` names it if neither `name` nor a title does. Raises RowError."""
    draft = Draft()
    for row in (
        candidate for candidate in rows if len(candidate.filled) > 1 and _DATE.fullmatch(candidate.cells[0])
    ):
        message = f"`{row.cells[0]}` looks like a range that a spreadsheet has turned into a date"
        raise RowError(row.number, message, "format the column as text, type the ranges again, and save")
    start = next((at for at, row in enumerate(rows) if _split(row)), None)
    if start is None:
        above, entries = _unnumbered(rows, dice)
    else:
        start = _past_numbered_titles(rows, start)
        above, entries = rows[:start], list(_entries(draft, rows[start:], rows[start - 1] if start else None))
    if len(entries) > MAX_ROWS:
        raise RowError(0, "This table is too long", f"a table has at most {MAX_ROWS:,} rows")
    header = _header(above)
    titles = [row for row in above if row is not header]
    labels = list(header.cells[1:]) if header and header.cells[1:] else []
    if groups := _side_by_side(labels, header, entries):
        entries, labels = groups, labels[: len(groups[0].cells)]
    bands = [_bands(entry.keys) for entry in entries]
    dice = dice or _stated_dice(above) or _implied_dice(draft, [band for each in bands for band in each])
    title = " ".join(titles[0].filled) if titles else ""
    said = title or (header and _ROLL.sub("", " ".join(header.cells[:2])) if len(labels) < 2 else "") or ""
    said = "" if re.fullmatch(r"(?i)\W*(roll|die|dice)?\W*(results?|entry|outcome)?\W*", said) else said
    draft.add(
        0, f"table {name_from(name or _ROLL.sub('', said).casefold().strip(' :()') or fallback, 'table')}"
    )
    for row in titles:
        draft.add(row.number, f"  {quoted(' '.join(row.filled))}")
    draft.add(
        header.number if header else 0, f"  roll: {dice.translate(LOOKALIKES).lower().replace('x', '*')}"
    )
    _add_rows(draft, entries, bands, labels, keeps_dice)
    return draft


def _split(row: Row) -> _Entry | None:
    first = row.cells[0].translate(LOOKALIKES)
    if row.cells[1:] and (keys := _KEYS.fullmatch(first)):
        return _Entry(row.number, keys["keys"], list(row.cells[1:]))
    if len(row.filled) == 1 and (keys := _PASTED.match(first)):
        return _Entry(row.number, keys["keys"], [row.cells[0][keys.end() :].strip()])
    return None


def _past_numbered_titles(rows: list[Row], start: int) -> int:
    """A line such as "20 things in a pocket" is a title if the numbering starts again after it."""
    for at in range(start + 1, min(start + 4, len(rows))):
        entry, first = _split(rows[at]), _split(rows[start])
        if entry and first and len(rows[start].filled) == 1 and first.keys.isdigit() and int(first.keys) > 1:
            is_restart = _bands(entry.keys)[0].low == 1 and len(rows) - at > 1
            return at if is_restart else start
    return start


def _entries(draft: Draft, rows: list[Row], header: Row | None) -> Iterator[_Entry]:
    last: _Entry | None = None
    before = 0
    has_cells = any(row.cells[1:] and _split(row) for row in rows)
    for row in rows:
        if entry := _split(row):
            yield (last := entry)
        elif header and row.filled == header.filled:
            draft.notes.append(f"Row {row.number} repeats the header, and is left out.")
        elif last and not has_cells and (row.number == before + 1 or not last.cells[0]):
            if last.cells[0]:
                draft.notes.append(f"Row {row.number} has no number, so it is joined to row {last.number}.")
            last.cells[0] = f"{last.cells[0]} {row.filled[0]}".strip()
        elif len(row.filled) == 1 and row.cells[0]:
            draft.keep_as_comment(row.number, row.cells[0])
            last = None
        else:
            draft.errors.append(
                RowError(
                    row.number,
                    "This row does not start with a number or a range",
                    "write one such as `3` or `4-6`",
                )
            )
        before = row.number


def _unnumbered(rows: list[Row], dice: str | None) -> tuple[list[Row], list[_Entry]]:
    """A plain list, if bullets or a number of sides tell its rows from a title."""
    listed = [row for row in rows if _BULLET.match(row.cells[0])]
    sides = re.fullmatch(r"1?d(\d{1,9})", (dice or _stated_dice(rows[:3]) or "").lower())
    if listed:
        listed = rows[rows.index(listed[0]) :]
    elif sides and 0 <= len(rows) - int(sides[1]) <= 2:
        listed = rows[len(rows) - int(sides[1]) :]
    if not listed or any(len(row.filled) > 1 for row in listed):
        help = "number the rows, or for a plain list of 20 say --roll d20"
        raise RowError(0, "No row starts with a number or a range", help)
    entries = [
        _Entry(row.number, str(at), [_BULLET.sub("", row.filled[0])]) for at, row in enumerate(listed, 1)
    ]
    return rows[: len(rows) - len(listed)], entries


def _header(above: list[Row]) -> Row | None:
    last = above[-1] if above else None
    is_header = last and (
        len(last.filled) > 1
        or not last.cells[0]
        or re.match(rf"(?i){DICE}\b|(roll|die|dice)\b", last.cells[0])
    )
    return last if is_header else None


def _side_by_side(labels: list[str], header: Row | None, entries: list[_Entry]) -> list[_Entry]:
    """A long table that a book sets in two or more halves: `d100 | Result | d100 | Result`."""
    if not header or header.cells[0] not in labels:
        return []
    width = labels.index(header.cells[0]) + 1
    found = []
    for entry in entries:
        cells = [entry.keys, *entry.cells]
        for part in (Row(entry.number, tuple(cells[at : at + width])) for at in range(0, len(cells), width)):
            half = _split(part)
            if part.filled and not half:
                raise RowError(
                    entry.number, f"`{part.filled[0]}` has no number before it", "give each half its range"
                )
            found += [half] if half else []
    return sorted(found, key=lambda entry: _bands(entry.keys)[0].low or 0)


def _bands(keys: str) -> list[Band]:
    bands = []
    for key in re.findall(_KEY, keys, re.IGNORECASE):
        low, *high = re.findall(
            r"(?<![0-9-])(?<![0-9] )-?[0-9]+|[0-9]+", re.sub(r"(?<=[0-9]) ?- ?(?=-[0-9])", " to ", key)
        )
        # The last face of a die with ten, a hundred or a thousand sides is printed as zeros.
        first, last = (
            10 ** len(end)
            if set(end) == {"0"} and (len(end) > 1 or (end is not low and int(low) > 0))
            else int(end)
            for end in (low, *(high or [low]))
        )
        is_up, is_down = (
            re.search(r"(?i)>|≥|\d ?\+|more|higher", key),
            re.search("(?i)<|≤|less|lower|fewer", key),
        )
        bands.append(Band(None if is_down else first, None if is_up else last))
    return bands


def _stated_dice(above: list[Row]) -> str | None:
    return next(
        (
            found[0]
            for row in reversed(above)
            if (found := _ROLL.search(row.filled[0].translate(LOOKALIKES).replace("d00", "d100")))
        ),
        None,
    )


def _implied_dice(draft: Draft, bands: list[Band]) -> str:
    ends = [end for band in bands for end in (band.low, band.high) if end is not None]
    low, high = min(ends), max(ends)
    if len(ends) == 2 * len(bands):
        if (low, high) == (11, 66) and all(1 <= end % 10 <= 6 for end in ends):
            return "d66"
        if low == 1:
            return f"d{high}"
        if low > 1 and high % low == 0 and high // low in _SIDES:
            taken = f"the dice are taken to be {low}d{high // low}"
            draft.notes.append(f"The rows go from {low} to {high}, so {taken}. --roll can say otherwise.")
            return f"{low}d{high // low}"
    raise RowError(
        0,
        f"The rows go from {low} to {high}, which does not tell what the dice are",
        "say which, as in --roll 2d6",
    )


def _add_rows(
    draft: Draft, entries: list[_Entry], bands: list[list[Band]], labels: list[str], keeps_dice: bool
) -> None:
    width = (
        max(len(labels), 1)
        if labels
        else max(max((at for at, cell in enumerate(entry.cells, 1) if cell), default=1) for entry in entries)
    )
    if width > 1:
        names = [
            name_from(label.casefold(), "column") if label else f"column{at}"
            for at, label in enumerate(labels or [""] * width, 1)
        ]
        draft.add(0, f"  columns: {', '.join(names)}")
    padded = [[*entry.cells, *[""] * width] for entry in entries]
    are_numbers = [
        all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.0)?", cells[at]) for cells in padded)
        for at in range(width)
    ]
    for entry, cells, keys in zip(entries, padded, bands, strict=True):
        if any(cells[width:]):
            draft.errors.append(
                RowError(
                    entry.number,
                    "This row has more cells than the header",
                    "put a cell that holds a comma in quotes",
                )
            )
        elif not any(cells):
            draft.errors.append(
                RowError(
                    entry.number, f"There is no result for {entry.keys}", "fill it in, if only with a dash"
                )
            )
        values = (
            cell.removesuffix(".0") if is_number else _text(cell, keeps_dice)
            for cell, is_number in zip(cells, are_numbers, strict=False)
        )
        draft.add(entry.number, f"  {', '.join(map(str, keys))}: {', '.join(values)}")


def _text(cell: str, keeps_dice: bool) -> str:
    parts, done = [], 0
    for found in () if keeps_dice else _ROLL.finditer(cell.translate(LOOKALIKES)):
        dice = re.sub(r" ?([-+*]) ?", r" \1 ", found[0].lower().replace("x", "*").replace(",", ""))
        added, _, times = dice.partition(" * ")
        rolled = f"roll ({added})" if " " in added else f"roll {added}"
        parts += [
            escaped(cell[done : found.start()]),
            f"{{{rolled} * {times}}}" if times else f"{{{rolled}}}",
        ]
        done = found.end()
    return f'"{"".join(parts)}{escaped(cell[done:])}"'
