"""Tell our files from those of firewalls, udev, Firebase and syrupy, which have the same endings."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...compiler.folders import is_rules_file, rules_files

_START = rb"(?im)(?:^|\r)(?:\xef\xbb\xbf)?"
_HEADING = rb'pack +[^\s=]+\s*(?:#.*)?$|uses +["\w]|(?:example|invariant) +(?:"|\xe2\x80\x9c)'
_DECLARATION = (
    rb"(?:rule|kind|table|tag|tree|event|stat|names|condition|effect|obstacle|action|thing|extend) +[^\s\"]"
)
_OURS = re.compile(_START + rb"(?:%b)" % _HEADING)
_PERHAPS_OURS = re.compile(_START + rb"(?:%b|%b)" % (_HEADING, _DECLARATION))
_OUR_SNAPSHOTS = re.compile(rb"# name: format\s+'rulebrew snapshots ")


def are_our_snapshots(file: Path) -> bool:
    return file.suffix == ".ambr" and _any_holds([file], _OUR_SNAPSHOTS)


def is_a_pack(folder: Path) -> bool:
    """It has rules of its own, and it has snapshots or something to test."""
    own = [path for path in folder.glob("*") if is_rules_file(path.name)]
    if own and any(map(are_our_snapshots, folder.glob("__snapshots__/*"))):
        return True
    # A virtual environment in the folder holds the shipped packs.
    below = (file for file in rules_files(folder) if "site-packages" not in file.relative_to(folder).parts)
    return _any_holds(own, _PERHAPS_OURS) and _any_holds(below, _OURS)


def _any_holds(files: Iterable[Path], pattern: re.Pattern[bytes]) -> bool:
    for file in files:
        with suppress(OSError):
            if file.is_file() and pattern.search(file.read_bytes()):
                return True
    return False
