"""The keywords, read from `rules.lark` so that no list of them is kept by hand.

This reads the grammar's text itself, since loading Lark's tables would slow every command's start.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path

GRAMMAR = Path(__file__).with_name("rules.lark")

_HEAD = re.compile(r"^[!?]*(\w+)(?:\{\w+\})?:", re.MULTILINE)
_IGNORED = re.compile(r"^(?://|%).*|-> \w+|\{\w+\}", re.MULTILINE)
_PIECE = re.compile(r'"[^"]+"|\w+|\S')
_CLOSERS = {"(": ")", "[": "]"}


@cache
def opening(rule: str) -> tuple[str, ...]:
    """The keywords that a rule of the grammar can start with, as written there: `let`, `for each`."""
    return tuple(dict.fromkeys(filter(None, _openings([rule], set()))))


def first_words(rule: str) -> tuple[str, ...]:
    """Only the first word of each: `let`, `for`."""
    return tuple(dict.fromkeys(words.split()[0] for words in opening(rule)))


@cache
def _rules() -> dict[str, list[str]]:
    parts = _HEAD.split(_IGNORED.sub("", GRAMMAR.read_text(encoding="utf-8")))
    return {name: _PIECE.findall(body) for name, body in zip(parts[1::2], parts[2::2], strict=True)}


def _openings(pieces: list[str], seen: set[str]) -> Iterator[str]:
    for rest in _alternatives(pieces):
        while rest:
            end = _end_of_item(rest, 0)
            if rest[0] in _CLOSERS:
                yield from _openings(rest[1 : end - 1], seen)
            elif rest[0] not in _rules():
                yield " ".join(piece.strip('"') for piece in takewhile(_is_keyword, rest))
            elif rest[0] not in seen:
                seen.add(rest[0])
                yield from _openings(_rules()[rest[0]], seen)
            if rest[end : end + 1] in (["?"], ["*"]):
                end += 1
            elif rest[0] != "[":
                break  # it cannot be left out, so nothing after it comes first
            rest = rest[end:]


def _is_keyword(piece: str) -> bool:
    return piece[0] == '"' and piece[1].isalpha()


def _alternatives(pieces: list[str]) -> Iterator[list[str]]:
    start = at = 0
    while at < len(pieces):
        if pieces[at] == "|":
            yield pieces[start:at]
            start = at + 1
        at = _end_of_item(pieces, at)
    yield pieces[start:]


def _end_of_item(pieces: list[str], at: int) -> int:
    """The offset after one piece, or after a whole group in brackets."""
    closer, at = _CLOSERS.get(pieces[at]), at + 1
    while closer and pieces[at] != closer:
        at = _end_of_item(pieces, at)
    return at + 1 if closer else at
