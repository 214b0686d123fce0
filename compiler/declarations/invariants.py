"""Invariants: their scenes, tallies and checks, and which of them a pack inherits."""

from __future__ import annotations

from collections.abc import Iterable

from ...grammar import syntax as s
from ...runtime.model import BEFORE, code
from ...runtime.model.code import Expr, apply, local
from ...runtime.model.invariants import AT_DECISIONS, AT_THE_END, Invariant, Scene
from .. import typed
from ..bodies import statements
from ..bodies.scope import Scope
from ..context import Context
from ..diagnostics import did_you_mean, listed, place_of
from ..loading.packs import Unit
from ..memo import once
from ..naming.shapes import Parameter, parameters_of, resolve_type
from ..naming.symbols import among
from ..types import BROKEN, Type

_ONLY_WATCHES = "an invariant only watches; it can `let`, `expect`, and `set` or `change` its own tallies"


def written_in(units: Iterable[Unit]) -> list[tuple[Unit, s.Invariant]]:
    """By pack and then by title, so that the order of files never changes which seed plays which scene."""
    found = [(unit, node) for unit in units for node in unit.declarations() if isinstance(node, s.Invariant)]
    return sorted(found, key=lambda pair: (pair[0].rank, _title(pair[1])))


def in_force(units: Iterable[Unit]) -> list[tuple[Unit, s.Invariant]]:
    """Those that no pack has replaced or removed."""
    written = written_in(units)
    changes = [(pack, _title(node)) for pack, node in written if node.mode != "declare"]
    return [
        (pack, node)
        for pack, node in written
        if node.mode != "remove"
        and not any(pack in by.sees and title == _title(node) for by, title in changes)
    ]


def _title(node: s.Invariant) -> str:
    return " ".join(node.title.casefold().split())


def check_own(context: Context, pack: Unit, node: s.Invariant) -> None:
    """For an author, who also hears of a title that is taken or unknown."""
    error, title = context.report.error, _title(node)
    first = next(other for _, other in written_in([pack]) if _title(other) == title)
    used = [other for _, other in written_in(pack.sees)]
    if first is not node:
        context.report.twice(f'the invariant "{node.title}"', node.span, first.span, "give it another title")
    elif node.mode != "declare" and not pack.is_partial and title not in map(_title, used):
        titles = [other.title for other in used]
        help = did_you_mean(node.title, titles) or (f"they have {listed(titles)}" if used else "delete this")
        message = f'The packs that this one uses have no invariant "{node.title}"'
        error("unknown-name", message, node.span, help)
    if node.mode == "remove":
        return
    checked(context, pack, node)
    if not node.block.lines:
        help = "indent `scenes:`, `expect` lines or hooks under it"
        error("missing-value", "This invariant checks nothing", node.span, help)
    elif not pack.is_partial and not any(_names_scenes(other) for _, other in in_force([pack, *pack.sees])):
        help = "add a line `scenes: RULE`, with a rule that plays a game to its end"
        error("missing-value", "There is no scene in which to try this invariant", node.span, help)


def _names_scenes(node: s.Invariant) -> bool:
    """A line that could not be read may have done so."""
    return any(isinstance(line, s.Property | s.Broken) for line in node.block.lines)


def checked(context: Context, pack: Unit, node: s.Invariant) -> Invariant:
    return _checked(context, pack, node.span, node)  # nodes that read the same are equal


@once
def _checked(context: Context, pack: Unit, _: object, node: s.Invariant) -> Invariant:
    builder, lines = _Builder(context, pack, node), node.block.lines
    start = builder.start([line for line in lines if isinstance(line, s.Field)])
    checks: dict[str, tuple[str, ...]] = {}
    if always := [line for line in lines if not isinstance(line, s.Field | s.Property | s.Hook)]:
        scope = builder.watcher(())
        checks[AT_DECISIONS] = checks[AT_THE_END] = (builder.finish(scope, statements.block(scope, always)),)
    for line in lines:
        if isinstance(line, s.Hook):
            channel, body = builder.hook(line)
            checks[channel] = (*checks.get(channel, ()), body)
    scenes = [builder.scene(value) for line in lines if isinstance(line, s.Property) for value in line.values]
    return Invariant(
        title=node.title,
        pack=pack.name,
        place=place_of(node.span),
        scenes=tuple(scenes),
        start=start,
        checks=checks,
    )


class _Builder:
    def __init__(self, context: Context, pack: Unit, node: s.Invariant) -> None:
        self.context, self.pack, self.node = context, pack, node
        self.tallies: dict[str, tuple[s.Name, Type]] = {}

    def _open(self, title: str = "the invariant") -> Scope:
        key = f"{self.pack.name}.invariant {len(self.context.bodies)}"
        return Scope.open(self.context, self.pack, key, title)

    def scene(self, node: s.Expression) -> Scene:
        """Invariants that name the same scene share its games."""
        scope = self._open("the scene")
        played = scope.check(node)
        scope.body.statements.append(typed.Set(node.span, played.expr))
        if played is not BROKEN and not any(isinstance(part, typed.Invoke) for part in played.expr.walk()):
            help = "name a rule, with its values in brackets: `scenes: brawl, duel(Mira, ogre)`"
            scope.error("wrong-type", f"`{node.span.text}` is no rule to play", node.span, help)
        return self.context.memo.setdefault((Scene, played.expr), Scene(node.span.text, scope.body.key))

    def start(self, fields: list[s.Field]) -> str:
        scope = self._open()
        values: list[Expr] = []
        for field in fields:
            name = field.name
            if name.key in self.tallies:
                self.context.report.twice(f"`{name.text}`", name.span, self.tallies[name.key][0].span)
            elif not field.default and did_you_mean(name.key, ["scenes"]):
                message = f"An invariant has no setting called `{name.text}`"
                scope.error("unknown-field", message, name.span, did_you_mean(name.key, ["scenes"]))
            else:
                type = resolve_type(self.context, self.pack, field.type)
                self.tallies[name.key] = name, type
                values.append(_first_value(scope, field, type))
        return self.finish(scope, [], apply("list", *values))

    def watcher(self, parameters: Iterable[Parameter]) -> Scope:
        """A procedure that takes the arguments of an event and the tallies, and gives the tallies back."""
        scope = self._open()
        scope.take(parameters, _ONLY_WATCHES)
        slots = [scope.declare(name, type) for name, type in self.tallies.values()]
        scope.body.parameters, scope.exit = scope.body.size, apply("list", *map(local, slots))
        scope.can_expect = scope.is_watching = True
        return scope

    def hook(self, node: s.Hook) -> tuple[str, str]:
        symbols = self.context.symbols
        found = symbols.matches(self.pack, node.event, among("event"))
        event = symbols.single(found, node.event.span)
        is_end = not found and node.event.last.key == "end" and not node.before
        if not found and not is_end:
            symbols.missing(self.pack, node.event, among("event"), "event", ["end"])
        scope = self.watcher(parameters_of(self.context, event) if event else ())
        scope.is_unsure = not (event or is_end)
        if node.whose.role or node.whose.of or node.whose.priority:
            message = "An invariant hears every event of this name, after all other hooks"
            scope.error(
                "wrong-place", message, node.span, "delete `as`, `of` and `priority`; narrow it with `if`"
            )
        body: typed.Block = statements.block(scope, node.body)
        if node.guard:
            body = [typed.If(node.guard.span, scope.test(node.guard), body)]
        channel = AT_THE_END if not event else BEFORE + event.key if node.before else event.key
        return channel, self.finish(scope, body)

    def finish(self, scope: Scope, body: typed.Block, result: Expr | None = None) -> str:
        scope.body.statements += [*body, typed.Return(self.node.span, result or scope.exit)]
        for statement in typed.walk(body):
            if isinstance(statement, typed.Say):
                help = "a failure shows the game's log, and the values that an `expect` found"
                scope.error("wrong-place", "An invariant adds nothing to the log", statement.span, help)
            else:
                scope.calculation(statement.value, statement.span, "an invariant", _ONLY_WATCHES)
        return scope.body.key


def _first_value(scope: Scope, field: s.Field, type: Type) -> Expr:
    values = list(field.default or ())
    if field.low or field.high or field.keys or len(values) != 1:
        help = "as in `turns: number = 0` or `acted: list of creature = []`"
        scope.error(
            "wrong-values", "A tally has a type and one starting value, and no more", field.span, help
        )
        return code.NONE
    node = values[0]
    return scope.calculation(scope.expect(node, type), node.span, "a tally's starting value")
