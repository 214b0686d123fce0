"""Sort a pack's entries into chapters: first what players look up, and then the procedures."""

from collections import Counter
from pathlib import PurePath

from ...compiler.compile import Compiled
from ...compiler.context import Context
from ...compiler.loading.packs import Unit
from ...compiler.naming.symbols import Symbol
from ...grammar.syntax import Declaration
from ...runtime import model
from ..prose.words import capital, plural, spaced
from .blocks import Book, Chapter, Entry, Source
from .entries import entry_of, general_rules

_ORDER = (
    model.Tag,
    model.ConditionTree,
    model.Condition,
    model.Effect,
    model.Action,
    model.Obstacle,
    model.Table,
)
_REFERENCE = {"kind": "Kinds of things", "names": "Lists of names", "event": "Events", "stat": "Stats"}
_SMALL_BOOK = 50  # in a larger one, a bare name gets no entry, and rare kinds share a chapter
_SMALLEST_CHAPTER = 3


def book_of(compiled: Compiled) -> Book:
    """It holds what the packs asked for declare, extend or replace, outside any `examples` folder."""
    context, own = compiled.context, compiled.own
    groups: dict[tuple[int, str], list[Entry]] = {}
    found = [
        (symbol, declaration, files[0])
        for key, symbol in context.symbols.by_key.items()
        if (declaration := context.declarations.get(key)) and not symbol.is_private
        if (files := [_file(unit, node) for unit, node in symbol.parts if unit in own])
        and "examples" not in files[0].parts[:-1]
        if symbol.pack.name != model.BUILT_IN
    ]
    words = Counter(declaration.word for _, declaration, _ in found)
    is_small, has_files = len(found) < _SMALL_BOOK, len(own[0].files) > 1
    for symbol, declaration, file in found:
        entry = entry_of(compiled, symbol.key)
        if _is_worth_printing(context, symbol, entry, is_small):
            is_common = is_small or words[declaration.word] >= _SMALLEST_CHAPTER
            groups.setdefault(_chapter(declaration, is_common, file, has_files), []).append(entry)
    if blocks := general_rules(compiled):
        groups[len(_ORDER) + 3, "Rules for everyone"] = [Entry("", "", "", tuple(blocks))]
    # A whole game in one file is told in its author's order.
    is_whole = len(own) == 1 and not own[0].about.uses and not has_files
    chapters = tuple(
        Chapter(title, tuple(groups[rank, title]), rank > len(_ORDER) + 3 and not is_whole)
        for rank, title in (groups if is_whole else sorted(groups))
    )
    about = own[-1].about
    credits = tuple(unit.about for unit in reversed(context.units) if unit.about.credit)
    return Book(about, about.title or capital(spaced(about.name)), chapters, credits)


def _is_worth_printing(context: Context, symbol: Symbol, entry: Entry, is_small: bool) -> bool:
    """With no description, what only serves the other entries is left out."""
    if symbol in context.views or symbol in context.checks:
        return False
    if symbol.node.block.description or symbol.node.mode == "replace":
        return True
    if symbol.category in ("rule", "event", "stat", "kind"):
        is_told = symbol.category == "rule" or any(not isinstance(block, Source) for block in entry.blocks)
        return is_told and symbol not in context.phrases
    return is_small or bool(entry.blocks)


def _file(unit: Unit, node: Declaration) -> PurePath:
    path = unit.paths[node.span.source.name]
    return path.relative_to(unit.path) if unit.path and path != unit.path else PurePath(path.name)


def _chapter(
    declaration: model.Declaration, is_common: bool, file: PurePath, has_files: bool
) -> tuple[int, str]:
    own = capital(plural(spaced(declaration.word)))
    for rank, cls in enumerate(_ORDER):
        if isinstance(declaration, cls):
            usual = "Condition trees" if cls is model.ConditionTree else plural(cls.__name__)
            return rank, own if is_common and cls in (model.Effect, model.Condition) else usual
    rank = len(_ORDER)
    if isinstance(declaration, model.Blueprint):
        is_duration = f"{model.BUILT_IN}.duration" in declaration.kinds
        return (
            (rank + 5, "Durations")
            if is_duration
            else (rank + 1, own)
            if is_common
            else (rank + 2, "Other things")
        )
    if declaration.word in _REFERENCE:
        return rank + 5, _REFERENCE[declaration.word]
    topic = ", ".join(spaced(part) for part in file.with_suffix("").parts)
    return rank + 4, f"Procedures: {topic}" if has_files else "Procedures"
