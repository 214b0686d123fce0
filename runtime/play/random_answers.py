"""Answer decisions at random, leaning toward what the pack under test brings."""

from collections.abc import Container
from random import Random
from typing import Any

from ..errors import RuleError
from ..machine.purchasing import DONE
from ..machine.requests import Decision
from ..machine.things import Thing
from ..machine.world import World
from ..model import Option, Tag

# A game of nothing but random answers wanders, and seldom gets to the rules for winning. So each game has
# one of these chances of taking the default, which a pack makes the sensible answer.
_DEFAULT_CHANCES = (0.0, 0.4, 0.7)
_LEAN = 0.75  # the chance of picking among the tested pack's answers, when some are on offer
_FIELDS_DEEP = 3  # a hero, whose weapon, whose tag


class Novelty:
    """Which things are the tested pack's, or lead to one that is. `changed` holds the keys of blueprints."""

    def __init__(self, opening: World, changed: Container[str]) -> None:
        self._world = opening
        self._changed = changed
        self._known: dict[Thing, bool] = {}

    def is_new(self, answer: Any) -> bool:
        if not isinstance(answer, Thing):
            return False
        if answer not in self._known:
            self._known[answer] = self._leads_to_one(answer, _FIELDS_DEEP)
        return self._known[answer]

    def _leads_to_one(self, value: Any, depth: int) -> bool:
        if isinstance(value, tuple):
            return any(self._leads_to_one(item, depth) for item in value)
        if not isinstance(value, Thing):
            return False
        blueprint = value.template.blueprint
        if blueprint.key in self._changed or self._leads_to_one(value.arguments, depth):
            return True
        if isinstance(blueprint, Option | Tag):
            below = blueprint.upgrades if isinstance(blueprint, Option) else blueprint.options
            return self._leads_to_one(
                tuple(self._world.registry.named(option.key) for option in below), depth
            )
        return depth > 0 and not value.is_new and self._leads_to_one(self._fields(value), depth - 1)

    def _fields(self, thing: Thing) -> tuple[Any, ...]:
        self._world.refuel()
        try:
            return tuple(self._world.get(thing, name) for name in thing.slots)
        except RuleError:  # plain `burning` has no fields until it says which one it is
            return ()


class RandomAnswers:
    """They depend on the seed alone, and not on earlier games, so that one game can be played again."""

    def __init__(self, seed: int, novelty: Novelty) -> None:
        # A stream apart from the dice, which then fall as they do for `run --seed`.
        self._random = Random(f"answers {seed}").random
        self._novelty = novelty
        self._default_chance = self._pick(_DEFAULT_CHANCES)

    def __call__(self, decision: Decision) -> Any:
        answers = decision.answers
        novel = [answer for answer in answers if self._novelty.is_new(answer)]
        if novel and self._random() < _LEAN:
            return self._pick(novel)
        if answers[0] is not DONE and self._random() < self._default_chance:
            return answers[0]
        return self._pick(answers)

    def _pick(self, items: Any) -> Any:
        return items[int(self._random() * len(items))]
