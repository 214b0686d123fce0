"""The values of the language as JSON, and as the API gives them."""

from typing import Any, TypeAlias

from ...runtime.machine.things import Cells, spelled

Value: TypeAlias = "int | bool | str | tuple[Value, ...] | None"


def as_json(value: Any) -> Any:
    if isinstance(value, Cells):
        return {name: as_json(cell) for name, cell in zip(*value, strict=True)}
    if isinstance(value, tuple):
        return [as_json(item) for item in value]
    if value is None or isinstance(value, bool | str):
        return value
    return int(value) if isinstance(value, int) else spelled(value)


def value_of(value: Any) -> Value:
    if isinstance(value, tuple):
        return tuple(map(value_of, value.values if isinstance(value, Cells) else value))
    if value is None or isinstance(value, bool):
        return value
    return int(value) if isinstance(value, int) else str(spelled(value))
