"""Maps: a drawing, and a legend that says what each of its letters stands for."""

from __future__ import annotations

from collections import Counter
from typing import Any

from attrs import evolve

from ...grammar import syntax as s
from ...grammar.drawings import BAR, EMPTY, cells_in
from ...grammar.unparsing import quoted
from ...runtime import model
from ...runtime.errors import MAX_LIST_LENGTH
from ...runtime.model import code
from ..bodies.scope import Scope
from ..context import Context
from ..diagnostics import counted
from ..memo import once
from ..naming.shapes import Field, Written, shape_of
from ..naming.symbols import Symbol, conflict
from ..types import THING
from . import fields

_MAP = f"{model.BUILT_IN}.map"


def parts_of(context: Context, symbol: Symbol) -> dict[str, Any]:
    """What a `model.Map` has beyond any other blueprint. Its size is in its fields."""
    rows, legend = rows_of(symbol), legend_of(context, symbol)
    _check_place(context, symbol)
    if symbol.category == "thing" and not any(isinstance(line, s.Broken) for _, line in symbol.lines()):
        _check_shape(context, symbol, rows)
        _check_letters(context, rows, set(legend))
        _check_comments(context, rows, {*legend, EMPTY})
    measures = {"width": len(rows[0].letters) if rows else 0, "height": len(rows)}
    own = shape_of(context, symbol).fields.values()
    size = {field.key: measures[field.name.key] for field in own if _is_size(field)}
    return {
        "rows": tuple(row.letters for row in rows),
        "legend": {letter: formula for letter, (_, formula) in legend.items()},
        "fields": tuple(
            _fixed(spec, size[spec.name]) if spec.name in size else spec
            for spec in fields.specs(context, symbol)
        ),
    }


def _is_size(field: Field | None) -> bool:
    """A pack may have given every thing a `width` of its own."""
    return field is not None and field.origin.owner.key == _MAP and field.pack.name == model.BUILT_IN


def _fixed(spec: model.FieldSpec, size: int) -> model.FieldSpec:
    return evolve(spec, initial=code.const(size), low=code.const(size), high=code.const(size))


def rows_of(symbol: Symbol) -> list[s.MapRow]:
    return [line for line in symbol.node.block.lines if isinstance(line, s.MapRow)]


def legend_of(context: Context, symbol: Symbol) -> dict[str, tuple[s.LegendLine, str]]:
    """For each letter, the line that stands and its formula. A map's own line comes before its kind's."""
    owners = shape_of(context, symbol).ancestry
    return {letter: entry for owner in owners for letter, entry in _own_legend(context, owner).items()}


@once
def _own_legend(context: Context, symbol: Symbol) -> dict[str, tuple[s.LegendLine, str]]:
    found: dict[str, tuple[s.LegendLine, str]] = {}
    for pack, line in symbol.lines():
        if not isinstance(line, s.LegendLine):
            continue
        if line.letter in found:
            first = found[line.letter][0].span
            if (other := context.pack_of(first)) is pack:
                help = "keep one line, with commas between all that the letter stands for"
                context.report.twice(f"the legend's `{line.letter}`", line.span, first, help)
            elif other not in pack.sees:
                deed = f"say what `{line.letter}` stands for in `{symbol.name.text}`"
                conflict(context.report, deed, (pack, line.span), (other, first))
        scope = fields.formula(context, Written(line.values, pack, symbol), "legend")
        meanings = code.apply("list", *(_meaning(scope, node) for node in line.values))
        found[line.letter] = line, scope.give_back(meanings, line.span, "a legend")
    return found


def _meaning(scope: Scope, node: s.Expression) -> code.Expr:
    """A list of the thing alone, or of all that `new` will need when the map is set out."""
    expr = scope.expect(node, THING)
    is_new = isinstance(expr, code.Apply) and expr.operation == "new"
    return code.apply("list", *(expr.operands if is_new else (expr,)))


def _check_place(context: Context, symbol: Symbol) -> None:
    own = rows_of(symbol) if symbol.category == "thing" else []
    rows = (line for _, line in symbol.lines() if isinstance(line, s.MapRow))
    if stray := next((row for row in rows if not any(row is mine for mine in own)), None):
        help = "draw it in a map's own declaration; `replace` swaps another pack's map"
        context.report.error("bad-map", "A drawing cannot go in a kind, or in an `extend`", stray.span, help)
    shape = shape_of(context, symbol)
    for pack, line in symbol.lines():
        if not isinstance(line, s.Property | s.Field) or pack.name == model.BUILT_IN:
            continue
        if _is_size(shape.field(line.name.key, pack)):
            message = f"The `{line.name.key}` of a map is that of its drawing"
            context.report.error("bad-map", message, line.name.span, "delete this line")


def _check_shape(context: Context, symbol: Symbol, rows: list[s.MapRow]) -> None:
    if not rows:
        help = f"start each row with a bar, as in `{BAR} # . . #`; without one, `#` starts a comment"
        context.report.error("bad-map", f"The map `{symbol.name.text}` has no rows", symbol.node.span, help)
        return
    ((width, _),) = Counter(len(row.letters) for row in rows).most_common(1)
    usual = next(row for row in rows if len(row.letters) == width)
    for row in rows:
        if len(row.letters) != width:
            message = f"This row has {counted(len(row.letters), 'cell')}, but the map is {width:,} wide"
            help = f"make all the rows as long; a space is not a cell, so draw an empty one as `{EMPTY}`"
            context.report.error("ragged-map", message, row.span, help, (usual.span, f"this has {width:,}"))
    if width * len(rows) > MAX_LIST_LENGTH:
        help = f"a map has at most {MAX_LIST_LENGTH:,} cells"
        context.report.error("limit", f"The map `{symbol.name.text}` is too big", symbol.node.span, help)


def _check_letters(context: Context, rows: list[s.MapRow], explained: set[str]) -> None:
    seen = {*explained, EMPTY}
    for letter, span in (cell for row in rows for cell in zip(row.letters, row.cells, strict=True)):
        if letter not in seen:
            seen.add(letter)
            help = f"add a line `{quoted(letter)}: …` with what it stands for"
            if letter.swapcase() in explained:
                help = f"letter case matters in a map: write `{letter.swapcase()}`, or {help}"
            context.report.error("unknown-letter", f"The legend does not say what `{letter}` is", span, help)


def _check_comments(context: Context, rows: list[s.MapRow], known: set[str]) -> None:
    """A row that starts with a wall and has lost its bar is a comment, and would go missing unseen."""
    for row in rows:
        source = row.span.source
        for number in (row.span.line - 1, row.span.line + 1):
            text = source.lines[number - 1] if number <= len(source.lines) else ""
            cells = cells_in(text)
            letters = [cell.letter for cell in cells]
            if letters[:1] == ["#"] and len(letters) == len(row.letters) and known.issuperset(letters):
                span = row.span._replace(
                    line=number, end_line=number, column=cells[0].start + 1, end_column=cells[-1].end + 1
                )
                help = f"start it with `{BAR}`, or delete it"
                context.report.error("bad-map", "This looks like a row, but it is a comment", span, help)
