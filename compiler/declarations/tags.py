"""The options of a tag, and their upgrades."""

from __future__ import annotations

from attrs import evolve

from ...grammar import syntax as s
from ...runtime import model
from ...runtime.model import code
from ..bodies.scope import Scope
from ..context import Context
from ..diagnostics import place_of
from ..loading.packs import Unit
from ..naming.options import options_of, upgrades_of
from ..naming.shapes import kind_of, shape_of
from ..naming.symbols import Symbol
from . import clauses, fields

Lines = list[s.Hook | s.Modifier]


def options(context: Context, tag: Symbol) -> tuple[model.Option, ...]:
    lines = options_of(context, tag).lines
    if lines and tag.node.parameters:
        context.report.error(
            "syntax", "A tag takes no values in brackets", tag.node.span, "give it fields instead"
        )
    site = clauses.Site(
        context, tag.key + ":options", tag.name.text, shape_of(context, tag), code.Named((), tag.key)
    )
    site.order = tag.name.key
    return tuple(_option(site, tag, pack, line, None, [], 0) for pack, line in lines)


def _option(
    site: clauses.Site,
    tag: Symbol,
    pack: Unit,
    node: s.Option,
    parent: str | None,
    inherited: Lines,
    paid: int,
) -> model.Option:
    """`paid` is what its parent costs in all."""
    context, key = site.context, f"{tag.key}.{node.name.key}"
    _check_form(context, node, parent is not None)
    site.name = node.name.text
    lines = merged(context, node, inherited)
    found = [clauses.clause(site, pack, line) for line in lines]
    offered = None
    if node.offered:
        scope = site.scope(pack, f"`{node.name.text}`")
        offered = scope.give_back(scope.test(node.offered), node.offered.span, "`only if`")
    kind = context.symbols.built_in("option")
    initials: dict[str, model.Formula] = {"total-cost": code.const(paid + node.cost)}
    if parent and (field := shape_of(context, kind).field("upgrade-of", kind.pack)):
        scope = Scope.open(context, pack, f"{key}:upgrade-of", f"`{node.name.text}`")
        scope.take_this(shape_of(context, kind))
        initials[field.key] = scope.give_back(code.Named((), parent), node.span, "`upgrade-of`")
    context.blueprints[key] = option = model.Option(
        key=key,
        name=node.name.text,
        word="option",
        pack=pack.name,
        description=node.block.description,
        place=place_of(node.span),
        kinds=kind_of(context, kind).lineage_keys(),
        fields=tuple(
            evolve(spec, initial=initials.get(spec.name, spec.initial))
            for spec in fields.specs(context, kind)
        ),
        clauses=tuple(filter(None, found)),
        parent=parent,
        tag=tag.key,
        cost=node.cost,
        repeatable=node.repeatable,
        replaces_parent=node.instead,
        offered=offered,
        upgrades=tuple(
            _option(site, tag, pack, upgrade, key, lines, paid + node.cost) for upgrade in upgrades_of(node)
        ),
    )
    return option


def _check_form(context: Context, node: s.Option, has_parent: bool) -> None:
    error, name = context.report.error, node.name.text
    if node.is_upgrade and not has_parent:
        error(
            "wrong-place",
            f"The upgrade `{name}` is under no option",
            node.span,
            "indent it under one, or delete the `+`",
        )
    elif has_parent and not node.is_upgrade:
        help = "put `+` before its cost to make it an upgrade, or line it up with the other options"
        error("wrong-place", f"The option `{name}` is indented under another", node.span, help)
    elif node.instead and not has_parent:
        error("wrong-place", "Only an upgrade does something `instead`", node.span, "delete `instead`")
    elif node.repeatable and has_parent:
        help = "make its option repeatable, or put another upgrade under this one"
        error("wrong-place", "An upgrade is bought once for each time that its option is", node.span, help)


def merged(context: Context, node: s.Option, inherited: Lines) -> Lines:
    """All that holding this option does. Bare statements join the parent's trigger, or else run at once."""
    own = [line for line in node.block.lines if isinstance(line, s.Hook | s.Modifier)]
    bare = tuple(line for line in node.block.lines if isinstance(line, s.Statement))
    kept = [] if node.instead else inherited
    if not bare:
        return kept + own
    triggers = [line for line in inherited if isinstance(line, s.Hook)]
    if len(triggers) > 1 and not isinstance(bare[0], s.Broken):
        message = (
            f"`{node.name.text}` upgrades an option with several triggers, and does not say which it joins"
        )
        context.report.error(
            "ambiguous-name", message, node.span, f"start it with `{triggers[0].span.text},`"
        )
    if not triggers:
        at_once = s.Ref(node.span, (s.Name(node.span, "apply", "apply"),))
        return [*kept, s.Hook(node.span, False, at_once, s.Whose(None, None, 0), None, bare), *own]
    joined = evolve(triggers[0], body=(() if node.instead else triggers[0].body) + bare)
    return [joined if line is triggers[0] else line for line in kept or triggers[:1]] + own
