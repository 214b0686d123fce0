"""Store the snapshots that the test service has recorded."""

from syrupy.data import Snapshot, SnapshotCollection
from syrupy.extensions.amber.serializer import AmberDataSerializer

from ..services.test import Update
from ..suites import snapshots
from ..suites.snapshots import FORMAT, FORMAT_ENTRY, FORMAT_NAME, SnapshotFileError


def store(update: Update) -> None:
    """The file is read afresh, as another process may have written others. Raises SnapshotFileError."""
    path = update.suite.stored.path
    collection = SnapshotCollection(location=str(path))
    collection.add(Snapshot(name=FORMAT_ENTRY, data=AmberDataSerializer.serialize(f"{FORMAT_NAME} {FORMAT}")))
    for name, text in update.suite.updated(snapshots.read(path), update.changes).items():
        collection.add(Snapshot(name=name, data=f"'''\n{text}\n'''"))
    try:
        path.parent.mkdir(exist_ok=True)
        AmberDataSerializer.write_file(collection)
    except OSError as error:
        raise SnapshotFileError(f"{path} cannot be written: {error.strerror}.") from None
