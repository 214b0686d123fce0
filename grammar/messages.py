"""Word a syntax error: what was being written, what went wrong, and what may come next."""

from collections.abc import Sequence
from difflib import get_close_matches

from .lexer import Token
from .source import Mistake

# The first word of a line, what that line is called, and a right one.
FORMS = {
    "◆": ("option", "◆ shove: on hit, push target by 1"),
    "cost": ("option", "cost 1 shove: on hit, push target by 1"),
    "+": ("upgrade", "+◆ slam: instead, push target by 3"),
    "on": ("hook", "on hit, deal 2 to target"),
    "before": ("hook", "before damaged, change amount by -5"),
    "modify": ("modifier", "modify to-hit by +2"),
    "let": ("`let`", "let total = roll d20 + 2"),
    "set": ("`set`", "set who.hp to 0"),
    "change": ("`change`", "change who.hp by -2"),
    "if": ("`if`", "if who.hp is 0"),
    "else": ("`else`", "else if who.hp < 5"),
    "while": ("`while`", "while who.hp > 0"),
    "repeat": ("`repeat`", "repeat 3 times"),
    "for": ("`for each`", "for each foe in enemies"),
    "choose": ("decision", "choose ally from allies"),
    "say": ("`say`", 'say "{who} ducks"'),
    "result": ("`result`", "result total >= 10"),
    "expect": ("`expect`", "expect ogre.hp is 31"),
    "rule": ("rule", "rule heal (who: creature) by (amount: number)"),
    "event": ("event", "event hit (attacker: creature, target: creature)"),
    "stat": ("stat", "stat speed (who: creature) = 6"),
    "names": ("set of names", "names damage-type: fire, cold"),
    "kind": ("kind", "kind hero is creature"),
    "tag": ("tag", "tag rowdy"),
    "table": ("table", "table weather"),
    "example": ("example", 'example "a shove pushes"'),
    "uses": ("`uses`", "uses orcus"),
    "pack": ("pack", "pack tavern"),
}

# Habits from other languages.
_HABITS = {
    "==": "write `is`",
    "!=": "write `is not`",
    "!": "write `not`",
    "&": "write `and`",
    "|": "write `or`",
    ";": "put each statement on its own line",
    "'": "put text in double quotes",
    "%": "write `remainder(a, b)`; a percentage has no space before its `%`",
}
_STANDS_FOR = {
    "NAME": "a name",
    "VERB": "a sentence",
    "NUMBER": "a number",
    "STRING": "a text in quotes",
    "DIAMONDS": "`◆`",
    "_NL": "the end of the line",
}
_VALUE = {"NAME", "NUMBER", "DECIMAL", "STRING", "DICE", "DICE_OPEN", "(", "[", "+", "-", "roll", "new"}
_OPEN_VALUE = {"not", "every", "any", "if"}
_OPERATORS = {"+", "-", "*", "/", "<", "<=", ">", ">=", "is", "has", "and", "or", "of", "(", "."}
_LAYOUT = ("_NL", "_INDENT", "_DEDENT")


def explain(tokens: Sequence[Token], index: int, expected: set[str]) -> Mistake:
    token = tokens[index]
    if expected == {"_INDENT"}:
        head = _line_before(tokens, index - 1)
        span = head[0].span.to(head[-1].span)
        return Mistake(
            f"This {_called(head)} has nothing under it", span, "indent the lines that belong to it"
        )
    if token.type == "_INDENT" or _under_a_plain_sentence(tokens, index):
        first = [*_line_before(tokens, index), token][0]
        message = "This line is indented, but the line above it does not start a block"
        return Mistake(message, first.span, "line it up with the line above", "indentation")
    line = _line_before(tokens, index)
    if not line:
        return Mistake(
            f"A line here cannot start with `{token.text}`", token.span, _mend(token, line, expected)
        )
    if token.type == "_NL":
        message = f"This {_called(line)} is unfinished"
    else:
        message = f"This {_called(line)} cannot go on with `{token.text}`"
    return Mistake(message, token.span, _mend(token, line, expected))


def _line_before(tokens: Sequence[Token], index: int) -> Sequence[Token]:
    start = index
    while start and tokens[start - 1].type not in _LAYOUT:
        start -= 1
    return tokens[start:index]


def _under_a_plain_sentence(tokens: Sequence[Token], index: int) -> bool:
    """The grammar lets any sentence open a rider's block, but only `give` means to."""
    line = _line_before(tokens, index)
    start = index - len(line)
    if len(line) > 1 or start < 3 or tokens[start - 1].type != "_INDENT":
        return False
    above = _line_before(tokens, start - 2)
    return (
        bool(above)
        and above[0].span.column > 1
        and above[0].type == "WORD"
        and above[0].key not in (*FORMS, "give", "replace")
        and len(above) > 1
        and not any(token.key in ("chooses", "under", ":", "if") for token in above)
    )


def _form(line: Sequence[Token]) -> tuple[str, str] | None:
    words = [token for token in line[:2] if token.key not in ("extend", "replace")]
    if not words or (len(line) > 1 and line[1].key == ":"):
        return None
    return FORMS.get("◆" if words[0].type == "DIAMONDS" else words[0].key)


def _called(line: Sequence[Token]) -> str:
    return (_form(line) or ("line",))[0]


def _mend(token: Token, line: Sequence[Token], expected: set[str]) -> str:
    if token.key in _HABITS:
        return _HABITS[token.key]
    opener = token if token.key == "if" and "NUMBER" in expected else line[-1] if line else token
    if opener.key in ("every", "any") or (opener is token and token.key == "if" and line):
        return f"put the whole of `{opener.text} …` in brackets"
    if token.key == "=" and "is" in expected:
        return "write `is` to compare"
    if token.key == ":" and "_NL" in expected:
        return (
            "write a comma here, or nothing if a block follows" if "," in expected else "leave out the colon"
        )
    if token.type == "WORD":
        keywords = [word for word in expected if word.islower() and len(word) > 2]
        if near := get_close_matches(token.key, keywords, n=1, cutoff=0.75):
            return f"did you mean `{near[0]}`?"
    if len(line) == 1 and (near := get_close_matches(line[0].key, FORMS, n=1, cutoff=0.75)) != [line[0].key]:
        for word in near:
            return f"did you mean `{word}`? A right line is `{FORMS[word][1]}`"
    form = _form(line)
    return f"expected {_listed(expected)}" + (f", as in `{form[1]}`" if form else "")


def _listed(expected: set[str]) -> str:
    words = []
    if expected >= _VALUE:
        words.append("a value")
        expected = expected - _VALUE - _OPEN_VALUE
    if "VERB" in expected:
        expected = expected - {"let", "set", "change", "say", "result", "expect", "choose", ">", "»", "NAME"}
    words += [f"`{word}`" for word in sorted(expected - _OPERATORS) if not word.isupper()]
    words += [_STANDS_FOR[word] for word in _STANDS_FOR if word in expected]
    words = words or [f"`{word}`" for word in sorted(expected & _OPERATORS)] or ["another line"]
    return " or ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
