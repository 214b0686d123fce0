"""Feed damaged inputs to our own readers, under a cap on memory and on the time of each. It needs Unix.

python tests/errors/fuzz.py                 100,000 inputs
python tests/errors/fuzz.py 500 saves       the first 500 for one reader
"""

import gc
import resource
import signal
import sys
import tempfile
import time
import traceback
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from errors.readers import READERS, attempt

MOST_BYTES = 1 << 30
MOST_SECONDS = 20  # of processor time; a damaged rule may take the million steps that a run is allowed


class TooSlow(BaseException):
    """No handler of the code under test catches this."""


def too_slow(*_):
    raise TooSlow


def fuzz(name, count):
    """Gives the number of faults. Each is shown once, with the number that makes its input again."""
    refused, slowest, faults, began = 0, 0, set(), time.process_time()
    for number in range(count):
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            refused += bool(attempt(name, number))
        except (Exception, TooSlow) as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            if (fault := (type(error), where.filename, where.lineno)) not in faults:
                print(
                    f"attempt({name!r}, {number}):", *traceback.format_exception(error, limit=-4), flush=True
                )
            faults.add(fault)
        slowest = max(slowest, MOST_SECONDS - signal.setitimer(signal.ITIMER_PROF, 0)[0])
    seconds = time.process_time() - began
    print(
        f"{name}: {count:,} inputs in {seconds:.0f} s, {refused:,} refused, the slowest {slowest:.1f} s, {len(faults)} faults",
        flush=True,
    )
    return len(faults)


if __name__ == "__main__":
    total, names = int(sys.argv[1]) if sys.argv[1:] else 100_000, sys.argv[2:] or READERS
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    gc.set_threshold(50_000)
    shares = sum(READERS[name].share for name in names)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        faults = sum(fuzz(name, total * READERS[name].share // shares) for name in names)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    sys.exit(bool(faults))
