"""Turn expressions into closures. Each takes the world and a frame's locals, and gives a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import code
from .listeners import modified
from .operations import OPERATIONS
from .primitives import PRIMITIVES
from .requests import Decision, Measure, Roll
from .things import order_of
from .world import World, no_field

if TYPE_CHECKING:
    from .game import Game

Closure = Callable[[Any, list[Any]], Any]

_FUNCTIONS = OPERATIONS | {"roll": Roll, "decision": Decision, "measure": Measure}


def link(expr: code.Expr, game: Game) -> Closure:
    match expr:
        case code.Const(value=value):
            return lambda world, locals: value
        case code.Local(slot=slot):
            return lambda world, locals: locals[slot]
        case code.Named(operands=(), key=key):
            thing = game.named(key)
            return lambda world, locals: thing
        case code.Named(operands=operands, key=key):
            template, arguments = game.templates[key], link_all(operands, game)
            return lambda world, locals: game.thing(template, tuple(arguments(world, locals)))
        case code.Field(operands=(owner,), name=name):
            return _field(owner, name, game)
        case code.When(operands=operands):
            test, then, otherwise = (link(operand, game) for operand in operands)
            return lambda w, locals: then(w, locals) if test(w, locals) else otherwise(w, locals)
        case code.Call(operands=operands, key=key):
            formulas, arguments = game.formulas, link_all(operands, game)
            return lambda world, locals: formulas[key](world, arguments(world, locals))
        case code.Stat():
            return _stat(expr, game)
        case code.Select():
            return _select(expr, game)
        case code.Apply(operands=operands, operation=operation) if operation in PRIMITIVES:
            return _primitive(PRIMITIVES[operation], operands, game)
        case code.Apply(operands=operands, operation=operation):
            return _operation(_FUNCTIONS[operation], operands, game)
    raise TypeError(f"{expr} should have been lowered to instructions")


def link_all(operands: tuple[code.Expr, ...], game: Game) -> Closure:
    """A closure that gives a fresh list of the operands' values. Short ones are spelled out for speed."""
    match operands:
        case (code.Local(slot=a),):
            return lambda world, locals: [locals[a]]
        case (code.Local(slot=a), code.Local(slot=b)):
            return lambda world, locals: [locals[a], locals[b]]
        case (code.Local(slot=a), code.Local(slot=b), code.Local(slot=c)):
            return lambda world, locals: [locals[a], locals[b], locals[c]]
    match [link(operand, game) for operand in operands]:
        case [first]:
            return lambda w, locals: [first(w, locals)]
        case [first, second]:
            return lambda w, locals: [first(w, locals), second(w, locals)]
        case [first, second, third]:
            return lambda w, locals: [first(w, locals), second(w, locals), third(w, locals)]
        case closures:
            return lambda w, locals: [closure(w, locals) for closure in closures]


def _operation(function: Callable[..., Any], operands: tuple[code.Expr, ...], game: Game) -> Closure:
    match operands:
        case (only,):
            first = link(only, game)
            return lambda world, locals: function(first(world, locals))
        case (code.Local(slot=a), code.Const(value=value)):
            return lambda world, locals: function(locals[a], value)
        case (code.Local(slot=a), code.Local(slot=b)):
            return lambda world, locals: function(locals[a], locals[b])
        case (left, code.Const(value=value)):
            first = link(left, game)
            return lambda world, locals: function(first(world, locals), value)
        case (left, right):
            first, second = link(left, game), link(right, game)
            return lambda world, locals: function(first(world, locals), second(world, locals))
    arguments = link_all(operands, game)
    return lambda world, locals: function(*arguments(world, locals))


def _primitive(function: Callable[..., Any], operands: tuple[code.Expr, ...], game: Game) -> Closure:
    if len(operands) == 2:
        first, second = (link(operand, game) for operand in operands)
        return lambda world, locals: function(world, first(world, locals), second(world, locals))
    arguments = link_all(operands, game)
    return lambda world, locals: function(world, *arguments(world, locals))


def _field(owner: code.Expr, name: str, game: Game) -> Closure:
    slot, find = (owner.slot, None) if isinstance(owner, code.Local) else (0, link(owner, game))

    def read(world: World, locals: list[Any]) -> Any:  # World.get, in line: nothing runs more often
        thing = find(world, locals) if find else locals[slot]
        try:
            return world.records.get(thing, thing.initial)[thing.slots[name]]
        except (AttributeError, KeyError):
            raise no_field(thing, name) from None

    return read


def _stat(expr: code.Stat, game: Game) -> Closure:
    key, formulas = expr.key, game.formulas
    channel, arguments = game.channels[key], link_all(expr.operands, game)

    def stat(world: World, locals: list[Any]) -> Any:
        values = arguments(world, locals)
        listeners = channel.listeners(world, values)
        base = formulas[key](world, values.copy())
        return modified(world, base, listeners, values) if listeners else base

    return stat


def _select(expr: code.Select, game: Game) -> Closure:
    slot, is_any = expr.slot, expr.is_any
    items, test, order, result = (link(operand, game) for operand in expr.operands)
    is_sorted = expr.operands[2] != code.NONE

    def select(world: World, locals: list[Any]) -> Any:
        found, keys = [], []
        among = items(world, locals)
        world.burn(len(among))
        for locals[slot] in among:
            if test(world, locals):
                if is_any:
                    return True
                found.append(result(world, locals))
                if is_sorted:
                    keys.append(order_of(order(world, locals)))
        if is_sorted:
            return tuple([found[index] for index in sorted(range(len(found)), key=keys.__getitem__)])
        return False if is_any else tuple(found)

    return select
