"""Show how long work is getting on, and let Ctrl-C stop it with what it has."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

INTERRUPTED = 130

_QUIET_SECONDS = 0.5  # quick work shows no bar, and need not load one


@contextmanager
def stoppable(title: str, total: int | None) -> Iterator[Callable[[int], bool]]:
    """A service's `progress`. The first Ctrl-C asks it to stop, and a second one ends the command."""
    is_stopped, bar, began = False, None, time.monotonic()

    def stop(*_: object) -> None:
        nonlocal is_stopped
        is_stopped = True
        signal.signal(signal.SIGINT, handler)

    def progress(done: int) -> bool:
        nonlocal bar
        if time.monotonic() - began > _QUIET_SECONDS and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            if bar is None:
                columns = *Progress.get_default_columns(), MofNCompleteColumn()
                bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
                bar.add_task(title, total=total)
            bar.update(bar.task_ids[0], completed=done)
        return is_stopped

    with ExitStack() as stack:
        handler = signal.signal(signal.SIGINT, stop)
        stack.callback(signal.signal, signal.SIGINT, handler)
        yield progress
