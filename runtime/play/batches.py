"""Play a simulation in batches that workers can share. Each trial has a seed, so that changes nothing."""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from ..machine.answers import Script, name_of
from ..machine.game import Game
from ..model import Program
from .simulation import Simulator

ALONE_SECONDS = 0.5  # played without workers, so that a short simulation starts none
_BATCH_SECONDS = 0.1

Batch = tuple[int, range]  # which procedure, and which of its trials

_worker: Simulator


class Workers(NamedTuple):
    """`start` takes a function that each worker calls first, and its arguments."""

    size: int
    start: Callable[[Callable[..., None], tuple[Any, ...]], AbstractContextManager[Executor]]


class Trials:
    """`counts` holds what has been played so far, for each of `keys`."""

    def __init__(self, game: Game, script: Script, keys: Sequence[str], seed: int, trials: int) -> None:
        self.simulator = Simulator(game, script)
        self.keys, self.seed, self.trials = keys, seed, trials
        self.counts: list[Counter[Any]] = [Counter() for _ in keys]
        self.has_lost_a_worker = False
        self.done = 0
        self._size = 1

    def run(self, workers: Workers | None) -> Generator[None, None, None]:
        """It pauses after each batch, and the caller may leave it there."""
        batches, began = self._batches(), time.perf_counter()
        for batch in batches:
            yield self._play(batch)
            is_long = time.perf_counter() - began > ALONE_SECONDS
            if workers and is_long and self.done * 2 < self.trials * len(self.keys):
                yield from self._share(batches, workers)
                workers = None

    def _batches(self) -> Iterator[Batch]:
        """The procedures take turns, so that an interrupted run has something for each."""
        done = 0
        while done < self.trials:
            trials = range(done, done := min(done + self._size, self.trials))
            yield from ((at, trials) for at in range(len(self.keys)))

    def _play(self, batch: Batch) -> None:
        (at, trials), start = batch, time.perf_counter()
        self.simulator.run(self.keys[at], self.seed, trials, self.counts[at])
        self.done += len(trials)
        fitting = int(len(trials) * _BATCH_SECONDS / max(time.perf_counter() - start, 1e-6))
        self._size = max(1, min(self._size * 2, fitting))

    def _share(self, batches: Iterator[Batch], workers: Workers) -> Iterator[None]:
        """If a worker dies, the batches that were out are played here, and so are the rest."""
        script, program = self.simulator.script, self.simulator.machine.game.program
        pending: deque[Batch] = deque()
        futures: deque[Future[Any]] = deque()
        try:
            with workers.start(_start_worker, (program, script.choices, script.prefer)) as pool:
                for at, trials in batches:
                    pending.append((at, trials))
                    futures.append(pool.submit(_play_in_worker, self.keys[at], self.seed, trials))
                    if len(futures) > 2 * workers.size:
                        yield self._collect(futures.popleft(), pending)
                while futures:
                    yield self._collect(futures.popleft(), pending)
        except (RuntimeError, OSError, MemoryError):  # a broken pool, or no room for a process or a thread
            self.has_lost_a_worker = True
            yield from map(self._play, pending)

    def _collect(self, future: Future[Any], pending: deque[Batch]) -> None:
        while not future.done():  # Windows does not interrupt a wait that has no timeout
            wait([future], 0.2)
        counts, used, defaulted, tactics = future.result()
        self.counts[pending.popleft()[0]].update(counts)
        self.done += counts.total()
        self.simulator.script.add_used(*used)
        self.simulator.defaulted |= defaulted
        self.simulator.tactics |= tactics


def _start_worker(program: Program, choices: Sequence[str], prefer: Sequence[str]) -> None:
    global _worker
    _worker = Simulator(Game(program), Script(choices, prefer))


def _play_in_worker(key: str, seed: int, trials: range) -> tuple[Any, ...]:
    counts: Counter[Any] = Counter()
    _worker.run(key, seed, trials, counts)
    return counts, _worker.script.used(), dict.fromkeys(map(name_of, _worker.defaulted)), _worker.tactics
