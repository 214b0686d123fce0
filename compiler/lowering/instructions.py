"""From the typed tree to flat instructions. Whatever may wait or change something gets one of its own."""

from collections.abc import Container, Iterator, Mapping
from typing import Any, assert_never

from attrs import evolve

from ...grammar.source import Span
from ...runtime.errors import Place
from ...runtime.model import BUILT_IN, code
from ...runtime.model.code import Expr, apply, const, local
from .. import typed
from ..diagnostics import place_of

_SCRATCH = -1  # until the size of the frame is known


class Procedures(Mapping[str, code.Procedure]):
    """Each is lowered when it is first needed, since one question uses little of a big pack."""

    def __init__(self, bodies: Mapping[str, typed.Body], inline: Container[str]) -> None:
        self._bodies = bodies
        self.inline = inline
        self._lowered: dict[str, code.Procedure] = {}

    def __getitem__(self, key: str) -> code.Procedure:
        if key not in self._lowered:
            self._lowered[key] = lower(self._bodies[key], self.inline)
        return self._lowered[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def lower(body: typed.Body, inline: Container[str]) -> code.Procedure:
    lowering = _Lowering(body, inline)
    if body.receipts is not None:
        lowering.emit(code.Assign, code.EMPTY, slot=body.receipts)
    lowering.block(body.statements)
    if not body.statements or not isinstance(body.statements[-1], typed.Return) or lowering.is_open:
        lowering.finish(code.NONE)
    last = lowering.size
    instructions = tuple(
        evolve(instruction, slot=last) if instruction.slot == _SCRATCH else instruction
        for instruction in lowering.instructions
    )
    return code.Procedure(
        body.title, body.parameters, last + 1, instructions, body.is_hook, frozenset(body.watched)
    )


class _Lowering:
    def __init__(self, body: typed.Body, inline: Container[str]) -> None:
        self.body = body
        self.inline = inline
        self.size = body.size
        self.instructions: list[code.Instruction] = []
        self.place: Place | None = None
        self.span: Span
        self.exits: list[int] = []  # the jumps that leave the innermost loop

    @property
    def is_open(self) -> bool:
        return not isinstance(self.instructions[-1], code.Return)

    def slot(self) -> int:
        self.size += 1
        return self.size - 1

    def emit(
        self, kind: type[code.Instruction], *operands: Expr, slot: int | None = None, **more: Any
    ) -> int:
        self.instructions.append(kind(self.place, _SCRATCH if slot is None else slot, operands, **more))
        return len(self.instructions) - 1

    def land(self, *jumps: int) -> None:
        """Point earlier jumps at the next instruction."""
        for at in jumps:
            self.instructions[at] = evolve(self.instructions[at], target=len(self.instructions))

    def block(self, block: typed.Block) -> None:
        for statement in block:
            self.span = span = statement.span
            self.place = None if span.source.name == BUILT_IN else place_of(span)
            self.statement(statement)

    def statement(self, statement: typed.Statement) -> None:
        match statement:
            case typed.Set():
                self.assign(statement.value, statement.slot)
            case typed.Say():
                self.emit(code.Say, self.value(statement.value))
            case typed.Return():
                self.finish(statement.value)
            case typed.If():
                self.choose(statement)
            case typed.While():
                start, place = len(self.instructions), self.place
                leave = self.emit(code.Branch, self.value(statement.value), target=0)
                outer, exits = self.exits, [leave]
                self.exits = exits if statement.is_written else outer
                self.block(statement.body)
                self.place = place
                self.emit(code.Jump, target=start)
                self.land(*exits)
                self.exits = outer
            case typed.Leave():
                self.exits.append(self.emit(code.Jump, target=0))
            case typed.Switch():
                switch = self.emit(code.Switch, self.value(statement.value), targets=())
                targets, ends = [], []
                for case in statement.cases:
                    targets.append(len(self.instructions))
                    self.block(case)
                    ends.append(self.emit(code.Jump, target=0))
                self.instructions[switch] = evolve(self.instructions[switch], targets=tuple(targets))
                self.land(*ends)
            case typed.Hear():
                queue = (
                    statement.value.slot
                    if isinstance(statement.value, code.Local)
                    else self.keep(statement.value).slot
                )
                hear = self.emit(code.Hear, *statement.arguments, slot=statement.slot, queue=queue, target=0)
                self.block(statement.after)
                self.emit(code.Jump, target=hear)
                self.land(hear)
            case _:
                assert_never(statement)

    def choose(self, statement: typed.If) -> None:
        skip = self.emit(code.Branch, self.value(statement.value), target=0)
        self.block(statement.then)
        if statement.otherwise:
            skip, other = self.emit(code.Jump, target=0), skip
            self.land(other)
            self.block(statement.otherwise)
        self.land(skip)

    def finish(self, result: Expr) -> None:
        if self.body.receipts is not None:
            result = self.keep(result)
            self.emit(code.Assign, apply("release", local(self.body.receipts)))
        elif isinstance(result, typed.Invoke) and result.key == self.body.key:
            # A rule that ends by calling itself is a loop, which exact odds can solve rather than cut off.
            for slot, value in enumerate([self.keep(operand) for operand in result.operands]):
                self.emit(code.Assign, value, slot=slot)
            self.emit(code.Jump, target=0)
            return
        self.emit(code.Return, self.value(result))

    def keep(self, expr: Expr) -> code.Local:
        self.assign(expr, slot := self.slot())
        return local(slot)

    def is_step(self, expr: Expr) -> bool:
        if isinstance(expr, typed.Invoke):
            return expr.key not in self.inline
        return isinstance(expr, typed.Request | typed.Bind) or (
            isinstance(expr, code.Apply) and expr.operation in code.CHANGES
        )

    def has_steps(self, *exprs: Expr) -> bool:
        return any(self.is_step(part) for expr in exprs for part in expr.walk())

    def assign(self, expr: Expr, slot: int | None) -> None:
        if isinstance(expr, typed.Bind):
            self.assign(expr.operands[0], expr.slot)
            self.assign(expr.operands[1], slot)
        elif isinstance(expr, typed.Request):
            self.emit(code.Wait, *self.values(expr.operands), slot=slot)
        elif isinstance(expr, typed.Invoke) and self.is_step(expr):
            self.emit(code.Enter, *self.values(expr.operands), slot=slot, key=expr.key)
        elif self.is_step(expr):
            self.emit(code.Assign, evolve(expr, operands=self.values(expr.operands)), slot=slot)
        else:
            self.emit(code.Assign, self.value(expr), slot=slot)

    def value(self, expr: Expr) -> Expr:
        """An expression that cannot wait, after the instructions that it needs."""
        if not expr.operands and not isinstance(expr, typed.Invoke):
            return expr
        if self.is_step(expr):
            return self.keep(expr)
        if isinstance(expr, code.When | code.Select) and self.has_steps(*expr.operands[1:]):
            place, span, slot = self.place, self.span, self.slot()
            self.block(self.spell_out(expr, slot))
            self.place, self.span = place, span
            return local(slot)
        operands = self.values(expr.operands)
        return (
            code.Call(operands, expr.key)
            if isinstance(expr, typed.Invoke)
            else evolve(expr, operands=operands)
        )

    def values(self, operands: tuple[Expr, ...]) -> tuple[Expr, ...]:
        """Operands are worked out left to right, so those before a step are kept in locals."""
        last = max((at for at, operand in enumerate(operands) if at and self.has_steps(operand)), default=0)
        return tuple(
            self.keep(operand) if at < last and not typed.is_simple(operand) else self.value(operand)
            for at, operand in enumerate(operands)
        )

    def spell_out(self, expr: code.When | code.Select, into: int) -> typed.Block:
        """The statements for an expression whose later parts run only sometimes, or many times."""
        span = self.span
        if isinstance(expr, code.When):
            test, then, otherwise = expr.operands
            return [typed.If(span, test, [typed.Set(span, then, into)], [typed.Set(span, otherwise, into)])]
        items, test, order, result = expr.operands
        left, pair = self.slot(), self.slot()
        found: typed.Block
        if expr.is_any:
            found = [typed.Set(span, code.TRUE, into), typed.Set(span, code.EMPTY, left)]
        else:
            item = result if order == code.NONE else apply("list", order, result)
            found = [typed.Set(span, apply("+", local(into), apply("list", item)), into)]
        block = [typed.Set(span, code.FALSE if expr.is_any else code.EMPTY, into)]
        block += typed.loop_over(span, items, left, expr.slot, [typed.If(span, test, found)])
        if order != code.NONE and not expr.is_any:
            key, value = (apply("at", local(pair), const(at)) for at in (0, 1))
            block.append(
                typed.Set(span, code.Select((local(into), code.TRUE, key, value), pair, False), into)
            )
        return block
