"""The use of a rule, a stat or a table in English. Its `phrase:` line words it, or else its name."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from attrs import evolve

from ...compiler.catalogue import Entry
from ...compiler.types import TRUTH
from ...grammar import syntax as s
from ...grammar.unparsing import written
from ...grammar.walking import walk
from ...runtime.model import BUILT_IN
from .words import (
    after_one,
    as_predicate,
    joined,
    link,
    owned,
    spaced,
    without_links,
)

if TYPE_CHECKING:
    from .values import Voice


def given(voice: Voice, entry: Entry, arguments: Sequence[s.Expression]) -> dict[str, s.Expression]:
    """The value written for each parameter."""
    found: dict[str, s.Expression] = {}
    for node in arguments:
        free = [parameter.node for parameter in entry.parameters if parameter.name not in found]
        if isinstance(node, s.Argument):
            meant, node = voice.catalogue.bindings.get(node.label.span), node.value
            free = [parameter for parameter in free if parameter.span == meant]
        found |= {parameter.name.key: node for parameter in free[:1]}
    return found


def use(voice: Voice, entry: Entry, arguments: Sequence[s.Expression], *, is_sentence: bool = False) -> str:
    stated = {name: node for name, node in given(voice, entry, arguments).items() if written(node) != "none"}
    return worded(
        voice,
        entry,
        {
            name: f"({voice.value(node)})"
            if isinstance(node, s.Chain) and entry.phrase and not voice.is_list(node)
            else voice.value(node)
            for name, node in stated.items()
        },
        is_sentence=is_sentence,
    )


def worded(voice: Voice, entry: Entry, values: Mapping[str, str], *, is_sentence: bool = False) -> str:
    """A rule, a stat, a table or a thing with brackets, given the words for its values."""
    name, texts = link(entry.key, spaced(entry.name.text)), list(values.values())
    reads = voice.reads(entry)
    while isinstance(reads, s.Conditional):
        test = reads.test
        is_met = (
            isinstance(test, s.Compare)
            and test.operator == "is"
            and without_links(values.get(written(test.left), "none")) == written(test.right)
        )
        reads = reads.then if is_met else reads.otherwise
    if phrase := entry.phrase or (reads if isinstance(reads, s.Text) and reads.parts else None):
        named = {part.key for part in walk([phrase]) if isinstance(part, s.Name)}
        rest = {
            key: text
            for key, text in values.items()
            if key not in named and _little_word(entry, key) == "as" and text[:1] != "“"
        }
        said = _filled(voice, entry, phrase, values)
        return said + (_tail(voice, entry, rest) if is_sentence else "")
    if is_sentence:
        first = next(iter(entry.node.parameters), None)
        lead = f" {values[first.name.key]}" if first and first.name.key in values else ""
        return (
            name
            + lead
            + _tail(
                voice,
                entry,
                {key: text for key, text in values.items() if not first or key != first.name.key},
            )
        )
    if entry.result is TRUTH:
        verb = link(entry.key, as_predicate(entry.name.text))
        return (
            f"{joined(texts)} {verb}"
            if entry.name.key.startswith("are-")
            else " ".join([*(texts[:1] or ["it"]), verb, *([joined(texts[1:])] if texts[1:] else [])])
        )
    if entry.category in ("thing", "kind"):
        return f"{name} ({', '.join(texts)})"
    is_someones = (
        len(texts) == 1 and not re.search(r"\d", without_links(texts[0])) and entry.category != "table"
    )
    return (
        owned(texts[0], name) if is_someones else f"the {name}" + (f" for {joined(texts)}" if texts else "")
    )


def _filled(voice: Voice, entry: Entry, phrase: s.Text, values: Mapping[str, str]) -> str:
    """The pack's own words link to the declaration. The slot of a value that was left out is dropped."""
    inner = evolve(
        voice,
        terms=dict.fromkeys((parameter.name.key for parameter in entry.node.parameters), "\1") | dict(values),
    )
    parts = [part if isinstance(part, str) else inner.value(part) for part in phrase.parts]
    text = "".join(after_one(part) if before == "1" else part for before, part in pairwise(["", *parts]))
    text = re.sub("( (to|from|by|as|with|on|of|against))? ?\1('s)?", "", text)
    text = re.sub(r"\bit's\b", "its", text).strip()
    pieces = (
        re.sub("^(on|at|when|'s)( |$)", "", piece.strip()) for piece in phrase.parts if isinstance(piece, str)
    )
    for words in sorted((piece for piece in pieces if len(piece) > 2), key=len, reverse=True):
        if outside := re.match(rf"((?:[^\0]|\0[^\0]*\0[^\0]*\0)*?){re.escape(words)}", text):
            return outside[1] + link(entry.key, words) + text[outside.end() :]
    return text if "\0" in text else link(entry.key, text)


def _tail(voice: Voice, entry: Entry, values: Mapping[str, str]) -> str:
    words = {
        parameter.name.key: parameter.word.text if parameter.word else ""
        for parameter in entry.node.parameters
    }
    is_built_in = entry.pack == BUILT_IN
    return "".join(
        f" {spaced(words[key])} {text}"
        if words.get(key) or is_built_in
        else f", with {text} as the {spaced(key)}"
        for key, text in values.items()
    )


def _little_word(entry: Entry, name: str) -> str:
    return next(
        (
            parameter.word.text
            for parameter in entry.node.parameters
            if parameter.name.key == name and parameter.word
        ),
        "",
    )
