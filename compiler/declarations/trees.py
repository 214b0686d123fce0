"""Condition trees: where each condition stands, and which rule takes a step."""

from __future__ import annotations

from typing import NamedTuple

from ...grammar import syntax as s
from ...grammar.source import Span
from ...runtime import model
from ...runtime.model.code import apply, const, local
from .. import typed
from ..bodies import names, sentences
from ..bodies.scope import Scope
from ..context import Context
from ..diagnostics import one_of
from ..loading.packs import Unit
from ..memo import once
from ..naming.shapes import HOLDING, Written, kind_of, parameters_of, shape_of
from ..naming.symbols import Symbol, among, as_ref, conflict
from ..types import THING, Typed, convert
from . import clauses, holding

_SETTINGS = ("lasts", "step", *HOLDING)


class Place(NamedTuple):
    tree: Symbol
    parent: str | None
    span: Span


@once
def places(context: Context) -> dict[str, Place]:
    """Every condition that is in a tree, by its key."""
    found: dict[str, Place] = {}
    for tree in context.symbols.of("tree"):
        for pack, line in tree.lines():
            if isinstance(line, s.TreeNode):
                _plant(context, found, tree, pack, line, None)
            elif isinstance(line, s.Removal) and isinstance(line.target, s.Ref):
                _remove(context, found, tree, pack, line.target)
    for key, place in found.items():
        above, seen = place.parent, {key}
        while above in found and above not in seen and found[above].tree is place.tree:
            seen.add(above)
            above = found[above].parent
        if above == key or (above is not None and above == place.parent):
            name = context.symbols.by_key[place.parent or key].name.text
            problem = (
                "is itself under this" if above == key else f"is not in the tree `{place.tree.name.text}`"
            )
            context.report.error(
                "bad-tree", f"`{name}` {problem}", place.span, "put it under a condition of this tree"
            )
            found[key] = place._replace(parent=None)
    return found


def _condition(context: Context, pack: Unit, ref: s.Ref) -> Symbol | None:
    def is_condition(symbol: Symbol) -> bool:
        return symbol.category == "thing" and kind_of(context, symbol).is_built_in("condition")

    return context.symbols.find(pack, ref, is_condition, "condition")


def path_to(context: Context, key: str) -> tuple[str, ...]:
    """The keys from the root of its tree down to this condition."""
    place = places(context).get(key)
    return (*path_to(context, place.parent), key) if place and place.parent else (key,)


def _plant(
    context: Context, found: dict[str, Place], tree: Symbol, pack: Unit, node: s.TreeNode, parent: str | None
) -> None:
    symbol, error = _condition(context, pack, node.name), context.report.error
    if node.under and parent:
        error(
            "bad-tree",
            "This is both indented under one condition and said to be under another",
            node.under.span,
            "do one or the other",
        )
    elif node.under and (above := _condition(context, pack, node.under)):
        parent = above.key
    if symbol and symbol.key in found:
        help = "a condition has one place; to move another pack's, `remove` it first"
        error(
            "duplicate-node",
            f"`{symbol.name.text}` is in two places",
            node.span,
            help,
            (found[symbol.key].span, "also here"),
        )
    elif symbol and symbol.node.parameters:
        error(
            "bad-tree",
            f"`{symbol.name.text}` takes values in brackets, so it cannot be a step",
            node.span,
            "leave it out of the tree",
        )
    elif symbol:
        found[symbol.key] = Place(tree, parent, node.span)
    for child in node.children:
        if isinstance(child, s.TreeNode):
            _plant(
                context, found, tree, pack, child, symbol.key if symbol and symbol.key in found else parent
            )


def _remove(context: Context, found: dict[str, Place], tree: Symbol, pack: Unit, ref: s.Ref) -> None:
    """What was under it moves up a step."""
    symbol = _condition(context, pack, ref)
    if symbol and (symbol.key not in found or found[symbol.key].tree is not tree):
        context.report.error(
            "bad-tree",
            f"`{ref.span.text}` is not in the tree `{tree.name.text}`",
            ref.span,
            "delete this line",
        )
    elif symbol:
        gone = found.pop(symbol.key)
        found.update(
            {
                key: place._replace(parent=gone.parent)
                for key, place in found.items()
                if place.parent == symbol.key
            }
        )


@once
def _settings(context: Context, tree: Symbol) -> dict[str, Written]:
    found: dict[str, Written] = {}
    for pack, line in tree.lines():
        if not isinstance(line, s.Property):
            continue
        name = line.name.key
        if name not in _SETTINGS:
            context.report.error(
                "unknown-field", f"A tree has no `{line.name.text}`", line.name.span, one_of(name, _SETTINGS)
            )
        elif (earlier := found.get(name)) and earlier.pack not in pack.sees:
            deed = f"set the `{name}` of `{tree.name.text}`"
            conflict(context.report, deed, (pack, line.span), (earlier.pack, earlier.values[0].span))
        found[name] = Written(line.values, pack, tree)
    return found


def setting(context: Context, tree: Symbol, name: str) -> Written | None:
    return _settings(context, tree).get(name)


def setting_for(context: Context, trait: Symbol, name: str) -> Written | None:
    """A trait's own line, or else its tree's, or else its kind's."""
    written, place = shape_of(context, trait).setting(name), places(context).get(trait.key)
    if place and not (written and written.owner is trait):
        return setting(context, place.tree, name) or written
    return written


@once
def lasts(context: Context, tree: Symbol) -> model.Clause | None:
    written, shape = setting(context, tree, "lasts"), shape_of(context, context.symbols.built_in("condition"))
    return written and clauses.lasts(clauses.Site(context, tree.key, tree.name.text, shape), written)


def check_tree(context: Context, tree: Symbol) -> None:
    below: dict[str | None, list[str]] = {}
    for key, place in places(context).items():
        if place.tree is tree:
            below.setdefault(place.parent, []).append(key)

    def nodes(parent: str | None) -> tuple[model.TreeNode, ...]:
        return tuple(
            model.TreeNode(key, context.symbols.by_key[key].name.text, nodes(key))
            for key in below.get(parent, ())
        )

    lasts(context, tree)
    holding.settings(context, lambda name: setting(context, tree, name))
    context.declarations[tree.key] = model.ConditionTree(**tree.heading(), roots=nodes(None))


def build_step(context: Context) -> None:
    """`>` hands the condition, who takes the step and its source to the tree's rule, or else to `step`."""
    usual = context.symbols.built_in("step")
    scope = Scope.open(context, usual.pack, sentences.TAKE_STEP, "a step")
    scope.take(parameters_of(context, usual))
    span, values = usual.node.span, tuple(map(local, range(3)))
    given = [
        Typed(value, type)
        for value, type in zip(values, (names.built_in_kind(scope, "condition"), THING, THING), strict=True)
    ]
    block: typed.Block = [typed.Set(span, typed.Invoke(values, usual.key))]
    for tree in context.symbols.of("tree"):
        if not (written := setting(context, tree, "step")):
            continue
        node = written.values[0]
        ref = as_ref(node) if len(written.values) == 1 else None
        rule = ref and context.symbols.find(written.pack, ref, among("rule"), "rule")
        parameters = parameters_of(context, rule) if rule else ()
        operands = [
            convert(value, parameter.type) for value, parameter in zip(given, parameters, strict=False)
        ]
        if rule and len(parameters) == 3 and all(operands):
            own = typed.Set(span, typed.Invoke(tuple(filter(None, operands)), rule.key))
            block = [typed.If(span, apply("in-tree", values[0], const(tree.key)), [own], block)]
        elif rule or not ref:
            help = "declare it as `rule NAME (toward: condition) on (who: KIND) from (source: KIND)`"
            scope.error(
                "wrong-type",
                "A tree's `step` names a rule that takes a condition, who moves, and the source",
                node.span,
                help,
            )
    scope.body.statements += block
