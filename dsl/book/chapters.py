"""Sort a pack's articles into chapters: first what players look up, and then the procedures."""

from collections import Counter
from pathlib import PurePath

from ...compiler.catalogue import Catalogue, Entry
from ...runtime.model import BUILT_IN
from ..prose.words import capital, plural, spaced
from .blocks import Article, Book, Chapter, Source
from .entries import article_of, general_rules

_ORDER = ("tag", "tree", "condition", "effect", "action", "obstacle", "table", "tactic")
_REFERENCE = {"kind": "Kinds of things", "names": "Lists of names", "event": "Events", "stat": "Stats"}
_SMALL_BOOK = 50  # in a larger one, a bare name gets no article, and rare kinds share a chapter
_SMALLEST_CHAPTER = 3


def book_of(catalogue: Catalogue) -> Book:
    """It holds the public things that the packs asked for declare, extend or replace, outside `examples`."""
    own = [pack for pack in catalogue.packs if pack.name in catalogue.own]
    found = [
        (entry, files[0])
        for entry in catalogue.entries.values()
        if entry.visibility == "public" and entry.pack != BUILT_IN
        if (files := [part.file for part in entry.parts if part.pack in catalogue.own])
        and "examples" not in files[0].parts[:-1]
    ]
    words = Counter(entry.word for entry, _ in found)
    is_small, has_files = len(found) < _SMALL_BOOK, list(catalogue.files.values()).count(own[0].name) > 1
    groups: dict[tuple[int, str], list[Article]] = {}
    for entry, file in found:
        article = article_of(catalogue, entry)
        if _is_worth_printing(entry, article, is_small):
            is_common = is_small or words[entry.word] >= _SMALLEST_CHAPTER
            groups.setdefault(_chapter(entry, is_common, file, has_files), []).append(article)
    if blocks := general_rules(catalogue):
        groups[len(_ORDER) + 3, "Rules for everyone"] = [Article("", "", "", tuple(blocks))]
    # A whole game in one file is told in its author's order.
    is_whole = len(own) == 1 and not own[0].uses and not has_files
    chapters = tuple(
        Chapter(title, tuple(groups[rank, title]), rank > len(_ORDER) + 3 and not is_whole)
        for rank, title in (groups if is_whole else sorted(groups))
    )
    credits = tuple(pack for pack in reversed(catalogue.packs) if pack.credit)
    return Book(own[-1], own[-1].title or capital(spaced(own[-1].name)), chapters, credits)


def _is_worth_printing(entry: Entry, article: Article, is_small: bool) -> bool:
    """With no description, what only serves the other articles is left out."""
    if entry.view is not None or entry.check:
        return False
    if entry.scene or entry.parts[0].node.block.description or entry.node.mode == "replace":
        return True
    if entry.category in ("rule", "event", "stat", "kind"):
        is_told = entry.category == "rule" or any(not isinstance(block, Source) for block in article.blocks)
        return is_told and not entry.phrase
    return is_small or bool(article.blocks)


def _chapter(entry: Entry, is_common: bool, file: PurePath, has_files: bool) -> tuple[int, str]:
    own = capital(plural(spaced(entry.word)))
    for rank, sort in enumerate(_ORDER):
        if entry.category == sort or entry.is_a(sort):
            usual = "Condition trees" if sort == "tree" else capital(plural(sort))
            return rank, own if is_common and sort in ("effect", "condition") else usual
    rank = len(_ORDER)
    if entry.scene:
        return rank + 2, "Scenes"
    if entry.is_a("duration"):
        return rank + 5, "Durations"
    if entry.category == "thing":
        return (rank + 1, own) if is_common else (rank + 2, "Other things")
    if entry.category in _REFERENCE:
        return rank + 5, _REFERENCE[entry.category]
    topic = ", ".join(spaced(part) for part in file.with_suffix("").parts)
    return rank + 4, f"Procedures: {topic}" if has_files else "Procedures"
