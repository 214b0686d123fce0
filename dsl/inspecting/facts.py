"""What a declaration comes to, as a list of plain facts. Snapshots record them, and `diff` compares them.

No fact depends on where a line stands or how it is laid out. Stored snapshots hold this wording, so it must
not change.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from typing import Any

from attrs import frozen

from ...compiler.compile import Compiled
from ...compiler.naming.options import options_of, upgrades_of
from ...compiler.naming.symbols import Symbol
from ...grammar import syntax as s
from ...grammar.unparsing import price
from ...runtime import model
from ...runtime.dice.distributions import distribution
from ...runtime.errors import RuleError
from ...runtime.machine.game import Game
from ...runtime.machine.purchasing import paid
from ...runtime.machine.things import Thing, spelled
from ...runtime.machine.world import World
from ...runtime.model import code
from .format_1 import lines, written

_PRICES = ("infliction", "power")
_MOST_STEPS = 12  # of an action's results
_MOST_POINTS = 1 << 20


@frozen
class Fact:
    label: str
    text: str = ""
    price: str = ""
    chance: Fraction | None = None
    above: tuple[str, ...] = ()  # the labels that it stands under
    is_inherited: bool = False  # a field that has its kind's default


def facts_of(compiled: Compiled, key: str) -> list[Fact]:
    symbol, declaration, game = (
        compiled.context.symbols.by_key[key],
        compiled.context.declarations[key],
        compiled.game,
    )
    assert game
    match declaration:
        case model.Tag():
            options = [node for _, node in options_of(compiled.context, symbol).lines]
            return [*_thing(game, symbol, declaration), *_options(options, ())]
        case model.Action():
            results = [
                Fact(_levels(result), f"from {points} point{'s' * (points != 1)}")
                for points, result in results_of(game, declaration)
            ]
            return [
                *_thing(game, symbol, declaration),
                *(
                    results
                    or (Fact(written(line)) for _, line in symbol.lines() if isinstance(line, s.ActionLine))
                ),
            ]
        case model.Blueprint():
            return list(_thing(game, symbol, declaration))
        case model.ConditionTree():
            return [*_settings(symbol), *_nodes(declaration.roots, ())]
        case model.Table():
            return [*_settings(symbol), *_rows(symbol, declaration)]
        case model.Vocabulary() if symbol.category == "names":
            return [Fact(member.name.key) for member in symbol.members.values()]
        case model.Vocabulary():
            return [
                *_settings(symbol),
                *(Fact(written(line)) for _, line in symbol.lines() if isinstance(line, s.Hook | s.Modifier)),
            ]
    return []


def procedure_of(symbol: Symbol) -> list[str]:
    """The first line of a declaration, and the body of a rule or an event."""
    node = symbol.node
    heading = [
        node.name.last.key,
        *map(written, node.parameters),
        *(f"by {written(one)}" for one in node.keys),
    ]
    heading += [
        f"{word} {written(part)}"
        for word, part in (("is", node.parent), (":", node.type), ("=", node.base))
        if part
    ]
    return [" ".join(heading), *(lines(node.block.lines) if symbol.category in ("rule", "event") else ())]


def _settings(symbol: Symbol, but: Any = ()) -> Iterator[Fact]:
    """A later pack's line stands in for an earlier one's, except that `has:` lines add up."""
    found: dict[str, str] = {}
    for _, line in symbol.lines():
        if isinstance(line, s.Property | s.Field) and (name := line.name.key) not in but:
            text = written(line).partition(": ")[2]
            found[name] = f"{found[name]}, {text}" if name == "has" and name in found else text
    return (Fact(*item) for item in sorted(found.items()))


def fields_of(game: Game, blueprint: model.Blueprint) -> dict[str, Any]:
    """As declared, with a dict for a field that has a value for each name.

    Those that depend on the values in its brackets are left out.
    """
    world, thing = (
        game.opening(),
        game.thing(game.templates[blueprint.key], (None,) * len(blueprint.parameters)),
    )
    known = _independent(game, blueprint)
    found = {}
    for spec in known:
        with suppress(
            RuleError
        ):  # only one with brackets can fail here, since the compiler has tried the others
            found[spec.name] = world.get(thing, spec.name)
    keyed = {spec.name: game.declared(spec.keys) for spec in known if spec.keys and spec.name in found}
    return found | {name: dict(zip(keys, found[name], strict=True)) for name, keys in keyed.items()}


def _independent(game: Game, blueprint: model.Blueprint) -> list[model.FieldSpec]:
    def reads(spec: model.FieldSpec) -> set[str]:
        """`this` stands for any use of the thing as a whole."""
        keys = [one for one in (spec.initial, spec.low, spec.high) if isinstance(one, str)]
        parts = [
            part
            for key in keys
            for one in game.program.procedures[key].instructions
            for operand in one.operands
            for part in operand.walk()
        ]
        own = [
            part.name for part in parts if isinstance(part, code.Field) and part.operands == (code.local(0),)
        ]
        return {*own, *["this"] * (parts.count(code.local(0)) > len(own))}

    if not blueprint.parameters:
        return list(blueprint.fields)
    unknown, needs = {"this", *blueprint.parameters}, {spec.name: reads(spec) for spec in blueprint.fields}
    while more := {name for name, read in needs.items() if name not in unknown and read & unknown}:
        unknown |= more
    return [spec for spec in blueprint.fields if spec.name not in unknown]


def _thing(game: Game, symbol: Symbol, blueprint: model.Blueprint) -> Iterator[Fact]:
    own = {line.name.key for _, line in symbol.lines() if isinstance(line, s.Property)}
    fields = fields_of(game, blueprint)
    for name, value in sorted(fields.items()):
        text = (
            ", ".join(f"{key.name} = {spelled(one)}" for key, one in value.items())
            if isinstance(value, dict)
            else spelled(value)
        )
        if isinstance(blueprint, model.Effect) and name in _PRICES:
            yield Fact(name, price=text)
        elif name != "lines" or not isinstance(blueprint, model.Action):
            yield Fact(name, text, is_inherited=name not in own)
    yield from _settings(symbol, but=fields)
    yield from (Fact(written(line)) for _, line in symbol.lines() if isinstance(line, s.Hook | s.Modifier))


def _options(options: list[s.Option], above: tuple[str, ...]) -> Iterator[Fact]:
    for node in sorted(options, key=lambda one: one.name.key):
        flags = ["repeatable"] * node.repeatable + [
            f"only if {written(one)}" for one in [node.offered] if one
        ]
        does = "; ".join(written(line) for line in node.block.lines if not isinstance(line, s.Option))
        text = f"({', '.join(flags)}) " * bool(flags) + "instead, " * node.instead + does
        yield Fact(node.name.key, text.rstrip(", "), "+" * node.is_upgrade + price(node.cost), above=above)
        yield from _options(upgrades_of(node), (*above, node.name.key))


def _nodes(nodes: tuple[model.TreeNode, ...], above: tuple[str, ...]) -> Iterator[Fact]:
    for node in sorted(nodes, key=lambda one: one.name.casefold()):
        yield Fact(label := node.key.partition(".")[2], above=above)
        yield from _nodes(node.children, (*above, label))


def results_of(game: Game, action: model.Action) -> list[tuple[int, dict[Thing, int]]]:
    """Each result of paying for an action, with the fewest points that bring it."""

    def result(points: int) -> dict[Thing, int]:
        return paid(World(game), game.named(action.key), points)

    found: list[tuple[int, dict[Thing, int]]] = []
    low, last = 0, {}
    try:
        while len(found) < _MOST_STEPS and not action.parameters and result(_MOST_POINTS) != last:
            low = bisect_left(range(_MOST_POINTS), True, low + 1, key=lambda n, was=last: result(n) != was)
            last = result(low)
            found.append((low, last))
    except RuleError:  # `check` tells why
        return []
    return found


def _levels(result: dict[Thing, int]) -> str:
    return " and ".join(f"{effect.name} at level {level}" for effect, level in result.items())


def row_nodes(symbol: Symbol, table: model.Table) -> list[tuple[model.Row, s.Row]]:
    rows = (line.line if isinstance(line, s.Replacement) else line for _, line in symbol.lines())
    by_line = {(row.span.source.name, row.span.line): row for row in rows if isinstance(row, s.Row)}
    return [(row, by_line[row.place.file, row.place.line]) for row in table.rows]


def chances_of(table: model.Table) -> list[Fraction | None]:
    """Of each row, if the dice are known."""
    try:
        whole = table.dice and distribution(table.dice, False, 1e-12)
    except RuleError:
        whole = None
    if not whole:
        return [None] * len(table.rows)
    running = [0, *accumulate(weight for _, weight in sorted(zip(whole.values, whole.weights, strict=True)))]
    totals = sorted(whole.values)

    def weight(band: model.Key) -> int:
        assert isinstance(band, model.Band)
        first = 0 if band.low is None else bisect_left(totals, band.low)
        return running[len(totals) if band.high is None else bisect_right(totals, band.high)] - running[first]

    return [Fraction(sum(map(weight, row.keys)), whole.denominator) for row in table.rows]


def key_text(key: model.Key) -> str:
    return key.rpartition(".")[2] if isinstance(key, str) else spelled(key)


def _rows(symbol: Symbol, table: model.Table) -> Iterator[Fact]:
    def order(item: Any) -> Any:
        key = item[0][0].keys[0]
        return (
            (key.low is not None, key.low or 0, "") if isinstance(key, model.Band) else (2, 0, key_text(key))
        )

    for (row, node), chance in sorted(
        zip(row_nodes(symbol, table), chances_of(table), strict=True), key=order
    ):
        text = ", ".join(map(written, node.values)) or "; ".join(map(written, node.body))
        yield Fact(", ".join(map(key_text, row.keys)), text, chance=chance)
