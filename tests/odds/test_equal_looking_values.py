"""Values that Python or a float would take for the same, and that a game tells apart."""

from collections import Counter
from fractions import Fraction

from rulebrew.runtime.machine.answers import Script, name_of
from rulebrew.runtime.machine.interpreter import Machine
from rulebrew.runtime.machine.things import spelled
from rulebrew.runtime.odds.exact import odds
from rulebrew.runtime.play.driver import TypedDice, play
from rulebrew.runtime.play.simulation import Simulator

RULES = """
table odd
  roll: d4
  1: true
  2: 1
  3: false
  4: 0

rule twice
  choose flag from [true, false]
  choose count from [1, 0]
  choose flags from [[true], [false]]
  choose counts from [[1], [0]]
  result "{flag} {count} {flags} {counts}"

rule riches
  choose
    plenty, result 100000000000000
    more, result 100000000000001

rule long-shot
  choose
    pass, result roll d2 is 1
    try, result roll d2 is 1 or roll 50d2 is 100
"""


def test_a_table_can_give_both_true_and_1(compiled):
    game, key = compiled(RULES, "roll odd")
    found, counts = odds(game, key, Script()), Counter()
    assert {spelled(value): found.chance(value) for value in found.weights} == dict.fromkeys(
        ["0", "1", "false", "true"], Fraction(1, 4)
    )
    Simulator(game, Script()).run(key, 1, range(50), counts)
    assert sorted(map(spelled, counts)) == ["0", "1", "false", "true"]
    assert play(Machine(game), key, TypedDice([1]), Script()) is True


def test_true_and_1_are_two_answers(compiled):
    game, key = compiled(RULES, "twice")
    assert odds(game, key, Script()).defaults == ("true", "1", "[true]", "[1]")
    assert list(odds(game, key, Script(prefer=["false", "[0]"])).weights) == ["false 1 true 0"]
    (simulator := Simulator(game, Script())).run(key, 1, range(1), Counter())
    assert list(map(name_of, simulator.defaulted)) == ["true", "1", "[true]", "[1]"]


def test_best_play_sees_the_smallest_gains(odds_of):
    assert odds_of("riches", RULES, best=True).mean == 10**14 + 1
    assert odds_of("long-shot", RULES, best=True).mean == Fraction(1, 2) + Fraction(1, 2**51)
