"""The answers that give the highest mean, for a chooser who can see the whole state."""

from collections.abc import Callable, Sequence
from operator import mul

from .chains import components, eliminated
from .nodes import Chance, Choice, Node

# Means are whole numbers of this fraction, since a float cannot tell all results apart, nor all chances.
_UNIT = 1 << 192
_ROUNDING = 1 << 64

# Where the graph or its solution is rough, a gain smaller than one part in this many is no gain.
_ROUGH = 10**12
_MOST_SWEEPING = 20_000_000


class Strategy:
    """`worth` values each node that leads nowhere. `never` is the worth of a loop with no way out.

    Of answers that are as good as each other, the earliest stands.
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        start: int,
        worth: Callable[[int], int],
        never: int,
        *,
        is_rough: bool = True,
    ) -> None:
        self.nodes = nodes
        self.is_rough = is_rough
        self.picks: dict[int, int] = {}  # for each choice, the number of its best answer
        self.never = never = never * _UNIT
        self.values = [
            never if isinstance(node, Chance | Choice) else worth(at) * _UNIT for at, node in enumerate(nodes)
        ]
        for component in components(nodes, start):
            node = self._node(component[0])
            if len(component) > 1 or component[0] in node.targets:
                self._solve_loop(component)
            elif isinstance(node, Chance):
                self.values[component[0]] = self._expected(node)
            else:
                self.picks[component[0]] = 0
                self._improve(component[0], node)

    def mean(self, number: int) -> float:
        return self.values[number] / _UNIT

    def chain(self) -> list[Node]:
        """The graph with each choice made."""
        return [self._row(at) if at in self.picks else node for at, node in enumerate(self.nodes)]

    def _node(self, number: int) -> Chance | Choice:
        node = self.nodes[number]
        assert isinstance(node, Chance | Choice)
        return node

    def _row(self, number: int) -> Chance:
        node = self._node(number)
        return node if isinstance(node, Chance) else Chance((node.targets[self.picks[number]],), (1,), 1)

    def _expected(self, row: Chance) -> int:
        return sum(map(mul, row.weights, map(self.values.__getitem__, row.targets))) // row.denominator

    def _improve(self, number: int, node: Choice) -> bool:
        before = self.picks[number]
        best = self.values[node.targets[before]]
        for at, target in enumerate(node.targets):
            if self.values[target] > best + self._tie(best):
                best, self.picks[number] = self.values[target], at
        self.values[number] = best
        return self.picks[number] != before

    def _tie(self, value: int) -> int:
        return (abs(value) + _UNIT // _ROUGH) // _ROUGH if self.is_rough else _ROUNDING

    def _solve_loop(self, component: list[int]) -> None:
        """Policy iteration. It starts from answers that leave the loop, and only a real gain changes one,
        so it never settles on waiting for ever."""
        choices = {number: node for number in component if isinstance(node := self.nodes[number], Choice)}
        self.picks |= dict.fromkeys(choices, 0)
        if not self._find_ways_out(component):
            return
        for _ in range(1_000):
            self._evaluate({number: self._row(number) for number in component})
            if not any([self._improve(number, node) for number, node in choices.items()]):  # noqa: C419
                return
        raise OverflowError

    def _find_ways_out(self, component: list[int]) -> bool:
        inside = set(component)
        sources: dict[int, list[tuple[int, int]]] = {}
        for number in component:
            for at, target in enumerate(self._node(number).targets):
                sources.setdefault(target, []).append((number, at))
        reached = [target for target in sources if target not in inside]
        for target in reached:
            for number, at in sources.get(target, ()):
                if number in inside:
                    inside.remove(number)
                    reached.append(number)
                    if number in self.picks:
                        self.picks[number] = at
        return not inside

    def _evaluate(self, rows: dict[int, Chance]) -> None:
        values = self.values
        if solved := eliminated(rows, rounding=True):
            for number, row in reversed(solved.items()):
                values[number] = self._expected(row) if row.denominator else values[number]
            return
        self.is_rough = True
        for number in rows:
            values[number] = 0 if values[number] == self.never else values[number]  # nearer to the answer
        for _ in range(_MOST_SWEEPING // sum(len(row.targets) for row in rows.values()) + 50):
            is_settled = True
            for number, row in reversed(rows.items()):
                old, values[number] = values[number], self._expected(row)
                is_settled &= abs(values[number] - old) <= self._tie(old) // 1_000
            if is_settled:
                return
        raise OverflowError
