"""What some packs offer, and which packs are shipped."""

from attrs import asdict, frozen

from ...compiler import library
from ...compiler.catalogue import Entry
from ...compiler.diagnostics import did_you_mean, listed
from ...compiler.loading.packs import load_shipped
from ...grammar.source import fold
from ...runtime.model import BUILT_IN
from .errors import BadRequestError, Json
from .packs import Rules
from .scenes import Scene, scenes_of


@frozen
class Listed:
    name: str
    kind: str
    pack: str
    description: str
    is_helper: bool = False
    title: str = ""  # of a scene


@frozen
class ListResult:
    declarations: tuple[Listed, ...]
    scenes: tuple[Scene, ...] = ()  # beside a list of everything

    def as_json(self) -> Json:
        return {
            "declarations": [
                {"name": item.name, "kind": item.kind, "pack": item.pack}
                | ({"title": item.description} if item.kind == "pack" else {})
                | ({"title": item.title, "description": item.description} if item.title else {})
                | ({"helper": True} if item.is_helper else {})
                for item in self.declarations
            ]
        } | ({"scenes": list(map(asdict, self.scenes))} if self.scenes else {})


def list_shipped() -> ListResult:
    packs = (unit.about for unit in load_shipped(library.SOURCE))
    return ListResult(tuple(Listed(pack.name, "pack", pack.name, pack.title) for pack in packs))


def list_declared(rules: Rules, word: str | None) -> ListResult:
    """All but the private ones, or those of one word. With no pack loaded, those of the language."""
    usable = [entry for entry in rules.catalogue.entries.values() if entry.visibility != "private"]
    found = [entry for entry in usable if entry.pack != BUILT_IN or not rules.catalogue.own]
    if word and fold(word) in ("scene", "scenes") and not any(map(_is_scene_kind, usable)):
        scenes = scenes_of(rules)
        return ListResult(
            tuple(
                Listed(scene.name, "scene", scene.pack, scene.description, title=scene.title)
                for scene in scenes
            )
        )
    if word:
        known = {
            "scene",
            "table",
            "tree",
            "stat",
            "names",
            *(entry.name.text for entry in usable if entry.word == "kind"),
        }
        known.update(*map(_words, found))
        key = fold(word)
        wanted = next((form for form in (key, key.removesuffix("s"), f"{key[:-3]}y") if form in known), None)
        if wanted is None:
            help = (
                did_you_mean(key, known) or f"try {listed(sorted({entry.word for entry in found}), 'or', 30)}"
            )
            raise BadRequestError(f"Nothing is declared with the word `{word}`; {help}")
        found = [entry for entry in found if wanted in _words(entry)]
    found.sort(key=lambda entry: (entry.word, entry.name.text.casefold(), entry.pack))
    return ListResult(
        tuple(
            Listed(entry.name.text, entry.word, entry.pack, entry.description, entry.visibility == "helper")
            for entry in found
        ),
        () if word else scenes_of(rules),
    )


def _is_scene_kind(entry: Entry) -> bool:
    """A pack's own `kind scene` keeps the word."""
    return entry.word == "kind" and entry.name.key in ("scene", "scenes")


def _words(entry: Entry) -> set[str]:
    kinds = entry.kind.lineage() if entry.kind and entry.category == "thing" else ()
    return {entry.word, *(kind.name for kind in kinds)}
