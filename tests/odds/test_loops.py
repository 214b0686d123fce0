"""Loops, recursion, best play, and questions with no exact answer, against figures worked out on paper."""

from fractions import Fraction

import pytest
from rulebrew.runtime.errors import RuleError
from rulebrew.runtime.odds import chains

RULES = """
rule contest (bonus: number)
  while true
    let lead = roll d6 + bonus - roll d6
    if lead is not 0, result lead > 0

rule tries
  let count = 1
  while roll d20 < 10, change count by 1
  result count

rule chain
  if roll d3 is 1, result 1 + chain
  result 0

rule offspring
  if roll d4 is 1, result 1 + offspring + offspring
  result 1

rule ruin (coins: number, goal: number)
  while coins > 0 and coins < goal, change coins by roll d2 * 2 - 3
  result coins is goal

rule wander (size: number)
  let x = 0
  let y = 0
  while max(abs(x), abs(y)) < size
    change x by roll d3 - 2
    change y by roll d3 - 2
  result x > 0

rule flips (count: number)
  let heads = 0
  repeat count times, change heads by roll d2 - 1
  result heads

rule reroll-or-keep (rolls: number)
  let face = roll d6
  if rolls is 1, result face
  choose
    keep, result face
    again, result reroll-or-keep(rolls - 1)

rule dither
  while true
    choose
      wait
      try
        let face = roll d6
        if face > 4, result true
        if face is 1, result false
      cheat, refuse "no cheating"

rule pig
  let total = 0
  while true
    choose
      hold, result total
      go-on
        let face = roll d6
        if face is 1, result 0
        change total by face

rule trap
  if roll d4 is 1
    while roll d6 < 7, say "still here"
  result 1

rule climb
  let height = 0
  while height >= 0, change height by roll d2
  result height

rule spin
  while true, say "round"

rule risky
  result 6 / (roll d6 - 1)
"""


def test_rerolled_ties_are_solved_exactly(odds_of):
    found = odds_of("contest(1)", RULES)
    assert found.chance(True) == Fraction(21, 31)
    assert found.unresolved == 0


def test_a_count_with_no_limit_is_cut_off_and_says_so(odds_of):
    found = odds_of("tries", RULES)
    assert found.mean == pytest.approx(20 / 11, abs=1e-9)
    assert found.chance(3) == pytest.approx(0.45**2 * 0.55, abs=1e-15)
    assert 0 < found.unresolved <= 1e-9
    assert sum(found.chance(value) for value in found.weights) + found.unresolved == pytest.approx(
        1, abs=1e-15
    )


def test_recursion(odds_of):
    assert odds_of("chain", RULES).mean == pytest.approx(0.5, abs=1e-9)


def test_a_long_walk_is_exact(odds_of):
    assert odds_of("ruin(30, 200)", RULES).chance(True) == Fraction(30, 200)


def test_an_unlikely_but_finite_tail_is_exact(odds_of):
    assert odds_of("flips(60)", RULES).chance(60) == Fraction(1, 2**60)


def test_a_swept_loop_equals_an_eliminated_one(odds_of, monkeypatch):
    exact = odds_of("wander(4)", RULES)
    monkeypatch.setattr(chains, "eliminated", lambda rows, rounding: None)
    swept = odds_of("wander(4)", RULES)
    assert exact.is_exact and not swept.is_exact
    assert swept.mean == pytest.approx(float(exact.mean), abs=1e-12)


def test_best_play_stops_at_the_right_time(odds_of):
    assert odds_of("reroll-or-keep(3)", RULES).mean == Fraction(7, 2)
    assert odds_of("reroll-or-keep(3)", RULES, best=True).mean == Fraction(14, 3)


def test_best_play_neither_waits_for_ever_nor_does_what_is_refused(odds_of):
    found = odds_of("dither", RULES, best=True)
    assert found.mean == Fraction(2, 3)
    assert (found.openings[-1].answers, found.openings[-1].mean) == (("cheat",), None)


def test_best_play_with_no_limit_to_the_total(odds_of):
    worth = {total: float(total) for total in range(20, 26)}  # holding at 20 is best
    for total in range(19, -1, -1):
        worth[total] = sum(worth[total + face] for face in range(2, 7)) / 6
    assert odds_of("pig", RULES, best=True).mean == pytest.approx(worth[0], abs=1e-9)


def test_scripted_answers_are_used_in_order(odds_of):
    assert odds_of("pig", RULES, choose=["go-on", "go-on"]).mean == Fraction(25, 36) * 8


@pytest.mark.parametrize(
    ("expression", "code", "words"),
    [
        ("trap", "never-ends", "can never end in 25% of runs"),
        ("climb", "never-ends", "never seems to end"),
        ("dither", "never-ends", "never seems to end"),
        ("risky", "divide-by-zero", "in 16.7% of runs"),
        ("flips(500)", "too-big", "budget of 5,000 states"),
    ],
)
def test_what_has_no_answer_is_named(odds_of, expression, code, words):
    with pytest.raises(RuleError) as caught:
        odds_of(expression, RULES, budget=5_000)
    assert caught.value.code == code
    assert words in caught.value.message
    assert code == "too-big" or caught.value.place.file.endswith("game.rules")
