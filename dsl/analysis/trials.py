"""Share the trials of a simulation among processes. Each trial has its own seed, so that changes nothing."""

import signal
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import get_context
from typing import Any

from ...runtime.machine.answers import Script, name_of
from ...runtime.machine.game import Game
from ...runtime.model import Program
from ...runtime.play.simulation import Simulator

ALONE_SECONDS = 0.5  # played without other processes, so that a short simulation starts none
_BATCH_SECONDS = 0.1

_worker: Simulator


class Trials:
    """`counts` holds what has been played so far, for each of `keys`."""

    def __init__(self, game: Game, script: Script, keys: Sequence[str], seed: int, trials: int) -> None:
        self.simulator = Simulator(game, script)
        self.keys = keys
        self.seed = seed
        self.trials = trials
        self.counts: list[Counter[Any]] = [Counter() for _ in keys]
        self._size = 1

    def run(self, jobs: int, progress: Callable[[int], None]) -> None:
        batches, began = self._batches(), time.perf_counter()
        for at, trials in batches:
            start = time.perf_counter()
            self.simulator.run(self.keys[at], self.seed, trials, self.counts[at])
            now = time.perf_counter()
            self._size = max(
                1, min(self._size * 2, int(len(trials) * _BATCH_SECONDS / max(now - start, 1e-6)))
            )
            progress(len(trials))
            if (
                jobs > 1
                and now - began > ALONE_SECONDS
                and sum(map(Counter.total, self.counts)) * 2 < self.trials * len(self.keys)
            ):
                return self._share(batches, jobs, progress)
        return None

    def _batches(self) -> Iterator[tuple[int, range]]:
        """The expressions take turns, so that an interrupted run has something for each."""
        done = 0
        while done < self.trials:
            trials = range(done, done := min(done + self._size, self.trials))
            yield from ((at, trials) for at in range(len(self.keys)))

    def _share(
        self, batches: Iterator[tuple[int, range]], jobs: int, progress: Callable[[int], None]
    ) -> None:
        script = self.simulator.script
        # A child inherits this, and so leaves Ctrl-C to its parent even while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            pool = get_context("spawn").Pool(
                jobs, _start, (self.simulator.machine.game.program, script.choices, script.prefer)
            )
        finally:
            signal.signal(signal.SIGINT, handler)
        with pool:
            pending: deque[tuple[int, Any]] = deque()

            def collect() -> None:
                at, task = pending.popleft()
                while not task.ready():  # Windows does not interrupt a wait that has no timeout
                    task.wait(0.2)
                counts, used, defaulted = task.get()
                self.counts[at].update(counts)
                script.add_used(*used)
                self.simulator.defaulted |= defaulted
                progress(counts.total())

            for at, trials in batches:
                pending.append((at, pool.apply_async(_play, (self.keys[at], self.seed, trials))))
                if len(pending) > 2 * jobs:
                    collect()
            while pending:
                collect()


def _start(program: Program, choices: Sequence[str], prefer: Sequence[str]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker = Simulator(Game(program), Script(choices, prefer))


def _play(key: str, seed: int, trials: range) -> tuple[Any, ...]:
    counts: Counter[Any] = Counter()
    _worker.run(key, seed, trials, counts)
    return counts, _worker.script.used(), dict.fromkeys(map(name_of, _worker.defaulted))
