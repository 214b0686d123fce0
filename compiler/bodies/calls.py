"""Match the values of a call or a sentence to parameters, and check whatever else is followed by brackets."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ...grammar import syntax as s
from ...grammar.source import Span
from ...runtime.model import ANYONE, BUILT_IN, code
from ...runtime.model.code import Expr, apply, const
from .. import typed
from ..context import Context, once
from ..declarations import rules
from ..diagnostics import listed, one_of, with_article
from ..naming.shapes import Field, Parameter, kind_of, parameters_of, positions_for, shape_of_kind
from ..naming.symbols import Symbol, as_ref
from ..types import BROKEN, NOTHING, NUMBER, THING, UNKNOWN, Kind, ListOf, Type, Typed, describe
from . import expressions, functions, names
from .scope import Scope, bound

# What can be asked about a held trait, `who.stacks(burning)`, and where the machine keeps it.
ASPECTS = {
    "stacks": "stacks",
    "progress": "progress",
    "power-level": "level",
    "source": "source",
    "duration": "duration",
}
# What can be listed about one, `who.sources(grabbed)`, and the kind of the items.
LISTED_ASPECTS = {"sources": "thing", "durations": "duration"}

# The built-in sentences whose first value may leave out its brackets, to mean any of that name.
_ABOUT_FAMILIES = frozenset(f"{BUILT_IN}.{name}" for name in ("remove", "expire", "advance"))


def in_brackets(scope: Scope, node: s.Call, wanted: Type | None) -> Typed:
    callee, symbols = node.callee, scope.context.symbols
    ref = as_ref(callee)
    if ref and ref.parts[0].key == "machine" and scope.pack.name == BUILT_IN:
        operands = [expressions.check(scope, one).expr for one in node.arguments]
        is_question = ref.last.key == "ask"
        return Typed(
            typed.request("decision", *operands) if is_question else apply(ref.last.key, *operands), UNKNOWN
        )
    if isinstance(callee, s.Name) and (value := _in_reach(scope, callee, node, spare=False)):
        return value
    # A local that takes no brackets does not hide a rule that does: `let damage = damage(attack)`.
    if ref and (len(ref.parts) == 1 or not names.is_hidden(scope, ref)):
        found = names.declared(scope, callee, wanted) if wanted else []
        found = [one for one in found if _takes_brackets(one)] or symbols.matches(
            scope.pack, ref, _takes_brackets
        )
        if found:
            symbol = symbols.single(found, callee.span)
            return call(scope, symbol, node.arguments, node.span) if symbol else BROKEN
    if isinstance(callee, s.Member):
        return _after_dot(scope, callee, node)
    if isinstance(callee, s.Name) and callee.key in functions.FUNCTIONS:
        return functions.function(scope, callee.key, node)
    if isinstance(callee, s.Name) and (value := _in_reach(scope, callee, node, spare=True)):
        return value
    if ref and not names.is_hidden(scope, ref) and not names.declared(scope, callee):
        symbols.missing(scope.pack, ref, _takes_brackets, "rule", functions.FUNCTIONS)
        return BROKEN
    return _item(scope, expressions.value(scope, callee), node)


def _in_reach(scope: Scope, name: s.Name, node: s.Call, *, spare: bool) -> Typed | None:
    """One value of a list, or of a field `for each` name, that goes by its bare name."""
    if (own := scope.own_field(name.key, spare)) and own[1].keys and name.key not in scope.variables:
        return _keyed(scope, own[0], own[1], node)
    nearby = names.in_reach(scope, name, spare)
    if nearby and (isinstance(nearby.type, ListOf) or nearby.type is UNKNOWN):
        return _item(scope, nearby, node)
    return None


def _takes_brackets(symbol: Symbol) -> bool:
    if symbol.category in ("kind", "thing"):
        return bool(symbol.node.parameters)
    return symbol.category in ("rule", "stat", "table")


def _after_dot(scope: Scope, callee: s.Member, node: s.Call) -> Typed:
    owner = expressions.value(scope, callee.owner)
    if isinstance(owner.type, Kind):
        field = names.find_field(scope, owner, callee.name)
        if field and callee.name.key in ASPECTS and field.origin.gives_way(scope.pack):
            field = None
        if callee.name.key in LISTED_ASPECTS and not (field and scope.pack.knows(field.pack)):
            trait = _only_value(scope, node, names.built_in_kind(scope, "trait"))
            item = names.built_in_kind(scope, LISTED_ASPECTS[callee.name.key])
            return Typed(apply(callee.name.key, owner.expr, trait), ListOf(item))
        if field and field.keys:
            return _keyed(scope, code.Field((owner.expr,), field.key), field, node)
        if callee.name.key in ASPECTS and not (field and isinstance(field.type, ListOf)):
            return _aspect(scope, owner.expr, ASPECTS[callee.name.key], node)
    return _item(scope, names.of_owner(scope, owner, callee), node)


def _aspect(scope: Scope, holder: Expr, aspect: str, node: s.Call) -> Typed:
    """`who.stacks(grabbed)`, or for one source, `who.stacks(grabbed, Mira)`."""
    if len(node.arguments) not in (1, 2):
        message = "These brackets take a trait, and may then name its source"
        return scope.error("wrong-values", message, node.span, f"write `{node.callee.span.text}(TRAIT)`")
    trait = expressions.expect(scope, node.arguments[0], names.built_in_kind(scope, "trait"), as_family=True)
    source = [expressions.expect(scope, written, THING) for written in node.arguments[1:]]
    return Typed(apply("aspect", holder, trait, const(aspect), *source), type_of_aspect(scope, aspect))


def type_of_aspect(scope: Scope, aspect: str) -> Type:
    return (
        names.built_in_kind(scope, aspect)
        if aspect == "duration"
        else THING
        if aspect == "source"
        else NUMBER
    )


def _only_value(scope: Scope, node: s.Call, wanted: Type) -> Expr:
    if len(node.arguments) != 1:
        return scope.error(
            "wrong-values", "These brackets take one value", node.span, f"give {describe(wanted)}"
        ).expr
    return expressions.expect(scope, node.arguments[0], wanted, as_family=True)


def _keyed(scope: Scope, values: Expr, field: Field, node: s.Call) -> Typed:
    name = node.callee.name if isinstance(node.callee, s.Member) else node.callee
    scope.context.mentions[name.span] = field.name.span
    return Typed(apply("keyed", values, _only_value(scope, node, field.keys or UNKNOWN)), field.type)


def _item(scope: Scope, items: Typed, node: s.Call) -> Typed:
    if items.type is UNKNOWN:
        return BROKEN
    if not isinstance(items.type, ListOf):
        message = f"`{node.callee.span.text}` is {describe(items.type)}, so it takes nothing in brackets"
        help = "to multiply, write `*`" if items.type is NUMBER else "delete the brackets"
        return scope.error("wrong-values", message, node.span, help)
    return Typed(
        apply("item", items.expr, _only_value(scope, node, NUMBER)),
        expressions.item_type(scope, items, node.callee),
    )


def is_rolled_table(symbol: Symbol) -> bool:
    lines = symbol.lines() if symbol.category == "table" else ()
    return any(isinstance(line, s.Property) and line.name.key == "roll" for _, line in lines)


def call(
    scope: Scope,
    symbol: Symbol,
    arguments: Sequence[s.Node],
    span: Span,
    *,
    is_rolled: bool = False,
    is_sentence: bool = False,
    for_value: bool = True,
    given: dict[int, Expr] | None = None,
) -> Typed:
    """`given` holds the values of parameters, by position, that the caller has filled already."""
    context = scope.context
    if for_value and not is_rolled and is_rolled_table(symbol):
        scope.error(
            "wrong-type", f"The table `{symbol.name.text}` must be rolled", span, f"write `roll {span.text}`"
        )
    parameters = parameters_of(context, symbol)
    matched = _match(scope, symbol, arguments, span, is_sentence, given or {})
    values = dict(given or {})
    for at, node in (matched or {}).items():
        as_family = at == 0 and symbol.key in _ABOUT_FAMILIES
        values[at] = expressions.expect(scope, node, parameters[at].type, as_family)
    if matched is None:
        return BROKEN
    bindings, operands = _completed(scope, parameters, values)
    if symbol.category in ("kind", "thing"):
        return Typed(bound(bindings, code.Named(operands, symbol.key)), kind_of(context, symbol))
    expr = (code.Stat if symbol.category == "stat" else typed.Invoke)(operands, symbol.key)
    return Typed(bound(bindings, expr), rules.result_of(context, symbol) if for_value else NOTHING)


def _match(
    scope: Scope,
    symbol: Symbol,
    arguments: Sequence[s.Node],
    span: Span,
    is_sentence: bool,
    given: dict[int, Expr],
) -> dict[int, s.Node] | None:
    """The value written for each parameter, in the order of writing."""
    parameters = parameters_of(scope.context, symbol)
    usage = f"write `{_usage(symbol, parameters, is_sentence)}`"
    matched: dict[int, s.Node] = {}
    positions = positions_for(scope.pack, parameters)
    for node in arguments:
        free = [at for at in positions if at not in matched and at not in given]
        if isinstance(node, s.Argument):
            label = node.label.key
            free = [at for at in free if _label(parameters[at], is_sentence) == label]
            if not free:
                if owner := _possessive(matched):
                    help = f"write `{owner}.{node.label.text}`"
                    scope.error("syntax", "A field is reached with a dot", node.label.span, help)
                    return None
                words = [_label(one, is_sentence) for one in parameters]
                problem = f"gets `{label}` twice" if label in words else f"does not take `{node.label.text}`"
                scope.error("wrong-values", f"`{symbol.name.text}` {problem}", node.label.span, usage)
                return None
        elif any(isinstance(one, s.Argument) for one in arguments[: len(matched)]):
            help = f"put it first, or write `{parameters[free[0]].name}: {node.span.text}`" if free else usage
            scope.error("wrong-values", "A value with no name comes after one with a name", node.span, help)
            return None
        elif not free:
            count = len(parameters) or "no"
            message = f"`{symbol.name.text}` takes {count} value{'s' * (count != 1)}, so this is one too many"
            scope.error("wrong-values", message, node.span, usage)
            return None
        if isinstance(node, s.Argument):
            scope.context.mentions[node.label.span] = parameters[free[0]].node.span
        matched[free[0]] = node.value if isinstance(node, s.Argument) else node
    unfilled = [one for at, one in enumerate(parameters) if at not in matched and at not in given]
    if missing := [one.name for one in unfilled if not one.node.default]:
        scope.error("missing-value", f"`{symbol.name.text}` also needs {listed(missing)}", span, usage)
        return None
    return matched


def _possessive(matched: dict[int, s.Node]) -> str:
    """In `wound hunter by beast's claws + 1`, the last value read was `beast's`."""
    last = next(reversed(matched.values()), None)
    return last.text[:-2] if isinstance(last, s.Name) and last.key.endswith("'s") else ""


def _label(parameter: Parameter, is_sentence: bool) -> str:
    """In a sentence a value follows its little word, and in brackets its name."""
    word = parameter.node.word
    return (word.key if word else "") if is_sentence else parameter.name


def _usage(symbol: Symbol, parameters: Sequence[Parameter], is_sentence: bool) -> str:
    if is_sentence and all(one.node.word for one in parameters[1:]):
        words = [f"{_label(one, True)} " * bool(at) + one.name.upper() for at, one in enumerate(parameters)]
        return " ".join([symbol.name.text, *words])
    return symbol.name.text + (f"({', '.join(one.name for one in parameters)})" if parameters else "")


def _completed(
    scope: Scope, parameters: Sequence[Parameter], values: dict[int, Expr]
) -> tuple[list[tuple[Expr, int]], tuple[Expr, ...]]:
    """All the values in the order of the parameters, with defaults. Dice are still rolled as written."""
    defaults = {at: _default(scope, one) for at, one in enumerate(parameters) if at not in values}
    acting = [
        at
        for at, expr in values.items()
        if any(isinstance(one, typed.Invoke | typed.Request) for one in expr.walk())
    ]
    must_share = acting != sorted(acting) or any(isinstance(default, str) for default in defaults.values())
    bindings: list[tuple[Expr, int]] = []
    if must_share:
        values = {at: scope.shared(expr, bindings) for at, expr in values.items()}
    for at, default in defaults.items():
        if isinstance(default, str):
            default = scope.shared(
                typed.Invoke(tuple(values[earlier] for earlier in range(at)), default), bindings
            )
        values[at] = default
    return bindings, tuple(values[at] for at in range(len(parameters)))


def _default(scope: Scope, parameter: Parameter) -> Expr | str:
    node = parameter.node.default
    if isinstance(node, s.Name) and is_inherited(parameter):
        return scope.source(parameter.type)
    return default_of(scope.context, parameter)


def is_inherited(parameter: Parameter) -> bool:
    """`= source` takes the caller's source, as `give` does, or `none` if it has none."""
    node = parameter.node.default
    return isinstance(node, s.Name) and node.key == "source" and isinstance(parameter.type, Kind)


@once
def default_of(context: Context, parameter: Parameter) -> Expr | str:
    """A plain default itself, or else the key of a procedure that takes the parameters before it."""
    owner, node = parameter.owner, parameter.node.default
    assert node
    if owner.pack.name == BUILT_IN and node.span.text == "anyone":  # unlike `none`, which is one source
        return const(ANYONE)
    parameters = parameters_of(context, owner)
    pack, earlier = parameter.origin.pack, list(parameters[: parameters.index(parameter)])
    # A kept default knows the parameters by the names that they had before they were replaced.
    for at, original in zip(positions_for(pack, tuple(earlier)), parameter.follows or (), strict=False):
        earlier[at] = evolve(earlier[at], node=original, origin=parameter.origin)
    name = parameter.name if parameter.follows is None else f"{pack.name}.{parameter.name}"
    scope = Scope.open(context, pack, f"{owner.key}({name})", f"`{owner.name.text}`")
    scope.take(earlier)
    context.memo[default_of.__wrapped__, parameter] = scope.body.key  # type: ignore[attr-defined]
    expr = expressions.expect(scope, node, parameter.type)
    scope.body.statements.append(typed.Return(node.span, expr))
    is_plain = all(isinstance(part, code.Const | code.Named) for part in expr.walk())
    return expr if is_plain else scope.body.key


def new(scope: Scope, node: s.Node) -> Typed:
    """`new ogre`, `new creature(hp: 3)`. A bare name in the brackets fills the field of that name."""
    if (
        isinstance(node, s.Member)
        and isinstance(node.owner, s.Call)
        and names.kind_named(scope, node.owner.callee)
    ):
        return names.of_owner(scope, new(scope, node.owner), node)
    pattern, arguments = (node.callee, node.arguments) if isinstance(node, s.Call) else (node, ())
    kind = names.kind_named(scope, pattern)
    found = (
        Typed(code.Named((), kind.key), kind) if kind else expressions.value(scope, pattern, as_family=True)
    )
    if found.type is UNKNOWN:
        return BROKEN
    symbol = scope.context.symbols.by_key.get(found.expr.key) if isinstance(found.expr, code.Named) else None
    if not isinstance(found.type, Kind) or found.type.is_names or (symbol and symbol.node.parameters):
        message = f"There cannot be a new `{pattern.span.text}`"
        return scope.error(
            "wrong-type", message, pattern.span, "`new` takes a kind or a thing, without brackets of its own"
        )
    shape = shape_of_kind(scope.context, found.type)
    values: dict[str, Expr] = {}
    for argument in arguments:
        label, written = (
            (argument.label, argument.value) if isinstance(argument, s.Argument) else (argument, argument)
        )
        if not isinstance(label, s.Name):
            return scope.error(
                "wrong-values", "This value names no field", label.span, "write `field: value`"
            )
        field = shape.field(label.key, scope.pack)
        if not field or field.keys or field.key in values:
            message = f"{with_article(found.type.name).capitalize()} has no field called `{label.text}`"
            help = "change it with `set` afterwards" if field else one_of(label.key, shape.names())
            return scope.error(
                "unknown-field",
                f"`{label.text}` cannot be given here" if field else message,
                label.span,
                help,
            )
        scope.context.mentions[label.span] = field.name.span
        values[field.key] = expressions.expect(scope, written, field.type)
    unfilled = (field for field in shape.fields.values() if not field.initials and field.key not in values)
    if kind and (missing := [field.name.key for field in unfilled]):
        message = f"A new {kind.name} needs {listed(missing)}"
        scope.error("missing-value", message, node.span, f"write `new {pattern.span.text}({missing[0]}: …)`")
    return Typed(apply("new", found.expr, const(tuple(values)), *values.values()), found.type)
