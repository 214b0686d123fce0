"""How values are worded in the log."""

from typing import Any

from ..errors import MAX_TEXT_LENGTH, past_limit
from ..model import BUILT_IN, Condition, Obstacle
from .naming import NamingText, marked
from .things import Cells, Thing, spelled
from .world import World

_NO_ARTICLE = frozenset(f"{BUILT_IN}.{kind}" for kind in ("trait", "duration", "tag", "action"))

# For a condition whose name is all there is to go by, for an obstacle, and for any other trait.
_VERBS = {
    "gain": ("is now", "faces", "now has"),
    "keep": ("is still", "still faces", "still has"),
    "expire": ("is no longer", "no longer faces", "no longer has"),
    "remove": ("is no longer", "no longer faces", "loses"),
    "overcome": ("overcomes",) * 3,
    "affected": ("is affected by",) * 3,
}


def verb_for(trait: Thing, change: str) -> str:
    """The name of a plain condition is nearly always an adjective, and a `reads` line is taken as a noun."""
    blueprint = trait.template.blueprint
    is_plain = isinstance(blueprint, Condition) and not blueprint.reads and not blueprint.parameters
    is_adjective = is_plain and (blueprint.word == "condition" or blueprint.name.endswith("ed"))
    verbs = _VERBS.get(change, (change,) * 3)
    return verbs[0 if is_adjective else 1 if isinstance(blueprint, Obstacle) else 2]


def worded(world: World, value: Any) -> str:
    if isinstance(value, Thing):
        return _thing(world, value)
    if isinstance(value, tuple) and not isinstance(value, Cells):
        *most, last = [worded(world, item) for item in value] or ["none"]
        return _joined([_joined(most, ", "), last], " and ") if most else last
    if isinstance(value, Cells):
        return marked(spelled(value), value)
    return value if type(value) is NamingText else spelled(value)


def _joined(words: list[str], between: str = "") -> str:
    whole = between.join(words)
    return marked(whole, words) if NamingText in map(type, words) else whole


def text(world: World, *parts: Any) -> str:
    joined = _joined([part if type(part) is str else worded(world, part) for part in parts])
    if len(joined) > MAX_TEXT_LENGTH:
        raise past_limit("This text is too long", f"{MAX_TEXT_LENGTH:,} characters")
    return joined


def until(world: World, duration: Thing | None) -> str:
    """` until the end of its turn`, or nothing. A duration's `reads` line stands for all of it."""
    if duration is None:
        return ""
    words = worded(world, duration)
    return f" {words}".rstrip() if duration.template.blueprint.reads else f" until {words}"


def diamonds(potency: int) -> str:
    return "◆" * potency if 0 < potency <= 5 else f"{potency} potency"


def _thing(world: World, thing: Thing) -> str:
    blueprint = thing.template.blueprint
    if blueprint.reads and len(thing.arguments) == len(blueprint.parameters):
        return world.work_out(blueprint.reads, thing)
    if thing.arguments:
        arguments = _joined([worded(world, argument) for argument in thing.arguments], ", ")
        return _joined([blueprint.name.replace("-", " "), " (", arguments, ")"])
    is_compound = isinstance(blueprint, Condition) and thing.name.count("-") == 1  # flat-footed
    name = thing.name if is_compound else thing.name.replace("-", " ")
    if thing.serial:
        return name if world.log else marked(name, thing)
    if blueprint.index is not None or thing.template.kinds & _NO_ARTICLE:
        return name
    # `creature ogre` is "the ogre", `hero Mira` is "Mira", and `new ogre` is "ogre 1".
    return f"the {name}" if name[0].islower() and name.isascii() else name
