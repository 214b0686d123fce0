"""What the tests of the manual's three games share."""

from fractions import Fraction
from functools import cache
from pathlib import Path

from rulebrew import dsl


@cache
def example(name):
    return dsl.load(Path(__file__).parents[2] / f"docs/examples/{name}.rules")


def chances(die):
    """Of an icepool die."""
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}
