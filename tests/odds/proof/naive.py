"""Replay `run` down every path, die by die: nothing is merged, renumbered, dropped or collapsed.

The paths make a tree, and each question about the odds is a few lines of arithmetic on it.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from attrs import Factory, define
from rulebrew.runtime.dice.notation import faces_of
from rulebrew.runtime.errors import RuleError
from rulebrew.runtime.machine.answers import name_of
from rulebrew.runtime.machine.interpreter import Machine
from rulebrew.runtime.machine.log import Log
from rulebrew.runtime.machine.things import spelled
from rulebrew.runtime.play.driver import play


class TooManyPaths(Exception):
    pass


class Result(NamedTuple):
    """As it is shown, so that true is not 1, and things are known by their names."""

    shown: str
    number: int | None

    @classmethod
    def of(cls, value):
        return cls(spelled(value), int(value) if isinstance(value, int) else None)


class Failure(NamedTuple):
    code: str
    message: str
    line: int

    @classmethod
    def of(cls, error):
        return cls(error.code, error.message, error.place.line)


@define
class Fork:
    """A die, or a decision with the names of its `answers`. Each branch is a Fork, a Result or a Failure."""

    width: int
    answers: tuple[str, ...] = ()
    kinds: frozenset[str] = frozenset()  # of the chooser
    is_tactical: bool = False  # a tactic chose its default
    branches: list = Factory(list)


class _Replay:
    """The dice and the script of one run. It takes the first branch that the tree lacks, or lacks part of."""

    def __init__(self, machine, root, path, asked):
        self.machine, self.path, self.asked = machine, path, asked
        self.fork, self.depth = root, 0

    def _take(self, options, **about):
        at = self.path[self.depth - 1][1] if self.depth else 0
        if self.depth == len(self.path):
            self.fork.branches.append(Fork(len(options), **about))
            self.path.append([self.fork.branches[at], 0])
        self.fork, taken = self.path[self.depth]
        self.depth += 1
        return options[taken]

    def face(self, die):
        return self._take(faces_of(die))

    def answer(self, decision, position):
        self.asked.add(self.machine.located(RuleError("", "")).place.line)
        kinds = decision.chooser.template.kinds if decision.chooser else frozenset()
        return self._take(
            decision.answers,
            answers=tuple(map(name_of, decision.answers)),
            kinds=kinds,
            is_tactical=bool(decision.tactic),
        ), position


def tree_of(game, key, most_paths, watch, asked):
    """`watch` is shown the machine at the end of each run, and `asked` gets the line of each decision."""
    root, path = Fork(1), []
    for _ in range(most_paths):
        machine = Machine(game, Log())
        replay = _Replay(machine, root, path, asked)
        try:
            end = Result.of(play(machine, key, replay.face, replay))
        except RuleError as error:
            end = Failure.of(error)
        replay.fork.branches.append(end)
        watch(machine)
        while path and path[-1][1] + 1 == path[-1][0].width:
            path.pop()
        if not path:
            return root.branches[0]
        path[-1][1] += 1
    raise TooManyPaths


def forks(tree):
    if isinstance(tree, Fork):
        yield tree
        for branch in tree.branches:
            yield from forks(branch)


def ends(tree):
    return [
        end for fork in forks(Fork(1, branches=[tree])) for end in fork.branches if not isinstance(end, Fork)
    ]


@define
class Policy:
    """Answers as `--choose`, `--prefer`, `--best` and `--chooser` are documented to, and notes what it did."""

    choices: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()
    is_best: bool = False
    chooser: str | None = None
    worth: object = lambda result: result.number
    defaults: set = Factory(set)
    offered: set = Factory(set)
    used: set = Factory(set)  # places in `choices + prefer`
    met: set = Factory(set)  # the ends that some way of answering the open decisions leads to

    def chances(self, tree, position=0):
        if not isinstance(tree, Fork):
            self.met.add(tree)
            return Counter({tree: Fraction(1)})
        if not tree.answers:
            found = Counter()
            for branch in tree.branches:
                found.update(
                    {end: chance / tree.width for end, chance in self.chances(branch, position).items()}
                )
            return found
        if settled := self._settled(tree, position):
            return self.chances(*settled)
        return max((self.chances(branch, position) for branch in tree.branches), key=self.merit)

    def merit(self, chances):
        """First the least chance of failing, and then the highest mean."""
        results = {end: chance for end, chance in chances.items() if isinstance(end, Result)}
        return sum(results.values()), sum(self.worth(end) * chance for end, chance in results.items())

    def _settled(self, fork, position):
        """The branch that is taken, and the position in `choices` after it. None if the decision is open."""
        self.offered.update(fork.answers)
        names = self.choices + self.prefer
        for place in [
            *range(len(self.choices))[position : position + 1],
            *range(len(self.choices), len(names)),
        ]:
            if names[place] in fork.answers:
                self.used.add(place)
                return fork.branches[fork.answers.index(names[place])], position + (place < len(self.choices))
        if self.is_best and (self.chooser is None or self.chooser in fork.kinds):
            return None
        if not fork.is_tactical:
            self.defaults.add(fork.answers[0])
        return fork.branches[0], position

    def openings(self, tree):
        """For each answer to the first open decision: the best answers up to the next roll, and the mean."""
        found, (first, position) = [], self._next_open(tree, 0)
        for name, branch in zip(first.answers, first.branches, strict=True) if first else ():
            names, (sure, mean) = [name], self.merit(self.chances(branch, position))
            fork, at = self._next_open(branch, position)
            while fork:
                merits = [self.merit(self.chances(onward, at)) for onward in fork.branches]
                names.append(fork.answers[best := merits.index(max(merits))])
                fork, at = self._next_open(fork.branches[best], at)
            found.append((tuple(names), round(float(mean), 9) if sure == 1 else None))
        return found

    def _next_open(self, tree, position):
        while isinstance(tree, Fork) and tree.answers:
            if not (settled := self._settled(tree, position)):
                return tree, position
            tree, position = settled
        return None, position
