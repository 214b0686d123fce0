"""The values of the language as JSON."""

from typing import Any

from ...runtime.machine.things import Cells, spelled


def as_json(value: Any) -> Any:
    if isinstance(value, Cells):
        return {name: as_json(cell) for name, cell in zip(*value, strict=True)}
    if isinstance(value, tuple):
        return [as_json(item) for item in value]
    if value is None or isinstance(value, bool | str):
        return value
    return int(value) if isinstance(value, int) else spelled(value)
