"""Store the snapshots that the test service has recorded."""

from ..services.test import Update
from ..suites import snapshots
from ..suites.snapshots import SnapshotFileError
from . import files


def store(update: Update) -> None:
    """Merge them with those that another process has stored meanwhile. Raises SnapshotFileError."""
    suite, changes, path = update.suite, update.changes, update.suite.stored.path
    before = suite.updated(suite.stored, {})
    try:
        path.parent.mkdir(exist_ok=True)
        while True:
            now = snapshots.read(path)
            base = now if now.format else suite.stored
            theirs, merged = suite.updated(base, {}), snapshots.written(suite.updated(base, changes), base)
            if any(theirs.get(name) not in (before.get(name), ours) for name, ours in changes.items()):
                raise SnapshotFileError(files.both_kept(path, files.keep_beside(path, merged)))
            if files.replace(path, now.source, merged):
                return
    except OSError as error:
        raise SnapshotFileError(f"{path} cannot be written: {error.strerror}.") from None
