"""The odds of the manual's hunt, worked out again from its rules with icepool."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pytest
from icepool import Die, d6
from odds.oracles import chances, example

SCORES = {"snare": 0, "strike": 1, "study": 2}
BOONS = ("deep-cut", "opening", "second-wind")
CLAWS = 1


class State(NamedTuple):
    vigor: int = 6
    wounds: int = 0
    hold: int = 0
    forward: int = 0
    shaken: bool = False


def band(total):
    return "miss" if total <= 6 else "weak-hit" if total <= 9 else "strong-hit"


def totals(state, move):
    return 2 @ d6 + SCORES[move] + state.forward - state.shaken


def after(state, move, total, spent, boons):
    vigor, wounds, hold, forward, shaken = state._replace(hold=state.hold - spent, forward=0)
    match move, band(total + spent):
        case "study", "strong-hit":
            hold += 3
        case "study", "weak-hit":
            hold += 1
        case "study", "miss":
            shaken = True
        case "snare", "strong-hit":
            forward = 2
        case "snare", "weak-hit":
            forward = 1
        case "snare", "miss":
            wounds += CLAWS
        case "strike", "strong-hit":
            vigor -= 2 + ("deep-cut" in boons)
            forward += "opening" in boons
            wounds -= "second-wind" in boons
        case "strike", "weak-hit":
            vigor, wounds = vigor - 2, wounds + CLAWS
        case "strike", "miss":
            wounds += CLAWS + 1
    return State(max(vigor, 0), min(max(wounds, 0), 4), min(hold, 3), forward, shaken)


def ending(state, rounds):
    return "win" if state.vigor == 0 else "down" if state.wounds == 4 else None if rounds else "nightfall"


@cache
def fixed(state, moves, boons):
    """Make these moves in order, and always spend all hold."""
    if end := ending(state, len(moves)):
        return Die([end])
    return totals(state, moves[0]).map(
        lambda total: fixed(after(state, moves[0], total, state.hold, boons), moves[1:], boons)
    )


@cache
def best(state, rounds):
    if end := ending(state, rounds):
        return Fraction(end == "win")
    return max(
        sum(
            chance
            * max(
                best(after(state, move, total, spent, boons), rounds - 1)
                for spent in range(state.hold + 1)
                for boons in combinations(BOONS, 2)
            )
            for total, chance in chances(totals(state, move)).items()
        )
        for move in SCORES
    )


@pytest.mark.parametrize("modifier", range(-2, 5))
def test_bands(modifier):
    score = min(max(modifier, -1), 3)  # -2 is -1 and shaken; +4 is +3 and forward
    held = {-2: "give shaken to Isa; ", 4: "give forward to Isa; "}.get(modifier, "")
    found = example("hunt").odds(f"set Isa.scores(bold) to {score}; {held}make(strike, Isa, boar)")
    assert found.chances == chances((2 @ d6 + modifier).map(band))


@pytest.mark.parametrize("opening", [(), ("study", "snare"), ("study",) * 3])
@pytest.mark.parametrize("boons", list(combinations(BOONS, 2)))
def test_fixed_answers(opening, boons):
    odds = example("hunt").odds("hunt(boar, Isa)", choose=opening, prefer=["strike", "3", "2", "1", *boons])
    assert odds.chances == chances(fixed(State(), (opening + ("strike",) * 6)[:6], boons))


def test_best_play():
    """The manual shows what `--best` gives, and its own test holds it to that."""
    assert f"{best(State(), 6)}  " in (Path(__file__).parents[2] / "docs/games.md").read_text("utf-8")
