"""Fields that cannot affect the result stay out of the states, and all others stay in."""

from fractions import Fraction

import pytest
from rulebrew.runtime.errors import RuleError

RULES = """
kind game
  tally: number = 0
  cap: number = 9
  level: number from 0 to cap = 9
game scores

rule contest
  while true
    if scores.tally < 1000000, change scores.tally by 1
    say "round {scores.tally}"
    let lead = roll d6 - roll d6
    if lead is not 0, result lead > 0

rule look
  result roll d1 + scores.tally

rule read-late
  repeat 80 times, change scores.tally by roll d2
  result look

rule lower-the-cap
  set scores.cap to roll d2
  result scores.level

rule share
  set scores.tally to roll d2
  set scores.tally to 10 / scores.tally
  result 1

rule share-by-nothing
  set scores.tally to roll d2 - 1
  result 10 / scores.tally

rule capped (count: number)
  if count > 1, refuse "too many"
  result count

rule count-with-a-check
  repeat roll d2 times, set scores.tally to capped(scores.tally + 1)
  result 1

rule doubling
  set scores.tally to roll d2 - 1
  repeat 70 times, change scores.tally by scores.tally
  result 1

rule guarded-slip
  set scores.tally to roll d2
  let nothing = 0
  if scores.tally > 1, change scores.tally by 1 / nothing
  result 1

rule takings
  while roll d2 is 1
    change scores.tally by roll d6
    if remainder(scores.tally, 10) is 0, say "a round sum"
  result 1
"""


def test_a_tally_with_no_end_does_not_make_the_odds_inexact(odds_of):
    found = odds_of("contest", RULES)
    assert (found.chance(True), found.is_exact) == (Fraction(1, 2), True)
    assert found.states < 20


def test_a_field_that_is_first_read_late_has_all_its_changes(odds_of):
    assert odds_of("read-late", RULES).mean == 1 + 80 * Fraction(3, 2)


def test_a_bound_still_clamps(odds_of):
    assert odds_of("lower-the-cap", RULES).mean == Fraction(3, 2)


def test_a_skipped_change_causes_no_error(odds_of):
    assert odds_of("share", RULES).mean == 1


def test_an_error_is_given_with_its_true_chance(odds_of):
    with pytest.raises(RuleError) as caught:
        odds_of("share-by-nothing", RULES)
    assert "50% of runs" in caught.value.message


@pytest.mark.parametrize("rule", ["count-with-a-check", "doubling", "guarded-slip"])
def test_a_field_that_only_leads_to_an_error_is_not_idle(odds_of, rule):
    with pytest.raises(RuleError, match="50% of runs"):
        odds_of(rule, RULES)


def test_a_tally_can_be_raised_by_a_roll(odds_of):
    assert odds_of("takings", RULES).is_exact
