"""A pack's tags, trees, effects and tables as plain, frozen data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, Generic, TypeVar

from attrs import frozen

from ...grammar.source import fold
from ...runtime import model
from ...runtime.machine.game import Game
from ..inspecting.facts import chances_of, fields_of, key_text

View = TypeVar("View")


@frozen(kw_only=True)
class Option:
    """An upgrade's `cost` comes on top of its parent's."""

    name: str
    description: str
    cost: int
    repeatable: bool
    upgrades: tuple[Option, ...]


@frozen(kw_only=True)
class Tag:
    name: str
    description: str
    pack: str
    options: tuple[Option, ...]


@frozen(kw_only=True)
class Node:
    name: str
    nodes: tuple[Node, ...]


@frozen(kw_only=True)
class Tree:
    name: str
    description: str
    pack: str
    nodes: tuple[Node, ...]


@frozen(kw_only=True)
class Effect:
    """A cost is None if it depends on values in brackets. `lasts` is as written, or None if instant."""

    name: str
    description: str
    pack: str
    infliction: int | None
    power: int | None
    lasts: str | None


@frozen(kw_only=True)
class Row:
    """`cells` are as written. `chance` is None in a lookup table, and if the dice are worked out in play."""

    keys: tuple[str, ...]
    cells: tuple[str, ...]
    chance: Fraction | None


@frozen(kw_only=True)
class Table:
    name: str
    description: str
    pack: str
    roll: str | None
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


class ByName(Mapping[str, View], Generic[View]):
    """Letter case does not matter, as in the language. A pack's own name hides a used pack's."""

    def __init__(self, game: Game, cls: type[model.Declaration]) -> None:
        ranks = {pack.name: rank for rank, pack in enumerate(game.program.packs)}
        found = sorted(
            (one for one in game.program.declarations.values() if isinstance(one, cls)),
            key=lambda one: ranks[one.pack],
        )
        self._views: dict[str, Any] = {fold(one.name): _view(game, one) for one in found}

    def __getitem__(self, name: str) -> View:
        return self._views[fold(name)]

    def __iter__(self) -> Iterator[str]:
        return (view.name for view in self._views.values())

    def __len__(self) -> int:
        return len(self._views)


def _view(game: Game, one: model.Declaration) -> Any:
    heading: dict[str, Any] = {"name": one.name, "description": one.description, "pack": one.pack}
    match one:
        case model.Tag():
            return Tag(**heading, options=tuple(map(_option, one.options)))
        case model.ConditionTree():
            return Tree(**heading, nodes=tuple(map(_node, one.roots)))
        case model.Effect():
            costs = fields_of(game, one)
            return Effect(
                **heading, infliction=costs.get("infliction"), power=costs.get("power"), lasts=one.lasts
            )
        case model.Table():
            rows = zip(one.rows, chances_of(one), strict=True)
            return Table(
                **heading,
                roll=one.dice and str(one.dice),
                columns=one.columns,
                rows=tuple(
                    Row(keys=tuple(map(key_text, row.keys)), cells=row.cells, chance=chance)
                    for row, chance in rows
                ),
            )
    raise TypeError(one)


def _option(one: model.Option) -> Option:
    upgrades = tuple(map(_option, one.upgrades))
    return Option(
        name=one.name,
        description=one.description,
        cost=one.cost,
        repeatable=one.repeatable,
        upgrades=upgrades,
    )


def _node(one: model.TreeNode) -> Node:
    return Node(name=one.name, nodes=tuple(map(_node, one.children)))
