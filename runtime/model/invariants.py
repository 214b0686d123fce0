"""What a pack says must always hold, and the scenes in which that is tried."""

from collections.abc import Mapping

from attrs import frozen

from ..errors import Place

# When a check runs, besides an event's key, with BEFORE in front or not.
AT_DECISIONS, AT_THE_END = "at decisions", "at the end"


@frozen(eq=False)
class Scene:
    text: str  # as written
    body: str


@frozen(kw_only=True, eq=False)
class Invariant:
    """With no `scenes` it holds in every scene.

    `start` is a procedure that gives the first values of its tallies. Each of its `checks` takes the
    arguments of its event and then the tallies, and gives the tallies as it leaves them.
    """

    title: str
    pack: str
    place: Place
    scenes: tuple[Scene, ...]
    start: str
    checks: Mapping[str, tuple[str, ...]]

    def holds_in(self, scene: Scene) -> bool:
        return not self.scenes or scene in self.scenes
