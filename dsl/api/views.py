"""A pack's tags, trees, effects and tables as plain, frozen data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Generic, TypeVar

from attrs import frozen

from ..services.errors import Json
from ..services.packs import Rules
from ..services.show import fold, show_all
from .results import public_errors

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

    def __init__(self, views: Mapping[str, View]) -> None:
        self._views: Mapping[str, Any] = views

    def __getitem__(self, name: str) -> View:
        return self._views[fold(name)]

    def __iter__(self) -> Iterator[str]:
        return (view.name for view in self._views.values())

    def __len__(self) -> int:
        return len(self._views)


def by_name(rules: Rules, sort: str, view: Callable[[Json], View]) -> ByName[View]:
    with public_errors():
        return ByName({name: view(shown) for name, shown in show_all(rules, sort).items()})


def tag(shown: Json) -> Tag:
    return Tag(**_heading(shown), options=tuple(map(_option, shown["options"])))


def tree(shown: Json) -> Tree:
    return Tree(**_heading(shown), nodes=tuple(map(_node, shown["nodes"])))


def effect(shown: Json) -> Effect:
    costs = shown["fields"]
    return Effect(
        **_heading(shown), infliction=costs.get("infliction"), power=costs.get("power"), lasts=shown["lasts"]
    )


def table(shown: Json) -> Table:
    rows = (
        Row(keys=tuple(str(key).lower() for key in row["keys"]), cells=row["cells"], chance=chance)
        for row, chance in zip(shown["rows"], shown["chances"], strict=True)
    )
    return Table(**_heading(shown), roll=shown["roll"], columns=shown["columns"], rows=tuple(rows))


def _heading(shown: Json) -> Json:
    return {key: shown[key] for key in ("name", "description", "pack")}


def _option(shown: Json) -> Option:
    plain = {key: shown[key] for key in ("name", "description", "cost", "repeatable")}
    return Option(**plain, upgrades=tuple(map(_option, shown["upgrades"])))


def _node(shown: Json) -> Node:
    return Node(name=shown["name"], nodes=tuple(map(_node, shown["nodes"])))
