"""Sort a pack's entries into chapters: first what players look up, and then the procedures."""

from collections import Counter
from pathlib import PurePath

from ...compiler.compile import Compiled
from ...compiler.packs import Unit
from ...grammar.syntax import Declaration
from ...runtime import model
from ..prose.words import capital, plural, spaced
from .blocks import Book, Chapter, Entry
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
_SMALL_BOOK = 50  # in a larger one, a bare name gets no entry
_SMALLEST_CHAPTER = 3  # things of a kind with fewer than this share a chapter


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
    for symbol, declaration, file in found:
        is_common = words[declaration.word] >= _SMALLEST_CHAPTER
        if (entry := entry_of(compiled, symbol.key)).blocks or len(found) < _SMALL_BOOK:
            groups.setdefault(_chapter(declaration, is_common, file, len(own[0].files) > 1), []).append(entry)
    if blocks := general_rules(compiled):
        groups[len(_ORDER) + 3, "Rules for everyone"] = [Entry("", "", "", tuple(blocks))]
    chapters = tuple(
        Chapter(title, tuple(entries), rank > len(_ORDER) + 3)
        for (rank, title), entries in sorted(groups.items(), key=lambda group: group[0])
    )
    about = own[-1].about
    credits = tuple(unit.about for unit in reversed(context.units) if unit.about.credit)
    return Book(about, about.title or capital(spaced(about.name)), chapters, credits)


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
            return rank, own if is_common and cls is model.Effect else usual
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
