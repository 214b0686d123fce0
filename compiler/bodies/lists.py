"""Lists: the type of their items, and `every`, `any` and `for each`, which select from one."""

from __future__ import annotations

from attrs import evolve

from ...grammar import syntax as s
from ...runtime.model import BUILT_IN, code
from ...runtime.model.code import Expr, local
from ..naming.shapes import kind_of
from ..naming.symbols import among
from ..types import (
    BROKEN,
    DICE,
    MIXED,
    NUMBER,
    TRUTH,
    UNKNOWN,
    Cells,
    ListOf,
    Type,
    Typed,
    describe,
)
from . import names
from .scope import Scope


def item_type(scope: Scope, found: Typed, node: s.Expression) -> Type:
    """Of a list that an item is taken from. After `let seen = []`, only a later line may say what that is."""
    assert isinstance(found.type, ListOf)
    variable = scope.variables.get(node.key) if isinstance(node, s.Name) else None
    context = scope.context
    is_open = found.type.item is UNKNOWN and variable and variable.may_widen and scope.pack.name != BUILT_IN
    if is_open and not context.report.has_errors and not context.guessed:
        help = f"say so where it starts, as in `let {node.span.text}: list of number = []`"
        scope.error("wrong-type", f"It is not known here what `{node.span.text}` will hold", node.span, help)
    return found.type.item


def items(scope: Scope, node: s.Expression, *, only_counted: bool = False) -> tuple[Expr, Type]:
    """A list and the type of its items. The name of a kind stands for every thing of that kind."""
    kind = names.kind_named(scope, node)
    found = names.every(scope, kind, node) if kind else scope.value(node)
    if isinstance(found.type, ListOf):
        return found.expr, found.type.item if only_counted else item_type(scope, found, node)
    if found.type is not UNKNOWN:
        help = (
            f"write `1 to {node.span.text}`" if found.type is NUMBER else "put a list here, such as `[a, b]`"
        )
        scope.error(
            "wrong-type", f"`{node.span.text}` is {describe(found.type)}, not a list", node.span, help
        )
    return found.expr, UNKNOWN


def selection(scope: Scope, node: s.Selection) -> tuple[Scope, code.Select, Type]:
    """The scope in which the item has its name, the items that pass in their order, and their type."""
    if node.among:
        among_items, type = items(scope, node.among)
    else:
        symbol = scope.context.symbols.find(scope.pack, node.name, among("kind", "names"), "kind")
        listing = names.every(scope, kind_of(scope.context, symbol), node.name) if symbol else BROKEN
        among_items, type = listing.expr, listing.type.item if isinstance(listing.type, ListOf) else UNKNOWN
    inner = scope.nested()
    slot = inner.declare(node.name.last, type)
    where = inner.test(node.where) if node.where else code.TRUE
    order = ranked(inner, inner.value(node.order), node.order).expr if node.order else code.NONE
    return inner, code.Select((among_items, where, order, local(slot)), slot, False), type


def ranked(scope: Scope, found: Typed, node: s.Expression) -> Typed:
    """A value, or a list of them, that is to be put in order."""
    type = found.type
    while isinstance(type, ListOf):
        type = type.item
    if type in (MIXED, DICE) or isinstance(type, Cells):
        message = f"`{node.span.text}` cannot be put in order, as it holds {describe(type)}"
        return scope.error("wrong-type", message, node.span, "use numbers, texts or the members of a set")
    return found


def simplified(select: code.Select) -> Expr:
    """The list itself, when nothing is left out, sorted or changed."""
    return select.operands[0] if select.operands[1:] == (code.TRUE, code.NONE, local(select.slot)) else select


def query(scope: Scope, node: s.Query, wanted: Type | None) -> Typed:
    inner, select, type = selection(scope, node.selection)
    if node.quantifier == "any":
        if extra := node.giving or node.selection.order:
            scope.error(
                "syntax", "`any` is only true or false", extra.span, "use `every`, or delete this part"
            )
        return Typed(evolve(select, is_any=True), TRUTH)
    if node.giving:
        result = inner.value(node.giving, wanted)
        select, type = evolve(select, operands=(*select.operands[:3], result.expr)), result.type
    return Typed(simplified(select), ListOf(type))
