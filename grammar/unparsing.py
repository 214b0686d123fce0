"""Write syntax out again in one spelling, whatever its layout, letter case or comments were."""

from collections.abc import Iterable, Iterator

from . import syntax as s


def written(node: s.Node) -> str:
    """On one line. The lines of a block follow its heading, with semicolons between them."""
    head, *block = lines([node])
    return f"{head} {{{'; '.join(line.strip() for line in block)}}}" if block else head


def lines(nodes: Iterable[s.Node]) -> Iterator[str]:
    for node in nodes:
        for heading, body in _clauses(node):
            inner = list(lines(body))
            if len(inner) == 1 and not isinstance(node, s.AnonymousTrait | s.Choose):
                yield f"{heading}{' ' if isinstance(node, s.Row) else ', '}{inner[0]}"
            else:
                yield from (heading, *(f"  {line}" for line in inner))


def price(cost: int) -> str:
    return "◆" * cost if 0 < cost <= 5 else f"cost {cost}"


def _clauses(node: s.Node) -> list[tuple[str, tuple[s.Node, ...]]]:
    """Each heading of a line, with the block under it."""
    match node:
        case s.If():
            branches = [
                (f"{'else ' * bool(at)}if {written(test)}", body)
                for at, (test, body) in enumerate(node.branches)
            ]
            return branches + [("else", node.otherwise)] * bool(node.otherwise)
        case s.While():
            return [(f"while {written(node.test)}", node.body)]
        case s.Repeat():
            return [(f"repeat {written(node.times)} times", node.body)]
        case s.ForEach():
            return [(f"for each {written(node.selection)}", node.body)]
        case s.Hook():
            moment = "before" if node.before else "on"
            return [
                (f"{moment} {written(node.event)}{_whose(node.whose)}{_after('if', node.guard)}", node.body)
            ]
        case s.AnonymousTrait():
            return [(written(node.sentence), node.block.lines)]
        case s.Choose():
            return [(_chooser(node) + (f" {written(node.count)}" if node.count else ""), node.answers)]
        case s.Answer():
            return [(f"{node.name.key}{_after('if', node.guard)}", node.block.lines)]
        case s.Row():
            return [(f"{_commas(node.keys)}: {_commas(node.values)}".rstrip(), node.body)]
    return [(_statement(node) or _expression(node), ())]


def _statement(node: s.Node) -> str | None:
    match node:
        case s.Sentence(bracketed=True):
            return f"{written(node.verb)}({_commas(node.arguments)})"
        case s.Sentence():
            parts = (
                f"{one.label.key} {written(one.value)}" if isinstance(one, s.Argument) else written(one)
                for one in node.arguments
            )
            only = f" only on {' or '.join(map(written, node.only))}" * bool(node.only)
            return " ".join([written(node.verb), *parts]) + only
        case s.Quietly():
            return f"quietly {written(node.statement)}"
        case s.Let():
            return (
                f"let {node.name.key}{f': {written(node.type)}' if node.type else ''} = {written(node.value)}"
            )
        case s.Assign():
            verb, word = ("change", "by") if node.relative else ("set", "to")
            return f"{verb} {written(node.target)} {word} {written(node.value)}"
        case s.Say(value=value) | s.Result(value=value) | s.Expect(test=value):
            return f"{type(node).__name__.lower()} {written(value)}"
        case s.Step():
            return (
                f"{'>»'[node.count - 1]} {written(node.toward)}"
                + _after("on", node.who)
                + _after("from", node.source)
            )
        case s.Pick():
            return (
                f"{_chooser(node)} {node.name.key}"
                + _after("from", node.among)
                + _after("asking", node.question)
            )
        case s.Modifier():
            change = f"{node.operation} {written(node.amount)}{_after('type', node.type)}"
            return f"modify {written(node.stat)}{_whose(node.whose)} {change}{_after('if', node.guard)}"
        case s.Property():
            return f"{node.name.key}: {_values(node.values)}"
        case s.Field():
            bounds = _after("from", node.low) + _after("to", node.high) + _after("for each", node.keys)
            default = f" = {_values(node.default)}" if node.default else ""
            return f"{node.name.key}: {written(node.type)}{bounds}{default}"
        case s.Parameter():
            word = f"{node.word.key} " if node.word else ""
            return f"{word}({node.name.key}: {written(node.type)}{_after('=', node.default)})"
        case s.ActionLine():
            return "enhance " * node.enhances + written(node.effect) + " repeatedly" * node.repeats
    return None


def _expression(node: s.Node) -> str:
    match node:
        case s.Name():
            return node.key
        case s.Ref():
            return ".".join(part.key for part in node.parts)
        case s.Type():
            return "list of " * node.lists + written(node.name)
        case s.Number():
            return str(node.value)
        case s.Decimal():
            return node.digits
        case s.Text():
            return (
                '"'
                + "".join(one if isinstance(one, str) else f"{{{written(one)}}}" for one in node.parts)
                + '"'
            )
        case s.Dice():
            return node.notation.replace("df", "dF").replace("#", "{}").format(*map(written, node.values))
        case s.List():
            return f"[{_commas(node.items)}]"
        case s.Range():
            return f"[{written(node.low)} to {written(node.high)}]"
        case s.Band(low=low, high=high):
            ends = f"{high} or less" if low is None else f"{low}+" if high is None else f"{low} to {high}"
            return str(low) if low == high else ends
        case s.Member():
            return f"{written(node.owner)}.{node.name.key}"
        case s.Argument():
            return f"{node.label.key}: {written(node.value)}"
        case s.Call():
            return f"{written(node.callee)}({_commas(node.arguments)})"
        case s.Prefix(operator="("):
            return f"({written(node.operand)})"
        case s.Prefix():
            return node.operator + " " * node.operator[0].isalpha() + written(node.operand)
        case s.Of():
            return f"{node.word.key} of {written(node.operand)}"
        case s.Chain():
            rest = zip(node.operators, node.operands[1:], strict=True)
            return written(node.operands[0]) + "".join(_after(sign, operand) for sign, operand in rest)
        case s.Compare():
            return written(node.left) + _after(node.operator, node.right)
        case s.Has():
            return written(node.holder) + _after("has", node.held) + _after("from", node.source)
        case s.Conditional():
            return f"if {written(node.test)} then {written(node.then)} else {written(node.otherwise)}"
        case s.Selection():
            return (
                written(node.name)
                + _after("in", node.among)
                + _after("where", node.where)
                + _after("sorted by", node.order)
            )
        case s.Query():
            return f"{node.quantifier} {written(node.selection)}{_after('giving', node.giving)}"
    return node.span.text


def _after(word: str, node: s.Node | None) -> str:
    return f" {word} {written(node)}" if node else ""


def _commas(nodes: Iterable[s.Node]) -> str:
    return ", ".join(map(written, nodes))


def _values(nodes: Iterable[s.Node]) -> str:
    return ", ".join(
        f"{one.label.key} = {written(one.value)}" if isinstance(one, s.Argument) else written(one)
        for one in nodes
    )


def _whose(whose: s.Whose) -> str:
    return (
        _after("as", whose.role)
        + _after("of", whose.of)
        + f" priority {whose.priority}" * bool(whose.priority)
    )


def _chooser(node: s.Choose | s.Pick) -> str:
    quietly = "quietly " * node.is_quiet
    return f"{written(node.chooser)} {quietly}chooses" if node.chooser else f"{quietly}choose"
