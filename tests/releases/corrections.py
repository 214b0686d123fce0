"""The lines of a release that a later one has corrected, each excused by name and with its reason.

`corrections/PACK.toml` holds those that follow from a corrected rule of that pack:

    [[snapshot]]
    file = "1/packs/frost.rules"
    name = "tag forceful"
    reason = "Why the released result was wrong."
"""

import tomllib
from pathlib import Path


def excused_snapshots(file):
    tables = (
        tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("corrections/*.toml")
    )
    corrections = [entry for table in tables for entry in table["snapshot"] if entry["file"] == file]
    assert all(entry["reason"] for entry in corrections)
    return {entry["name"] for entry in corrections}
