"""`geometry` for a pack's own points: things of any kind that has two numbers in its brackets."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ..errors import RuleError
from . import geometry
from .operations import checked
from .things import Thing, spelled
from .world import World

Found = TypeVar("Found")
Points = tuple[Thing, ...]

# How many answers of each sort a game remembers. Trials of one scene ask the same questions again and again.
_MOST_GROUNDS, _MOST_ANSWERS = 16, 4096


def shortest_path(
    world: World, start: Thing, goals: Points, blocked: Points, occupied: Points, *rest: Any
) -> Points:
    def search() -> tuple[Points, int]:
        ground = _remembered(world, _ground, (blocked, *rest), _MOST_GROUNDS, lambda: _ground(blocked, *rest))
        path, searched = ground.path(_point(start), list(map(_point, goals)), set(map(_point, occupied)))
        return _like(world, start, path), searched

    question = (start, goals, blocked, occupied, rest)
    path, searched = _remembered(world, shortest_path, question, _MOST_ANSWERS, search)
    world.burn(searched)  # also when it is remembered, so that a run never depends on earlier ones
    return path


def line_between(world: World, start: Thing, end: Thing, with_corners: bool) -> Points:
    def draw() -> Points:
        return _like(world, start, geometry.line(_point(start), _point(end), with_corners))

    points = _remembered(world, line_between, (start, end, with_corners), _MOST_ANSWERS, draw)
    world.burn(len(points))
    return points


def _ground(blocked: Points, slow: Points, inside: Points, has_diagonals: bool) -> geometry.Ground:
    edge = geometry.Box.around(map(_point, inside)) if inside else None
    return geometry.Ground(map(_point, blocked), Counter(map(_point, slow)), edge, has_diagonals)


def _remembered(world: World, sort: object, question: Any, most: int, work_out: Callable[[], Found]) -> Found:
    answers = world.registry.answers[sort]
    if (answer := answers.get(question)) is None:
        if len(answers) >= most:
            answers.clear()
        answer = answers[question] = work_out()
    return answer


def _point(thing: Thing | None) -> geometry.Point:
    match thing and thing.arguments:
        case (x, y) if type(x) is int and type(y) is int:
            return x, y
    help = "a point is a thing with two numbers in its brackets, such as `square(2, 3)`"
    raise RuleError("wrong-type" if thing else "none-used", f"`{spelled(thing)}` is not a point", help)


def _like(world: World, example: Thing, points: Iterable[geometry.Point]) -> Points:
    return checked(tuple([world.registry.thing(example.template, point) for point in points]))
