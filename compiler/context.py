"""What one compilation has found out and produced so far."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from ..grammar import syntax as s
from ..grammar.source import Span
from ..runtime.model import Blueprint, Clause, Declaration, Example, code
from .diagnostics import Report
from .loading.packs import Unit
from .naming.symbols import Symbol, Symbols
from .typed import Body
from .types import Type

Result = TypeVar("Result")


class Test(NamedTuple):
    """The condition of an `if`, a `while` or a `where`. After `else`, the earlier ones have `failed`."""

    expr: code.Expr
    span: Span
    failed: tuple[code.Expr, ...]


class Context:
    def __init__(
        self, units: list[Unit], report: Report, offered_by: Callable[[str, Unit], list[str]]
    ) -> None:
        self.units = units
        self.report = report
        self.symbols = Symbols(units, report, offered_by)
        self.memo: dict[Any, Any] = {}

        self.declarations: dict[str, Declaration] = {}
        self.blueprints: dict[str, Blueprint] = {}
        self.bodies: dict[str, Body] = {}
        self.examples: list[Example] = []
        self.top_level: list[Clause] = []
        self.all_clauses: list[Clause] = []
        self.listed_kinds: set[str] = set()
        self.events: set[str] = set()

        # Expressions that may only calculate, each with what it is and how to mend it.
        self.calculations: list[tuple[code.Expr, Span, str, str]] = []

        self.views: dict[Symbol, str] = {}  # the rules with a `view:` line, and its title
        self.phrases: dict[Symbol, s.Text] = {}

        # What the lints read.
        self.tests: list[Test] = []
        self.mentions: dict[Span, Span] = {}  # where a local or a field is used, and where it is named
        self.calls: dict[str, set[str]] = {}  # the procedures that each calls, and the stats that it reads
        self.acting: dict[str, str] = {}  # the procedures that do more than calculate, each with one deed
        self.checks: dict[Symbol, str] = {}  # the rules with a `check:` line, and its severity

        # The result type of each rule, stat and table. See `rules.result_of`.
        self.results: dict[Symbol, Type] = {}
        self.under_way: dict[Symbol, Callable[[], Type]] = {}
        self.guessed: dict[Symbol, set[Type]] = {}

    def pack_of(self, span: Span) -> Unit:
        return next(unit for unit in self.units if any(file.source is span.source for file in unit.files))


def once(function: Callable[..., Result]) -> Callable[..., Result]:
    """Work something out when it is first needed, so that declarations can stand in any order.

    It is kept in the `memo` of the first argument.
    """

    @wraps(function)
    def remembered(context: Any, *arguments: Any) -> Result:
        key = (function, *arguments)
        if key not in context.memo:
            context.memo[key] = function(context, *arguments)
        return context.memo[key]

    return remembered
