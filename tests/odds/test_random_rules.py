"""Random small rules: exact odds, best play and simulation against playing out every throw and answer."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import count
from random import Random

import pytest
from rulebrew.runtime.dice.notation import faces_of
from rulebrew.runtime.machine.answers import Script
from rulebrew.runtime.machine.interpreter import Machine
from rulebrew.runtime.machine.log import Log
from rulebrew.runtime.odds.exact import odds
from rulebrew.runtime.play.driver import play, seeded
from rulebrew.runtime.play.simulation import Simulator, trial_seed

WORLD = """
kind creature
  hp: number from 0 to 9 = 5
  scars: number = 0
creature troll
stat armor (who: creature) = 1
event struck (who: creature, amount: number)
  change who.hp by -amount
  if who.scars < 2, change who.scars by 1
rule scars-of (who: creature)
  result roll d1 * who.scars
duration brief
  on struck
    if roll d2 is 1, expire
condition guarded
  modify armor by +1
  before struck, change amount by -1
rule half (n: number)
  say "halving {n}"
  result n / 2
rule throw (sides: number)
  result roll d(sides)
rule luck (n: number)
  if n > 1 and roll d2 is 2, result luck(n - 1) + 1
  result 0
"""


def number(random, depth=0):
    simple = ["a", "b", "1", "2", "troll.hp", "foe.hp", "armor(troll)", "roll d3", "roll 2d2kh1", "luck(2)"]
    if depth or random.random() < 0.5:
        return random.choice(simple)
    left, right = number(random, 1), number(random, 1)
    return random.choice(
        [
            f"({left} + {right})",
            f"max({left}, {right})",
            f"half({left} * {right})",
            "scars-of(troll)",
            f"(throw(3) + {left})",
            f"(if {left} > 1 then {right} else 0)",
            f"count of (every n in 1 to 2 where n < {left})",
            f"roll (min({left}, 1) * 0 + 1)d(2 + min(max(a, 0), 1))",
        ]
    )


def block(random, depth):
    lines = []
    for _ in range(random.randint(1, 2) if depth else 3):
        value = number(random)
        plain = [
            f"set a to {value}",
            f"change b by {value}",
            f"signal struck({random.choice(['troll', 'foe'])}, {value})",
            "give guarded to troll until brief",
            "set foe to new creature(hp: a)",
            f"if {value} is 2, result b",
        ]
        if depth > 1 or random.random() < 0.6:
            lines.append(random.choice(plain))
            continue
        first, second = (["  " + line for line in block(random, depth + 1)] for _ in range(2))
        lines += random.choice(
            [
                [f"if {value} >= 2", *first, "else", *second],
                ["repeat 2 times", *first],
                [
                    "choose",
                    "  this",
                    *("  " + line for line in first),
                    "  that",
                    *("  " + line for line in second),
                ],
            ]
        )
    return lines


def random_rule(random):
    lines = [
        "let a = 1",
        "let b = 0",
        "let foe = new creature",
        *block(random, 0),
        "result a + b + troll.hp - foe.hp",
    ]
    return WORLD + "rule game\n" + "".join(f"  {line}\n" for line in lines)


class Fork(Exception):
    pass


class Replay:
    """Gives the play driver the faces and answers of one path, and stops it where the path ends."""

    def __init__(self, path, chooses):
        self.path, self.chooses = list(path), chooses

    def take(self, options, is_choice):
        if not self.path:
            raise Fork(options, is_choice)
        return self.path.pop(0)

    def face(self, die):
        return self.take(faces_of(die), False)

    def answer(self, decision, position):
        return (self.take(decision.answers, True), position) if self.chooses else None


def enumerated(game, key, chooses, allowance, path=()):
    """Raises StopIteration once `allowance` runs out."""
    next(allowance)
    replay = Replay(path, chooses)
    try:
        return Counter({play(Machine(game, Log()), key, replay.face, replay): Fraction(1)})
    except Fork as fork:
        options, is_choice = fork.args
    branches = [enumerated(game, key, chooses, allowance, (*path, option)) for option in options]
    if is_choice:
        return max(branches, key=mean)
    return Counter({value: chance / len(branches) for value, chance in sum(branches, Counter()).items()})


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def small_rule(compiled, seed):
    """The first random rule that has few enough ways to go, with its results under the best answers."""
    random = Random(seed)
    while True:
        game, key = compiled(random_rule(random), "game")
        with suppress(StopIteration):
            return game, key, enumerated(game, key, True, iter(range(400)))


@pytest.mark.parametrize("seed", range(40))
def test_odds_equal_playing_out_every_throw(compiled, seed):
    game, key, best = small_rule(compiled, seed)
    found = odds(game, key, Script())
    assert {value: found.chance(value) for value in found.weights} == enumerated(game, key, False, count())
    assert odds(game, key, Script(), best=lambda _: True).mean == mean(best)


@pytest.mark.parametrize("seed", range(10))
def test_simulation_agrees_with_exact_odds(compiled, seed):
    game, key, _ = small_rule(compiled, seed)
    found, counts, trials = odds(game, key, Script()), Counter(), 1500
    Simulator(game, Script()).run(key, seed, range(trials), counts)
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
