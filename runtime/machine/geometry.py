"""Shortest paths and straight lines over whole-number points. Nothing here knows what a point stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from ..errors import MAX_LIST_LENGTH, MAX_SEARCHED_POINTS, past_limit

Point = tuple[int, int]

# Of equally good steps the first is taken, and seeded games depend on that.
_DIAGONAL_STEPS = ((1, 1), (1, -1), (-1, -1), (-1, 1))
_STRAIGHT_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))

# One number ranks paths by their cost, then by their diagonals, then by the position of their goal.
_DIAGONAL = MAX_LIST_LENGTH + 1
_COST = _DIAGONAL * (MAX_SEARCHED_POINTS + 1)


class Box(NamedTuple):
    left: int
    bottom: int
    right: int
    top: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> Box:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top


class Ground:
    """What stays the same from one search to the next. It remembers the steps that lead from each point."""

    def __init__(
        self, blocked: Iterable[Point], slow: Mapping[Point, int], edge: Box | None, has_diagonals: bool
    ) -> None:
        self.blocked = frozenset(blocked)
        self.slow = slow
        self.edge = edge
        self.has_diagonals = has_diagonals
        features = [*self.blocked, *slow]
        self._corners = _corners(Box.around(features)) if features else []
        self._steps: dict[Point, list[tuple[Point, int]]] = {}

    def path(self, start: Point, goals: Sequence[Point], occupied: set[Point]) -> tuple[list[Point], int]:
        """The points after `start`, and how many were searched."""
        if start in goals or (self.edge and not self.edge.holds(start)):
            return [], 0
        if start in self.blocked:  # whoever is there can still leave
            ground = Ground(self.blocked - {start}, self.slow, self.edge, self.has_diagonals)
            return ground.path(start, goals, occupied)
        left = self._costs_to_go(start, goals, occupied - {start})
        path, here = [], start
        while left.get(here, 0) >= _COST:
            here = next(
                point
                for point, cost in self._steps_from(here)
                if left.get(point) == left[here] - cost - self.slow.get(point, 0) * _COST
            )
            path.append(here)
        return path, len(left)

    def _costs_to_go(self, start: Point, goals: Sequence[Point], occupied: set[Point]) -> dict[Point, int]:
        """A* back from the goals. It settles every best path, so that the search has no say in ties."""
        start_x, start_y = start
        shortcut = _DIAGONAL if self.has_diagonals else _COST

        def at_least(point: Point) -> int:
            across, up = abs(point[0] - start_x), abs(point[1] - start_y)
            return across * _COST + up * shortcut if across > up else up * _COST + across * shortcut

        # A path gains nothing by going more than one point beyond all that is in its way.
        west, south, east, north = Box.around([start, *goals, *occupied, *self._corners])
        queue = [
            (rank + at_least(goal), rank, goal)
            for rank, goal in enumerate(goals)
            if self._is_open(goal) and goal not in occupied
        ]
        heapify(queue)
        settled: dict[Point, int] = {}
        queued = dict.fromkeys(occupied, 0)
        while queue:
            estimate, cost, here = heappop(queue)
            if here in settled:
                continue
            if estimate > settled.get(start, estimate):
                break
            settled[here] = cost
            if len(settled) > MAX_SEARCHED_POINTS:
                raise past_limit(
                    "This path takes too long to find", f"{MAX_SEARCHED_POINTS:,} points searched"
                )
            if west - 1 <= here[0] <= east + 1 and south - 1 <= here[1] <= north + 1:
                cost += self.slow.get(here, 0) * _COST
                for point, step in self._steps_from(here):
                    if point not in queued or cost + step < queued[point]:
                        queued[point] = total = cost + step
                        heappush(queue, (total + at_least(point), total, point))
        return settled

    def _is_open(self, point: Point) -> bool:
        return point not in self.blocked and (self.edge is None or self.edge.holds(point))

    def _steps_from(self, point: Point) -> list[tuple[Point, int]]:
        if (steps := self._steps.get(point)) is None:
            if len(self._steps) > MAX_LIST_LENGTH:
                self._steps.clear()
            x, y = point
            steps = [
                ((x + dx, y + dy), _COST + _DIAGONAL)
                for dx, dy in (_DIAGONAL_STEPS if self.has_diagonals else ())
                if (x + dx, y) not in self.blocked and (x, y + dy) not in self.blocked
            ]
            steps += [((x + dx, y + dy), _COST) for dx, dy in _STRAIGHT_STEPS]
            steps = self._steps[point] = [step for step in steps if self._is_open(step[0])]
        return steps


def _corners(box: Box) -> list[Point]:
    return [(box.left, box.bottom), (box.right, box.top)]


def line(start: Point, end: Point, with_corners: bool) -> Iterator[Point]:
    """The cells between two, that the line from centre to centre passes through."""
    (x, y), across, up = start, abs(end[0] - start[0]), abs(end[1] - start[1])
    if max(across, up) > MAX_LIST_LENGTH:
        raise past_limit("This line is too long", f"{MAX_LIST_LENGTH:,} points")
    dx, dy = (1 if end[0] > x else -1), (1 if end[1] > y else -1)
    lead = across - up  # above 0 if the line meets the side of this cell first, and 0 at its corner
    while (x, y) != end:
        if lead > 0:
            x, lead = x + dx, lead - 2 * up
        elif lead < 0:
            y, lead = y + dy, lead + 2 * across
        else:
            if with_corners:  # in an order that the other direction reverses
                yield from ((x + dx, y), (x, y + dy))
            x, y, lead = x + dx, y + dy, 2 * (across - up)
        if (x, y) != end:
            yield x, y
