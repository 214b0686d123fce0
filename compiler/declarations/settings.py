"""The settings of rules, events and stats: `reads`, `phrase`, `check`, `view` and `scene`."""

from ...grammar import syntax as s
from ...grammar.walking import plain_text
from ..bodies.scope import Scope
from ..diagnostics import SEVERITIES, one_of
from ..naming.shapes import parameters_of
from ..naming.symbols import Symbol
from ..types import UNKNOWN, Kind

_ALLOWED = {
    "rule": ("reads", "phrase", "check", "view", "scene"),
    "event": ("reads", "phrase"),
    "stat": ("phrase",),
}


def read(scope: Scope, symbol: Symbol) -> dict[str, s.Property]:
    found: dict[str, s.Property] = {}
    allowed = _ALLOWED[symbol.category]
    for line in symbol.node.block.lines:
        if not isinstance(line, s.Property):
            continue
        name = line.name
        if name.key not in allowed:
            help = (
                one_of(name.key, allowed)
                if symbol.category == "stat"
                else f"to name a value, write `let {name.text} = …`"
            )
            scope.error(
                "unknown-field", f"`{symbol.name.text}` has no setting called `{name.text}`", name.span, help
            )
        elif found.setdefault(name.key, line) is not line:
            scope.context.report.twice(f"`{name.text}`", name.span, found[name.key].span, "delete one")
        elif name.key in _READERS:
            _READERS[name.key](scope, symbol, line)
    return found


def _takes_one_thing(scope: Scope, symbol: Symbol) -> bool:
    types = [parameter.type for parameter in parameters_of(scope.context, symbol)]
    return len(types) == 1 and (isinstance(types[0], Kind) or types[0] is UNKNOWN)


def _check(scope: Scope, symbol: Symbol, line: s.Property) -> None:
    """`check: warning` has `rulebrew check` run a rule on every thing of its parameter's kind."""
    severity = line.values[0]
    if not isinstance(severity, s.Name) or severity.key not in SEVERITIES or len(line.values) > 1:
        help = one_of(severity.span.text.casefold(), SEVERITIES)
        scope.error("wrong-values", "`check` says how serious a finding is", severity.span, help)
    elif not _takes_one_thing(scope, symbol):
        help = f"write `rule {symbol.name.text} (checked: KIND)`"
        scope.error("wrong-values", "A check takes one value: the thing to check", symbol.node.span, help)
    else:
        scope.context.checks[symbol] = severity.key


def _view(scope: Scope, symbol: Symbol, line: s.Property) -> None:
    """`view: "Map"` shows what a rule says with the state of the game, or with the thing that it takes."""
    title = plain_text(line.values[0]) if len(line.values) == 1 else None
    if title is None:
        scope.error("wrong-values", "A view has one title", line.span, 'as in `view: "Map"`')
    elif symbol.node.parameters and not _takes_one_thing(scope, symbol):
        help = "take nothing, or the one thing that it shows"
        scope.error("wrong-values", "A view cannot take these values", symbol.node.span, help)
    else:
        scope.context.views[symbol] = title


def _scene(scope: Scope, symbol: Symbol, line: s.Property) -> None:
    """`scene: "Goblin ambush"` offers a rule as ready to play, by its bare name."""
    title = plain_text(line.values[0]) if len(line.values) == 1 else None
    if not title:
        scope.error("wrong-values", "A scene has one title", line.span, 'as in `scene: "Goblin ambush"`')
    elif needed := next((parameter for parameter in symbol.node.parameters if not parameter.default), None):
        message = f"A scene must be ready to play, but `{needed.name.text}` has no default"
        scope.error(
            "missing-value", message, needed.span, "give it one with `=`, or mark a rule that calls this"
        )
    elif symbol.visibility != "public":
        message = f"A `{symbol.visibility}` rule is never listed, so it cannot be a scene"
        scope.error("wrong-place", message, line.span, f"delete this line, or the word `{symbol.visibility}`")
    else:
        scope.context.scenes[symbol] = title


def _phrase(scope: Scope, symbol: Symbol, line: s.Property) -> None:
    """`phrase: "push {who} back"` is how the rulebook words a use. Nothing in it is worked out."""
    text, names = line.values[0], [parameter.name.key for parameter in symbol.node.parameters]
    if not isinstance(text, s.Text) or len(line.values) > 1:
        scope.error("wrong-type", "`phrase` takes one text", line.span, "put all of it in one pair of quotes")
        return
    for part in text.parts:
        if not isinstance(part, str) and not (isinstance(part, s.Name) and part.key in names):
            message = f"The braces of a phrase hold the name of one of the values of `{symbol.name.text}`"
            scope.error("unknown-name", message, part.span, one_of(part.span.text.casefold(), names))
        elif isinstance(part, s.Name):
            scope.context.mentions[part.span] = symbol.node.parameters[names.index(part.key)].span
    scope.context.phrases[symbol] = text


_READERS = {"check": _check, "view": _view, "scene": _scene, "phrase": _phrase}
