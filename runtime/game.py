"""A program made ready to run. One game serves any number of machines."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from . import code
from .errors import Place
from .evaluation import Closure
from .listeners import Channel
from .model import Clause, Program
from .steps import Routine, formula
from .things import Blank, Template, Thing
from .traits import equip
from .world import World, plain

Key = TypeVar("Key")
Value = TypeVar("Value")


class Lazy(dict[Key, Value], Generic[Key, Value]):
    """A map that makes each entry when it is first asked for, so that a short run links little."""

    def __init__(self, make: Callable[[Key], Value]) -> None:
        self.make = make

    def __missing__(self, key: Key) -> Value:
        self[key] = value = self.make(key)
        return value


class Game:
    """If it is given a set as `reached`, it adds the place of each line that runs and each option bought."""

    def __init__(self, program: Program, reached: set[Place] | None = None) -> None:
        self.program = program
        self.reached = reached
        # Things sort by name and members as written, never by where their declarations stand.
        blueprints = sorted(
            program.blueprints.values(), key=lambda one: (one.index or 0, one.key.partition(".")[::-1])
        )
        self.templates = {one.key: Template(one, rank) for rank, one in enumerate(blueprints)}
        self.formulas = Lazy[str, Closure](lambda key: formula(program.procedures[key], self))
        self.quiet = Lazy[str, Routine](lambda key: Routine(program.procedures[key], self, narrated=False))
        self.narrated = Lazy[str, Routine](lambda key: Routine(program.procedures[key], self, narrated=True))
        self.channels = Lazy(self._channel)
        self.declared = Lazy(self._declared).__getitem__
        self.bounded_by = Lazy(self._bounded_by)
        self._owned: dict[str, list[tuple[Template, Clause]]] = {}
        for template in self.templates.values():
            for clause in template.blueprint.clauses:
                self._owned.setdefault(clause.channel, []).append((template, clause))
        self._never_waits: dict[str, bool] = {}
        self._pristine = World(self)
        self._opening: World | None = None

    def named(self, key: str) -> Thing:
        return self.thing(self.templates[key], ())

    def thing(self, template: Template, arguments: tuple[Any, ...], serial: int = 0) -> Thing:
        thing = template.things.get((arguments, serial))
        if thing is None:
            thing = Thing(template, tuple(map(plain, arguments)), serial, self._pristine)
            template.things[thing.arguments, serial] = thing
            if arguments:
                thing.family = self.thing(template, ())
        return thing

    def opening(self) -> World:
        """The world as declared, with the traits that things start with."""
        self._pristine.refuel()
        if self._opening is None:
            world = World(self)
            for template in self.templates.values():
                blueprint = template.blueprint
                if blueprint.has and not blueprint.is_kind and not blueprint.parameters:
                    equip(world, self.thing(template, ()))
            self._opening = world
        return self._opening

    def never_waits(self, key: str) -> bool:
        """Whether a procedure has no roll, decision, hook or recursion, and so needs no frame."""
        if key not in self._never_waits:
            self._never_waits[key] = False
            self._never_waits[key] = all(
                self.never_waits(one.key)
                if isinstance(one, code.Enter)
                else not isinstance(one, code.Wait | code.Hear)
                for one in self.program.procedures[key].instructions
            )
        return self._never_waits[key]

    def work_out_declared(self, thing: Thing) -> None:
        """Raises RuleError if a field or a starting trait of this thing cannot be worked out."""
        self._pristine.refuel()
        if isinstance(thing.initial, Blank):
            thing.initial = thing.initial.filled()
        equip(World(self), thing)

    def _channel(self, key: str) -> Channel:
        return Channel((one for one in self.program.clauses if one.channel == key), self._owned.get(key, ()))

    def _declared(self, kind: str) -> tuple[Thing, ...]:
        return tuple(
            self.thing(template, ())
            for template in self.templates.values()
            if kind in template.kinds and not template.blueprint.is_kind and not template.blueprint.parameters
        )

    def _bounded_by(self, template: Template) -> dict[str, list[Any]]:
        """For each field, the fields whose bounds mention it."""
        followers: dict[str, list[Any]] = {}
        for spec in template.blueprint.fields:
            for bound in (spec.low, spec.high):
                if isinstance(bound, str):
                    for part in self.program.procedures[bound].instructions[-1].operands[0].walk():
                        if isinstance(part, code.Field):
                            followers.setdefault(part.name, []).append(spec)
        return followers
