"""Check an expression and give it a type."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ...grammar import syntax as s
from ...runtime.dice import notation
from ...runtime.errors import RuleError
from ...runtime.model import BUILT_IN, code
from ...runtime.model.code import Expr, apply, const, local
from .. import typed
from ..context import Test
from ..naming.shapes import kind_of
from ..naming.symbols import among
from ..types import (
    BROKEN,
    DICE,
    MIXED,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    UNKNOWN,
    Cells,
    ListOf,
    Type,
    Typed,
    describe,
    merge,
)
from . import calls, functions, names, operators
from .scope import Scope

_MOST_FAILED = 20  # so that a very long chain of `else if` stays quick to lint


def check(scope: Scope, node: s.Node, wanted: Type | None = None, as_family: bool = False) -> Typed:
    """`wanted` only picks among a name's meanings. As a family, `burning` stands for any `burning(…)`."""
    match node:
        case s.Name():
            return names.name(scope, node, wanted, as_family)
        case s.Number():
            return Typed(const(node.value), NUMBER)
        case s.Member():
            return names.member(scope, node, wanted, as_family)
        case s.Call():
            return calls.in_brackets(scope, node, wanted)
        case s.Chain() if node.operators[0] in ("and", "or"):
            return operators.logic(scope, node)
        case s.Chain():
            return operators.arithmetic(scope, node, wanted)
        case s.Compare():
            return operators.compare(scope, node)
        case s.Has():
            return operators.has(scope, node, check(scope, node.holder))
        case s.Prefix(operator="("):
            return check(scope, node.operand, wanted, as_family)
        case s.Prefix(operator="new"):
            return calls.new(scope, node.operand)
        case s.Prefix(operator="roll" | "roll each"):
            return _roll(scope, node)
        case s.Prefix():
            return operators.prefix(scope, node)
        case s.Text():
            return Typed(_text(scope, node), TEXT)
        case s.Dice():
            return _dice(scope, node)
        case s.Of():
            return functions.of(scope, node, wanted)
        case s.Conditional():
            which = test(scope, node.test)
            sides, type = alike(scope, [node.then, node.otherwise], wanted)
            return Typed(code.When((which, *sides)), type)
        case s.List():
            items, type = alike(scope, list(node.items), wanted.item if isinstance(wanted, ListOf) else None)
            return Typed(apply("list", *items) if items else code.EMPTY, ListOf(type))
        case s.Range():
            return Typed(
                apply("range", *(expect(scope, end, NUMBER) for end in (node.low, node.high))), ListOf(NUMBER)
            )
        case s.Query():
            return _query(scope, node, wanted)
        case s.Decimal():
            help = "numbers are whole; for 50% more, write `x * 3 / 2`"
            return scope.error(
                "wrong-type", f"`{node.digits}` can only be compared in an `expect` line", node.span, help
            )
    help = "`name = value` only fills a field that holds one value for each name"
    return scope.error("syntax", "A plain value is needed here", node.span, help)


def expect(scope: Scope, node: s.Node, wanted: Type, as_family: bool = False) -> Expr:
    return scope.coerce(check(scope, node, wanted, as_family), wanted, node.span)


def test(scope: Scope, node: s.Node, failed: Sequence[Expr] = ()) -> Expr:
    """A condition. It is only tried if those in `failed` were false."""
    expr = expect(scope, node, TRUTH)
    scope.context.tests.append(Test(expr, node.span, tuple(failed[-_MOST_FAILED:])))
    return expr


def value(scope: Scope, node: s.Node, wanted: Type | None = None, as_family: bool = False) -> Typed:
    """An expression of any type, so long as it has a value."""
    found = check(scope, node, wanted, as_family)
    if found.type is NOTHING:
        scope.coerce(found, MIXED, node.span)
        return BROKEN
    return found


def alike(scope: Scope, nodes: list[s.Node], wanted: Type | None) -> tuple[list[Expr], Type]:
    """Values that must share a type, such as the items of a list."""
    found: list[Typed] = []
    type: Type = UNKNOWN
    for node in nodes:
        found.append(one := value(scope, node, wanted or type))
        if (merged := merge(type, one.type)) is None:
            message = (
                f"`{node.span.text}` is {describe(one.type)}, but what comes before it is {describe(type)}"
            )
            found[-1] = scope.error("wrong-type", message, node.span, "make them the same type")
        type = merged or type
    return [scope.coerce(one, type, node.span) for one, node in zip(found, nodes, strict=True)], type


def as_text(scope: Scope, node: s.Node) -> Expr:
    """What a `say` or `reads` line shows."""
    found = value(evolve(scope, is_narrating=True), node)
    return found.expr if found.type is TEXT else apply("text", found.expr)


def _text(scope: Scope, node: s.Text) -> Expr:
    if all(isinstance(part, str) for part in node.parts):
        return const("".join(map(str, node.parts)))
    return apply(
        "text", *(const(part) if isinstance(part, str) else value(scope, part).expr for part in node.parts)
    )


def _dice(scope: Scope, node: s.Dice) -> Typed:
    values = [expect(scope, one, NUMBER) for one in node.values]
    if any(one is code.NONE for one in values):
        return Typed(code.NONE, DICE)
    try:
        notation.check_spelling(node.notation)
    except RuleError as error:
        return scope.error(error.code, error.message, node.span, error.help)
    return Typed(operators.folded(scope, node, "dice", const(node.notation), *values), DICE)


def _roll(scope: Scope, node: s.Prefix) -> Typed:
    each = node.operator == "roll each"
    operand = node.operand
    callee, arguments = (operand.callee, operand.arguments) if isinstance(operand, s.Call) else (operand, ())
    found = names.declared(scope, callee)
    if len(found) == 1 and calls.is_rolled_table(found[0]) and not each:
        scope.context.symbols.meanings[callee.span] = found[0]
        return calls.call(scope, found[0], arguments, operand.span, is_rolled=True)
    rolled = value(scope, operand)
    if rolled.type is UNKNOWN:
        return BROKEN
    if rolled.type is not DICE:
        message = f"`{operand.span.text}` is {describe(rolled.type)}, and only dice and tables can be rolled"
        is_stat = isinstance(rolled.expr, code.Stat)
        help = "give that stat the type `dice`" if is_stat else "put the dice first, as in `roll d20 + 5`"
        return scope.error("wrong-type", message, operand.span, help)
    if each and isinstance(rolled.expr, code.Const) and rolled.expr.value and rolled.expr.value.bonus:
        return each_with_bonus(scope, operand)
    return Typed(typed.request("roll", rolled.expr, const(each)), ListOf(NUMBER) if each else NUMBER)


def each_with_bonus(scope: Scope, node: s.Node) -> Typed:
    help = "to add to every die, write `every die in roll each 3d6 giving die + 1`"
    return scope.error("wrong-type", "`roll each` gives single dice, which have no bonus", node.span, help)


def item_type(scope: Scope, found: Typed, node: s.Node) -> Type:
    """Of a list that an item is taken from. After `let seen = []`, only a later line may say what that is."""
    assert isinstance(found.type, ListOf)
    variable = scope.variables.get(node.key) if isinstance(node, s.Name) else None
    context = scope.context
    is_open = found.type.item is UNKNOWN and variable and variable.may_widen and scope.pack.name != BUILT_IN
    if is_open and not context.report.has_errors and not context.guessed:
        help = f"say so where it starts, as in `let {node.span.text}: list of number = []`"
        scope.error("wrong-type", f"It is not known here what `{node.span.text}` will hold", node.span, help)
    return found.type.item


def items(scope: Scope, node: s.Node, *, only_counted: bool = False) -> tuple[Expr, Type]:
    """A list and the type of its items. The name of a kind stands for every thing of that kind."""
    kind = names.kind_named(scope, node)
    found = names.every(scope, kind, node) if kind else value(scope, node)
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
    where = test(inner, node.where) if node.where else code.TRUE
    order = ranked(inner, value(inner, node.order), node.order).expr if node.order else code.NONE
    return inner, code.Select((among_items, where, order, local(slot)), slot, False), type


def ranked(scope: Scope, found: Typed, node: s.Node) -> Typed:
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


def _query(scope: Scope, node: s.Query, wanted: Type | None) -> Typed:
    inner, select, type = selection(scope, node.selection)
    if node.quantifier == "any":
        if extra := node.giving or node.selection.order:
            scope.error(
                "syntax", "`any` is only true or false", extra.span, "use `every`, or delete this part"
            )
        return Typed(evolve(select, is_any=True), TRUTH)
    if node.giving:
        result = value(inner, node.giving, wanted)
        select, type = evolve(select, operands=(*select.operands[:3], result.expr)), result.type
    return Typed(simplified(select), ListOf(type))
