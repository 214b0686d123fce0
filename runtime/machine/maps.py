"""Read a drawn map. `x` counts from 1 at the left, and `y` from 1 at the bottom."""

from collections.abc import Iterator
from typing import Any

from ..errors import RuleError
from ..model import BUILT_IN, Map
from .operations import checked
from .things import Thing
from .traits import equip
from .world import World

PLACEMENT = f"{BUILT_IN}.placement"

# A thing alone, or the pattern, the field names and the values for a new one.
Meaning = tuple[Any, ...]


def drawn_at(world: World, map: Thing | None, x: int, y: int) -> tuple[Thing, ...]:
    rows = _drawing(map).rows
    if not (1 <= y <= len(rows) and 1 <= x <= len(rows[0])):
        return ()
    return tuple([meaning[0] for meaning in _meanings(world, map, rows[-y][x - 1])])


def placements(world: World, map: Thing | None) -> tuple[Thing, ...]:
    return checked(tuple(_placement(world, map, x, y, meaning[0]) for x, y, meaning in _drawn(world, map)))


def set_out(world: World, map: Thing | None) -> tuple[Thing, ...]:
    return checked(
        tuple(
            _placement(world, map, x, y, equip(world, world.make(*meaning)) if meaning[1:] else meaning[0])
            for x, y, meaning in _drawn(world, map)
        )
    )


def _drawn(world: World, map: Thing | None) -> Iterator[tuple[int, int, Meaning]]:
    """In reading order."""
    drawing = _drawing(map)
    legend = {letter: _meanings(world, map, letter) for letter in drawing.legend}
    for above, row in enumerate(drawing.rows):
        world.burn(len(row))
        for x, letter in enumerate(row, 1):
            for meaning in legend.get(letter, ()):
                yield x, len(drawing.rows) - above, meaning


def _meanings(world: World, map: Thing | None, letter: str) -> list[Meaning]:
    formula = _drawing(map).legend.get(letter)
    return [meaning for meaning in world.work_out(formula, map) if meaning[0]] if formula else []


def _placement(world: World, *values: Any) -> Thing:
    return world.registry.thing(world.registry.templates[PLACEMENT], values)


def _drawing(map: Thing | None) -> Map:
    if map is None:
        raise RuleError("none-used", "This map is `none`", "check it with `is not none` first")
    assert isinstance(map.template.blueprint, Map)
    return map.template.blueprint
