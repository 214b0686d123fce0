"""Run the rules that have a `view:` line, for what they say."""

from collections.abc import Iterator

from ...compiler.compile import Compiled
from ...compiler.naming.shapes import parameters_of
from ...compiler.types import Kind
from ...runtime.errors import RuleError
from ...runtime.machine.interpreter import Machine
from ...runtime.machine.log import Log
from ...runtime.machine.things import Thing
from ...runtime.machine.world import World


def said(compiled: Compiled, world: World, thing: Thing | None) -> Iterator[tuple[str, list[str]]]:
    """The title and lines of each view of this thing, or of the whole game. `world` is left as it is."""
    assert compiled.game
    for rule, title in sorted(compiled.context.views.items(), key=lambda view: view[0].key):
        kinds = [one.type.key for one in parameters_of(compiled.context, rule) if isinstance(one.type, Kind)]
        if (kinds and kinds[0] in thing.template.kinds) if thing else not kinds:
            try:
                Machine(compiled.game, log := Log()).start(rule.key, [thing] if thing else [], world)
                lines = log.text()
            except RuleError as error:
                lines = [f"This cannot be shown: {error.message}"]
            if lines:
                yield title, lines
