from lark import Lark
from rulebrew.grammar.parser import GRAMMAR, STARTS


def test_the_grammar_is_lalr_with_no_conflict():
    strict = Lark(GRAMMAR.read_text("utf-8"), parser="lalr", lexer="basic", start=STARTS, strict=True)
    assert not any(rule.options.priority for rule in strict.rules)
