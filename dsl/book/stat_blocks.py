"""The shaded box of an entry: its fields, its duration and its place in a tree."""

import re
from collections.abc import Iterator
from typing import Any

from ...compiler.declarations import trees
from ...compiler.naming.shapes import shape_of
from ...compiler.naming.symbols import Symbol
from ...grammar import syntax as s
from ...runtime import model
from ...runtime.dice.notation import Dice
from ...runtime.errors import RuleError
from ...runtime.machine.game import Game
from ...runtime.machine.things import Thing
from ...runtime.machine.wording import worded
from ..inspecting import facts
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


def stat_block(game: Game, voice: Voice, symbol: Symbol, blueprint: model.Blueprint) -> Iterator[Item]:
    """Those that it sets, and those that are worked out for it. A default that all share is left out."""
    values = facts.fields_of(game, blueprint)
    own = {line.name.key: line.values for _, line in symbol.lines() if isinstance(line, s.Property)}
    is_bare = not own and type(blueprint) is model.Blueprint
    top = values.get("max-power-level")
    unshown = {"lines", *["power"] * (top == 0), *["max-power-level"] * (top in (0, -1))}
    for spec in (one for one in blueprint.fields if one.name not in unshown):
        label, value = _LABELS.get(spec.name) or capital(spaced(spec.name)), values.get(spec.name)
        is_known, written = spec.name in values, own.get(spec.name)
        is_cost = isinstance(blueprint, model.Effect) and spec.name in _COSTS
        # One with a ceiling, such as hit points, only starts out equal to that ceiling.
        is_derived = (
            type(value) is int and value and isinstance(spec.initial, str) and not isinstance(spec.high, str)
        )
        # A creature that is just as its kind says would otherwise have nothing to show.
        is_derived = is_derived or (
            is_bare and type(value) in (int, Dice) and value and not isinstance(spec.high, str)
        )
        if written and (
            not is_known
            or isinstance(value, dict)
            or isinstance(written[0], s.Call)
            or written[0].span.text[0] == "+"
        ):
            yield Item(", ".join(map(voice.value, written)), label)
        elif written or is_cost or is_derived:
            yield Item(value_words(game, value) if is_known else "depends on what is chosen", label)
    if has := [
        node for line in shape_of(voice.context, symbol).settings.get("has", ()) for node in line.values
    ]:
        yield Item(joined(map(voice.value, has)), "Has")
    if isinstance(blueprint, model.Trait):
        yield from _as_a_trait(voice, symbol, isinstance(blueprint, model.Effect))
        if blueprint.held == "per-source":
            yield Item("once for each source", "Held")
        if blueprint.keeps != "new-duration":
            yield Item(f"keeps the {spaced(blueprint.keeps)}", "Given again")


def _as_a_trait(voice: Voice, symbol: Symbol, is_effect: bool) -> Iterator[Item]:
    context = voice.context
    place = trees.places(context).get(symbol.key)
    if lasts := shape_of(context, symbol).setting("lasts") or (
        place and trees.setting(context, place.tree, "lasts")
    ):
        until = statements.until(voice, lasts.values[0])
        yield Item(re.sub(r"^for |^(\0[^\0]*\0)?\((.*)\)(\0?)$", r"\1\2\3", until), "Lasts")  # "(save ends)"
    elif is_effect:
        yield Item("instant", "Lasts")
    if place:
        above = [voice.title(context.symbols.by_key[key]) for key in trees.path_to(context, symbol.key)[:-1]]
        after = f", after {joined(above)}, which it includes" * bool(above)
        yield Item(link(place.tree.key, spaced(place.tree.name.text)) + after, "Tree")


def value_words(game: Game, value: Any) -> str:
    if isinstance(value, Thing):
        try:
            words = worded(game.opening(), value)
        except RuleError:  # its `reads` line needs a game that is under way
            words = ""
        return link(value.template.blueprint.key, words or spaced(value.name))
    if isinstance(value, tuple):
        return ("; " if any(isinstance(one, str) for one in value) else ", ").join(
            value_words(game, one) for one in value
        ) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else worded(game.opening(), value)
