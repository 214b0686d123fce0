"""From a name to where it is declared and used, and what to say about it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...grammar import syntax as s
from ...grammar.layout import last_line_under
from ...grammar.parser import RESERVED, File, parse_entry
from ...grammar.source import Mistake, Source, Span, fold
from ...grammar.walking import walk
from ..context import Context
from ..memo import once
from ..naming.symbols import Symbol
from .workspace import Analysis, Workspace


class RenameError(Exception):
    pass


def _is_at(span: Span, line: int, column: int) -> bool:
    return span.line == line and span.column <= column <= span.end_column


@once
def links(context: Context) -> dict[Span, Span]:
    """Each name as it is written, declarations too, with the name that declares it."""
    found = {symbol.name.span: symbol.name.span for symbol in context.symbols.by_key.values()}
    for span, symbol in context.symbols.meanings.items():
        last = span.text.rpartition(".")[2].strip()
        if fold(last) == symbol.name.key:
            found[span._replace(line=span.end_line, column=span.end_column - len(last))] = symbol.name.span
    for span, declared in context.mentions.items():
        if fold(span.text) == fold(
            declared.text
        ):  # in `every creature where creature…`, the name is the kind's
            found[span] = found.setdefault(declared, declared)
    for unit in (unit for unit in context.units if not unit.is_shipped):
        for node in walk(unit.declarations()):
            if isinstance(node, s.Field | s.Parameter | s.Let | s.Option):
                found.setdefault(node.name.span, node.name.span)
            elif isinstance(node, s.Property) and node.name.key in ("choices", "prefer"):
                found |= _answers(context, node)
    return found


def _answers(context: Context, line: s.Property) -> dict[Span, Span]:
    """An example's answers are matched by name as it runs. Here, one links to the only thing of its name."""
    named = _answerable(context)
    return {
        item.span: named[item.key][0]
        for item in line.values
        if isinstance(item, s.Name) and len(named.get(item.key, ())) == 1
    }


@once
def _answerable(context: Context) -> dict[str, list[Span]]:
    names = [symbol.name for symbol in context.symbols.of("thing", "member")]
    names += [
        node.name
        for unit in context.units
        for node in walk(unit.declarations())
        if isinstance(node, s.Option | s.Answer) or (isinstance(node, s.Offer) and node.mode == "add")
    ]
    found: dict[str, list[Span]] = {}
    for name in names:
        found.setdefault(name.key, []).append(name.span)
    return found


def name_at(analysis: Analysis, path: Path, line: int, column: int) -> Span | None:
    source = analysis.files[path].source if path in analysis.files else None
    return next(
        (span for span in links(analysis.context) if span.source is source and _is_at(span, line, column)),
        None,
    )


def references(analysis: Analysis, name: Span) -> list[Span]:
    """The declaration comes first."""
    declared = links(analysis.context)[name]
    found = [
        span for span, target in links(analysis.context).items() if target == declared and span != declared
    ]
    return [declared, *sorted(found, key=lambda span: (span.source.name, span.line, span.column))]


def renamed(workspace: Workspace, path: Path, name: Span, new: str) -> list[Span]:
    """The names to replace. It is tried first, and raises RenameError if the pack would not mean the same."""
    analysis = workspace.analysis(path)
    spans = references(analysis, name)
    try:
        is_a_name = isinstance(node := parse_entry(Source("", new))[-1], s.Name) and node.span.text == new
    except Mistake:
        is_a_name = False
    if not is_a_name or fold(new) in RESERVED:
        raise RenameError(f"`{new}` cannot be a name: use letters, with hyphens between words.")
    own = {name for unit in analysis.compiled.own for name in unit.paths}
    if any(span.source.name not in own for span in spans):
        raise RenameError(f"`{name.text}` belongs to another pack.")
    if analysis.compiled.game is None:
        raise RenameError("Mend the pack's errors first, so that every use can be found.")
    trial = dict(workspace.edited)
    for source in {span.source for span in spans}:
        trial[analysis.paths[source.name]] = _replaced(
            source, [span for span in spans if span.source is source], new
        )
    after = workspace.compile(workspace.pack_of(path), trial)
    if after.game is None:
        raise RenameError(f"That would break the pack: {after.diagnostics[0].message}")
    if _counts(after.context) != _counts(analysis.context):
        raise RenameError(f"`{new}` already means something else where this is used.")
    return spans


def _replaced(source: Source, spans: list[Span], new: str) -> str:
    lines = list(source.lines)
    for span in sorted(spans, key=lambda span: -span.column):
        line = lines[span.line - 1]
        lines[span.line - 1] = line[: span.column - 1] + new + line[span.end_column - 1 :]
    return "\n".join(lines)


def _counts(context: Context) -> list[int]:
    return sorted(Counter(links(context).values()).values())


def declaration_at(file: File, line: int) -> s.Node | None:
    return next((node for node in reversed(file.declarations) if node.span.line <= line), None)


def outline(file: File) -> Iterator[tuple[str, str, Span, int, list[s.Name]]]:
    """Each declaration's name, word, first span and last line, and the options or fields in it."""
    for node in file.declarations:
        last = last_line_under(file.source, node.span.line)
        if isinstance(node, s.Declaration):
            parts = [part.name for part in walk(node.block.lines) if isinstance(part, s.Option | s.Field)]
            yield node.name.span.text, node.word.last.key, node.span, last, parts
        elif isinstance(node, s.Example):
            yield node.title or "example", "example", node.span, last, []
        elif isinstance(node, s.Invariant):
            tallies = [line.name for line in node.block.lines if isinstance(line, s.Field)]
            yield node.title or "invariant", "invariant", node.span, last, tallies


def symbol_named(context: Context, declared: Span) -> Symbol | None:
    return next(
        (
            symbol
            for symbol in context.symbols.by_name.get(fold(declared.text), ())
            if symbol.name.span == declared
        ),
        None,
    )


class Declared(NamedTuple):
    """A declaration, or the set of a member, as far as that is known while the pack may have errors."""

    key: str
    category: str
    node: s.Declaration


def _declared(context: Context, name: Span | None) -> Declared | None:
    symbol = symbol_named(context, links(context)[name]) if name and name in links(context) else None
    whole = symbol and (symbol.owner or symbol)
    return symbol and whole and Declared(whole.key, symbol.category, whole.node)


def declared_at(analysis: Analysis, path: Path, line: int, column: int) -> list[Declared]:
    """The declaration that the cursor is in, and that of the name at it."""
    node = declaration_at(analysis.files[path], line) if path in analysis.files else None
    names = (
        node.name.last.span if isinstance(node, s.Declaration) else None,
        name_at(analysis, path, line, column),
    )
    return list({found.key: found for name in names if (found := _declared(analysis.context, name))}.values())


def hovered(
    analysis: Analysis, path: Path, line: int, column: int
) -> tuple[Span, Span, Declared | s.Dice | None] | None:
    """The dice or the name at the cursor, where that name was made, and what it means."""
    declaration = declaration_at(analysis.files[path], line) if path in analysis.files else None
    for node in walk([declaration] if declaration else []):
        if isinstance(node, s.Dice) and not node.values and _is_at(node.span, line, column):
            return node.span, node.span, node
    name = name_at(analysis, path, line, column)
    return name and (name, links(analysis.context)[name], _declared(analysis.context, name))
