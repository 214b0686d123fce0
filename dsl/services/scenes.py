"""The scenes of some packs: the rules that are marked as ready to play."""

from collections import Counter

from attrs import frozen

from ...compiler.diagnostics import did_you_mean
from ...grammar.source import fold
from .errors import BadRequestError
from .packs import Rules

HOW_TO_MARK = 'To mark a rule as one, give it a line such as `scene: "Goblin ambush"`.'


@frozen(kw_only=True)
class Scene:
    """`name` is also the expression that plays it, so it says its pack where that is needed."""

    name: str
    title: str
    description: str
    pack: str


def scenes_of(rules: Rules) -> tuple[Scene, ...]:
    """Those of the packs that were asked for come first, and then they go by name."""
    catalogue = rules.catalogue
    namesakes = Counter(
        entry.name.key for entry in (*catalogue.entries.values(), *catalogue.members.values())
    )

    def name_of(key: str, name: str) -> str:
        return name if namesakes[fold(name)] == 1 or _means(rules, name) == key else key

    found = sorted(
        (entry for entry in catalogue.entries.values() if entry.scene),
        key=lambda entry: (entry.parts[0].pack not in catalogue.own, entry.name.key, entry.pack),
    )
    return tuple(
        Scene(
            name=name_of(entry.key, entry.name.text),
            title=entry.scene or "",
            description=entry.description,
            pack=entry.pack,
        )
        for entry in found
    )


def _means(rules: Rules, name: str) -> str | None:
    """The key of the declaration that a command means by a name, if only one can be meant."""
    catalogue = rules.catalogue
    same = [entry for entry in catalogue.entries.values() if entry.name.key == fold(name)]
    left = [entry for entry in same if not any(entry.pack in catalogue.used_by(other.pack) for other in same)]
    return left[0].key if len(left) == 1 else None


def pick(scenes: tuple[Scene, ...], answer: str) -> Scene:
    """By its number, its name or its title. Raises BadRequestError."""
    wanted = fold(answer.strip())
    for number, scene in enumerate(scenes, 1):
        if wanted in (str(number), fold(scene.name)):
            return scene
    titled = [scene for scene in scenes if fold(scene.title) == wanted]
    if len(titled) == 1:
        return titled[0]
    help = did_you_mean(wanted, (scene.name for scene in scenes)) or "type a scene's number or its name."
    raise BadRequestError(f"There is no scene `{answer.strip()}`; {help}")
