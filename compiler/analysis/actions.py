"""The lines of actions, with the costs of their effects worked out."""

from typing import NamedTuple

from ...grammar import syntax as s
from ...grammar.source import Span
from ...runtime.errors import RuleError
from ...runtime.machine.things import Thing
from ...runtime.machine.world import World
from ...runtime.model import Action, Effect
from ..memo import once
from ..naming.symbols import Symbol
from .context import LintContext


class Line(NamedTuple):
    span: Span
    effect: Thing
    symbol: Symbol | None
    enhances: bool
    is_unlimited: bool  # repeated, with no highest level
    power: int


@once
def actions(linter: LintContext) -> list[tuple[Action, list[Line]]]:
    """Every pack's, since an author's change to an effect can break another pack's action."""
    if not any(linter.declared(Action)) and not any(linter.declared(Effect)):
        return []
    found = []
    for key, action in linter.context.declarations.items():
        if isinstance(action, Action):
            try:
                found.append((action, _lines(linter, key)))
            except (RuleError, ValueError):
                continue  # its lines depend on values in brackets, or are not written one by one
    return found


def _lines(linter: LintContext, key: str) -> list[Line]:
    world, symbols = World(linter.game), linter.context.symbols.by_key
    written = [line for _, line in symbols[key].lines() if isinstance(line, s.ActionLine)]
    lines = []
    for node, line in zip(written, world.get(linter.game.named(key), "lines"), strict=True):
        effect = world.get(line, "effect")
        is_unlimited = node.repeats and world.get(effect, "max-power-level") < 0
        symbol = symbols.get(effect.template.blueprint.key) if effect else None
        lines.append(Line(node.span, effect, symbol, node.enhances, is_unlimited, world.get(effect, "power")))
    return lines
