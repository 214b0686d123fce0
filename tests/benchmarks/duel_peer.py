"""The duel of `duel.rules` in icepool, as cached recursion. Prints the chance that the first fighter wins."""

from functools import cache

from icepool import Die, Reroll, d

DAMAGE = 2 @ d(6) + 4
SECOND = Die([DAMAGE, 0])


@cache
def duel(first, second):
    """From the first fighter's turn. A round in which both miss changes nothing, and so is rolled again."""

    def after(blow):
        if blow == 0:
            return DAMAGE.map(lambda back: first > back and duel(first - back, second))
        return blow >= second or answer(first, second - blow)

    # Of 400 rounds, 260 open with a hit, 70 have only the answer hit, and the other 70 are rolled again.
    return Die([DAMAGE, 0, Reroll], times=[260, 70, 70]).map(after).simplify()


@cache
def answer(first, second):
    return SECOND.map(lambda back: first > back and duel(first - back, second)).simplify()


if __name__ == "__main__":
    print(duel(70, 100).probability(True))
