"""Tests in English, as clauses with a verb: "the target is not dazed"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...compiler.diagnostics import with_article
from ...grammar import syntax as s
from ...grammar.unparsing import written
from .words import (
    as_predicate,
    joined,
    negated,
    spaced,
    without_links,
)

if TYPE_CHECKING:
    from .values import Voice


_COMPARISONS = {
    "is": "is",
    "is not": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
}


def claim(voice: Voice, node: s.Expression, holds: bool = True) -> str:
    """A test, as a clause with a verb."""
    match node:
        case s.Prefix(operator="not" | "(" as operator):
            return claim(voice, node.operand, holds == (operator == "("))
        case s.Chain() if node.operators[0] in ("and", "or"):
            word = "and" if (node.operators[0] == "and") == holds else "or"
            parts = [claim(voice, operand, holds) for operand in node.operands]
            is_mixed = any(f" {'or' if word == 'and' else 'and'} " in part for part in parts)
            return (f", {word} " if is_mixed else f" {word} ").join(parts)
        case s.Compare():
            return _comparison(voice, node, holds)
        case s.Query():
            return f"there is {'some' if holds else 'no'} {voice.selection(node.selection)}"
        case s.Has():
            said = _has(voice, node)
        case s.Member() if not voice.meaning(node):
            said = f"{voice.value(node.owner)} {as_predicate(node.name.text)}"
        case s.Name() if not voice.meaning(node):
            said = f"it {as_predicate(node.text)}"
        case _:
            said = voice.value(node)
    return said if holds else negated(said)


def _comparison(voice: Voice, node: s.Compare, holds: bool) -> str:
    left, sign = voice.value(node.left), node.operator
    if not holds:
        sign = s.OPPOSITE[sign]
    if isinstance(node.right, s.Name) and node.right.key == "none" and sign.startswith("is"):
        noun = left.removeprefix("the ")
        if "'s " in left or noun == left:
            return f"{left} {'is missing' if sign == 'is' else 'exists'}"
        return f"there is {f'no {noun}' if sign == 'is' else with_article(noun)}"
    if (
        isinstance(node.left, s.Of)
        and node.left.word.key == "count"
        and written(node.right) == "0"
        and sign in (">", "is", "<=")
    ):
        return f"there are {'any' if sign == '>' else 'none'} of {voice.value(node.left.operand)}"
    kind = voice.meaning(node.right)
    right = (
        with_article(spaced(kind.name.text)) if kind and kind.category == "kind" else voice.value(node.right)
    )
    return f"{left} {_COMPARISONS[sign]} {right}"


def _has(voice: Voice, node: s.Has) -> str:
    holder, held = voice.value(node.holder), voice.value(node.held)
    entry = voice.meaning(node.held.callee if isinstance(node.held, s.Call) else node.held)
    source = f" from {voice.value(node.source)}" if node.source else ""
    if entry and entry.is_a("trait") and not isinstance(node.holder, s.List):
        return f"{holder} {'is' if voice.is_adjective(entry) else 'has'} {held}{source}"
    if isinstance(node.holder, s.List):
        return f"{held} is {joined(map(voice.value, node.holder.items), 'or')}"
    return (
        f"{held} is among {holder}" if without_links(holder).endswith("s") else f"{holder} has {held}{source}"
    )
