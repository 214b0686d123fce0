"""`choose` between named answers, and `chooses … from` a list."""

from __future__ import annotations

from ...grammar import syntax as s
from ...runtime.machine.requests import Answer
from ...runtime.model import BUILT_IN, code
from ...runtime.model.code import Expr, apply, const, local
from .. import typed
from ..naming.symbols import among
from ..typed import Block
from ..types import BROKEN, NUMBER, TEXT, THING, Typed
from . import functions, lists
from .scope import Scope


def choose(scope: Scope, node: s.Choose) -> Block:
    lines: dict[str, s.Answer] = {}
    for line in node.answers:
        if isinstance(line, s.Answer) and lines.setdefault(line.name.key, line) is not line:
            scope.context.report.twice(f"the answer `{line.name.text}`", line.span, lines[line.name.key].span)
    if not lines:
        if not node.answers:
            scope.error("syntax", "This choice has no answers", node.span, "list them below it, indented")
        return []
    answers = [Answer(line.name.text, _description(scope, line)) for line in lines.values()]
    offered: Expr = const(tuple(answers))
    if any(line.guard for line in lines.values()):
        each = [
            _if_offered(scope, line, answer) for line, answer in zip(lines.values(), answers, strict=True)
        ]
        offered = apply("joined", *each)
    chosen, taken = local(scope.body.slot()), local(scope.body.slot())
    offered = apply("without", offered, taken) if node.count else offered
    asking = _decide(scope, node, _question(scope, node.question), offered, chosen.slot)
    bodies = [scope.checker.block(scope, line.block.lines) for line in lines.values()]
    # With an answer that is always on offer, one of them is sure to run.
    rest: Block = [] if node.count or all(line.guard for line in lines.values()) else bodies.pop()
    for answer, body in reversed(list(zip(answers, bodies, strict=False))):
        rest = [typed.If(node.span, apply("is", chosen, const(answer)), body, rest)]
    if not node.count:
        return asking + rest
    # One at a time, each done as it is chosen, until there are enough or none is left.
    span, count = node.span, local(scope.body.slot())
    goes_on = code.When(
        (apply("<", apply("count", taken), count), apply(">", apply("count", offered), const(0)), code.FALSE)
    )
    note = typed.Set(span, apply("+", taken, apply("list", chosen)), taken.slot)
    return [
        typed.Set(span, scope.expect(node.count, NUMBER), count.slot),
        typed.Set(span, code.EMPTY, taken.slot),
        typed.While(span, goes_on, [*asking, note, *rest], is_written=False),
    ]


def _description(scope: Scope, line: s.Answer) -> str:
    """An answer that only calls a rule is described by that rule's first sentence."""
    first, *rest = line.block.lines or [None]
    if line.block.description or rest or not isinstance(first, s.Sentence):
        return line.block.description
    called = scope.context.symbols.matches(scope.pack, first.verb, among("rule"))
    if len(called) != 1 or called[0].pack.name == BUILT_IN:
        return ""
    return "".join(called[0].node.block.description.partition(". ")[:2]).strip()


def _if_offered(scope: Scope, line: s.Answer, answer: Answer) -> Expr:
    if not line.guard:
        return const((answer,))
    test = scope.test(line.guard)
    return code.When(
        (scope.calculation(test, line.guard.span, "an answer's `if`"), const((answer,)), code.EMPTY)
    )


def pick(scope: Scope, node: s.Pick) -> Block:
    if (
        isinstance(node.among, s.Chain)
        and node.among.operators[0] == "or"
        and node.among.operands[-1].span.text.casefold() == "none"
    ):
        help = f"write `from [none] + {node.among.operands[0].span.text}`"
        scope.error("syntax", "`none` must be in the list to be on offer", node.among.span, help)
        scope.let(node.name, BROKEN)
        return []
    items, item = lists.items(scope, node.among)
    question = _question(scope, node.question) if node.question else const(f"Which {node.name.text}?")
    slot = scope.body.slot()
    asking = _decide(scope, node, question, functions.unless_empty(scope, items, item), slot)
    return [
        *asking,
        typed.Set(node.span, local(slot), scope.let(node.name, Typed(local(slot), item))),
    ]


def _question(scope: Scope, node: s.Expression) -> Expr:
    return scope.calculation(scope.expect(node, TEXT), node.span, "a question")


def _decide(scope: Scope, node: s.Choose | s.Pick, question: Expr, offered: Expr, slot: int) -> Block:
    """A decision with a single answer is not asked."""
    who, answers = local(scope.body.slot()), local(scope.body.slot())
    span, chooser = node.span, node.chooser
    asked: Block = [typed.Set(span, typed.request("decision", who, question, answers), slot)]
    if not node.is_quiet:
        asked.append(typed.Say(span, apply("tell-choice", who, local(slot))))
    return [
        typed.Set(span, scope.expect(chooser, THING) if chooser else code.NONE, who.slot),
        typed.Set(span, offered, answers.slot),
        typed.If(span, apply("rest", answers), asked, [typed.Set(span, apply("first", answers), slot)]),
    ]
