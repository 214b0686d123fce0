"""Dice against icepool, and against the cases that other tools get wrong."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import icepool
import pytest
from rulebrew.runtime.errors import RuleError


def random_pool(random):
    """Its notation, and the same pool in icepool."""
    count, sides = random.randint(1, 4), random.choice([2, 3, 4, 6, 8, "F"])
    die = icepool.Die([-1, 0, 1]) if sides == "F" else icepool.d(sides)
    text = f"{count}d{sides}"
    reroll = random.choice(["", "", "", "ro", "rr"]) if sides not in (2, "F") else ""
    if reroll:
        face = random.randint(1, sides - 1)
        text, die = f"{text}{reroll}{face}", die.reroll([face], depth=1 if reroll == "ro" else "inf")
    suffix, number = random.choice(["", "kh", "kl", "dh", "dl"]), random.randint(1, count)
    explodes = random.choice(["", "", "before", "after"]) if sides in (4, 6, 8) else ""
    keep = count if not suffix else number if suffix[0] == "k" else count - number
    keeping = f"{suffix}{number}" if suffix else ""
    text += {"": keeping, "before": f"!{keeping}", "after": f"{keeping}!"}[explodes]
    exploded = die.explode([sides], depth=22) if explodes else die
    pool = (exploded if explodes == "before" else die).pool(count)
    kept = pool.highest(keep) if suffix in ("", "kh", "dl") else pool.lowest(keep)
    if keep == 0:
        return text, icepool.Die([0])
    if explodes == "after":
        return text, kept.expand().map(lambda hand: sum(hand) + hand.count(sides) @ exploded, star=False)
    return text, kept.sum()


@pytest.mark.parametrize("seed", range(60))
def test_random_dice_equal_icepool(odds_of, seed):
    random = Random(seed)
    text, expected = random_pool(random)
    if random.random() < 0.5:
        other, die = random_pool(random)
        times = random.choice([1, 1, -1, 3])
        text, expected = f"{text} + {other} * ({times})", expected + die * times
    bonus = random.randint(0, 3)
    found, expected = odds_of(f"{text} - {bonus}"), expected - bonus
    if "!" not in text:
        assert {value: found.chance(value) for value in found.weights} == {
            value: expected.probability(value) for value in expected
        }
        assert found.is_exact
    for value in {*found.weights, *expected}:
        assert found.chance(value) == pytest.approx(float(expected.probability(value)), abs=1e-10), text
    assert found.unresolved <= 1e-9


@pytest.mark.parametrize(
    ("text", "sides", "kept"),
    [
        ("3d4", [4, 4, 4], lambda faces: faces),
        ("4d3kh2", [3] * 4, lambda faces: sorted(faces)[2:]),
        ("4d3kl3", [3] * 4, lambda faces: sorted(faces)[:3]),
        ("(2d3 + d5)", [3, 3, 5], lambda faces: faces),
    ],
)
def test_each_die_of_a_pool(odds_of, text, sides, kept):
    throws = list(product(*(range(1, top + 1) for top in sides)))
    expected = Counter(tuple(sorted(kept(faces), reverse=True)) for faces in throws)
    found = odds_of(f"roll each {text}")
    assert {hand: found.chance(hand) * len(throws) for hand in found.weights} == expected


@pytest.mark.parametrize("text", ["2d4!", "3d4!kh2", "3d4kh2!", "3d4kl2!"])
def test_each_exploding_die_adds_up_to_the_total(odds_of, text):
    each, total = odds_of(f"sum of roll each {text}"), odds_of(text)
    assert [each.chance(value) for value in range(40)] == pytest.approx(
        [total.chance(value) for value in range(40)], abs=1e-10
    )


def test_the_cases_from_the_field(odds_of):
    assert list(odds_of("0d6").weights) == [0]
    assert list(odds_of("-3d6").weights) == list(range(-18, -2))
    assert list(odds_of("d66").weights) == [10 * tens + ones for tens in range(1, 7) for ones in range(1, 7)]
    assert list(odds_of("d(60 + 6)").weights) == list(range(1, 67))
    assert list(odds_of("maximum of 2d8kh1").weights) == [8]
    assert odds_of("copies(2, 2d10kh1)").chance(20) == Fraction(19, 100) ** 2
    assert 6 not in odds_of("d6!").weights
    assert odds_of("d6!").mean == pytest.approx(4.2, abs=1e-9)


def test_a_thousand_dice_are_still_exact(odds_of):
    found = odds_of("1000d6")
    assert found.mean == 3500
    assert found.chance(1001) == Fraction(1000, 6**1000)


@pytest.mark.parametrize("text", ["1000d10000", "500d100kh250", "roll each 40d20"])
def test_a_pool_that_is_too_big_is_sent_to_simulate(odds_of, text):
    with pytest.raises(RuleError) as caught:
        odds_of(text)
    assert caught.value.code == "too-big"
    assert "simulate" in caught.value.help
