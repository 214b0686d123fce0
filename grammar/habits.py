"""Mistakes that people bring from rulebooks and from other languages, each with its mend.

A pattern is searched for in the outline of the line that could not be read: where the line stands, a colon,
and its tokens with a space after each. `▸` marks the token at fault, `◆` is any price and `"` any text:

    thing: max ▸ hp : 20

A line stands at the `top`, in a `thing` (any trait too), `kind`, `tag`, `tree`, `action` or `table`, among
the statements of a `rule`, or in an `entry` (a command, or a text's braces). The first that fits is used.
"""

import re
from typing import NamedTuple

from .spelling import Mend


class Habit(NamedTuple):
    """Both texts may refer to the pattern's groups. With no message, the usual one is given."""

    pattern: str
    help: str
    message: str = ""
    swap: str | None = None  # what to write in place of the token at fault, where that is the whole mend


_WORD = r"[^\W\d][^ ]*"
_WORDS = rf"(?:(?:▸ )?{_WORD} )"
_TRAIT = "(?:thing|kind)"
_STATEMENT = "(?:let|set|change|say|if|else|while|for|repeat|result|expect|give|signal)"
_DECLARATION = "(?:condition|tag|rule|table|kind|effect|obstacle|event|stat)"
_PLAIN = "This reads like a sentence from a rulebook"

_MARKS = (
    Habit(r"/ ▸ / |▸ / / |▸ / \* ", "start a comment with `#`"),
    Habit(r"^\w+: ▸ ([-=*_]) \1 \1 |^\w+: ▸ == =", "start the line with `#` to make it a comment"),
    Habit(r"^table: ▸ \| ", 'write a row as `1-3: "rain"`', "This looks like a row of a Markdown table"),
    Habit(r"▸ \{ $|: ▸ \} $", "leave out the braces; indenting makes the block"),
    Habit(r"▸ == ", "write `is`", swap="is"),
    Habit(r"▸ != ", "write `is not`", swap="is not"),
    Habit(r"< ▸ > ", "write `is not`"),
    Habit(r"▸ = ([<>]) ", r"write `\1=`"),
    Habit(r"▸ ! ", "write `not`"),
    Habit(r"▸ & ", "write `and`"),
    Habit(r"▸ \| ", "write `or`"),
    Habit(r"▸ ; ", "put each statement on its own line"),
    Habit(r"▸ ' ", "put text in double quotes"),
    Habit(r"▸ % ", "write `remainder(a, b)`; a percentage has no space before its `%`"),
    Habit(r"\d ▸ , \d\d\d $", "write a number with no commas in it"),
    Habit(r"▸ x \d", "write `*` to multiply", swap="*"),
    Habit(r"(\d+) ▸ d (\d+) ", r"write dice with no spaces: `\1d\2`"),
    Habit(r"^(?!top|thing|kind|tag: ◆ [^:]*$).* \. ▸ $", "leave out the full stop"),
    Habit(r"^\w+: .*[^ ] , ▸ $", "delete the comma, or add what comes after it"),
    Habit(r"\[ [^][]*[^,] ▸ (?:\d|\")", "put a comma between the items of a list"),
)

_OUT_OF_PLACE = (
    Habit(r'^top: ▸ " $', "indent a description under its declaration", "This text belongs to nothing"),
    Habit(r"^top: ▸ (?:\+ )?◆", "indent it under its `tag` line", "This option belongs to no tag"),
    Habit(r"^(?!tag)\w+: ▸ (?:\+ )?◆", "put it in a `tag`", "Only a tag has options"),
    Habit(
        rf"^top: (?:▸ )?{_STATEMENT} ", "indent it under a `rule` line", "This statement belongs to no rule"
    ),
    Habit(
        rf"^(?!top|entry)\w+: {_DECLARATION} ▸ {_WORD} (?:\(.*)?$",
        "start it at the left edge",
        "A declaration cannot stand inside another",
    ),
    Habit(
        rf"^rule: (?:on|before) {_WORD} ▸ ",
        "move it to the left edge, or into a condition or another trait",
        "A hook cannot stand among statements",
    ),
    Habit(
        r"^rule: ▸ else ", "line it up with its `if`, with no other line between", "This `else` has no `if`"
    ),
)

_HEADINGS = (
    Habit(r"^top: uses .*▸ [./\\:] ", 'put a path in quotes: `uses "../frost.rules"`'),
    Habit(r"^top: example (?![^\"]*\" )", 'put the title in quotes: `example "a shove pushes"`'),
    Habit(r"^top: (\S+) ▸ : (\S+) $", r"leave out the colon: `\1 \2`"),
    Habit(r'^top: \S+ ▸ " $', "write a name with no quotes, and hyphens between its words"),
    Habit(r'^top: \S+ \S+ ▸ " $', "put the description on the next line, indented"),
    Habit(r"^top: table \S+ ▸ (\d*d\d+) $", r"give the dice a line of their own under it: `roll: \1`"),
    Habit(r"^top: \S+ ▸ \d*d\d", "start the name with a word; no part of it can look like dice"),
    Habit(r"^top: kind (\S+) (?:▸ extends|▸ :|is an? ▸) (\S+) $", r"write `kind \1 is \2`"),
    Habit(r"^top: names .* ▸ (?:and|or) ", "put a comma between all of the names"),
    Habit(r"^top: stat .* : ▸ ", "write `=` before the base value, or a type after the colon"),
    Habit(r"^top: .*[(,] (\S+) ▸ [),] ", r"give it a type: `\1: number`, or a kind such as `\1: creature`"),
    Habit(rf"^top: .*\( .*: \S+ ▸ {_WORD} : ", "put a comma between parameters"),
    Habit(rf"^top: rule .*\) ({_WORD}) ▸ ({_WORD}) \( ", r"only one word stands between two values: `\1-\2`"),
    Habit(r"^top: rule ", "put parameters in brackets: `rule heal (who: creature) by (amount: number)`"),
    Habit(rf"^top: (\S+) ({_WORD}) ▸ ({_WORD}) $", r"join the words of a name with hyphens: `\1 \2-\3`"),
    Habit(rf"^top: {_WORDS}{{4}}", "start the line with `#` to keep it as a comment", _PLAIN),
    Habit(r"^top: ▸ ", "start with a word such as `tag`, `condition`, `table` or `rule`, or indent the line"),
)

_OPTIONS = (
    Habit(r"^\w+: (?:\+ )?cost ▸ (\S+) : ", r"give the cost as a number: `cost 1 \1`"),
    Habit(r"^tag: ▸ [-*] ", "start an option with `◆`, or with `cost 1`"),
    Habit(r"^tag: ▸ (\d+) ◆", r"write one `◆` for each point, or `cost \1`"),
    Habit(
        r"^tag: \S+ : (?:on|before|modify) ▸ ",
        "start the line with `◆` or `cost 1`",
        "This option has no cost",
    ),
    Habit(
        r"^\w+: (?:\+ )?◆ (?:▸ :|(?:on|if|when|modify) ▸|▸ if) ",
        "write a short name and a colon first: `◆ shove: on hit, push target by 1`",
        "This option has no name",
    ),
    Habit(rf"◆ ({_WORD}) ▸ ({_WORD}) : ", r"join the words of a name with hyphens: `\1-\2`"),
    Habit(rf"◆ {_WORD} ▸ (?:on|before|modify|instead) ", "put a colon after the option's name"),
    Habit(r": instead (?!,)", "put a comma after `instead`"),
)

_CLAUSES = (
    Habit(
        rf"^{_TRAIT}: (?:when|whenever|after|at) ▸ .*, ", "start a hook with `on`: `on hit, deal 2 to target`"
    ),
    Habit(rf"(?:on|before) (?:an?|the) ▸ ({_WORD}) ", r"name the event alone: `on \1`"),
    Habit(r": (?:on|before) .*, ▸ if ", "put the `if` on a line of its own, indented under the hook"),
    Habit(r": (?:on|before|if) .*, .*▸ , ", "for several statements, put each on its own indented line"),
    Habit(
        rf": (?:on|before) ({_WORD}) ▸ ({_WORD}) (?:,|$)", r"join the words of a name with a hyphen: `\1-\2`"
    ),
    Habit(rf": (?:on|before) {_WORD} ▸ {_WORD} ", "put a comma between the event and what happens"),
    Habit(r"modify (\S+) ▸ ([-+]) (\d+) ", r"write `modify \1 by \2\3`"),
    Habit(r"modify .*▸ (?:when|while) ", "write `if`", swap="if"),
    Habit(rf"^{_TRAIT}: ▸ ([-+]) (\d+) ", r"name the stat: `modify to-hit by \1\2`"),
)

_SETTINGS = (
    Habit(rf"^\w+: ▸ [-*] {_WORD} ", "leave out the bullet"),
    Habit(r"^kind: (\S+) : ▸ (-?\d+) $", r"a kind gives each field a type: `\1: number = \2`"),
    Habit(r"^kind: (\S+) : ▸ ", r"a kind gives each field a type: `\1: number = 1`, or `text`, `dice`, …"),
    Habit(r"^kind: \S+ : \S+ ▸ (?:\d|\")", "put `=` before the default"),
    Habit(rf"^(?:thing|kind|tag): ({_WORD}) ▸ ({_WORD}) : ", r"join the words with a hyphen: `\1-\2`"),
    Habit(r"^(?:thing|tag): (\S+) ▸ = ", r"write a colon: `\1: …`"),
    Habit(r"^(?:thing|kind|tag): (\S+) : ▸ $", "put the value on this line, and commas between several"),
    Habit(rf"^thing: lasts : (\d+) ▸ ({_WORD}) $", r"write `\2(\1)`, where `\2` is a `duration` of the pack"),
    Habit(rf"^(?:thing|tag): \S+ : \d+ ▸ {_WORD} $", "write the number alone, with no unit"),
    Habit(r"^(?:thing|tag): .* , \S+ ▸ : ", "delete the comma at the end of the line above"),
    Habit(
        rf"^(?:thing|tag): \S+ : (?:\S+ , )*\S+ ▸ {_WORD} $",
        "put a comma between values, or quotes around text",
    ),
    Habit(
        rf"^(?:thing|kind|tag): ({_WORD}) ▸ (?:\S+ |(?:number|text|truth|dice|list) .*)$",
        r"put a colon after `\1`",
    ),
    Habit(rf"^(?:thing|kind|tag): {_WORDS}{{4}}", "put it in quotes to keep it as a description", _PLAIN),
    Habit(rf"^thing: ({_WORD}) ▸ ({_WORD}) (\d+) ", r"write a setting as `\1-\2: \3`"),
    Habit(
        rf"^thing: {_WORD} ▸ ",
        "write a setting (`name: value`), or say when it happens (`on EVENT, …`)",
        "This is neither a setting, a hook nor a modifier",
    ),
)

_ROWS = (
    Habit(r"^table: roll ▸ (\S+) ", r"write `roll: \1`"),
    Habit(r"^table: (\d+) or ▸ (?:higher|above) ", r"write `\1+`"),
    Habit(r"^table: [-\d ]+ ▸ (?:[.\"]|\w)", 'put a colon after the numbers: `1-3: "rain"`'),
    Habit(rf"^table: [^:]+ : {_WORDS}{{3}}", "put a row's text in quotes"),
    Habit(r"^tree: .*▸ (?:- )?> ", "put each condition on its own line, indented under the one before it"),
)

_STATEMENTS = (
    Habit(r" is (?:greater|more|higher) ▸ than ", "write `>`"),
    Habit(r" is (?:less|fewer|lower) ▸ than ", "write `<`"),
    Habit(r" is at ▸ least ", "write `>=`"),
    Habit(r" is at ▸ most ", "write `<=`"),
    Habit(r" is ▸ ([<>]=?) ", r"write `\1` with no `is`"),
    Habit(r"[<>]=? \S+ ▸ [<>]", "make two comparisons, and join them with `and`"),
    Habit(r"(\S+) (?:has ▸ not|▸ doesn't have|▸ does not have|▸ lacks) (\S+) ", r"write `not \1 has \2`"),
    Habit(r"^rule: (?:else )?if .*▸ then ", "write a comma here, or nothing if a block follows"),
    Habit(rf"^rule: (?:if|else|while) [^,]*▸ (?!if){_STATEMENT} ", "put a comma before what happens"),
    Habit(r"^rule: (?:elif|elseif|elsif) ", "write `else if`"),
    Habit(r"^rule: otherwise ", "write `else`"),
    Habit(r"^rule: unless ", "write `if not`"),
    Habit(r" unless ", "put the test first: `if not …, …`"),
    Habit(r"^entry: (?:▸ )?(?:repeat|while|for) ", "a loop goes in a rule of a pack; name that rule here"),
    Habit(
        r"chooses? \d+ ▸ from ",
        "for several, list the answers on the lines below; from a list, choose one at a time",
    ),
    Habit(r"^rule: until ", "write `while not (…)`"),
    Habit(r"count of (\S+) ▸ in ", r"write `count of (every one in … where one is \1)`"),
    Habit(rf"roll (?:each )?({_WORD}) ▸ (d\d+) ", r"put the number of dice in brackets: `(\1)\2`"),
    Habit(rf"^rule: (?:.* , )?({_WORD}) ▸ (?:is|becomes) ({_WORD}) $", r"write `give \2 to \1`"),
    Habit(r"^entry: ((?:\S+ \. )+\S+) ▸ = ", "to change it, write `set … to …`; to compare, write `is`"),
    Habit(
        rf"^(?:entry: {_WORD} \S+ .*▸ (?:is|has|[<>]=?) |rule: (?:let \S+ =|result) {_WORD} ▸ \w)",
        "for a rule's result, use brackets, as in `hunt(boar, Isa)`; a name has hyphens for spaces",
    ),
    Habit(
        rf"^entry: {_WORD} {_WORD} {_WORD} ▸ $",
        "start with the rule's name, as in `attack mage against wight`",
    ),
    Habit(r" is (?:not )?\d+ , (?:▸ \d|\d+ ▸ or )", "to try several values, write `[4, 6, 8] has size`"),
    Habit(
        rf"^(?!top).* (?:is|to|then|else|result|=) ({_WORD}) ▸ ({_WORD}) (?:,|$)",
        r"join the words of a name with a hyphen: `\1-\2`",
    ),
    Habit(r"^rule: for (?!each)(?:▸ )?(\S+) (?:▸ )?in ", r"write `for each \1 in …`"),
    Habit(r"^rule: ((?:\S+ \. )*\S+) ([-+]) ▸ = ", r"write `change … by \2…`"),
    Habit(r"^rule: (?:\S+ \. )*\S+ ▸ = ", "write `let … = …` for a new name, or `set … to …` to change one"),
    Habit(r"^rule: set .*▸ = ", "write `to`", swap="to"),
    Habit(r"^rule: change .*▸ to ", "write `set … to …`, or `change … by …`"),
    Habit(r"^rule: let \S+ ▸ be ", "write `=`", swap="="),
    Habit(r"^rule: let (?:▸ )?(and|or|not|is|has|if|else|roll|new) ", r"`\1` is reserved; pick another name"),
    Habit(r"(\S+)'s ▸ (\S+) ", r"write `\1.\2`"),
    Habit(r"\bthe (?:▸ )?(\S+) (?:▸ )?$", r"leave out `the`"),
    Habit(r'say " ▸ (?!if )\w', 'write `\\\\"` for a quote inside a text, or use curly quotes'),
    Habit(rf"say {_WORD} ▸ ", "put the text in quotes"),
    Habit(r"^rule: (?:say|set|change|let|result) .*[^=] ▸ if [^,]*$", "put the `if` first: `if …, say …`"),
)

HABITS = _MARKS + _OUT_OF_PLACE + _OPTIONS + _CLAUSES + _ROWS + _STATEMENTS + _HEADINGS + _SETTINGS


def habit_in(outline: str) -> Habit | None:
    """The habit that an outline shows, with its groups filled in."""
    for habit in HABITS:
        if match := re.search(habit.pattern, outline):
            help = match.expand(habit.help)
            return habit._replace(help=help if habit.swap is None else Mend(help, habit.swap))
    return None
