"""Expressions in English. A rule's `phrase:` line words its uses, and otherwise its name does."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from attrs import Factory, frozen

from ...compiler.context import Context, once
from ...compiler.diagnostics import with_article
from ...compiler.packs import plain_text
from ...compiler.shapes import kind_of, parameters_of, shape_of
from ...compiler.symbols import Symbol
from ...compiler.types import TRUTH, ListOf
from ...grammar import syntax as s
from ...grammar.source import Span
from ...grammar.unparsing import written
from ...grammar.walking import walk
from ...runtime.model import BUILT_IN
from .words import VERBS, after_one, joined, link, negated, owned, plain, plural, singular, spaced

_COMPARISONS = {
    "is": "is",
    "is not": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
}
_NO_NOUN = re.compile("who|at|by|against|to|from|with|on|left|held|seen|chosen|other|one|sort|[a-z]+[^e]ed")
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_OF = {
    "count": "the number of",
    "sum": "the total of",
    "random": "a random one of",
    "holders": "all who have",
    "path": "the path to",
}
_PROVIDED = {
    "none": "none",
    "true": "yes",
    "false": "no",
    "anyone": "anyone",
    "stacks": "the number of stacks",
}
_ASPECTS = {
    "stacks": "stacks of",
    "progress": "progress against",
    "power-level": "power level in",
    "duration": "duration of",
    "source": "source of",
}


@frozen
class Voice:
    """`terms` are the words for `holder`, `this` and any other names that are known here."""

    context: Context
    terms: Mapping[str, str] = Factory(dict)

    def meaning(self, node: s.Node) -> Symbol | None:
        return self.context.symbols.meanings.get(node.span)

    def noun(self, name: str, declared_at: Span | None = None) -> str:
        """A name that is no noun, such as `who`, `at` or `faced`, gives way to its type."""
        if not _NO_NOUN.fullmatch(name.casefold()):
            return spaced(name)
        types = _declared_types(self.context)
        type = types.get(declared_at or name.casefold(), "thing")
        if type in ("number", "truth", "text", "dice"):
            return f"{type} {name}" if type == "number" and name != "who" else spaced(name)
        return "one" if type == "thing" else spaced(type)

    def value(self, node: s.Node) -> str:
        if isinstance(node, s.Name | s.Member | s.Ref) and (symbol := self.meaning(node)):
            return (
                self.use(symbol, ()) if symbol.category in ("rule", "stat", "table") else self.title(symbol)
            )
        match node:
            case s.Name(key=key):
                return (
                    self.terms.get(key)
                    or _PROVIDED.get(key)
                    or f"the {self.noun(node.text, self.context.mentions.get(node.span))}".replace(
                        "the one", "that one"
                    )
                )
            case s.Text():
                return (
                    "“"
                    + "".join(one if isinstance(one, str) else f"[{self.value(one)}]" for one in node.parts)
                    + "”"
                )
            case s.Dice() if node.values:
                return node.notation.replace("#", "{}").format(
                    *(f"({self.value(one).strip('()')})" for one in node.values)
                )
            case s.List():
                items = list(map(self.value, node.items))
                return (
                    "/".join(items)
                    if items and all(one.lstrip("−").isdigit() for one in items)
                    else joined(items)
                )
            case s.Range():
                return f"{self.value(node.low)} to {self.value(node.high)}"
            case s.Member():
                return owned(self.value(node.owner), self.noun(node.name.text))
            case s.Argument():
                value = self.value(node.value)
                return f"{spaced(node.label.text)}{'' if value.lstrip('+−').isdigit() else ':'} {value}"
            case s.Call():
                return self._call(node)
            case s.Prefix():
                return self._prefix(node)
            case s.Of(word=word):
                return (
                    self.value(node.operand)
                    if word.key == "working"
                    else f"{_OF.get(word.key, f'the {word.key} of')} {self.value(node.operand)}"
                )
            case s.Chain() if node.operators[0] in _SIGNS:
                rest = zip(node.operators, node.operands[1:], strict=True)
                if self._is_list(node):
                    return self.value(node.operands[0]) + "".join(
                        f" {'and' if sign == '+' else 'without'} {self.value(one)}" for sign, one in rest
                    )
                return self.value(node.operands[0]) + "".join(
                    f" {_SIGNS[sign]} {self.value(one)}" for sign, one in rest
                )
            case s.Conditional():
                then, otherwise = self.value(node.then), self.value(node.otherwise)
                return f"{then} (or {otherwise} if {self.claim(node.test, holds=False)})"
            case s.Query(quantifier="every"):
                each = f"each {self.selection(node.selection)}"
                return f"{self.value(node.giving)} for {each}" if node.giving else each
            case s.Chain() | s.Compare() | s.Has() | s.Query():
                return f"whether {self.claim(node)}"
        return written(node)

    def _is_list(self, node: s.Node) -> bool:
        if isinstance(node, s.Chain | s.List):
            return isinstance(node, s.List) or any(map(self._is_list, node.operands))
        symbol = self.meaning(node.callee if isinstance(node, s.Call) else node)
        return bool(symbol) and isinstance(self.context.results.get(symbol), ListOf)

    def narration(self, text: s.Text) -> str:
        return "".join(one if isinstance(one, str) else self.value(one) for one in text.parts).rstrip(".")

    def claim(self, node: s.Node, holds: bool = True) -> str:
        """A test, as a clause with a verb."""
        match node:
            case s.Prefix(operator="not" | "(" as operator):
                return self.claim(node.operand, holds == (operator == "("))
            case s.Chain() if node.operators[0] in ("and", "or"):
                word = "and" if (node.operators[0] == "and") == holds else "or"
                parts = [self.claim(one, holds) for one in node.operands]
                is_mixed = any(f" {'or' if word == 'and' else 'and'} " in part for part in parts)
                return f"{',' * is_mixed} {word} ".join(parts)
            case s.Compare():
                return self._comparison(node, holds)
            case s.Query():
                return f"there is {'some' if holds else 'no'} {self.selection(node.selection)}"
            case s.Has():
                said = self._has(node)
            case s.Member() if not self.meaning(node):
                said = f"{self.value(node.owner)} {_as_predicate(node.name.text)}"
            case s.Name() if not self.meaning(node):
                said = f"it {_as_predicate(node.text)}"
            case _:
                said = self.value(node)
        return said if holds else negated(said)

    def _comparison(self, node: s.Compare, holds: bool) -> str:
        left, sign = self.value(node.left), node.operator
        if not holds:
            sign = s.OPPOSITE[sign]
        if isinstance(node.right, s.Name) and node.right.key == "none" and sign.startswith("is"):
            noun = left.removeprefix("the ")
            if "'s " in left or noun == left:
                return f"{left} {'is missing' if sign == 'is' else 'exists'}"
            return f"there is {f'no {noun}' if sign == 'is' else with_article(noun)}"
        if (
            isinstance(node.left, s.Of)
            and node.left.word.key == "count"
            and written(node.right) == "0"
            and sign in (">", "is", "<=")
        ):
            return f"there are {'any' if sign == '>' else 'none'} of {self.value(node.left.operand)}"
        kind = self.meaning(node.right)
        right = (
            with_article(spaced(kind.name.text))
            if kind and kind.category == "kind"
            else self.value(node.right)
        )
        return f"{left} {_COMPARISONS[sign]} {right}"

    def _has(self, node: s.Has) -> str:
        holder, held = self.value(node.holder), self.value(node.held)
        symbol = self.meaning(node.held.callee if isinstance(node.held, s.Call) else node.held)
        source = f" from {self.value(node.source)}" if node.source else ""
        if (
            symbol
            and kind_of(self.context, symbol).is_built_in("trait")
            and not isinstance(node.holder, s.List)
        ):
            return f"{holder} {'is' if self.is_adjective(symbol) else 'has'} {held}{source}"
        if isinstance(node.holder, s.List):
            return f"{held} is {joined(map(self.value, node.holder.items), 'or')}"
        return f"{held} is among {holder}" if plain(holder).endswith("s") else f"{holder} has {held}{source}"

    def selection(self, node: s.Selection) -> str:
        among = (
            f" {'from' if isinstance(node.among, s.Range) else 'among'} {self.value(node.among)}"
            if node.among
            else ""
        )
        where = f" where {self.claim(node.where)}" if node.where else ""
        return (
            self.noun(node.name.last.text, node.name.last.span)
            + among
            + where
            + (f", in order of {self.value(node.order)}" if node.order else "")
        )

    def _prefix(self, node: s.Prefix) -> str:
        inner = self.value(node.operand)
        match node.operator:
            case "(":
                return f"({inner})" if isinstance(node.operand, s.Chain) else inner
            case "not":
                return f"whether {self.claim(node)}"
            case "new":
                return f"a new {re.sub('(?<![a-z])the ', '', inner, count=1)}"
            case "roll" | "roll each":
                table = self.meaning(
                    node.operand.callee if isinstance(node.operand, s.Call) else node.operand
                )
                return (
                    f"a roll on {link(table.key, spaced(table.name.text))}"
                    if table and table.category == "table"
                    else inner
                )
        return _SIGNS[node.operator] + inner

    def _call(self, node: s.Call) -> str:
        if symbol := self.meaning(node.callee):
            return self.use(symbol, node.arguments)
        values, callee = [self.value(one) for one in node.arguments], node.callee
        name = (
            callee.key
            if isinstance(callee, s.Name)
            else callee.name.key
            if isinstance(callee, s.Member)
            else ""
        )
        if isinstance(callee, s.Member) and name in _ASPECTS:
            return owned(self.value(callee.owner), f"{_ASPECTS[name]} {values[0]}")
        if isinstance(callee, s.Member):
            return owned(
                self.value(callee.owner),
                f"{singular(spaced(callee.name.text))} for {values[0]}"
                if values[0].startswith("the ")
                else f"{values[0]} {singular(spaced(callee.name.text))}",
            )
        return {
            "max": f"the {'greater' if len(values) == 2 else 'greatest'} of {joined(values)}",
            "min": f"the {'lesser' if len(values) == 2 else 'least'} of {joined(values)}",
            "abs": f"the gap between {values[0].replace(' − ', ' and ')}"
            if values and values[0].count(" − ") == 1
            else f"the size of {joined(values)}",
            "remainder": f"the remainder of {' ÷ '.join(values)}",
            "copies": " lots of ".join(values),
        }.get(name, f"item {joined(values)} of {self.value(callee)}")

    def is_adjective(self, symbol: Symbol) -> bool:
        """As in the log, a plain condition is taken as one: "is dazed"."""
        is_plain = (
            symbol.category == "thing"
            and not symbol.node.parameters
            and not getattr(self._reads(symbol), "parts", None)
        )
        is_participle = symbol.name.key.endswith(("ed", "dead"))
        is_trait = kind_of(self.context, symbol).is_built_in("trait")
        return is_plain and (symbol.word == "condition" or (is_participle and is_trait))

    def _reads(self, symbol: Symbol) -> s.Node | None:
        setting = (
            shape_of(self.context, symbol).setting("reads") if symbol.category in ("thing", "kind") else None
        )
        return setting and setting.values[0]

    def title(self, symbol: Symbol) -> str:
        """A thing, a member or a kind, as the log would call it."""
        reads = self._reads(symbol)
        words = (reads and plain_text(reads)) or (
            symbol.name.text if self.is_adjective(symbol) else spaced(symbol.name.text)
        )
        return link(
            symbol.owner.key if symbol.owner else symbol.key,
            plural(words) if symbol.category == "kind" and not symbol.node.parameters else words,
        )

    def given(self, symbol: Symbol, arguments: Sequence[s.Node]) -> dict[str, s.Node]:
        """The value written for each parameter."""
        found: dict[str, s.Node] = {}
        for node in arguments:
            free = [one.node for one in parameters_of(self.context, symbol) if one.name not in found]
            if isinstance(node, s.Argument):
                label, node = node.label.key, node.value
                free = [one for one in free if one.word and one.word.key == label] or [
                    one for one in free if one.name.key == label
                ]
            found |= {one.name.key: node for one in free[:1]}
        return found

    def use(self, symbol: Symbol, arguments: Sequence[s.Node], *, is_sentence: bool = False) -> str:
        given = {
            name: node for name, node in self.given(symbol, arguments).items() if written(node) != "none"
        }
        return self.worded(
            symbol,
            {
                name: f"({self.value(node)})"
                if isinstance(node, s.Chain) and symbol in self.context.phrases and not self._is_list(node)
                else self.value(node)
                for name, node in given.items()
            },
            is_sentence=is_sentence,
        )

    def worded(self, symbol: Symbol, values: Mapping[str, str], *, is_sentence: bool = False) -> str:
        """A rule, a stat, a table or a thing with brackets, given the words for its values."""
        name, texts = link(symbol.key, spaced(symbol.name.text)), list(values.values())
        reads = self._reads(symbol)
        while isinstance(reads, s.Conditional):
            test = reads.test
            is_met = (
                isinstance(test, s.Compare)
                and test.operator == "is"
                and plain(values.get(written(test.left), "none")) == written(test.right)
            )
            reads = reads.then if is_met else reads.otherwise
        if phrase := self.context.phrases.get(symbol) or (
            reads if isinstance(reads, s.Text) and reads.parts else None
        ):
            named = {one.key for one in walk([phrase]) if isinstance(one, s.Name)}
            rest = {
                key: text
                for key, text in values.items()
                if key not in named and _little_word(symbol, key) == "as" and text[:1] != "“"
            }
            said = self._filled(symbol, phrase, values)
            return said + (self._tail(symbol, rest) if is_sentence else "")
        if is_sentence:
            first = next(iter(symbol.node.parameters), None)
            lead = f" {values[first.name.key]}" if first and first.name.key in values else ""
            return (
                name
                + lead
                + self._tail(
                    symbol, {key: text for key, text in values.items() if not first or key != first.name.key}
                )
            )
        if self.context.results.get(symbol) is TRUTH:
            verb = link(symbol.key, _as_predicate(symbol.name.text))
            return (
                f"{joined(texts)} {verb}"
                if symbol.name.key.startswith("are-")
                else " ".join([*(texts[:1] or ["it"]), verb, *([joined(texts[1:])] if texts[1:] else [])])
            )
        if symbol.category in ("thing", "kind"):
            return f"{name} ({', '.join(texts)})"
        is_someones = len(texts) == 1 and not re.search(r"\d", plain(texts[0])) and symbol.category != "table"
        return owned(texts[0], name) if is_someones else f"the {name}" + f" for {joined(texts)}" * bool(texts)

    def _filled(self, symbol: Symbol, phrase: s.Text, values: Mapping[str, str]) -> str:
        """The pack's own words link to the declaration. The slot of a value that was left out is dropped."""
        inner = Voice(
            self.context, dict.fromkeys((one.name.key for one in symbol.node.parameters), "\1") | dict(values)
        )
        parts = [part if isinstance(part, str) else inner.value(part) for part in phrase.parts]
        text = "".join(after_one(part) if before == "1" else part for before, part in pairwise(["", *parts]))
        text = re.sub("( (to|from|by|as|with|on|of|against))? ?\1('s)?", "", text)
        text = re.sub(r"\bit's\b", "its", text).strip()
        pieces = (
            re.sub("^(on|at|when|'s)( |$)", "", one.strip()) for one in phrase.parts if isinstance(one, str)
        )
        for words in sorted((one for one in pieces if len(one) > 2), key=len, reverse=True):
            if outside := re.match(rf"((?:[^\0]|\0[^\0]*\0[^\0]*\0)*?){re.escape(words)}", text):
                return outside[1] + link(symbol.key, words) + text[outside.end() :]
        return text if "\0" in text else link(symbol.key, text)

    def _tail(self, symbol: Symbol, values: Mapping[str, str]) -> str:
        words = {one.name.key: one.word.text if one.word else "" for one in symbol.node.parameters}
        is_built_in = symbol.pack.name == BUILT_IN
        return "".join(
            f" {spaced(words[key])} {text}"
            if words.get(key) or is_built_in
            else f", with {text} as the {spaced(key)}"
            for key, text in values.items()
        )


@once
def _declared_types(context: Context) -> dict[Span | str, str]:
    """Of each parameter by its place, and of each field by its name."""
    found: dict[Span | str, str] = {}
    for symbol in context.symbols.by_key.values():
        for node in (
            (*symbol.node.parameters, *symbol.node.keys, *(line for _, line in symbol.lines()))
            if symbol.parts
            else ()
        ):
            if isinstance(node, s.Parameter | s.Field):
                type = plural(node.type.name.last.key) if node.type.lists else node.type.name.last.key
                found[node.name.span] = type
                if isinstance(node, s.Field) or symbol.category in ("kind", "thing"):
                    found.setdefault(node.name.key, type)
    return found


def _little_word(symbol: Symbol, name: str) -> str:
    return next((one.word.text for one in symbol.node.parameters if one.name.key == name and one.word), "")


def _as_predicate(name: str) -> str:
    """`is-melee` and `sees-through` hold a verb, and `granted` needs one."""
    first = name.casefold().partition("-")[0]
    if first in VERBS or re.search("[^su]s$", first):
        return spaced(name)
    return f"{'has' if '-' in name and not name.endswith(('ed', 'ing')) else 'is'} {spaced(name)}"
