"""Which files are rules, and which folder is their pack. Pytest always imports this: keep it light."""

import os
from collections.abc import Iterator
from pathlib import Path


def rules_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if is_rules_file(name))


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(".rules") and not name.startswith(".")


def holds_rules(folder: Path) -> bool:
    """In itself, and not only in its subfolders."""
    return any(map(is_rules_file, next(os.walk(folder), ("", [], []))[2]))


def outermost_pack(file: Path, root: Path | None) -> Path | None:
    """The highest folder above a file that holds rules, up to `root`."""
    above = (folder for folder in file.parents[1:] if root and folder.is_relative_to(root))
    return next(filter(holds_rules, reversed([file.parent, *above])), None)
