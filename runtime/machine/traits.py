"""Attach, change and end traits.

A function that may set off hooks changes the world first, and returns the hooks for the machine to run.
"""

from typing import Any, cast

from ..errors import RuleError
from ..model import BUILT_IN, LASTS, Condition, Trait
from .channels import Listener
from .log import without_working
from .things import Held, Thing, incomplete
from .wording import text, until, verb_for
from .world import World

Queue = tuple[Listener, ...]

_FOREVER = f"{BUILT_IN}.forever"


def moment(name: str, holder: Thing, held: Held) -> Queue:
    """The hooks for something that happens to this one trait: `apply`, `expire` and the like."""
    clauses = held.trait.template.clauses.get(name, [])
    if held.duration:
        clauses = clauses + held.duration.template.clauses.get(name, [])
    return tuple((clause, holder, held) for clause in clauses)


def usual_duration(world: World, holder: Thing, trait: Thing | None, source: Thing, level: int) -> Queue:
    """A trait's `lasts:` line, which may roll and so runs as a hook."""
    return moment(LASTS, holder, Held(_complete(trait), source, level=level))


def attach(
    world: World, holder: Thing | None, trait: Thing, source: Thing, level: int, lasting: Any
) -> Queue:
    trait, level = _complete(trait), without_working(level)
    if holder is None:
        raise RuleError("none-used", f"There is no one to give `{trait.name}` to", "check with `is not none`")
    _check_kinds(trait, holder, source)
    before = world.find(holder, trait)
    if trait.template.is_effect and lasting is None:
        _narrate(world, holder, "affected", trait, _level(trait, level))
        instant = Held(trait, source, level=level)
        return moment("apply", holder, instant) + moment("end", holder, instant)
    duration = _timer(lasting)
    if before:
        stacks = max(min(before.stacks + 1, world.get(trait, "max-stacks")), before.stacks)
        held = Held(
            trait, source or before.source, duration, max(level, before.level), stacks, before.progress
        )
        world.hold(holder, held)
        if held != before:
            _narrate_again(
                world, holder, held, "gain" if stacks > before.stacks else "keep", stacks > before.stacks
            )
        return moment("renew", holder, held)
    # A step down a tree moves the tip: the node above is now held only for the sake of this one.
    above = furthest(world, holder, trait)
    if above:
        world.hold(holder, above._replace(own=False, duration=None))
    held = Held(trait, source, duration, level)
    world.hold(holder, held)
    if world.log:
        _narrate_gain(world, holder, held, above)
    return _settle(world, holder) + moment("apply", holder, held)


def _check_kinds(trait: Thing, holder: Thing, source: Thing | None) -> None:
    blueprint = cast(Trait, trait.template.blueprint)
    for who, kind, verb in ((holder, blueprint.held_by, "held"), (source, blueprint.given_by, "given")):
        if who and kind and kind not in who.template.kinds:
            message = f"`{trait.name}` cannot be {verb} by `{who.name}`, which is no {kind.partition('.')[2]}"
            raise RuleError(
                "wrong-type", message, f"check its kind with `is`, or change the trait's `{verb}-by:`"
            )


def end(world: World, holder: Thing, trait: Thing | None, how: str) -> Queue:
    """End a trait as `expire`, `overcome` or `remove`. Removing a node of a tree takes its branches too."""
    queue: Queue = ()
    for held in world.held.get(holder, ()):
        matches = held.trait is trait or held.trait.family is trait
        is_branch = how == "remove" and held.trait.template.parent and trait in path(world, held.trait)
        if held.own and (matches or is_branch):
            world.hold(holder, held._replace(own=False, duration=None))
            implied = _implied(world, holder)
            if held.trait not in implied:
                world.drop(holder, held.trait)
                _narrate(world, holder, how, held.trait)
                queue += moment(how, holder, held) + moment("end", holder, held)
            queue += _settle(world, holder)
    return queue


def adjust(world: World, holder: Thing, trait: Thing, aspect: str, value: Any) -> Queue:
    """`set holder.stacks(trait) to …`, and the like. It does nothing to a trait that is not held."""
    matching = [one for one in world.held.get(holder, ()) if trait and trait in (one.trait, one.trait.family)]
    return tuple(hook for held in matching for hook in _adjusted(world, holder, held, aspect, value))


def _adjusted(world: World, holder: Thing, held: Held, aspect: str, value: Any) -> Queue:
    if aspect == "stacks":
        if value <= 0:
            return end(world, holder, held.trait, "remove")
        value = min(value, world.get(held.trait, "max-stacks"))
    value = _timer(value) if aspect == "duration" else value
    changed = held._replace(**{aspect: without_working(value)})
    if aspect == "duration":
        changed = changed._replace(own=True)
        _narrate(world, holder, "gain", held.trait, until(world, value))
    world.hold(holder, changed)
    if changed.stacks != held.stacks:
        _narrate_again(world, holder, changed, "gain", changed.stacks > held.stacks)
    return moment("renew", holder, changed) if changed.stacks > held.stacks else ()


def count_down(world: World, holder: Thing, trait: Thing, name: str, value: Any) -> None:
    """Change one of the values of the duration that `trait` is held for."""
    held = world.find(holder, trait)
    if held and held.duration and name in held.duration.slots:
        arguments = list(held.duration.arguments)
        arguments[held.duration.slots[name]] = value
        duration = world.registry.thing(held.duration.template, tuple(arguments))
        world.hold(holder, held._replace(duration=duration))


def aspect_of(world: World, holder: Thing, trait: Thing, aspect: str) -> Any:
    held = world.find(holder, trait)
    if not held:
        return None if aspect in ("source", "duration") else 0
    if aspect == "stacks" and held.trait is not trait:
        return sum(one.stacks for one in world.held[holder] if one.trait.family is trait)
    if aspect == "duration":  # one that another trait brings along lasts as long as that one
        timed = held if held.own else _implied(world, holder).get(held.trait, held)
        return timed.duration or world.registry.named(_FOREVER)
    return getattr(held, aspect)


def _timer(duration: Thing | None) -> Thing | None:
    """`forever` is held as no duration at all."""
    return None if duration and duration.template.blueprint.key == _FOREVER else duration


def has(world: World, holder: Thing, trait: Thing) -> bool:
    for held in world.held.get(holder, ()):  # noqa: SIM110 (World.find, in line: it is asked very often)
        if held.trait is trait or held.trait.family is trait:
            return True
    return False


def has_from(world: World, holder: Thing, trait: Thing, source: Thing) -> bool:
    return any(
        held.source is source and trait in (held.trait, held.trait.family)
        for held in world.held.get(holder, ())
    )


def traits_of(world: World, holder: Thing, kind: str) -> tuple[Thing, ...]:
    return tuple([held.trait for held in world.held.get(holder, ()) if kind in held.trait.template.kinds])


def holders_of(world: World, trait: Thing) -> tuple[Thing, ...]:
    return tuple(
        sorted((holder for holder in world.held if world.find(holder, trait)), key=lambda one: one.order)
    )


def path(world: World, condition: Thing | None) -> tuple[Thing, ...]:
    """From the root of its tree down to `condition`."""
    if condition is None:
        return ()
    parent = isinstance(condition.template.blueprint, Condition) and condition.template.parent
    return (*path(world, world.registry.named(parent)), condition) if parent else (condition,)


def furthest(world: World, holder: Thing, toward: Thing) -> Held | None:
    return next(filter(None, (world.find(holder, node) for node in reversed(path(world, toward)))), None)


def equip(world: World, thing: Thing) -> Thing:
    """Give a thing the traits that its `has:` line starts it with. No hook hears of them."""
    has = thing.template.blueprint.has
    if has and not isinstance(thing.template.blueprint, Trait):
        for trait in world.work_out(has, thing):
            world.hold(thing, Held(_complete(trait)))
        _settle(world, thing)
    return thing


def _implied(world: World, holder: Thing) -> dict[Thing, Held]:
    """The traits that those held in their own right bring along, each with the one that brings it."""
    implied: dict[Thing, Held] = {}
    pending = [(held.trait, held) for held in world.held.get(holder, ()) if held.own]
    while pending:
        trait, cause = pending.pop()
        has = trait.template.blueprint.has
        if not has and not trait.template.parent:
            continue
        for other in path(world, trait)[-2:-1] + (world.work_out(has, trait) if has else ()):
            if other not in implied:
                world.burn(1)
                implied[_complete(other)] = cause
                pending.append((other, cause))
    return implied


def _settle(world: World, holder: Thing) -> Queue:
    implied = _implied(world, holder)
    queue: Queue = ()
    for held in world.held.get(holder, ()):
        if not held.own and held.trait not in implied:
            world.drop(holder, held.trait)
            queue += moment("end", holder, held)
    for trait, cause in reversed(implied.items()):
        if not world.find(holder, trait):
            world.hold(holder, held := Held(trait, cause.source, own=False))
            queue += moment("apply", holder, held)
    return queue


def _complete(trait: Thing | None) -> Thing:
    if trait is None:
        raise RuleError(
            "none-used", "There is no trait to give: it is `none`", "check it with `is not none` first"
        )
    if len(trait.arguments) < len(trait.template.blueprint.parameters):
        raise incomplete(trait)
    return trait


def _narrate(world: World, holder: Thing, verb: str, trait: Thing, *rest: str, about: Any = None) -> None:
    # An empty `reads` line marks a trait that is only bookkeeping.
    if world.log and text(world, trait):
        world.log.say(text(world, holder, f" {verb_for(trait, verb)} ", trait, *rest), about=about)


def _narrate_gain(world: World, holder: Thing, held: Held, above: Held | None) -> None:
    """Steps taken one after the other read as one: "goes from flat-footed to stunned"."""
    assert world.log
    start = above.trait if above else None
    last = world.log.lines[-1] if world.log.lines else None
    if last and not world.log.hushed and last.about and last.about[:2] == (holder, start):
        last.shown, start = False, last.about[2]
    verb = text(world, "goes from ", start, " to") if start else "gain"
    rest = _level(held.trait, held.level), until(world, held.duration)
    _narrate(world, holder, verb, held.trait, *rest, about=(holder, held.trait, start))


def _narrate_again(world: World, holder: Thing, held: Held, verb: str, has_risen: bool) -> None:
    """Stacks that are gained one after the other read as one line."""
    if world.log:
        last = world.log.lines[-1] if world.log.lines else None
        about = (holder, held.trait, None)
        if last and has_risen and not world.log.hushed and last.about == about:
            last.shown = False
        rest = _level(held.trait, held.level), _stacks(held.stacks), until(world, held.duration)
        _narrate(world, holder, verb, held.trait, *rest, about=about if has_risen else None)


def _level(trait: Thing, level: int) -> str:
    return f" at power level {level}" if level or trait.template.is_effect else ""


def _stacks(stacks: int) -> str:
    return f" ×{stacks}" if stacks > 1 else ""
