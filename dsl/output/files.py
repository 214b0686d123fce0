"""Write a file so that a crash or a full disk leaves either all of the old text or all of the new."""

import errno
import os
import secrets
import shutil
from pathlib import Path


def write_text(path: Path, text: str) -> None:
    """Save `text` as UTF-8, with its line ends as they are. Raises OSError.

    A file that is already there keeps its permissions, and a link goes on pointing at it.
    """
    data = text.encode("utf-8")
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe must not be replaced
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        # Renaming would get round the protection that its owner asked for.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    # Not `tempfile`, whose files are private: a new file should get the user's usual permissions.
    draft = target.with_name(f".rulebrew-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
