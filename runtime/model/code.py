"""Compiled rules as plain data: expressions, and the few flat instructions that the machine runs.

An expression in an instruction never waits for anything. Whatever rolls, asks or may do either is an
instruction of its own, so that a game can be stopped, copied and compared between any two of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from ..errors import Place


@frozen
class Expr:
    """`operands` are the expressions inside this one, in the order in which they are worked out."""

    operands: tuple[Expr, ...]

    def walk(self) -> Iterator[Expr]:
        pending: list[Expr] = [self]
        while pending:
            yield (expr := pending.pop())
            pending += expr.operands


@frozen
class Const(Expr):
    value: Any


@frozen
class Local(Expr):
    slot: int


@frozen
class Named(Expr):
    """A declared thing, or the one that its operands pick out: `ogre`, `square(2, 3)`."""

    key: str


@frozen
class Field(Expr):
    """A field of the first operand."""

    name: str


@frozen
class Apply(Expr):
    """One of the functions in `operations`."""

    operation: str


# The operations that change the world. Each stands alone in its instruction.
CHANGES = frozenset(
    {
        "new",
        "set",
        "attach",
        "end",
        "adjust",
        "count-down",
        "buy",
        "close-purchase",
        "release",
        "adopt",
        "set-out",
    }
)


@frozen
class When(Expr):
    """The second operand if the first is true, else the third. Also `and` and `or`."""


@frozen
class Stat(Expr):
    key: str


@frozen
class Call(Expr):
    """A rule that only works out a value."""

    key: str


@frozen
class Select(Expr):
    """`every` or `any`. The operands: the list, then the test, order and result for the item in `slot`."""

    slot: int
    is_any: bool


# All that an instruction can hold. The compiler has more sorts of `Expr`, and lowers them to these.
Lowered = Const | Local | Named | Field | Apply | When | Stat | Call | Select


def const(value: Any) -> Const:
    return Const((), value)


def local(slot: int) -> Local:
    return Local((), slot)


def apply(operation: str, *operands: Expr) -> Apply:
    return Apply(operands, operation)


NONE, TRUE, FALSE, EMPTY = const(None), const(True), const(False), const(())


@frozen(eq=False)
class _Instruction:
    """Works out `operands`, acts on them, and leaves its outcome in the local `slot`."""

    place: Place | None
    slot: int
    operands: tuple[Expr, ...]


@frozen(eq=False)
class Assign(_Instruction):
    pass


@frozen(eq=False)
class Say(_Instruction):
    """Skipped when nobody reads the log."""


@frozen(eq=False)
class Jump(_Instruction):
    target: int


@frozen(eq=False)
class Branch(_Instruction):
    """Goes on if the operand is true, else to `target`."""

    target: int


@frozen(eq=False)
class Switch(_Instruction):
    """Goes to the target whose number the operand is."""

    targets: tuple[int, ...]


@frozen(eq=False)
class Enter(_Instruction):
    key: str


@frozen(eq=False)
class Hear(_Instruction):
    """Enters the next hook in the local `queue` with the operands, or goes to `target` if none is left."""

    queue: int
    target: int


@frozen(eq=False)
class Return(_Instruction):
    pass


@frozen(eq=False)
class Wait(_Instruction):
    """Stops for a driver to answer the request that the operand builds."""


Instruction = Assign | Say | Jump | Branch | Switch | Enter | Hear | Return | Wait

# The first locals of every hook and modifier. The arguments of its event or stat follow.
HOLDER, HELD = 0, 1


@frozen(eq=False)
class Procedure:
    """A rule, event, hook, table or formula. Its last local takes the outcomes that nobody wants."""

    title: str
    parameters: int
    size: int
    instructions: tuple[Instruction, ...]
    is_hook: bool = False
    watched: frozenset[int] = frozenset()  # the locals that a tactic may read while it is under way
