"""The driver that plays seeded games with random answers, while invariants watch them."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

from attrs import Factory, define, frozen

from ..errors import MAX_STEPS, RuleError
from ..machine.answers import labels_of
from ..machine.game import Game
from ..machine.interpreter import Machine, too_deep
from ..machine.log import Log
from ..machine.requests import Answer, Decision, Done, Heard, Roll
from ..machine.world import World
from ..model import BUILT_IN
from ..model.invariants import AT_DECISIONS, AT_THE_END, Invariant, Scene
from .driver import roll, seeded
from .random_answers import Novelty, RandomAnswers

_GAIN = f"{BUILT_IN}.gain"


@frozen
class Break:
    """A game as far as the moment when an invariant failed, or when the game could not go on."""

    invariant: Invariant
    scene: Scene
    seed: int
    answers: tuple[str, ...]
    log: tuple[str, ...]
    error: RuleError


@define
class Findings:
    games: dict[Invariant, int] = Factory(dict)  # how many each has watched
    breaks: dict[Invariant, Break] = Factory(dict)  # the first of each
    traits: set[str] = Factory(set)  # the keys of those that were given or held
    answers: set[str] = Factory(set)  # the named answers that were chosen
    steps: int = 0  # a measure of the work done that is the same on every computer


class RandomPlay:
    """The seed of a game picks its scene, dice and answers. Only the `wanted` invariants watch.

    `game` must stop at the events that they hear, and `changed` holds the keys that answers lean toward.
    """

    def __init__(
        self,
        game: Game,
        invariants: Sequence[Invariant],
        wanted: Sequence[Invariant],
        changed: Container[str],
    ) -> None:
        self.game = game
        self.wanted = wanted
        self.findings = Findings(dict.fromkeys(wanted, 0))
        self.novelty = Novelty(game.opening(), changed)
        # A game that cannot go on counts against the first invariant that names its scene.
        self.owners: dict[Scene, Invariant] = {}
        for invariant in invariants:
            for scene in invariant.scenes:
                self.owners.setdefault(scene, invariant)
        self.scenes = list(self.owners)

    def seeds(self, first: int) -> Iterator[int]:
        """The seeds from `first` whose games an unbroken invariant would watch, while there are any."""
        seed = first
        while any(map(self._watchers, self.scenes)):
            if self._watchers(self.scene_of(seed)):
                yield seed
            seed += 1

    def scene_of(self, seed: int) -> Scene:
        return self.scenes[seed % len(self.scenes)]

    def _watchers(self, scene: Scene) -> list[Invariant]:
        broken = self.findings.breaks
        return [
            invariant for invariant in self.wanted if invariant.holds_in(scene) and invariant not in broken
        ]

    def play(self, seed: int) -> None:
        scene = self.scene_of(seed)
        watchers = self._watchers(scene)
        for invariant in watchers:
            self.findings.games[invariant] += 1
        playthrough = _Playthrough(self.game, scene, seed, self.findings)
        try:
            playthrough.play(watchers, RandomAnswers(seed, self.novelty))
        except RuleError as error:
            if error.code == "refused" and playthrough.chosen:
                error.help = (
                    "only answers on offer were taken, so keep this move off the offer with `if` or `where`"
                )
            playthrough.record(self.owners[scene], error)
        self.findings.steps += MAX_STEPS - playthrough.machine.fuel


class _Playthrough:
    def __init__(self, game: Game, scene: Scene, seed: int, findings: Findings) -> None:
        self.scene, self.seed, self.findings = scene, seed, findings
        self.log = Log()
        self.machine = Machine(game, self.log)
        self.onlooker = World(game)  # checks run in it, so that they use none of the game's steps
        self.tallies: dict[Invariant, tuple[Any, ...]] = {}  # of those that still watch
        self.chosen: list[tuple[Sequence[Any], Any]] = []

    def play(self, watchers: Sequence[Invariant], choose: RandomAnswers) -> None:
        machine, face = self.machine, seeded(self.seed)
        for invariant in watchers:
            self._run(invariant, invariant.start, machine.game.opening(), ())
        request: Any = machine.start(self.scene.body)
        while not isinstance(request, Done):
            value = None
            try:
                if isinstance(request, Heard):
                    self._hear(request)
                elif isinstance(request, Roll):
                    value = roll(request, face, self.log)
                else:
                    value = self._decide(request, choose)
            except RuleError as error:
                raise machine.located(error) from None
            request = machine.advance(value)
        self._check(AT_THE_END, ())
        for entries in machine.held.values():
            self.findings.traits.update(held.trait.template.blueprint.key for held in entries)

    def _hear(self, heard: Heard) -> None:
        if heard.channel == _GAIN:
            who, gained, *_ = heard.arguments
            brought = (held.trait for held in self.machine.held.get(who, ()))
            self.findings.traits.update(trait.template.blueprint.key for trait in (gained, *brought))
        self._check(heard.channel, heard.arguments)

    def _decide(self, decision: Decision, choose: RandomAnswers) -> Any:
        self._check(AT_DECISIONS, ())
        answer = choose(decision)
        self.chosen.append((decision.answers, answer))
        if isinstance(answer, Answer):
            self.findings.answers.add(answer.name)
        return answer

    def _check(self, channel: str, arguments: Sequence[Any]) -> None:
        for invariant in list(self.tallies):
            for key in invariant.checks.get(channel, ()):
                if invariant in self.tallies:
                    self._run(invariant, key, self.machine, (*arguments, *self.tallies[invariant]))

    def _run(self, invariant: Invariant, key: str, world: World, arguments: Sequence[Any]) -> None:
        onlooker = self.onlooker
        onlooker.records, onlooker.held, onlooker.made = world.records, world.held, world.made
        onlooker.refuel()
        try:
            self.tallies[invariant] = onlooker.registry.formulas[key](onlooker, [*arguments])
        except (RuleError, RecursionError) as error:
            self.tallies.pop(invariant, None)
            self.record(
                invariant, self.machine.located(error if isinstance(error, RuleError) else too_deep())
            )
        self.findings.steps += MAX_STEPS - onlooker.fuel

    def record(self, invariant: Invariant, error: RuleError) -> None:
        if invariant not in self.findings.breaks:
            answers = tuple(labels_of(offered)[offered.index(answer)] for offered, answer in self.chosen)
            log = tuple(self.log.text())
            self.findings.breaks[invariant] = Break(invariant, self.scene, self.seed, answers, log, error)
