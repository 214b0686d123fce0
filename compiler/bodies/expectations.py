"""`expect` lines, which show the values that they found when they fail."""

from __future__ import annotations

from fractions import Fraction

from attrs import evolve

from ...grammar import syntax as s
from ...grammar.walking import walk
from ...runtime.model import code
from ...runtime.model.code import Expr, apply, const, local
from .. import typed
from ..typed import Block
from ..types import MEASURE, NUMBER, TRUTH, Kind, Typed
from . import names, operators
from .scope import Scope


def expect(scope: Scope, node: s.Expect) -> Block:
    if not scope.can_expect:
        help = 'to stop a rule with a reason, write `refuse "…"`'
        scope.error("wrong-place", "`expect` only works in an example or an invariant", node.span, help)
    scope = evolve(scope, is_expecting=True)
    test = node.test
    parts = test.operands if isinstance(test, s.Chain) and test.operators[0] == "and" else (test,)
    return [statement for part in parts for statement in _Expectation(scope, part).statements()]


class _Expectation:
    def __init__(self, scope: Scope, node: s.Expression) -> None:
        self.scope = scope
        self.node = node
        self.before: Block = []
        self.seen: list[Expr] = []

    def statements(self) -> Block:
        test = self.test(self.node)
        named = (
            part.key for part in walk([self.node]) if isinstance(part, s.Name) and self.scope.is_watching
        )
        for name in dict.fromkeys(named):
            if (found := self.scope.variable(name)) and const(name) not in self.seen:
                self.seen += [const(name), found.expr]
        return [*self.before, typed.Set(self.node.span, apply("expect", test, *self.seen))]

    def test(self, node: s.Expression) -> Expr:
        scope = self.scope
        if isinstance(node, s.Prefix) and node.operator in ("not", "("):
            test = self.test(node.operand)
            return apply("not", test) if node.operator == "not" else test
        if isinstance(node, s.Compare):
            return self.comparison(node)
        if isinstance(node, s.Has):
            holder = scope.check(node.holder)
            if isinstance(holder.type, Kind):
                holder = holder._replace(expr=self.kept(holder.expr))
                traits = apply("traits", holder.expr, const(names.built_in_kind(scope, "trait").key))
                self.seen += [const(f"{node.holder.span.text}.traits"), traits]
            else:
                holder = self.watched(node.holder, holder)
            return operators.has(scope, node, holder).expr
        return scope.expect(node, TRUTH)

    def comparison(self, node: s.Compare) -> Expr:
        if isinstance(node.right, s.Decimal):
            left, (figure, scale) = self.scope.value(node.left), _figure(node.right)
            if left.type is not MEASURE:
                self.scope.check(node.right)
            right = Typed(const(figure), MEASURE)
        else:
            (left, right), scale = operators.sides(self.scope, node), 1
        left = self.watched(node.left, left)
        right = right if isinstance(right, Kind) else self.watched(node.right, right)
        is_written = (
            isinstance(right, Typed)
            and isinstance(right.expr, code.Const)
            and right.type in (MEASURE, NUMBER)
        )
        if left.type is MEASURE and is_written and node.operator.startswith("is"):
            left = Typed(apply("rounded", left.expr, const(scale)), MEASURE)
        if isinstance(node.right, s.Decimal) and left.type is not MEASURE:
            return code.TRUE
        return operators.comparison(self.scope, node, left, right).expr

    def watched(self, node: s.Expression, value: Typed) -> Typed:
        if isinstance(value.expr, code.Const | code.Named):
            return value
        expr = self.kept(value.expr)
        self.seen += [const(node.span.text), expr]
        return Typed(expr, value.type)

    def kept(self, expr: Expr) -> Expr:
        self.before.append(typed.Set(self.node.span, expr, slot := self.scope.body.slot()))
        return local(slot)


def _figure(node: s.Decimal) -> tuple[Fraction, int]:
    """The value, and one over its last digit's place: `33.3%` is to the nearest thousandth."""
    digits = node.digits.removesuffix("%")
    per = 100 if node.digits.endswith("%") else 1
    return Fraction(digits) / per, per * 10 ** len(digits.partition(".")[2])
