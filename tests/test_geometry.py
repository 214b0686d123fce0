"""Paths and lines against slow, plain calculations of the same things."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from random import Random

import pytest
from rulebrew import dsl
from rulebrew.runtime.machine import geometry

CLOCKWISE = [(1, 1), (1, -1), (-1, -1), (-1, 1), (0, 1), (1, 0), (0, -1), (-1, 0)]


def best_path(start, goals, blocked, occupied, slow, cells, has_diagonals):
    """Relax whole paths until none improves, ranking them as the manual does."""
    blocked = blocked - {start}
    best, changed = {start: (0, 0, (), ())}, {start}
    while changed:
        x, y = here = changed.pop()
        cost, diagonals, turns, path = best[here]
        for turn, (dx, dy) in enumerate(CLOCKWISE):
            there, is_diagonal = (x + dx, y + dy), bool(dx and dy)
            if there not in cells or there in blocked or there in occupied:
                continue
            if is_diagonal and (not has_diagonals or {(x + dx, y), (x, y + dy)} & blocked):
                continue
            way = (cost + 1 + slow[there], diagonals + is_diagonal, (*turns, turn), (*path, there))
            if there not in best or way < best[there]:
                best[there] = way
                changed.add(there)
    ways = [(*best[goal][:2], rank, best[goal][3]) for rank, goal in enumerate(goals) if goal in best]
    return list(min(ways)[3]) if ways else []


def test_paths_are_the_best_by_the_stated_rule():
    lengths = Counter()
    for seed in range(200):
        random, cells = Random(seed), list(product(range(6), range(5)))
        blocked, occupied = (set(random.sample(cells, random.randint(0, most))) for most in (10, 4))
        slow = Counter(random.choices(cells, k=random.randint(0, 12)))
        start, goals = random.choice(cells), random.sample(cells, random.randint(1, 3))
        has_edge, has_diagonals = random.random() < 0.6, random.random() < 0.8
        ground = geometry.Ground(blocked, slow, geometry.Box(0, 0, 5, 4) if has_edge else None, has_diagonals)
        room = set(cells if has_edge else product(range(-2, 8), range(-2, 7)))
        expected = best_path(start, goals, blocked, occupied, slow, room, has_diagonals)
        assert ground.path(start, goals, occupied)[0] == expected, seed
        lengths[len(expected)] += 1
    assert lengths[0] and max(lengths) > 6


def crossed(end):
    """Cut the line wherever it meets the side of a cell, and see where the middle of each piece is."""
    cuts = {Fraction(2 * step + 1, 2 * abs(size)) for size in end for step in range(abs(size))}
    middles = [(low + high) / 2 for low, high in pairwise(sorted(cuts))]
    return [(round(end[0] * middle), round(end[1] * middle)) for middle in middles]


def test_lines_cross_what_a_ruler_would_from_either_end():
    for end in product(range(-7, 8), repeat=2):
        assert list(geometry.line((0, 0), end, False)) == crossed(end)
        for with_corners in (False, True):
            assert [*geometry.line(end, (0, 0), with_corners)][::-1] == [
                *geometry.line((0, 0), end, with_corners)
            ]


def test_a_remembered_path_costs_as_many_steps():
    pack = dsl.load(
        text="kind square (x: number, y: number)\n"
        "rule ask (count: number)\n"
        "  repeat count times, let path = shortest-path(square(0, 0), square(999, 0))\n"
    )
    pack.run("ask(900)")
    with pytest.raises(dsl.RulesError, match="1,000,000 steps"):
        pack.run("ask(1100)")


def test_a_search_has_a_limit(monkeypatch):
    monkeypatch.setattr(geometry, "MAX_SEARCHED_POINTS", 500)
    pack = dsl.load(text="kind square (x: number, y: number)")
    with pytest.raises(dsl.RulesError, match="takes too long to find"):
        pack.run("shortest-path(square(0, 0), square(1000000000000, 5))")
