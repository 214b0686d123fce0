"""Best play in the Duke's scene, against a search that is written straight from the four tests' tables."""

from fractions import Fraction
from functools import cache

EASY, MODERATE, HARD = 8, 12, 18
DELAY = "delay"
BONUSES = (
    {"audience": (8, 0), "leverage": (6, 0), DELAY: (0, 0)},
    {"audience": (0, 7), "leverage": (0, 7), DELAY: (0, 9)},
)
NEUTRAL = ("neutral", None)


def results(hero, mine, theirs, left):
    """For each thing that a hero can do: the skills' bonuses, and what a total leads to."""

    def overcome(obstacle):
        return NEUTRAL, NEUTRAL if theirs == ("good", obstacle) else theirs, left - {obstacle}

    def maneuver(obstacle, total):
        if total >= HARD + 5:
            return overcome(obstacle)
        position = "good" if total >= HARD else "peril" if EASY <= total < MODERATE else None
        return (position, obstacle) if position else NEUTRAL, theirs, left

    def help(obstacle, total):
        if total >= HARD:
            return mine, NEUTRAL if theirs[0] == "peril" else mine, left
        return (
            mine if total >= MODERATE else ("peril", obstacle) if mine == NEUTRAL else NEUTRAL,
            theirs,
            left,
        )

    if mine[0] == "peril":  # escaped or realized, the hero is neutral afterwards
        yield (0,), lambda total: (NEUTRAL, theirs, left)
        return
    yield (0,), lambda total: (mine, theirs, left)
    for obstacle in left - {mine[1]}:
        yield BONUSES[hero][obstacle], lambda total, obstacle=obstacle: maneuver(obstacle, total)
    if mine[0] == "good":
        yield (
            BONUSES[hero][mine[1]],
            lambda total: overcome(mine[1]) if total >= MODERATE else (NEUTRAL, theirs, left),
        )
    if theirs[0] == "peril" or (theirs == NEUTRAL != mine):
        obstacle = theirs[1] or mine[1]
        yield BONUSES[hero][obstacle], lambda total: help(obstacle, total)


@cache
def best(round, waiting, positions, left):
    if left <= {DELAY}:
        return Fraction(1)
    if not waiting:
        return best(round + 1, (0, 1), positions, left) if round < 3 + (DELAY not in left) else Fraction(0)

    def after(hero, mine, theirs, left):
        others = tuple(one for one in waiting if one != hero)
        return best(round, others, (theirs, mine) if hero else (mine, theirs), left)

    return max(
        sum(after(hero, *lead(face + bonus)) for face in range(1, 21)) / 20
        for hero in waiting
        for bonuses, lead in results(hero, positions[hero], positions[1 - hero], left)
        for bonus in bonuses
    )


def test_best_play_equals_the_search(command):
    found = command("odds", "play-challenge dukes-intervention", "--with", "orcus", "--best", "--json")
    assert Fraction(found["mean_fraction"]) == best(1, (0, 1), (NEUTRAL, NEUTRAL), frozenset(BONUSES[0]))
