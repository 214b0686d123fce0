"""`simulate` against `run` and against exact odds."""

from collections import Counter

from rulebrew.runtime.machine.answers import Script
from rulebrew.runtime.machine.interpreter import Machine
from rulebrew.runtime.machine.log import Log
from rulebrew.runtime.odds.exact import odds
from rulebrew.runtime.play.driver import play, seeded
from rulebrew.runtime.play.simulation import Simulator, trial_seed

BRAWL = """
kind creature
  hp: number = 6
creature troll
rule brawl
  let rounds = 0
  let foe = new creature(hp: roll d4)
  while foe.hp > 0 and troll.hp > 0
    change rounds by 1
    change (random of [foe, troll]).hp by -roll 2d3kh1
  result rounds
"""


def test_simulation_agrees_with_exact_odds(compiled):
    game, key = compiled(BRAWL, "brawl")
    found, counts, trials = odds(game, key, Script()), Counter(), 3000
    Simulator(game, Script()).run(key, 1, range(trials), counts)
    assert set(counts) <= set(found.weights)
    for value in found.weights:
        chance = float(found.chance(value))
        assert abs(counts[value] - trials * chance) <= 4.5 * (trials * chance * (1 - chance)) ** 0.5 + 1


def test_a_trial_is_the_run_with_its_seed(compiled):
    game, key = compiled("", "[roll 3d6, roll (d8! - 2dF), roll 4d6ro1kh3, roll d66, sum of roll each 2d10]")
    for trial in range(20):
        counts = Counter()
        Simulator(game, Script()).run(key, 7, range(trial, trial + 1), counts)
        assert list(counts) == [play(Machine(game, Log()), key, seeded(trial_seed(7, trial)), Script())]
