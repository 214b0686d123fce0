"""The odds of the manual's duel, worked out again from its rules with icepool."""

from fractions import Fraction
from functools import cache

import pytest
from icepool import Die, d, d4, d20
from odds.oracles import chances, example

MAGE, WIGHT = (5, d(8), 2, 12), (4, d(6), 1, 13)  # to hit, damage die, flat damage, the foe's armor
HIGH, LOW = d20.highest(2), d20.lowest(2)


def odds(*lines):
    return example("duel").odds("; ".join(lines)).chances


def damage(fighter, die=d20, extra=0):
    bonus, dice, flat, armor = fighter

    def dealt(natural):
        if natural in (1, 20):
            return 0 if natural == 1 else 2 @ dice + flat
        return (Die([natural + bonus]) + extra >= armor).if_else(dice + flat, 0)

    return die.map(dealt)


@cache
def save(difficulty, level=0):
    return (d20 + 2 - 2 * level).probability(">=", difficulty)


@pytest.mark.parametrize("level", range(6))
@pytest.mark.parametrize(
    "setup, die, blessing",
    [
        ([], d20, 0),
        (["give prone to wight"], HIGH, 0),
        (["give prone to mage"], LOW, 0),
        (["give prone to wight", "give glimmer to wight from mage", "give prone to mage"], d20, 0),
        (["cast blessing by mage"], d20, d4),
    ],
    ids=["plain", "advantage", "disadvantage", "both", "blessed"],
)
def test_attack(setup, die, blessing, level):
    found = odds(*setup, *["give exhaustion to mage"] * level, "attack(mage, wight)")
    assert found == chances(damage(MAGE, die, blessing - 2 * level))


@pytest.mark.parametrize("hp, amount", [(14, 1), (14, 13), (14, 14), (60, 21), (60, 22), (60, 31), (60, 46)])
def test_concentration(hp, amount):
    found = odds(
        f"set mage.hp to {hp}", "cast blur by mage", f"signal damaged(mage, {amount})", "mage has blur"
    )
    assert found.get(True, 0) == (save(max(10, amount // 2)) if amount < hp else 0)


@cache
def blow(by_mage, level, blurred):
    return chances(damage(MAGE, d20, -2 * level) if by_mage else damage(WIGHT, LOW if blurred else d20))


@cache
def mage_wins(mage, wight, level, blur, casting=False):
    """From the start of the mage's turn. `blur` counts the wight's attacks that are still blurred."""
    total = idle = Fraction(0)
    for dealt, p in ({0: 1} if casting else blow(True, level, False)).items():
        if dealt >= wight:
            total += p
            continue
        later = max(blur - 1, 0)
        for taken, q in blow(False, 0, blur > 0).items():
            if not (dealt or taken or blur):
                idle = p * q  # the round changed nothing
            elif not taken:
                total += p * q * mage_wins(mage, wight - dealt, level, later)
            elif taken < mage:
                keeps, resists = save(max(10, taken // 2), level), save(11, level)
                for left, r in (later, keeps), (0, 1 - keeps):
                    for tired, s in (level, resists), (level + 1, 1 - resists):
                        if tired < 6:
                            total += p * q * r * s * mage_wins(mage - taken, wight - dealt, tired, left)
    return total / (1 - idle)


@pytest.mark.parametrize("answers", [[], ["blur"]], ids=["always attack", "blur first"])
def test_duel(answers):
    expected = mage_wins(9, 11, 0, 2 if answers else 0, bool(answers))
    found = example("duel").odds("set mage.hp to 9; set wight.hp to 11; duel", choose=answers).chances["mage"]
    assert found == expected
