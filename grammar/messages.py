"""Word a syntax error: what was being written, what went wrong, and what may come next."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from .common_mistakes import CommonMistake, common_mistake_in
from .keywords import first_words, opening
from .lexer import Token
from .source import Mistake
from .spelling import Fix, near, respelling

# The first word of a line, what that line is called, and a right one. A test sees that none is missing.
FORMS = {
    "◆": ("option", "◆ shove: on hit, push target by 1"),
    "cost": ("option", "cost 1 shove: on hit, push target by 1"),
    "+": ("upgrade", "+◆ slam: instead, push target by 3"),
    "on": ("hook", "on hit, deal 2 to target"),
    "before": ("hook", "before damaged, change amount by -5"),
    "modify": ("modifier", "modify to-hit by +2"),
    "roll": ("roll", "roll weather"),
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
    "quietly": ("line", "quietly deal 2 to target"),
    "expect": ("`expect`", "expect ogre.hp is 31"),
    "rule": ("rule", "rule heal (who: creature) by (amount: number)"),
    "decision": ("decision", "decision next-action (who: creature)"),
    "offer": ("offer", "offer dodge in next-action before done if who.hp < 5"),
    "prefer": ("preference", "prefer any creature in pick-target sorted by creature.hp"),
    "avoid": ("preference", "avoid flee if chooser.hp > 5"),
    "event": ("event", "event hit (attacker: creature, target: creature)"),
    "stat": ("stat", "stat speed (who: creature) = 6"),
    "names": ("set of names", "names damage-type: fire, cold"),
    "kind": ("kind", "kind hero is creature"),
    "tag": ("tag", "tag rowdy"),
    "condition": ("condition", "condition dazed"),
    "effect": ("effect", "effect bruise"),
    "obstacle": ("obstacle", "obstacle gate"),
    "duration": ("duration", "duration turns (left: number)"),
    "tree": ("tree", "tree footing"),
    "action": ("action", "action low-blow"),
    "table": ("table", "table weather"),
    "example": ("example", 'example "a shove pushes"'),
    "invariant": ("invariant", 'invariant "every fight ends"'),
    "uses": ("`uses`", "uses orcus"),
    "pack": ("pack", "pack tavern"),
}

# What follows one of these names the line.
PREFIXES = ("extend", "replace", "remove", *opening("visibility"))
_PLACES = {word: word for word in ("kind", "tag", "tree", "action", "table", "rule", "invariant")} | {
    "decision": "rule",
    "event": "rule",
    "example": "rule",
}
# Common mistakes are sought in short lines only, since some patterns take long on a long one.
_LONGEST_OUTLINE = 60
_STANDS_FOR = {
    "NAME": "a name",
    "VERB": "a sentence",
    "NUMBER": "a number",
    "STRING": "a text in quotes",
    "DIAMONDS": "`◆`",
    "_NL": "the end of the line",
}
_VALUE = {"NAME", "NUMBER", "DECIMAL", "STRING", "DICE", "DICE_OPEN", "(", "[", "+", "-", *first_words("sum")}
_OPERATORS = {"+", "-", "*", "/", "<", "<=", ">", ">=", "is", "has", "and", "or", "of", "new", "(", "."}
_LAYOUT = ("_NL", "_INDENT", "_DEDENT")


Line = Sequence[Token]


def explain(tokens: Line, index: int, expected: set[str], reach: Callable[[Line], int] | None) -> Mistake:
    """The mistake may be on an earlier line than `tokens[index]`, the token that the parser stopped at.

    For a declaration, `reach` tells how far the parser would get with other tokens.
    """
    token, line = tokens[index], _line_before(tokens, index)
    if expected == {"_INDENT"}:
        head = _line_before(tokens, index - 1)
        span = head[0].span.to(head[-1].span)
        return Mistake(
            f"This {_called(head)} has nothing under it", span, "indent the lines that belong to it"
        )
    above = _enclosing(tokens, index)
    rest = list(takewhile(lambda later: later.type not in _LAYOUT, tokens[index:]))
    for suspect in (line, *above[-1:]):
        if suspect and reach and (mistake := _misspelt(suspect[0], tokens, index + len(rest), reach)):
            return mistake
    if mistake := _false_heading(above):
        return mistake
    if token.type == "_INDENT":
        message = "This line is indented, but the line above it does not start a block"
        return Mistake(message, token.span, "line it up with the line above", "indentation")
    if not line:
        message = f"A line here cannot start with `{token.text}`"
    elif token.type == "_NL":
        message = f"This {_called(line)} is unfinished"
    else:
        message = f"This {_called(line)} cannot go on with `{token.text}`"
    if common := _common_mistake(_place(above) if reach else "entry", line, rest):
        return Mistake(common.message or message, token.span, common.help)
    return Mistake(message, token.span, _help(token, line, expected, len(rest) == 1))


def _line_before(tokens: Line, index: int) -> Line:
    start = index
    while start and tokens[start - 1].type not in _LAYOUT:
        start -= 1
    return tokens[start:index]


def _enclosing(tokens: Line, index: int) -> list[Line]:
    """The lines that the token stands under, from the declaration's first line inward."""
    openers: list[int] = []
    for at, token in enumerate(tokens[:index]):
        if token.type == "_INDENT":
            openers.append(at - 1)
        elif token.type == "_DEDENT":
            openers.pop()
    return [_line_before(tokens, end) for end in openers]


def _place(above: Sequence[Line]) -> str:
    if not above:
        return "top"
    word = next((token.key for token in above[0] if token.key not in PREFIXES), "")
    place = _PLACES.get(word, "rule" if word in ("on", "before") else "thing")
    if len(above) == 1 or place == "tree":
        return place
    return "thing" if above[-1][0].key == "give" else "rule"


def _common_mistake(place: str, before: Line, rest: Line) -> CommonMistake | None:
    if len(before) + len(rest) > _LONGEST_OUTLINE:
        return None
    if (
        place == "top"
        and len(before) > 2
        and before[0].key in opening("visibility")
        and before[1].key in _PLACES
    ):
        before = before[1:]  # the same mistakes are made with and without it
    first, second = (
        "".join({"STRING": '" ', "DIAMONDS": "◆ "}.get(token.type, f"{token.key[:40]} ") for token in part)
        for part in (before, rest)
    )
    return common_mistake_in(f"{place}: {first}▸ {second}")


def _false_heading(above: Sequence[Line]) -> Mistake | None:
    """A line can read well alone, and only what is indented under it show that it was meant otherwise."""
    if len(above) < 2 or above[-1][0].type != "WORD":
        return None
    *outer, line = above
    # The grammar lets any sentence open the block of a trait with no name, but only `give` means to.
    is_answer = any(token.key in ("choose", "chooses") for token in outer[-1])
    is_heading = (line[0].key in (*FORMS, "give") and line[0].key != "for") or any(
        token.key in ("chooses", "choose", "each", ":") for token in line
    )
    if _place(outer) != "rule" or is_answer or is_heading:
        return None
    common = _common_mistake("rule", line, ())
    return Mistake(
        "This line has others indented under it, but it does not start a block",
        line[0].span.to(line[-1].span),
        common.help if common else "line them up with it",
        "indentation",
    )


def _misspelt(first: Token, tokens: Line, end: int, reach: Callable[[Line], int]) -> Mistake | None:
    """Whether a keyword in place of a line's first word would get the parser past `end`."""
    for word in near(first.key, [*FORMS, *PREFIXES], cutoff=0.75) if first.type == "WORD" else ():
        if (
            reach([Token("WORD", word, word, token.span) if token is first else token for token in tokens])
            > end
        ):
            more = f" A right line is `{FORMS[word][1]}`" if word in FORMS else ""
            help = respelling(first.key, [word], more)
            return Mistake(f"No line like this starts with `{first.text}`", first.span, help)
    return None


def _form(line: Line) -> tuple[str, str] | None:
    words = [token for token in line[:2] if token.key not in PREFIXES]
    if not words or (len(line) > 1 and line[1].key == ":"):
        return None
    return FORMS.get("◆" if words[0].type == "DIAMONDS" else words[0].key)


def _called(line: Line) -> str:
    return (_form(line) or ("line",))[0]


def _help(token: Token, line: Line, expected: set[str], is_last: bool) -> str:
    opener = token if token.key == "if" and "NUMBER" in expected else line[-1] if line else token
    if opener.key in ("every", "any") or (opener is token and token.key == "if" and line):
        return f"put the whole of `{opener.text} …` in brackets"
    if token.key == "=" and "is" in expected:
        return Fix("write `is` to compare", "is")
    if token.key == ":" and "_NL" in expected:
        if "," in expected:
            return Fix("write a comma here, or nothing if a block follows", "" if is_last else ",")
        return Fix("leave out the colon", "", is_certain=is_last)
    if token.type == "WORD":
        keywords = [word for word in expected if word.islower() and len(word) > 2]
        if close := near(token.key, keywords, cutoff=0.75):
            return respelling(token.key, close)
    form = _form(line)
    return f"expected {_listed(expected)}" + (f", as in `{form[1]}`" if form else "")


def _listed(expected: set[str]) -> str:
    words = []
    if expected >= _VALUE:
        words.append("a value")
        expected = expected - _VALUE - {*first_words("expr")}
    if "VERB" in expected:
        expected = expected - {*first_words("order"), ">", "»", "NAME"}
    if "NAME" in expected:  # these are legal after any sentence, and never what was meant
        expected = expected - {"only", "quietly", "chooses"}
    words += [f"`{word}`" for word in sorted(expected - _OPERATORS) if not word.isupper()]
    words += [_STANDS_FOR[word] for word in _STANDS_FOR if word in expected]
    words = words or [f"`{word}`" for word in sorted(expected & _OPERATORS)] or ["another line"]
    return " or ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
