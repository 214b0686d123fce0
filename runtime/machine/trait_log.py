"""What the log says as traits come, change and go."""

from typing import Any

from .holds import holds_of, timers_of
from .things import Held, Thing
from .wording import text, until, verb_for, worded
from .world import World


def tell(world: World, holder: Thing, verb: str, trait: Thing, *rest: str, about: Any = None) -> None:
    # An empty `reads` line marks a trait that is only bookkeeping.
    if world.log and text(world, trait):
        world.log.say(text(world, holder, f" {verb_for(trait, verb)} ", trait, *rest), about=about)


def tell_instant(world: World, holder: Thing, held: Held) -> None:
    tell(world, holder, "affected", held.trait, _level(held))


def tell_gain(world: World, holder: Thing, held: Held, above: Held | None) -> None:
    """Steps taken one after the other read as one: "goes from flat-footed to stunned"."""
    if not world.log:
        return
    rest = _whose(world, holder, held), _level(held), how_long(world, holder, held)
    if rest[0]:
        tell(world, holder, "gain", held.trait, f"{rest[0]} as well", *rest[1:])
        return
    start = above.trait if above else None
    last = world.log.lines[-1] if world.log.lines else None
    is_left = not any(other.own for other in holds_of(world, holder, start))
    if last and is_left and not world.log.hushed and last.about and last.about[:2] == (holder, start):
        last.shown, start = False, last.about[2]
    verb = text(world, "goes from ", start, " to") if start else "gain"
    tell(world, holder, verb, held.trait, *rest, about=(holder, held.trait, start))


def tell_again(world: World, holder: Thing, held: Held, verb: str, has_risen: bool) -> None:
    """Stacks that are gained one after the other read as one line."""
    if world.log:
        last = world.log.lines[-1] if world.log.lines else None
        whose = _whose(world, holder, held)
        about = (holder, held.trait, None, held.key) if whose else (holder, held.trait, None)
        if last and has_risen and not world.log.hushed and last.about == about:
            last.shown = False
        stacks = f" ×{held.stacks}" if held.stacks > 1 else ""
        rest = whose, _level(held), stacks, how_long(world, holder, held)
        tell(world, holder, verb, held.trait, *rest, about=about if has_risen else None)


def tell_duration(world: World, holder: Thing, held: Held, verb: str) -> None:
    if world.log:
        tell(world, holder, verb, held.trait, _whose(world, holder, held), how_long(world, holder, held))


def tell_end(world: World, holder: Thing, held: Held, how: str) -> None:
    """While another source's hold is left, the trait is not said to have ended."""
    if not world.log:
        return
    left = holds_of(world, holder, held.trait) if held.key else []
    if not left:
        tell(world, holder, how, held.trait)
        return
    still = _naming(world, held.trait, [other.source for other in left])
    gone = _naming(world, held.trait, [held.source])
    tell(world, holder, "keep", held.trait, still, f", but no longer{gone}" if gone else "")


def how_long(world: World, holder: Thing, held: Held) -> str:
    """` until dawn`, or ` until dawn or for 2 turns, whichever is longer`, or nothing."""
    phrases = (until(world, timer.duration) for timer in reversed(timers_of(world, holder, held)))
    distinct = [phrase for phrase in dict.fromkeys(phrases) if phrase]
    return " or".join(distinct) + (", whichever is longer" if len(distinct) > 1 else "")


def _whose(world: World, holder: Thing, held: Held) -> str:
    """The source is named only where there are several to tell apart."""
    is_shared = held.key and len(holds_of(world, holder, held.trait)) > 1
    return _naming(world, held.trait, [held.source]) if is_shared else ""


def _naming(world: World, trait: Thing, sources: list[Thing | None]) -> str:
    """` by Mira` after "is grabbed", and ` from Mira` after "has haste"."""
    named = tuple(sorted(filter(None, sources), key=lambda source: source.order))
    is_passive = verb_for(trait, "keep").startswith("is ") and trait.name.endswith("ed")
    return f" {'by' if is_passive else 'from'} {worded(world, named)}" if named else ""


def _level(held: Held) -> str:
    return f" at power level {held.level}" if held.level or held.trait.template.is_effect else ""
