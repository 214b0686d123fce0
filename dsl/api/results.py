"""What the API gives back, and what it raises."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import click
from attrs import field, frozen

from ...compiler import diagnostics
from ...compiler.compile import CompileError
from ...runtime.errors import RuleError
from ...runtime.machine.things import Cells, spelled
from .. import reports

Value: TypeAlias = "int | bool | str | tuple[Value, ...] | None"


@frozen(kw_only=True)
class Diagnostic:
    """`str()` of one is what `rulebrew check` prints."""

    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    help: str
    file: str | None
    line: int | None
    column: int | None
    _text: str = field(repr=False, alias="text")

    def __str__(self) -> str:
        return self._text


class RulesError(Exception):
    """The rules do not compile, or cannot go on. `log` is what had been narrated by then."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...], log: tuple[str, ...] = ()) -> None:
        super().__init__(diagnostics, log)
        self.diagnostics = diagnostics
        self.log = log

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


@frozen(kw_only=True)
class Run:
    """`warnings` tell of faces and answers that were given and never used."""

    result: Value
    log: tuple[str, ...]
    seed: int | None
    warnings: tuple[str, ...] = ()


@frozen(kw_only=True)
class Odds:
    """The chance of each result, in their order. A figure is a Fraction where it is exact.

    For a result that is true or false, `mean` is the chance of true. `trials` and `seed` are a simulation's.
    """

    chances: Mapping[Value, Fraction | float]
    mean: Fraction | float | None
    unresolved: float = 0.0
    trials: int | None = None
    seed: int | None = None
    warnings: tuple[str, ...] = ()


def value_of(value: Any) -> Value:
    if isinstance(value, tuple):
        return tuple(map(value_of, value.values if isinstance(value, Cells) else value))
    if value is None or isinstance(value, bool):
        return value
    return int(value) if isinstance(value, int) else str(spelled(value))


def diagnostics_of(
    found: Iterable[diagnostics.Diagnostic], trail: Iterable[str] = ()
) -> tuple[Diagnostic, ...]:
    def public(one: diagnostics.Diagnostic) -> Diagnostic:
        fields: dict[str, Any] = reports.as_json(one) | {"help": str(one.help)}
        del fields["related"]
        return Diagnostic(**fields, text=click.unstyle(reports.render(one, trail)))

    return tuple(map(public, found))


def failure_of(error: RuleError, log: Iterable[str] = ()) -> RulesError:
    return RulesError(diagnostics_of([diagnostics.Diagnostic.of(error)], error.trail), tuple(log))


@contextmanager
def public_errors() -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        raise RulesError(diagnostics_of(error.diagnostics)) from None
    except RuleError as error:
        raise failure_of(error) from None
