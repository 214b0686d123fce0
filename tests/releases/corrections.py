"""The lines of a release that a later one has corrected, each excused by name and with its reason.

`corrections/PACK.toml` holds those that follow from a corrected rule of that pack:

    [[snapshot]]
    file = "1/packs/frost.rules"
    name = "tag forceful"
    reason = "Why the released result was wrong."

A `[[surface]]` entry is the same, and its `name` covers the lines that start with it.
"""

import tomllib
from pathlib import Path


def excused(sort, file):
    paths = Path(__file__).parent.glob("corrections/*.toml")
    entries = [entry for path in paths for entry in tomllib.loads(path.read_text("utf-8")).get(sort, ())]
    assert all(entry["reason"] for entry in entries)
    return {entry["name"] for entry in entries if entry["file"] == file}
