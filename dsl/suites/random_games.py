"""Try a pack's invariants in random games, and find what those games never set off."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from attrs import frozen

from ...compiler import watching
from ...compiler.catalogue import Catalogue
from ...compiler.compile import Compiled
from ...runtime.errors import Place
from ...runtime.machine.game import Game
from ...runtime.model.invariants import Invariant
from ...runtime.play.invariants import Break, RandomPlay
from .coverage import Unreached
from .unfired import unfired

# Unless told how many games to play, a test plays each scene once and then stops at either of these. Steps
# stand in for time, so that every computer plays the same games; this many take about a second.
_USUAL_STEPS = 300_000
_USUAL_GAMES_A_SCENE = 50


@frozen
class InvariantVerdict:
    tested: Path  # the pack, which may only use the one that states the invariant
    invariant: Invariant
    games: int
    broken: Break | None

    @property
    def name(self) -> str:
        return _name(self.invariant.title)


@frozen
class Trial:
    verdicts: tuple[InvariantVerdict, ...] = ()
    games: int = 0
    unfired: tuple[Unreached, ...] = ()
    notes: tuple[str, ...] = ()
    is_stopped: bool = False


def _name(title: str) -> str:
    return f'invariant "{title}"'


class RandomGames:
    def __init__(self, pack: Path, compiled: Compiled, catalogue: Catalogue) -> None:
        self.pack, self.compiled, self.catalogue = pack, compiled, catalogue

    def has_invariants(self, only: str = "") -> bool:
        return any(_matches(title, only) for title in watching.titles(self.compiled))

    def play(
        self,
        only: str = "",
        games: int | None = None,
        seed: int = 0,
        progress: Callable[[int], bool | None] | None = None,
    ) -> Trial:
        """`progress` is told how many games are done, and gives true to stop."""
        if games == 0 or not self.has_invariants(only):
            return Trial()
        watched = watching.watched(self.compiled)
        wanted = [invariant for invariant in watched.invariants if _matches(invariant.title, only)]
        reached: set[Place] | None = set() if games and games > 1 and not only else None
        player = RandomPlay(Game(watched.program, reached), watched.invariants, wanted, watched.changed)
        findings, played, is_stopped = player.findings, 0, False
        for game_seed in islice(player.seeds(seed), games) if games else _usual_seeds(player, seed):
            player.play(game_seed)
            played += 1
            if is_stopped := bool(progress and progress(played)):
                break
        verdicts = tuple(
            InvariantVerdict(
                self.pack, invariant, findings.games.get(invariant, 0), findings.breaks.get(invariant)
            )
            for invariant in watched.invariants
            if findings.games.get(invariant) or invariant in findings.breaks
        )
        notes = [
            f"The {_name(title)} is left out, as it does not fit this pack's changes: {error.message}."
            for title, error in watched.left_out
            if _matches(title, only)
        ]
        if wanted and not player.scenes:
            notes.append("No invariant that is left names a scene, so no game was played.")
        missed = []
        if reached is not None and played:
            missed = unfired(self.catalogue, watched.own, reached, findings)
        return Trial(verdicts, played, tuple(missed), tuple(notes), is_stopped)


def _matches(title: str, only: str) -> bool:
    return only.casefold() in _name(title).casefold()


def _usual_seeds(player: RandomPlay, first: int) -> Iterator[int]:
    scenes = len(player.scenes)
    for seed in player.seeds(first):
        is_enough = player.findings.steps > _USUAL_STEPS and seed >= first + scenes
        if is_enough or seed >= first + _USUAL_GAMES_A_SCENE * scenes:
            return
        yield seed
