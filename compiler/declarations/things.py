"""Blueprints for kinds, things, traits and the members of sets of names."""

from __future__ import annotations

from typing import Any

from ...grammar import syntax as s
from ...runtime import model
from ...runtime.model import BUILT_IN, code
from ...runtime.model.code import Expr, apply, const, local
from .. import typed
from ..bodies import expressions, names
from ..bodies.scope import Scope
from ..context import Context, once
from ..diagnostics import listed, with_article
from ..naming.shapes import Field, Written, is_misdeclared, kind_of, named_kind, shape_of
from ..naming.symbols import Symbol, among
from ..types import NUMBER, THING, Kind, ListOf, Type
from . import clauses, holding, tags, trees

_CLASSES: dict[str, type[model.Blueprint]] = {
    "condition": model.Condition,
    "effect": model.Effect,
    "obstacle": model.Obstacle,
    "trait": model.Trait,
    "tag": model.Tag,
    "action": model.Action,
}


def keys_of(kind: Kind) -> tuple[str, ...]:
    return tuple(one.key for one in kind.lineage())


def check_names(context: Context, symbol: Symbol) -> None:
    members = symbol.members.values()
    context.declarations[symbol.key] = model.Vocabulary(
        **symbol.heading(), entries=tuple(one.name.text for one in members)
    )
    for index, member in enumerate(members):
        context.blueprints[member.key] = model.Blueprint(
            **member.heading(), kinds=(symbol.key, THING.key), index=index
        )


def check_thing(context: Context, symbol: Symbol) -> None:
    """A thing, or a kind as the pattern for new ones."""
    shape = shape_of(context, symbol)
    _check_lines(context, symbol, shape.kind)
    cls = next((cls for name, cls in _CLASSES.items() if shape.kind.is_built_in(name)), model.Blueprint)
    own = [clause for ancestor in shape.ancestry for clause in _clauses(context, ancestor)]
    more: dict[str, Any] = {}
    if issubclass(cls, model.Trait):
        place = trees.places(context).get(symbol.key)
        written = shape.setting("lasts")
        if lasts := _lasts(context, written) if written else place and trees.lasts(context, place.tree):
            own.append(lasts)
            written = written or (place and trees.setting(context, place.tree, "lasts"))
            more["lasts"] = written and written.values[0].span.text
        if place:
            more |= {"parent": place.parent, "tree": place.tree.key}
        more |= holding.settings(context, lambda name: trees.setting_for(context, symbol, name))
    elif cls is model.Tag:
        more["options"] = tags.options(context, symbol)
    elif cls is model.Action:
        more["lines"] = tuple(
            model.ActionLine(one.effect.span.text, one.enhances, one.repeats) for one in _action_lines(symbol)
        )
    for name in ("held-by", "given-by"):
        kind = named_kind(context, shape.setting(name))
        if issubclass(cls, model.Trait) and isinstance(kind, Kind) and kind != THING:
            more[name.replace("-", "_")] = kind.key
    reads = shape.setting("reads")
    context.blueprints[symbol.key] = context.declarations[symbol.key] = cls(
        **symbol.heading(),
        kinds=keys_of(shape.kind),
        parameters=tuple(key for key, field in shape.fields.items() if field.is_parameter),
        fields=fields(context, symbol),
        clauses=tuple(own),
        has=_has(context, shape.settings.get("has", ())),
        reads=reads and _reads(context, reads),
        is_kind=symbol.category == "kind",
        **more,
    )
    if symbol.category == "kind":
        entries = tuple(f"{one.name.text}: {one.type}" for one in shape.fields.values())
        context.declarations[symbol.key] = model.Vocabulary(**symbol.heading(), entries=entries)


def _check_lines(context: Context, symbol: Symbol, kind: Kind) -> None:
    """The word that opens a block decides which lines it holds, but a pack may have its own `tag`."""
    for pack, node in symbol.parts[1:] if symbol.category == "thing" else ():
        word = context.symbols.find(pack, node.word, among("kind"), "kind")
        if word and not kind.isa(kind_of(context, word)):
            message = f"`{symbol.name.text}` is {with_article(kind.name)}, not {with_article(word.name.key)}"
            context.report.error(
                "wrong-type", message, node.span, f"write `extend {kind.name} {symbol.name.text}`"
            )
    for _, line in symbol.lines():
        needs = {s.Option: "tag", s.Replacement: "tag", s.Removal: "tag", s.ActionLine: "action"}.get(
            type(line)
        )
        if needs and not kind.is_built_in(needs):
            message = f"Only the language's own `{needs}` holds a line like this"
            context.report.error("wrong-place", message, line.span, f"rename this pack's `kind {needs}`")


@once
def _clauses(context: Context, symbol: Symbol) -> list[model.Clause]:
    site = clauses.Site(context, symbol.key, symbol.name.text, shape_of(context, symbol))
    lines = [(pack, line) for pack, line in symbol.lines() if isinstance(line, s.Hook | s.Modifier)]
    if lines and symbol.key == THING.key:
        context.report.error(
            "wrong-place", "This would apply to everything", lines[0][1].span, "put it at the top level"
        )
    return list(filter(None, (clauses.clause(site, pack, line) for pack, line in lines)))


@once
def _lasts(context: Context, written: Written) -> model.Clause:
    owner = written.owner
    return clauses.lasts(
        clauses.Site(context, f"{owner.key}:lasts", owner.name.text, shape_of(context, owner)), written
    )


def _formula(context: Context, written: Written, what: str) -> Scope:
    owner = written.owner
    key = f"{owner.key}:{what}:{len(context.bodies)}"
    scope = Scope.open(context, written.pack, key, f"the `{what}` of `{owner.name.text}`")
    scope.take_this(shape_of(context, owner))
    scope.only_calculates = True
    return scope


@once
def _reads(context: Context, written: Written) -> str:
    scope, node = _formula(context, written, "reads"), written.values[0]
    if not isinstance(node, s.Text | s.Conditional) or len(written.values) > 1:
        scope.error(
            "wrong-type", "`reads` takes one text", node.span.to(written.values[-1].span), "put it in quotes"
        )
        return scope.body.key
    return scope.give_back(expressions.as_text(scope, node), node.span, "a `reads` line")


@once
def _has(context: Context, lines: tuple[Written, ...]) -> str | None:
    """The `has:` lines of a thing and its kinds add up."""
    if not lines:
        return None
    scope, span = _formula(context, lines[-1], "has"), lines[-1].values[0].span
    traits = _value(scope, lines[-1].values, ListOf(names.built_in_kind(scope, "trait")))
    if earlier := _has(context, lines[:-1]):
        traits = apply("+", typed.Invoke((local(0),), earlier), traits)
    return scope.give_back(traits, span, "a `has` line")


@once
def fields(context: Context, symbol: Symbol) -> tuple[model.FieldSpec, ...]:
    shape = shape_of(context, symbol)
    specs = {
        name: model.FieldSpec(
            name=name,
            initial=_initial(context, field.initials, field.name.key, field.type, field.keys),
            low=field.low and _initial(context, (field.low,), field.name.key, NUMBER, None),
            high=field.high and _initial(context, (field.high,), field.name.key, NUMBER, None),
            keys=field.keys and field.keys.key,
        )
        for name, field in shape.fields.items()
        if not field.is_parameter
    }
    if lines := _action_lines(symbol) if shape.kind.is_built_in("action") else ():
        specs["lines"] = model.FieldSpec(name="lines", initial=_action(context, symbol, lines))
    unfilled = [field for field in shape.fields.values() if _is_unfilled(context, field)]
    missing = [field.name.key for field in unfilled]
    if missing and symbol.category == "thing" and not is_misdeclared(context, symbol):
        if not any(map(symbol.home.may_have_lost, missing)):
            help = f"add a line `{missing[0]}: …`, or give the field a default in its kind"
            context.report.error(
                "missing-value", f"`{symbol.name.text}` needs {listed(missing)}", symbol.node.span, help
            )
    elif missing and symbol.node.parameters:
        message = f"Nothing can fill the `{missing[0]}` of a `{symbol.name.text}(…)`"
        context.report.error("missing-value", message, unfilled[0].name.span, "give it a default with `=`")
    return tuple(specs.values())


def _is_unfilled(context: Context, field: Field) -> bool:
    if field.is_parameter or not field.keys:
        return not field.is_parameter and not field.initials
    values = [value for written in field.initials for value in written.values]
    named = {value.label.key for value in values if isinstance(value, s.Argument)}
    return all(isinstance(value, s.Argument) for value in values) and not named >= set(
        context.symbols.by_key[field.keys.key].members
    )


@once
def _initial(
    context: Context, initials: tuple[Written, ...], name: str, type: Type, keys: Kind | None
) -> model.Formula:
    """The formula for the last of `initials`. The earlier ones are checked too, as their kinds' defaults."""
    if not initials:
        return code.NONE
    earlier = _initial(context, initials[:-1], name, type, keys)
    written = initials[-1]
    scope, span = _formula(context, written, name), written.values[0].span
    scope.defining = name if context.symbols.candidates(scope.pack, name, names.is_value) else ""
    expr = _keyed(scope, written.values, type, keys, earlier) if keys else _value(scope, written.values, type)
    if isinstance(expr, code.Const):
        return expr
    scope.body.statements.append(
        typed.Return(
            span,
            scope.calculation(expr, span, "a field's starting value or bound", "`set` it in a rule instead"),
        )
    )
    return scope.body.key


def _value(scope: Scope, values: tuple[s.Node, ...], type: Type) -> Expr:
    if isinstance(type, ListOf) and (joined := next((one for one in values if _is_joined_by_and(one)), None)):
        return scope.error(
            "syntax", "`and` does not make a list", joined.span, "put a comma between all of the values"
        ).expr
    if len(values) == 1:
        return expressions.expect(scope, values[0], type)
    if not isinstance(type, ListOf):
        help = "a number is written without commas" if type is NUMBER else "delete the others"
        return scope.error("wrong-values", "This field holds one value", values[1].span, help).expr
    return apply("joined", *(expressions.expect(scope, value, type) for value in values))


def _is_joined_by_and(node: s.Node) -> bool:
    return (
        isinstance(node, s.Chain)
        and node.operators[0] == "and"
        and all(isinstance(one, s.Name) for one in node.operands)
    )


def _keyed(scope: Scope, values: tuple[s.Node, ...], type: Type, keys: Kind, earlier: model.Formula) -> Expr:
    """`might = 3, agility = 2`, or one value for all, in which the set's name stands for each member."""
    key = local(scope.body.slot())
    scope.body.parameters = 2
    scope.provide(keys.name, key, keys)
    members, seen = scope.context.symbols.by_key[keys.key].members, {}
    match values[0]:
        case s.Chain(operands=(s.Name() as name, s.Number()), operators=("+" | "-" as sign,)) if (
            name.key in members
        ):
            help = f"write `{name.text} = {sign}{values[0].operands[1].span.text}`"
            return scope.error("wrong-values", "An `=` is missing after this name", name.span, help).expr
    if not isinstance(values[0], s.Argument):
        return _value(scope, values, type)
    rest = earlier if isinstance(earlier, code.Const) else typed.Invoke((local(0), key), earlier)
    for value in values:
        if not isinstance(value, s.Argument):
            scope.error(
                "wrong-values", "This value does not say what it is for", value.span, "write `name = value`"
            )
        elif value.label.key not in members:
            names.report_missing(scope, s.Ref(value.label.span, (value.label,)), keys)
        elif (member := members[value.label.key]).is_private and not member.is_visible(scope.pack):
            scope.context.symbols.report_private(member, value.label.span)
        elif seen.setdefault(value.label.key, value) is not value:
            scope.context.report.twice(
                f"`{value.label.text}`", value.label.span, seen[value.label.key].span, "delete one"
            )
        else:
            scope.context.symbols.meanings[value.label.span] = members[value.label.key]
            test = apply("is", key, code.Named((), members[value.label.key].key))
            rest = code.When((test, expressions.expect(scope, value.value, type), rest))
    return rest


def _action_lines(symbol: Symbol) -> list[s.ActionLine]:
    return [line for _, line in symbol.lines() if isinstance(line, s.ActionLine)]


def _action(context: Context, symbol: Symbol, lines: list[s.ActionLine]) -> str:
    scope = _formula(context, Written((), symbol.home, symbol), "lines")
    built = []
    for scope.pack, line in symbol.lines():
        if isinstance(line, s.ActionLine):
            effect = expressions.expect(scope, line.effect, names.built_in_kind(scope, "effect"))
            built.append(
                code.Named((effect, const(line.enhances), const(line.repeats)), f"{BUILT_IN}.action-line")
            )
    return scope.give_back(apply("list", *built), lines[0].span, "a line of an action")
