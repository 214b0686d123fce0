"""From a name to where it is declared and used, and what to say about it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...compiler.compile import CompileError
from ...compiler.context import Context
from ...compiler.memo import once
from ...compiler.naming.symbols import Symbol
from ...grammar import syntax as s
from ...grammar.layout import last_line_under
from ...grammar.parser import RESERVED, File, parse_entry
from ...grammar.source import Mistake, Source, Span, fold
from ...grammar.walking import walk
from ...runtime import model
from ...runtime.errors import RuleError
from ...runtime.machine.answers import Script
from ...runtime.machine.game import Game
from ...runtime.odds.exact import odds
from .. import library, markdown
from ..analysis.figures import decimal, percent
from ..book import texts
from ..book.blocks import Entry, Paragraph
from ..book.blocks import Source as SourceBlock
from ..book.entries import entry_of
from ..prose.clauses import option_wording
from ..prose.words import plain
from .workspace import Analysis, Workspace

_MOST_TOTALS = 24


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
    for unit in (one for one in context.units if not one.is_shipped):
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
        one.span: named[one.key][0]
        for one in line.values
        if isinstance(one, s.Name) and len(named.get(one.key, ())) == 1
    }


@once
def _answerable(context: Context) -> dict[str, list[Span]]:
    names = [one.name for one in context.symbols.of("thing", "member")]
    names += [
        node.name
        for unit in context.units
        for node in walk(unit.declarations())
        if isinstance(node, s.Option | s.Answer)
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
    for span in sorted(spans, key=lambda one: -one.column):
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
            parts = [one.name for one in walk(node.block.lines) if isinstance(one, s.Option | s.Field)]
            yield node.name.span.text, node.word.last.key, node.span, last, parts
        elif isinstance(node, s.Example):
            yield node.title or "example", "example", node.span, last, []


def symbol_named(context: Context, declared: Span) -> Symbol | None:
    return next(
        (one for one in context.symbols.by_name.get(fold(declared.text), ()) if one.name.span == declared),
        None,
    )


def entry_for(analysis: Analysis, symbol: Symbol) -> Entry:
    """While the pack has errors, only its description and its source."""
    symbol = symbol.owner or symbol
    if analysis.compiled.game:
        return entry_of(analysis.compiled, symbol.key)
    heading = symbol.heading()
    blocks = [Paragraph(heading["description"], True)] * bool(heading["description"])
    return Entry(symbol.key, symbol.name.text, symbol.word, (*blocks, SourceBlock(heading["source"][0])))


def hover(analysis: Analysis, path: Path, line: int, column: int) -> tuple[Span, str] | None:
    """As Markdown."""
    file, context = analysis.files.get(path), analysis.context
    declaration = file and declaration_at(file, line)
    for node in walk([declaration] if declaration else []):
        if isinstance(node, s.Dice) and not node.values and _is_at(node.span, line, column):
            return node.span, _odds_of(node.span.text)
    if not (name := name_at(analysis, path, line, column)):
        return None
    declared = links(context)[name]
    if symbol := symbol_named(context, declared):
        entry = entry_for(analysis, symbol)
        shown = Entry(
            entry.key, "", "", tuple(one for one in entry.blocks if not isinstance(one, SourceBlock))
        )
        parts = [f"**{markdown.escaped(entry.title)}** ({markdown.escaped(entry.subtitle)})"]
        parts += texts.markdown_blocks(shown, lambda text: markdown.escaped(plain(text)))
        return name, "\n\n".join(parts + [_line_of(declared)] * (symbol.category != "thing"))
    for option in context.blueprints.values() if analysis.compiled.game else ():
        if isinstance(option, model.Option) and option.place[:3] == (
            declared.source.name,
            declared.line,
            declared.column,
        ):
            return name, markdown.escaped(plain(option_wording(context, option)))
    return name, _line_of(declared)


def _line_of(span: Span) -> str:
    return f"    {span.source.lines[span.line - 1].strip()}"


def _odds_of(dice: str) -> str:
    compiled = library.compile_together([])
    assert isinstance(compiled.game, Game)
    try:
        found = odds(compiled.game, compiled.add(dice), Script(), budget=20_000)
    except (CompileError, RuleError):
        return markdown.escaped(dice)
    totals = [total for total in found.weights if found.chance(total) >= 0.00005]
    rows = [f"| {total} | {percent(float(found.chance(total)))} |" for total in totals]
    reach = f"from {min(found.weights)}" + (f" to {max(found.weights)}" if found.is_exact else " up")
    table = ["", "| total | chance |", "|--:|--:|", *rows] if len(rows) <= _MOST_TOTALS else []
    return "\n".join(
        [f"**{markdown.escaped(dice)}**: {reach}, mean {decimal(float(found.mean or 0))}", *table]
    )
