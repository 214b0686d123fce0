"""Processes that run jobs, so that a long one holds up no other and can be cancelled."""

import asyncio
import gc
import signal
import traceback
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from .jobs import Jobs, Json

_DIED = "The process that was working this out has died, perhaps short of memory."


class Worker:
    """It runs one job at a time, and starts when it is first needed."""

    def __init__(self, root: Path, is_one_file: bool) -> None:
        self._arguments = root, is_one_file
        self._lock = asyncio.Lock()
        self._process: Any = None
        self._pipe: Any = None
        self._is_cancelled = False

    async def do(self, job: str, request: Json) -> Json:
        async with self._lock:
            if self._process is None:
                context = get_context("spawn")
                self._pipe, theirs = context.Pipe()
                self._process = context.Process(target=_work, args=(theirs, *self._arguments), daemon=True)
                self._process.start()
                theirs.close()
            try:
                return await asyncio.to_thread(_exchange, self._pipe, job, request)
            except (EOFError, OSError):
                self._process.join()
                self._process, was_cancelled, self._is_cancelled = None, self._is_cancelled, False
                return {"cancelled": True} if was_cancelled else {"error": _DIED}

    def cancel(self) -> None:
        """End the job that is running, if any. The next one gets a new process."""
        if self._lock.locked() and self._process:
            self._is_cancelled = True
            self._process.kill()


def _exchange(pipe: Any, job: str, request: Json) -> Json:
    pipe.send((job, request))
    return pipe.recv()


def _work(pipe: Any, root: Path, is_one_file: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
    jobs = Jobs(root, is_one_file)
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            request = pipe.recv()
            try:
                answer = jobs.do(*request)
            except Exception:  # the page and its unsaved text must outlive a fault of ours
                traceback.print_exc()
                answer = {"error": "Rulebrew could not work this out. The terminal has the details."}
            pipe.send(answer)
