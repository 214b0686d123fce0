"""The fields and settings of kinds and things, and the parameters of anything: what needs no checked body."""

from __future__ import annotations

from attrs import Factory, define, evolve, frozen

from ...grammar import syntax as s
from ..context import Context, once
from ..diagnostics import one_of, with_article
from ..loading.packs import Unit
from ..types import NUMBER, THING, UNKNOWN, WRITTEN, Kind, ListOf, Type
from .symbols import Symbol, among, as_ref, conflict

# The settings that say what comes of giving a trait again, each with its words, the default first.
HOLDING = {"held": ("once", "per-source"), "keeps": ("new-duration", "old-duration", "longer-duration")}


@frozen(eq=False)
class Written:
    """Some syntax, with the pack in which to look up its names and the kind or thing that it is part of."""

    values: tuple[s.Expression, ...]
    pack: Unit
    owner: Symbol


@frozen(eq=False)
class Parameter:
    node: s.Parameter
    type: Type
    owner: Symbol

    @property
    def name(self) -> str:
        return self.node.name.key


@frozen(eq=False)
class Field:
    name: s.Name
    type: Type
    pack: Unit
    owner: Symbol  # the kind or thing that brings it in
    keys: Kind | None = None
    low: Written | None = None
    high: Written | None = None
    initials: tuple[
        Written, ...
    ] = ()  # the last one stands; for a keyed field it may leave keys to the others
    is_parameter: bool = False


@define(eq=False)
class Shape:
    kind: Kind
    fields: dict[str, Field] = Factory(dict)
    settings: dict[str, tuple[Written, ...]] = Factory(dict)  # inherited ones first
    ancestry: tuple[Symbol, ...] = ()  # the kinds that it takes hooks from, and last itself

    def setting(self, name: str) -> Written | None:
        return self.settings[name][-1] if name in self.settings else None


def resolve_type(context: Context, pack: Unit, node: s.Type) -> Type:
    symbols, accept, name = context.symbols, among("kind", "names"), node.name.last.key
    found = symbols.matches(pack, node.name, accept)
    type: Type = UNKNOWN
    if symbol := symbols.single(found, node.span):
        type = kind_of(context, symbol)
    elif name in WRITTEN:
        type = WRITTEN[name]
    elif not found and not (name == "anything" and pack is context.units[0]):
        symbols.missing(pack, node.name, accept, "type", WRITTEN)
    for _ in range(node.lists):
        type = ListOf(type)
    return type


@once
def parameters_of(context: Context, symbol: Symbol) -> tuple[Parameter, ...]:
    found: dict[str, Parameter] = {}
    for node in (*symbol.node.keys, *symbol.node.parameters):
        if node.name.key in found:
            context.report.twice(f"`{node.name.text}`", node.span, found[node.name.key].node.span)
        else:
            found[node.name.key] = Parameter(node, resolve_type(context, symbol.home, node.type), symbol)
    return tuple(found.values())


@once
def _parent(context: Context, symbol: Symbol) -> Symbol | None:
    """The kind of a thing, or the kind above a kind."""
    if symbol.key == THING.key:
        return None
    ref = symbol.node.word if symbol.category == "thing" else symbol.node.parent
    parent = ref and context.symbols.find(symbol.home, ref, among("kind"), "kind")
    if ref and parent and parent.node.parameters:
        message = f"`{parent.name.text}` takes values in brackets, so nothing can be declared under it"
        context.report.error(
            "wrong-type", message, ref.span, f"write `{parent.name.text}(…)` where you need one"
        )
    return parent or context.symbols.by_key[THING.key]


@once
def ancestry(context: Context, symbol: Symbol) -> tuple[Symbol, ...]:
    """From `thing` down to `symbol`."""
    line = [symbol]
    while parent := _parent(context, line[-1]):
        if parent in line:
            if parent is symbol:
                message = f"The kind `{symbol.name.text}` is under itself"
                context.report.error("circular", message, symbol.node.span, "delete one `is` in the circle")
            return context.symbols.by_key[THING.key], symbol
        line.append(parent)
    return tuple(line[::-1])


@once
def kind_of(context: Context, symbol: Symbol) -> Kind:
    """The type that a kind or a set of names stands for, or the type of a thing or a member."""
    if symbol.owner:
        return kind_of(context, symbol.owner)
    if symbol.category == "names":
        return Kind(symbol.key, symbol.name.key, THING, is_names=True)
    line = ancestry(context, symbol)
    parent = kind_of(context, line[-2]) if len(line) > 1 else None
    return parent if parent and symbol.category == "thing" else Kind(symbol.key, symbol.name.key, parent)


def is_misdeclared(context: Context, symbol: Symbol) -> bool:
    """A thing whose kind could not be found. What is wrong with it follows from that."""
    return symbol.category == "thing" and kind_of(context, symbol) == THING and symbol.word != "thing"


@once
def shape_of(context: Context, symbol: Symbol) -> Shape:
    line = ancestry(context, symbol)
    above = shape_of(context, line[-2]) if len(line) > 1 else Shape(THING)
    shape = Shape(kind_of(context, symbol), dict(above.fields), dict(above.settings), line)
    for parameter in parameters_of(context, symbol):
        if inherited := shape.fields.get(parameter.name):
            context.report.twice(f"`{parameter.name}`", parameter.node.span, inherited.name.span, "rename it")
        shape.fields[parameter.name] = Field(
            parameter.node.name, parameter.type, symbol.home, symbol, is_parameter=True
        )
    seen: dict[tuple[str, bool], tuple[Unit, s.Name]] = {}
    for pack, node in symbol.lines():
        if not isinstance(node, s.Field | s.Property):
            continue
        holding = _holding_values(context, shape, pack, node)
        earlier = seen.get((node.name.key, bool(holding)))
        adds_up = node.name.key == "has" or _is_keyed(node)
        if earlier and earlier[0] not in pack.sees and not adds_up:
            deed = f"set the `{node.name.text}` of `{symbol.name.text}`"
            conflict(context.report, deed, (pack, node.name.span), (earlier[0], earlier[1].span))
        seen[node.name.key, bool(holding)] = pack, node.name
        if holding:
            shape.settings[node.name.key] = (Written(holding, pack, symbol),)
        elif isinstance(node, s.Field):
            _add_field(context, shape, Written((), pack, symbol), node)
        else:
            _set(context, shape, Written(node.values, pack, symbol), node.name)
    return shape


def _holding_values(
    context: Context, shape: Shape, pack: Unit, node: s.Field | s.Property
) -> tuple[s.Expression, ...]:
    """The values of a line that sets `held` or `keeps`. A field or a type that its pack knows comes first."""
    name, field = node.name.key, shape.fields.get(node.name.key)
    if name not in HOLDING or not shape.kind.is_built_in("trait"):
        return ()
    if field and not field.is_parameter and pack.knows(field.pack):
        return ()
    if isinstance(node, s.Property):
        return node.values
    word = node.type.name  # in a kind, the line reads as a field and its type
    is_bare = not (node.type.lists or node.low or node.high or node.keys or node.default)
    is_type = word.last.key in WRITTEN or context.symbols.matches(pack, word, among("kind", "names"))
    return word.parts if is_bare and not is_type else ()


def _is_keyed(node: s.Field | s.Property) -> bool:
    return isinstance(node, s.Property) and isinstance(node.values[0], s.Argument)


def _add_field(context: Context, shape: Shape, where: Written, node: s.Field) -> None:
    type = resolve_type(context, where.pack, node.type)
    keys = node.keys and context.symbols.find(where.pack, node.keys, among("names"), "set of names")
    low, high = (bound and evolve(where, values=(bound,)) for bound in (node.low, node.high))
    initials = (evolve(where, values=node.default),) if node.default else ()
    field = Field(
        node.name, type, where.pack, where.owner, keys and kind_of(context, keys), low, high, initials
    )
    if (low or high) and type not in (NUMBER, UNKNOWN):
        context.report.error(
            "wrong-type", "Only a number can have bounds", node.span, "delete `from` and `to`"
        )
        field = evolve(field, low=None, high=None)
    if old := shape.fields.get(node.name.key):  # restated, for another default or other bounds
        if (
            old.is_parameter
            or (old.type != type and UNKNOWN not in (old.type, type))
            or (keys and field.keys != old.keys)
        ):
            help = "rename it, or give it the same type to change only its default"
            context.report.twice(f"the field `{node.name.text}`", node.span, old.name.span, help)
            return
        context.mentions[node.name.span] = old.name.span
        field = evolve(old, low=low or old.low, high=high or old.high, initials=old.initials + initials)
    shape.fields[node.name.key] = field


def settings_of(kind: Kind) -> tuple[str, ...]:
    """What its declaration can set besides its fields."""
    if kind.is_built_in("duration"):
        return "reads", "held-by", "given-by"
    return (
        "reads",
        "has",
        *(("lasts", "held-by", "given-by", *HOLDING) if kind.is_built_in("trait") else ()),
    )


def _set(context: Context, shape: Shape, written: Written, name: s.Name) -> None:
    field = shape.fields.get(name.key)
    settings = settings_of(shape.kind)
    if field and not field.is_parameter:
        context.mentions[name.span] = field.name.span
        shape.fields[name.key] = evolve(field, initials=(*field.initials, written))
    elif name.key in settings:
        shape.settings[name.key] = (*shape.settings.get(name.key, ()), written)
    elif not is_misdeclared(context, written.owner) and not written.pack.may_have_lost(name.key):
        known = [*(key for key, one in shape.fields.items() if not one.is_parameter), *settings]
        message = f"{with_article(shape.kind.name).capitalize()} has no field called `{name.text}`"
        keyed = (
            f"write `{key}: {name.text} = {written.values[0].span.text}`"
            for key, one in shape.fields.items()
            if one.keys and name.key in context.symbols.by_key[one.keys.key].members
        )
        context.report.error("unknown-field", message, name.span, next(keyed, "") or one_of(name.key, known))


@once
def named_kind(context: Context, written: Written | None) -> Type:
    """The kind that a `held-by:` or `given-by:` line names."""
    if written is None:
        return THING
    node = written.values[0]
    ref = as_ref(node)
    if not ref or len(written.values) > 1:
        context.report.error(
            "wrong-type", "This line takes the name of one kind", node.span, "such as `creature`"
        )
        return UNKNOWN
    symbol = context.symbols.find(written.pack, ref, among("kind"), "kind")
    return kind_of(context, symbol) if symbol else UNKNOWN


def fields_of(context: Context, kind: Kind) -> dict[str, Field]:
    return {} if kind.is_names else shape_of(context, context.symbols.by_key[kind.key]).fields


@once
def fields_below(context: Context, kind: Kind) -> dict[str, list[Field]]:
    """The fields that only some things of a kind have."""
    found: dict[str, list[Field]] = {}
    for symbol in context.symbols.of("kind", "thing"):
        if (symbol.category == "kind" or symbol.node.parameters) and kind_of(context, symbol).isa(kind):
            for name, field in shape_of(context, symbol).fields.items():
                found.setdefault(name, []).append(field)
    return found
