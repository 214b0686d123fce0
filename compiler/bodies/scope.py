"""The names in reach at one place in a procedure, and the way to check an expression there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from attrs import Factory, define

from ...grammar import syntax as s
from ...grammar.source import Span
from ...runtime.model import code
from ...runtime.model.code import HELD, HOLDER, Expr, apply, const, local
from .. import typed
from ..context import Context, Test
from ..loading.packs import Unit
from ..naming.shapes import Field, Parameter, Shape
from ..naming.symbols import Symbol
from ..types import (
    BROKEN,
    DICE,
    MIXED,
    NOTHING,
    NUMBER,
    THING,
    TRUTH,
    Type,
    Typed,
    convert,
    mismatch,
    settled,
)

# What a trait with no name takes from the rule that gives it. It is told whether to look among spare names.
Outer = Callable[[s.Name, bool], Typed | None]


_MOST_FAILED = 20  # so that a very long chain of `else if` stays quick to lint


class Check(Protocol):
    def __call__(self, node: s.Expression, wanted: Type | None = None, as_family: bool = False) -> Typed: ...


class Checker(NamedTuple):
    """The ways back up. The language is recursive, and with these the modules that check it need not be."""

    expression: Callable[..., Typed]  # a `Check`, after a scope
    block: Callable[[Scope, Iterable[s.Line]], typed.Block]
    result_of: Callable[[Context, Symbol], Type]
    anonymous_trait: Callable[[Scope, s.AnonymousTrait], Expr]


@define
class Variable:
    value: Typed
    span: Span | None = None  # None for one that the language provides, which `let` may hide
    may_widen: bool = False


@define
class Owner:
    """The thing whose declaration this is. Its fields are in reach by their bare names."""

    shape: Shape
    read: Callable[[str], Expr]


@define(slots=False, eq=False, repr=False)
class Scope:
    context: Context
    checker: Checker
    pack: Unit
    body: typed.Body
    variables: dict[str, Variable] = Factory(dict)
    spare: dict[str, Variable] = Factory(dict)  # the parameters that give way to any other meaning
    owner: Owner | None = None
    outer: Outer | None = None
    aliases: Mapping[str, s.Name] = Factory(dict)  # each stands for a name that has several meanings
    trait: Expr | None = None  # in the hooks of a trait or a duration
    label: str = ""  # what the log calls a trait with no name that is given from here
    exit: Expr = code.NONE  # what `stop` returns
    can_cancel: bool = False
    is_looping: bool = False
    rolled: s.Expression | None = None  # what comes straight after `roll`
    has_rolled: bool = False  # that turned out to be a held table with its values, and the roll is made
    defining: str = ""  # in `alarm: alarm`, the field that gives way to a declaration of its name
    only_calculates: bool = False  # in a field's formula
    can_expect: bool = False
    is_watching: bool = False  # in an invariant, whose reader has not seen which values its locals have
    is_expecting: bool = False
    is_narrating: bool = False
    is_unsure: bool = False  # its event or stat is unknown, and so are the names that it brings
    decision: tuple[Symbol, s.Choose | s.Pick] | None = (
        None  # in a declared one, with the choice that is open
    )
    results: list[tuple[typed.Return, Type]] | None = None  # where `result` is allowed, those so far

    @classmethod
    def open(cls, context: Context, pack: Unit, key: str, title: str) -> Scope:
        context.bodies[key] = body = typed.Body(key, title)
        return cls(context, context.checker, pack, body)

    def nested(self) -> Scope:
        inner = object.__new__(Scope)  # `evolve` would take a twentieth of the whole compilation
        inner.__dict__ = self.__dict__ | {"variables": dict(self.variables)}
        return inner

    def error(self, code: str, message: str, span: Span, help: str) -> Typed:
        self.context.report.error(code, message, span, help)
        return BROKEN

    @property
    def check(self) -> Check:
        """`expressions.check` in this scope. It adds no frame, as frames limit how deep rules can call."""
        return partial(self.checker.expression, self)

    def expect(self, node: s.Expression, wanted: Type, as_family: bool = False) -> Expr:
        return self.coerce(self.checker.expression(self, node, wanted, as_family), wanted, node.span)

    def test(self, node: s.Expression, failed: Sequence[Expr] = ()) -> Expr:
        """A condition. It is only tried if those in `failed` were false."""
        expr = self.expect(node, TRUTH)
        self.context.tests.append(Test(expr, node.span, tuple(failed[-_MOST_FAILED:])))
        return expr

    def value(self, node: s.Expression, wanted: Type | None = None, as_family: bool = False) -> Typed:
        """An expression of any type, so long as it has a value."""
        found = self.checker.expression(self, node, wanted, as_family)
        if found.type is NOTHING:
            self.coerce(found, MIXED, node.span)
            return BROKEN
        return found

    def let(self, name: s.Name, value: Typed, *, may_widen: bool = True) -> int:
        earlier = self.variables.get(name.key)
        if earlier and earlier.span:
            help = f"to give it another value, write `set {name.text} to …`"
            self.context.report.twice(f"the name `{name.text}`", name.span, earlier.span, help)
        slot = self.declare(name, settled(value.type))
        self.variables[name.key].may_widen = may_widen
        return slot

    def declare(self, name: s.Name, type: Type, fixed: str = "") -> int:
        slot = self.body.slot()
        self.variables[name.key] = Variable(Typed(local(slot), type, fixed), name.span)
        return slot

    def provide(self, name: str, expr: Expr, type: Type, *, can_change: bool = False) -> None:
        self.variables[name] = Variable(
            Typed(expr, type, "" if can_change else f"`{name}` is always the same here")
        )

    def take(self, parameters: Iterable[Parameter], fixed: str = "") -> None:
        """Make the next locals the procedure's parameters."""
        for parameter in parameters:
            names = self.spare if parameter.origin.gives_way(self.pack) else self.variables
            value = Typed(local(self.body.slot()), parameter.type, fixed)
            names[parameter.name] = Variable(value, parameter.node.name.span)
        self.body.parameters = self.body.size

    def take_this(self, shape: Shape) -> None:
        """For a formula of a thing, which gets the thing first."""
        self.body.parameters = self.body.size = 1
        self.own(shape, local(0))

    def take_holder(self) -> tuple[Expr, Expr]:
        """For a hook or a modifier, which gets its holder and how the trait is held."""
        self.body.parameters = self.body.size = 2
        return local(HOLDER), local(HELD)

    def own(self, shape: Shape, this: Expr) -> None:
        self.provide("this", this, shape.kind)
        self.owner = Owner(shape, lambda name: code.Field((this,), name))

    def variable(self, name: str) -> Typed | None:
        return self.variables[name].value if name in self.variables else None

    def source(self, wanted: Type = THING) -> Expr:
        """The `source` that is in reach, or `none`."""
        source = self.variable("source")
        return (source and convert(source, wanted)) or code.NONE

    def own_field(self, name: str, spare: bool = False) -> tuple[Expr, Field] | None:
        """A `spare` one gives way to any other meaning of its name."""
        if not self.owner or name == self.defining:
            return None
        field = self.owner.shape.field(name, self.pack)
        return (
            (self.owner.read(field.key), field)
            if field and field.origin.gives_way(self.pack) == spare
            else None
        )

    def words(self) -> list[str]:
        return [*self.variables, *self.spare, *(self.owner.shape.by_name(self.pack) if self.owner else ())]

    def coerce(self, value: Typed, wanted: Type, span: Span) -> Expr:
        expr = convert(value, wanted)
        if expr is None:
            message, help = mismatch(value.type, wanted, span.text)
            is_unrolled = value.type is DICE and wanted is NUMBER
            if is_unrolled and self.only_calculates:
                help = "a field never rolls; give a number, or make it a `dice` field and roll it in a rule"
            elif is_unrolled and isinstance(value.expr, code.Local):
                # Fixing each use would roll the dice again and again.
                help = f"put `roll` where `{span.text}` gets its value, or write `roll {span.text}` here"
            self.error("unrolled-dice" if is_unrolled else "wrong-type", message, span, help)
        return expr or code.NONE

    def calculation(
        self, expr: Expr, span: Span, what: str, help: str = "do that in a rule or a hook"
    ) -> Expr:
        self.context.calculations.append((expr, span, what, help))
        return expr

    def give_back(self, expr: Expr, span: Span, what: str) -> str:
        """Finish a formula, and give its key."""
        self.body.statements.append(typed.Return(span, self.calculation(expr, span, what)))
        return self.body.key

    def shared(self, expr: Expr, bindings: list[tuple[Expr, int]]) -> Expr:
        """`expr` in a form that can be used twice, once the bindings are put around its uses with `bound`."""
        if typed.is_simple(expr):
            return expr
        bindings.append((expr, slot := self.body.slot()))
        return local(slot)


def bound(bindings: list[tuple[Expr, int]], expr: Expr) -> Expr:
    for value, slot in reversed(bindings):
        expr = typed.Bind((value, expr), slot)
    return expr


def aspect_of_held(name: str) -> Expr:
    return apply("held", local(HELD), const(name))
