"""What a shipped declaration has gained and lost since format 1 of snapshots was released.

A format 1 snapshot of an `extend` holds the shipped lines too, and must not fail when they change.
`released.json` has each shipped declaration's lines as they were then. It is never edited.
"""

import json
from functools import cache
from pathlib import Path

from ...compiler import library
from ...compiler.catalogue import Catalogue, Entry
from ...compiler.cataloguing import catalogue_of
from . import recording
from .snapshots import tidied


def is_only_drift(catalogue: Catalogue, entry: Entry, stored: str, now: str) -> bool:
    """Whether two format 1 texts of an entry differ only where its shipped pack has changed it."""
    if entry.parts[0].pack in catalogue.own or entry.pack not in library.shipped():
        return False
    shipped = _shipped(entry.pack)
    then = set(_released().get(entry.key, ()))
    alone = shipped.entries.get(entry.key)
    today = set(tidied(recording.of_entry(shipped, alone, 1)).splitlines()) if alone else then
    return _without(stored, then - today) == _without(now, today - then)


def _without(text: str, unwanted: set[str]) -> list[str]:
    return [line for line in text.splitlines() if line not in unwanted]


@cache
def _shipped(pack: str) -> Catalogue:
    return catalogue_of(library.compile_together([library.shipped()[pack]], examples=False))


@cache
def _released() -> dict[str, list[str]]:
    return json.loads(Path(__file__).with_name("released.json").read_bytes())
