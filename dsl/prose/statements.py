"""Statements in English, as orders: "move the target two steps toward stunned"."""

import re
from collections.abc import Iterable, Sequence
from typing import assert_never

from attrs import evolve

from ...grammar import syntax as s
from ...grammar.unparsing import written
from ...grammar.walking import plain_text, walk
from ...runtime.model import BUILT_IN
from . import claims, clauses, phrases
from .values import Voice
from .words import joined, spaced, without_links

_BARE = {"stop": "nothing more happens", "cancel": "it does not happen", "expire": "this ends"}

_HOLDING = {
    "per-source": "held once for each source",
    "old-duration": "given again, it keeps the old duration",
    "longer-duration": "given again, it keeps the longer duration",
}


def orders(voice: Voice, lines: Sequence[s.Line]) -> str:
    """A name that `let` gives to a short calculation is replaced by that calculation."""
    said: list[str] = []
    steady = _steady_lets(lines)
    for at, line in enumerate(lines):
        if (
            isinstance(line, s.Let)
            and at in steady
            and " roll" not in f" {written(line.value)}"
            and len(without_links(value := voice.value(line.value))) < 40
        ):
            voice = evolve(voice, terms={**voice.terms, line.name.key: value})
        elif isinstance(line, s.Statement) and not (isinstance(line, s.Say) and len(lines) > 1):
            said.append(order(voice, line))
    is_long = any("," in without_links(item) or " and " in item for item in said)
    return "; then ".join(said) if is_long else joined(said) if said else "nothing happens"


def _steady_lets(lines: Sequence[s.Line]) -> set[int]:
    """The place of each `let` whose calculation would still give the name's value at each use of the name."""
    steady: set[int] = set()
    # What is known of the lines after the one in hand.
    assigned: set[str] = set()
    last_uses: dict[s.Name, int] = {}
    next_act = len(lines)
    for at, line in reversed(list(enumerate(lines))):
        if isinstance(line, s.Let):
            parts = list(walk([line.value]))
            reads_the_game = any(isinstance(part, s.Member | s.Call | s.Has | s.Query) for part in parts)
            is_overtaken = reads_the_game and next_act < last_uses.get(line.name, at)
            if not is_overtaken and assigned.isdisjoint([line.name.key, *map(written, parts)]):
                steady.add(at)
        for part in walk([line]):
            if isinstance(part, s.Assign):
                assigned.add(written(part.target))
            elif isinstance(part, s.Name):
                last_uses.setdefault(part, at)
            elif isinstance(part, s.Sentence | s.Step):
                next_act = at
    return steady


def order(voice: Voice, node: s.Statement) -> str:
    match node:
        case s.Sentence():
            return _sentence(voice, node)
        case s.Step():
            who = voice.value(node.who) if node.who else "the target"
            return f"move {who} {('one step', 'two steps')[node.count - 1]} toward {voice.value(node.toward)}"
        case s.Quietly():
            return order(voice, node.statement)
        case s.Let():
            return f"take {voice.value(node.value)} as the {spaced(node.name.text)}"
        case s.Assign():
            return _assignment(voice, node)
        case s.Say():
            return (
                re.sub("^(The|An?|It) ", lambda word: word[0].lower(), voice.narration(node.value))
                if isinstance(node.value, s.Text)
                else f"tell {voice.value(node.value)}"
            )
        case s.Result():
            return f"the result is {voice.value(node.value)}"
        case s.If():
            branches = [
                f"if {claims.claim(voice, test)}, {orders(voice, body)}" for test, body in node.branches
            ]
            return "; otherwise, ".join(
                [*branches, *([orders(voice, node.otherwise)] if node.otherwise else [])]
            )
        case s.While():
            return f"for as long as {claims.claim(voice, node.test)}, {orders(voice, node.body)}"
        case s.Repeat():
            return f"{voice.value(node.times)} times over, {orders(voice, node.body)}"
        case s.ForEach():
            return f"for each {voice.selection(node.selection)}, {orders(voice, node.body)}"
        case s.Choose():
            answers = (_answer(voice, part) for part in node.answers if isinstance(part, s.Answer))
            several = f" {voice.value(node.count)} of" if node.count else ""
            return f"{_chooser(voice, node)}{several} {joined(answers, 'and' if several else 'or')}"
        case s.Pick():
            return f"{_chooser(voice, node)} the {spaced(node.name.text)} from {voice.value(node.among)}"
        case s.AnonymousTrait():
            who, *rest = node.sentence.arguments
            inner = evolve(voice, terms={**voice.terms, "holder": voice.value(who)})
            does = "; ".join(
                clauses.clause(inner, line) for line in node.block.lines if isinstance(line, s.Clause)
            )
            lasting = "".join(
                f" {until(voice, argument.value)}"
                for argument in rest
                if isinstance(argument, s.Argument) and argument.label.key == "until"
            )
            words = (line.values[0] for line in node.block.lines if isinstance(line, s.Property))
            return f"{voice.value(who)} gains this{lasting}{holding(words)}: {does}"
        case s.Prefix():
            return (
                f"make {voice.value(node)}"
                if voice.value(node).startswith("a roll")
                else f"roll {voice.value(node)}"
            )
        case s.Expect() | s.Broken():
            return written(node)
        case _:
            assert_never(node)


def holding(values: Iterable[s.Expression]) -> str:
    """In brackets, what the values of `held:` and `keeps:` lines say, where that is not the default."""
    said = [_HOLDING[word.key] for word in values if isinstance(word, s.Name) and word.key in _HOLDING]
    return f" ({'; '.join(said)})" if said else ""


def until(voice: Voice, duration: s.Expression) -> str:
    """A duration's `reads` line stands for the whole of "until …"."""
    entry = voice.meaning(duration.callee if isinstance(duration, s.Call) else duration)
    if isinstance(duration, s.Conditional):
        then, otherwise = (until(voice, branch) for branch in (duration.then, duration.otherwise))
        return f"{then} if {claims.claim(voice, duration.test)}, and otherwise {otherwise}"
    if entry and entry.key == f"{BUILT_IN}.forever":
        return "until it is removed"
    has_words = (entry and entry.phrase) or (
        entry and any(isinstance(line, s.Property) and line.name.key == "reads" for line in entry.lines)
    )
    return voice.value(duration) if has_words else f"until {voice.value(duration)}"


def _answer(voice: Voice, node: s.Answer) -> str:
    guard = f"only if {claims.claim(voice, node.guard)}: " if node.guard else ""
    return f"“{spaced(node.name.text)}” ({guard}{orders(voice, node.block.lines)})"


def _chooser(voice: Voice, node: s.Choose | s.Pick) -> str:
    return f"{voice.value(node.chooser)} chooses" if node.chooser else "choose"


def _assignment(voice: Voice, node: s.Assign) -> str:
    target, value = node.target, node.value
    if not node.relative:
        is_truth = written(value) in ("true", "false")
        return (
            f"from now on {claims.claim(voice, target, written(value) == 'true')}"
            if is_truth
            else f"set {voice.value(target)} to {voice.value(value)}"
        )
    if isinstance(value, s.Prefix) and value.operator == "-":
        return f"lower {voice.value(target)} by {voice.value(value.operand)}"
    return f"add {voice.value(value).removeprefix('+')} to {voice.value(target)}"


def _sentence(voice: Voice, node: s.Sentence) -> str:
    entry, verb = voice.meaning(node.verb), node.verb.last.key
    if entry and entry.pack != BUILT_IN:
        return phrases.use(voice, entry, node.arguments, is_sentence=True)
    if verb == "stop" and node.arguments:
        return "stop there"
    if not node.arguments:
        return _BARE.get(verb, verb)
    first = node.arguments[0]
    if verb == "signal" and (event := voice.meaning(first.callee if isinstance(first, s.Call) else first)):
        given = phrases.given(voice, event, first.arguments if isinstance(first, s.Call) else ())
        said = clauses.occasion(voice, event, {name: voice.value(item) for name, item in given.items()})
        return (
            said.removeprefix("when ")
            if said.startswith("when ")
            else f"this counts as {said.partition(' ')[2]}"
        )
    if verb == "refuse":
        return f"that is not allowed ({plain_text(first) or voice.value(first)})"
    given = phrases.given(voice, entry, node.arguments) if entry else {}
    if verb == "give":
        trait = voice.meaning(first)
        who, what = voice.value(given["who"]), voice.value(given["gained"])
        said = f"{who} becomes {what}" if trait and voice.is_adjective(trait) else f"{who} gains {what}"
        level = f" at power level {voice.value(given['level'])}" if "level" in given else ""
        return said + level + (f" {until(voice, given['lasting'])}" if "lasting" in given else "")
    if verb in ("remove", "expire") and "giver" in given:
        return f"end {voice.value(first)} from {voice.value(given['giver'])} on {voice.value(given['who'])}"
    if verb in ("remove", "expire"):
        return (
            "this ends"
            if written(first) == "this"
            else f"end {voice.value(first)} on {voice.value(given['who'])}"
        )
    parts = (
        f"{argument.label.text} {voice.value(argument.value)}"
        if isinstance(argument, s.Argument)
        else voice.value(argument)
        for argument in node.arguments
    )
    return " ".join([verb, *parts])
