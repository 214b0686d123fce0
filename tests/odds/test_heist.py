"""The odds of the manual's heist, worked out again from its rules with icepool."""

from fractions import Fraction
from functools import cache

import pytest
from icepool import d6
from odds.oracles import chances, example

RATINGS = {"sneak": (2, 1), "talk": (0, 2), "tinker": (1, 0)}  # Vex, Moth
TICKS = {"failure": (0, 2), "mixed-success": (1, 1), "success": (2, 0), "critical": (3, 0)}


@cache
def throw(dice):
    """The die that counts, and whether the roll is critical."""
    if dice <= 0:
        return d6.lowest(2).map(lambda low: (low, False))
    return d6.pool(dice).expand().map(lambda faces: (max(faces), faces.count(6) >= 2), star=False)


@cache
def action(dice):
    names = ["failure"] * 3 + ["mixed-success"] * 2 + ["success"]
    return chances(throw(dice).map(lambda top, crit: "critical" if crit else names[top - 1], star=True))


@cache
def resistance(dice):
    return chances(throw(dice).map(lambda top, crit: -1 if crit else 6 - top, star=True))


def strain(stress, amount):
    """The new stress, or None for a rogue who is out."""
    return None if stress + amount > 9 else max(0, stress + amount)


def job(skill, push, helped, resist):
    """The chance that the job is done. Resisting without pushing can go on for ever, and is not covered."""

    @cache
    def done(goal, alarm, me, friend):
        """A rogue is (rating, stress, hurt), and it is my turn."""
        (rating, stress, hurt), (its_rating, its_stress, its_hurt) = me, friend
        if goal >= 6 or alarm >= 4 or (stress is None and its_stress is None):
            return Fraction(goal >= 6)
        if stress is None:
            return done(goal, alarm, friend, me)
        dice = pool = rating - hurt
        if push:
            stress, dice = strain(stress, 2), dice + 1
        if helped and its_stress is not None:
            friend, dice = (its_rating, strain(its_stress, 1), its_hurt), dice + 1
        total = 0
        for outcome, chance in action(dice).items():
            gain, noise = TICKS[outcome]
            if noise and resist and stress is not None:
                for cost, odds in resistance(pool).items():
                    total += (
                        chance * odds * done(goal + gain, alarm, friend, (rating, strain(stress, cost), hurt))
                    )
            else:
                total += chance * done(
                    goal + gain, alarm + noise, friend, (rating, stress, hurt or noise == 2)
                )
        return total

    return done(0, 0, *((rating, 0, False) for rating in RATINGS[skill]))


@pytest.mark.parametrize("dice", range(6))
def test_action_roll(dice):
    assert example("heist").odds(f"action-roll({dice})").chances == action(dice)


@pytest.mark.parametrize("rating", range(4))
@pytest.mark.parametrize("hurt", [False, True])
@pytest.mark.parametrize("stress", [0, 3, 8])
def test_stress_from_resisting(rating, hurt, stress):
    scene = f"set Vex.rating(sneak) to {rating}; set Vex.stress to {stress}; "
    if hurt:
        scene += "give hurt to Vex; "
    expected = {}
    for cost, chance in resistance(rating - hurt).items():
        after = strain(stress, cost) or 0
        expected[after] = expected.get(after, 0) + chance
    assert example("heist").odds(f"{scene}resist Vex with sneak; Vex.stress").chances == expected


@pytest.mark.parametrize(
    "answers",
    ["sneak", "talk", "sneak push", "sneak Vex Moth", "sneak push resist"],
)
def test_whole_job(answers):
    skill, *habits = answers.split()
    expected = job(skill, "push" in habits, "Vex" in habits, "resist" in habits)
    assert example("heist").odds("pull bank-job", prefer=[skill, *habits]).chances[True] == expected
