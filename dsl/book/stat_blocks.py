"""The shaded box of an entry: its fields, its duration and its place in a tree."""

import re
from collections.abc import Iterator
from typing import Any

from ...compiler.catalogue import Entry, values
from ...grammar import syntax as s
from ...runtime.dice.notation import Dice
from ...runtime.errors import RuleError
from ...runtime.machine.game import Game
from ...runtime.machine.things import Thing
from ...runtime.machine.wording import worded
from ..prose import statements
from ..prose.values import Voice
from ..prose.words import capital, joined, link, spaced
from .blocks import Item

_LABELS = {
    "infliction": "Infliction cost",
    "power": "Power cost",
    "max-power-level": "Highest power level",
    "max-stacks": "Stacks up to",
}
_COSTS = ("infliction", "power")


def stat_block(voice: Voice, entry: Entry) -> Iterator[Item]:
    """Those that it sets, and those that are worked out for it. A default that all share is left out."""
    known = values.fields_of(voice.catalogue, entry.key)
    is_bare = not any(isinstance(line, s.Property) for line in entry.lines)
    is_bare = is_bare and not any(map(entry.is_a, ("trait", "tag", "action", "map")))
    top = known.get("max-power-level")
    is_hidden = {"lines": True, "power": top == 0, "max-power-level": top in (0, -1)}
    for field in entry.fields:
        if is_hidden.get(field.name):
            continue
        label, value = _LABELS.get(field.name) or capital(spaced(field.name)), known.get(field.name)
        is_known, written = field.name in known, entry.own_setting(field.name)
        is_cost = entry.is_a("effect") and field.name in _COSTS
        # A creature that is just as its kind says would otherwise have nothing to show.
        is_derived = (type(value) is int and field.is_worked_out) or (is_bare and type(value) in (int, Dice))
        if written and (
            not is_known
            or isinstance(value, dict)
            or isinstance(written[0], s.Call)
            or written[0].span.text[0] == "+"
        ):
            yield Item(", ".join(map(voice.value, written)), label)
        elif written or is_cost or (is_derived and value and not field.is_capped):
            yield Item(
                value_words(voice.catalogue.game, value) if is_known else "depends on what is chosen", label
            )
    if has := [node for line in entry.settings.get("has", ()) for node in line.values]:
        yield Item(joined(map(voice.value, has)), "Has")
    if entry.is_a("trait"):
        yield from _as_a_trait(voice, entry)


def _as_a_trait(voice: Voice, entry: Entry) -> Iterator[Item]:
    entries = voice.catalogue.entries
    if lasts := entry.setting("lasts"):
        until = statements.until(voice, lasts.values[0])
        yield Item(re.sub(r"^for |^(\0[^\0]*\0)?\((.*)\)(\0?)$", r"\1\2\3", until), "Lasts")  # "(save ends)"
    elif entry.is_a("effect"):
        yield Item("instant", "Lasts")
    if entry.holding.get("held") == "per-source":
        yield Item("once for each source", "Held")
    if (keeps := entry.holding.get("keeps", "new-duration")) != "new-duration":
        yield Item(f"keeps the {spaced(keeps)}", "Given again")
    if entry.tree:
        above = [voice.title(entries[key]) for key in entry.above]
        after = f", after {joined(above)}, which it includes" if above else ""
        yield Item(link(entry.tree, spaced(entries[entry.tree].name.text)) + after, "Tree")


def value_words(game: Game, value: Any) -> str:
    if isinstance(value, Thing):
        try:
            words = worded(game.opening(), value)
        except RuleError:  # its `reads` line needs a game that is under way
            words = ""
        return link(value.template.blueprint.key, words or spaced(value.name))
    if isinstance(value, tuple):
        return ("; " if any(isinstance(item, str) for item in value) else ", ").join(
            value_words(game, item) for item in value
        ) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else worded(game.opening(), value)
