"""A trait with no name, written under the `give` that attaches it."""

from __future__ import annotations

from ...grammar import syntax as s
from ...runtime.model import Trait, code
from ...runtime.model.code import Expr, const
from .. import typed
from ..bodies import expressions, names
from ..bodies.scope import Outer, Scope, aspect_of_held
from ..diagnostics import place_of
from ..naming.shapes import HOLDING, Shape, Written, shape_of
from ..types import Typed
from . import clauses, fields, holding, offers, tactics


def trait(scope: Scope, node: s.AnonymousTrait) -> Expr:
    """The locals that the block mentions become the trait's parameters, with their present values."""
    context, key = scope.context, scope.body.child_key()
    taken: dict[str, Expr] = {}

    kind = context.symbols.built_in("trait")
    shape = shape_of(context, kind)

    def taker(this: Expr) -> Outer:
        def take(name: s.Name, spare: bool) -> Typed | None:
            found = names.in_reach(scope, name, spare)
            if found is None:
                return None
            # The values that it keeps share their keys with the fields that every trait has.
            field = f"kept {name.key}" if spare or name.key in shape.fields else name.key
            taken.setdefault(field, found.expr)
            return Typed(code.Field((this,), field), found.type, "a rider keeps the value that it was given")

        return take

    site = clauses.Site(context, key, scope.label, Shape(shape.kind), outer=taker(aspect_of_held("trait")))
    reads = Scope.open(context, scope.pack, f"{key}:reads", f"`{scope.label}`")
    reads.take_this(Shape(shape.kind))
    reads.outer = taker(code.local(0))
    wording: Expr = const(scope.label)
    found = []
    settings: dict[str, Written] = {}
    for line in node.block.lines:
        if isinstance(line, s.Clause):
            found.append(offers.clause(site, scope.pack, line))
        elif isinstance(line, s.Preference):
            tactics.report_misplaced(context, line, "trait")
        elif isinstance(line, s.Property) and line.name.key == "reads":
            wording = reads.calculation(
                expressions.as_text(reads, line.values[0]), line.span, "a `reads` line"
            )
        elif isinstance(line, s.Property) and line.name.key in HOLDING:
            settings[line.name.key] = Written(line.values, scope.pack, kind)
        elif isinstance(line, s.Property):
            help = "for more than `reads:`, `held:` and `keeps:`, declare a condition"
            scope.error(
                "unknown-field", f"A trait with no name has no `{line.name.text}`", line.name.span, help
            )
    reads.body.statements.append(typed.Return(node.span, wording))
    context.blueprints[key] = Trait(
        key=key,
        name=scope.label,
        word="trait",
        pack=scope.pack.name,
        description=node.block.description,
        place=place_of(node.span),
        kinds=shape.kind.lineage_keys(),
        parameters=tuple(taken),
        fields=fields.specs(context, kind),
        clauses=tuple(filter(None, found)),
        reads=reads.body.key,
        **holding.settings(context, settings.get),
    )
    return code.Named(tuple(taken.values()), key)
