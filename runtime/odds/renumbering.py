"""Drop the `new` things that nothing can reach, and renumber the rest without gaps.

A loop that makes a thing each time round then comes back to the same state. Things keep their order, so a
question can tell only if it reads a name, searches for what was dropped, or makes more than the limit.
Whether it does is known only by running it. So a template is renumbered until it has to be *pinned* to its
true numbers, and the driver starts again if that comes too late.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import RuleError
from ..machine import naming
from ..machine.game import Game
from ..machine.registry import Lazy
from ..machine.things import Held, Template, Thing
from ..machine.world import World
from .relevance import Stale


class Serials(NamedTuple):
    """The numbers that things 1, 2, … of a template had before, and how many had been made by then."""

    kept: tuple[int, ...] = ()
    made: int = 0

    def of(self, serial: int) -> int:
        return self.kept[serial - 1] if serial <= len(self.kept) else self.count(serial)

    def count(self, made: int) -> int:
        return self.made + made - len(self.kept)


# From the numbers in a state back to those before one step, or to those of a whole run that gets there.
Numbering = Mapping[Template, Serials]
UNCHANGED: Numbering = {}
_SAME = Serials()


def followed_by(numbering: Numbering, step: Numbering) -> Numbering:
    if not step:
        return numbering
    found = dict(numbering)
    for template, (kept, made) in step.items():
        earlier = numbering.get(template, _SAME)
        found[template] = Serials(tuple(map(earlier.of, kept)), earlier.count(made))
    return found


class Renumbering:
    """For one question. Its machines share `searched`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.searched: set[str | Template] = set()
        self.renumbered: set[Template] = set()
        self._began = naming.now()
        self._pinned: set[Template] = set()
        self._dropped: set[str | Template] = set()  # what a search would miss, in the terms of `searched`
        self._hears_others = Lazy(_hears_others)

    def check(self) -> None:
        """Raises Stale if something was wrongly dropped or renumbered."""
        if not self.searched.isdisjoint(self._dropped) or any(map(self._is_pinned, self.renumbered)):
            raise Stale

    def start_again(self) -> None:
        self.renumbered, self._dropped = set(), set()

    def pin_all(self) -> None:
        self._pinned |= self.renumbered

    def pin_those_in(self, error: RuleError) -> None:
        """A message is plain text by the time that it is known to be shown."""
        words = f"{error.message} {error.help}".replace("-", " ")
        for template in self.renumbered:
            name = re.escape(template.blueprint.name.replace("-", " "))
            if re.search(rf"{name} \d", words, re.IGNORECASE):
                self._pinned.add(template)

    def as_in_the_run(self, value: Any, numbering: Numbering) -> Any:
        """The value, with each thing under the number that it has in the run."""
        if not numbering:
            return value
        return _renamed(self.game, lambda thing: numbering.get(thing.template, _SAME).of(thing.serial), value)

    def tidied(self, world: World, roots: tuple[Any, ...]) -> tuple[Any, list[Any], Numbering]:
        """`roots` is all that is held outside the world. Gives it, the world's maps, and the change."""
        reached = self._reached(world, roots)
        records = {
            thing: fields for thing, fields in world.records.items() if thing in reached or not thing.is_new
        }
        if rows := records.pop(self.game.adoptions, None):
            rows = tuple(row for row in rows if not _is_new(row[1]) or row[1] in reached)
            records |= {self.game.adoptions: rows} if rows else {}
        held = dict(world.held)
        for holder in world.held:
            if holder.is_new and holder not in reached:
                self._dropped.update(lost.trait.template for lost in held.pop(holder))
        kept: dict[Template, list[int]] = {template: [] for template in world.made}
        for thing in reached:
            if thing.serial:
                kept[thing.template].append(thing.serial)
        made: dict[Template, int] = {}
        step: dict[Template, Serials] = {}
        moved: dict[Thing, int] = {}
        for template, serials in kept.items():
            count = world.made[template]
            if len(serials) < count:
                self._dropped |= template.kinds
                if not self._is_pinned(template):
                    self.renumbered.add(template)
                    serials.sort()
                    step[template], count = Serials(tuple(serials), count), len(serials)
                    moved |= {
                        self.game.thing(template, (), old): new
                        for new, old in enumerate(serials, 1)
                        if old != new
                    }
            if count:
                made[template] = count
        if moved:
            whole = roots, tuple(records.items()), tuple(held.items())
            roots, *maps = _renamed(self.game, lambda thing: moved.get(thing, thing.serial), whole)
            records, held = map(dict, maps)
        return roots, [records, held, made], step

    def _is_pinned(self, template: Template) -> bool:
        return template.name_read_at > self._began or template in self._pinned

    def _reached(self, world: World, roots: tuple[Any, ...]) -> set[Thing]:
        records, held = world.records, world.held
        pending: list[Any] = [roots, *self._findable(world)]
        keyed: list[Thing] = []  # such as `bond(pal)`, which is in reach for as long as `pal` is
        contents: list[tuple[Thing, Any]] = [*records.items(), *held.items()]
        for thing, content in contents:
            if thing is self.game.adoptions:  # to follow a tactic keeps nobody in reach
                pending += [tactic for _, _, tactic in content]
                keyed += [who for _, who, _ in content if _is_new(who) and not who.serial]
            elif not thing.is_new:
                pending += content
            elif not thing.serial:
                keyed.append(thing)
        reached: set[Thing] = set()
        while pending:
            for value in pending:
                if type(value) is Thing:
                    if value.is_new and value not in reached:
                        reached.add(value)
                        pending += value.arguments, records.get(value), held.get(value)
                elif isinstance(value, tuple):
                    pending += value
            pending = [thing for thing in keyed if thing not in reached and _is_made_of(thing, reached)]
        return reached

    def _findable(self, world: World) -> Iterator[Thing]:
        """The things that can still matter when nothing holds them."""
        for template, count in world.made.items():
            if not self.searched.isdisjoint(template.kinds):
                yield from (self.game.thing(template, (), serial) for serial in range(1, count + 1))
        for holder, traits in world.held.items():
            if holder.is_new and any(map(self._gives_away, traits)):
                yield holder

    def _gives_away(self, held: Held) -> bool:
        trait, duration = held.trait.template, held.duration
        return (
            trait in self.searched
            or self._hears_others[trait]
            or bool(duration and self._hears_others[duration.template])
        )


def _is_new(value: Any) -> bool:
    return type(value) is Thing and value.is_new


def _hears_others(template: Template) -> bool:
    return any(clause.of for clause in template.blueprint.clauses)


def _is_made_of(value: Any, things: set[Thing]) -> bool:
    """Whether all the `new` things that it takes to spell out a value are among these."""
    if type(value) is Thing:
        return value in things if value.serial else _is_made_of(value.arguments, things)
    return not isinstance(value, tuple) or all(_is_made_of(item, things) for item in value)


def _renamed(game: Game, serial_of: Callable[[Thing], int], value: Any) -> Any:
    if type(value) is Thing and value.is_new:
        arguments = _renamed(game, serial_of, value.arguments)
        return game.thing(value.template, arguments, value.serial and serial_of(value))
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_renamed(game, serial_of, item) for item in value])
    return value
