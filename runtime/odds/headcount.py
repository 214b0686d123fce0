"""Whether a run could make more `new` things than the limit allows, which renumbered states do not show."""

from collections.abc import Mapping, Sequence
from math import ceil

from ..errors import MAX_LIST_LENGTH
from .chains import components
from .nodes import Chance, Made, Node
from .strategy import Strategy

# If no state expects more than M to come, then the chance of over 30 M is under 30 / e^29, or one in 10^11
# (Khas'minskii's lemma). That is less than is cut off elsewhere.
_TIMES_THE_MEAN = 30
_RARE = 1 << 50


def may_pass_limit(chain: Sequence[Node], start: int, made: Mapping[int, Made], at_start: int) -> bool:
    """`chain` has no choices left, and `made` says how many things the steps from each node make."""
    longest = [0] * len(chain)  # the most that is made from each node on, outside loops
    looping: list[int] = []
    for component in components(chain, start):
        targets = {target for number in component for target in _row(chain, number).targets}
        most = max(longest[target] for target in targets)
        if component[0] in targets:
            looping += [number for number in component if number in made]
        elif component[0] in made:
            most += made[component[0]].most
        for number in component:
            longest[number] = most
    in_loops = _most_expected(chain, start, {number: made[number] for number in looping}) if looping else 0
    return at_start + longest[start] + _TIMES_THE_MEAN * in_loops > MAX_LIST_LENGTH


def _most_expected(chain: Sequence[Node], start: int, made: Mapping[int, Made]) -> float:
    """Give each thing a rare chance to end the game with a huge prize, and the mean prize counts them."""
    nodes, prize = [*chain, None], len(chain)
    for number, (_, mean) in made.items():
        targets, weights, denominator = _row(chain, number)
        scaled = [*(weight * _RARE << 20 for weight in weights), denominator * ceil(mean * (1 << 20))]
        nodes[number] = Chance((*targets, prize), scaled, sum(scaled))
    strategy = Strategy(nodes, start, lambda number: _RARE if number == prize else 0, 0)
    return max(map(strategy.mean, made)) + max(most for most, _ in made.values())


def _row(chain: Sequence[Node], number: int) -> Chance:
    row = chain[number]
    assert isinstance(row, Chance)
    return row
