"""The tactics that a command's `--tactics` or an example's `tactics:` line imposes on a game."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...grammar import syntax as s
from ...grammar.parser import parse_entry
from ...grammar.source import Mistake, Source
from ...runtime.model import ANYONE, BUILT_IN, code
from ...runtime.model.code import Expr, apply, const
from .. import typed
from ..bodies import names
from ..bodies.scope import Scope
from ..diagnostics import did_you_mean, listed
from ..naming.shapes import kind_of
from ..naming.symbols import Symbol, as_ref

FLAG = "--tactics"  # the name of the lines that a command gives
_MOST_LISTED = 30
_NO_CHOOSERS = ("trait", "tag", "action", "duration", "tactic")


def from_texts(scope: Scope, texts: Iterable[str]) -> typed.Block:
    """Each is `TACTIC` or `WHO=TACTIC`, where `goblin 2` is one new thing. Raises Mistake."""
    block: typed.Block = []
    for text in texts:
        who, sign, tactic = text.rpartition("=")
        name, number = re.findall(r"(?s)\A(.*?)((?: +\d+)?) *\Z", who)[0]
        block += _imposing(
            scope, _parsed(name, text) if sign else None, _parsed(tactic, text), number.strip()
        )
    return block


def from_setting(scope: Scope, line: s.Property) -> typed.Block:
    pairs = (
        (node.label, node.value) if isinstance(node, s.Argument) else (None, node) for node in line.values
    )
    return [statement for who, tactic in pairs for statement in _imposing(scope, who, tactic)]


def _parsed(part: str, whole: str) -> s.Expression:
    source = Source(FLAG, part.strip())
    try:
        nodes = parse_entry(source)
    except Mistake as mistake:
        span = mistake.span
    else:
        if len(nodes) == 1 and isinstance(nodes[0], s.Name | s.Member | s.Call):
            return nodes[0]
        span = nodes[0].span
    raise Mistake(f"`{whole}` does not name a tactic", span, "write `TACTIC`, or `WHO=TACTIC`")


def _imposing(scope: Scope, who: s.Expression | None, tactic: s.Expression, number: str = "") -> typed.Block:
    chosen = _tactic(scope, tactic)
    keys = [f"{symbol.key} {number}".strip() for symbol in _followers(scope, who)] if who else [ANYONE]
    return [typed.Set(tactic.span, apply("adopt", chosen, const(key), code.TRUE)) for key in keys]


def _tactic(scope: Scope, node: s.Expression) -> Expr:
    context, kind = scope.context, names.built_in_kind(scope, "tactic")

    def is_tactic(symbol: Symbol) -> bool:
        return symbol.category == "thing" and kind_of(context, symbol).isa(kind)

    ref = as_ref(node.callee if isinstance(node, s.Call) else node)
    if not ref or context.symbols.matches(scope.pack, ref, is_tactic):
        return scope.calculation(scope.expect(node, kind), node.span, "the choice of a tactic")
    if node.span.text.casefold() not in ("default", "none"):
        known = _visible(scope, filter(is_tactic, context.symbols.of("thing")))
        help = (
            f"use {listed([*known, 'default'], 'or', most=_MOST_LISTED)}"
            if known
            else "these packs declare none; write one with `tactic NAME`"
        )
        scope.error("unknown-name", f"There is no tactic called `{ref.span.text}`", ref.span, help)
    return code.NONE


def _followers(scope: Scope, node: s.Expression) -> list[Symbol]:
    context, ref = scope.context, as_ref(node)

    def can_choose(symbol: Symbol) -> bool:
        is_named = symbol.category in ("thing", "kind", "member")
        return is_named and not any(map(kind_of(context, symbol).is_built_in, _NO_CHOOSERS))

    found = context.symbols.matches(scope.pack, ref, can_choose) if ref else []
    if not found:
        symbols = [
            symbol
            for symbol in context.symbols.by_key.values()
            if symbol.pack.name != BUILT_IN and can_choose(symbol)
        ]
        kinds = _visible(scope, (symbol for symbol in symbols if symbol.category == "kind"))
        known = _visible(scope, symbols)
        help = did_you_mean(node.span.text.casefold(), known) or (
            f"use {listed(known, 'or', most=_MOST_LISTED)}"
            if 0 < len(known) <= _MOST_LISTED
            else f"name a thing, a side, or a kind: {listed(kinds, 'or', most=_MOST_LISTED)}"
        )
        scope.error(
            "unknown-name", f"There is no one called `{node.span.text}` to follow a tactic", node.span, help
        )
    return found


def _visible(scope: Scope, symbols: Iterable[Symbol]) -> list[str]:
    return sorted({symbol.name.text for symbol in symbols if symbol.is_visible(scope.pack)}, key=str.casefold)
