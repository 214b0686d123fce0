"""The tests of one pack: each example with its log, and a snapshot of each declaration."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from attrs import frozen

from ...compiler.catalogue import Catalogue, Entry
from ...compiler.diagnostics import place_of
from ...runtime.errors import Place
from ...runtime.machine.game import Game
from ...runtime.model import Example
from ..playing.running import Outcome, run_example
from . import recording, snapshots
from .drift import is_only_drift
from .random_games import RandomGames
from .snapshots import FORMAT, Stored, tidied

_GENERAL = "for everyone"


@frozen
class Case:
    """With no place, it is a snapshot of something that is gone."""

    name: str
    place: Place | None
    example: Example | None = None
    entry: Entry | None = None


@frozen
class Verdict:
    case: Case
    outcome: Outcome | None
    snapshot: str  # "same", "changed", "new", "stale", or "none" if it is not compared
    difference: list[str]
    text: str | None  # what its snapshot should hold, in today's format

    @property
    def is_broken(self) -> bool:
        return bool(self.outcome and self.outcome.error)

    @property
    def differs(self) -> bool:
        return self.snapshot in ("changed", "new", "stale")


class Suite:
    """Snapshots are compared in the format that their file has. Raises SnapshotFileError."""

    def __init__(self, pack: Path, catalogue: Catalogue, games: RandomGames) -> None:
        self.catalogue = catalogue
        self.games = games
        self.stored = snapshots.read(snapshots.location_of(pack))
        self.reached: set[Place] = set()
        self._game = Game(catalogue.game.program, self.reached)

    @property
    def is_outdated(self) -> bool:
        return self.stored.format not in (None, FORMAT)

    def cases(self) -> list[Case]:
        examples = (example for example in self._game.program.examples if example.pack in self.catalogue.own)
        cases = [Case(f'example "{example.title}"', example.place, example) for example in examples]
        kept = self.stored.texts
        cases += [case for case in self._declared if case.name in kept or self._compared(case, self.stored)]
        gone = kept.keys() - {case.name for case in cases}
        return cases + [Case(name, None) for name in sorted(gone)]

    def run(self, case: Case) -> Verdict:
        outcome = case.example and run_example(self._game, case.example)
        text = now = tidied(recording.of_example(outcome)) if outcome else self._text(case, FORMAT)
        if self.is_outdated and not outcome:
            now = self._compared(case, self.stored)
        stored = self.stored.texts.get(case.name, "")
        if (outcome and outcome.error) or not (now or stored):
            return Verdict(case, outcome, "none", [], text or None)
        state = "same" if now == stored else "new" if not stored else "changed" if case.place else "stale"
        return Verdict(case, outcome, state, snapshots.difference(stored, now), text or None)

    def updated(self, stored: Stored, changes: Mapping[str, str | None]) -> dict[str, str]:
        """The snapshots in today's format. One that differs and is not in `changes` goes on differing."""
        texts: dict[str, str | None] = dict(stored.texts)
        for case in self._declared if stored.format and stored.format < FORMAT else ():
            if self._compared(case, stored) == stored.texts.get(case.name, ""):
                texts[case.name] = self._text(case, FORMAT)
        return {name: text for name, text in (texts | dict(changes)).items() if text}

    @cached_property
    def _declared(self) -> list[Case]:
        catalogue, cases = self.catalogue, []
        for key, entry in sorted(catalogue.entries.items()):
            if parts := [part for part in entry.parts if part.pack in catalogue.own]:
                # A name of the pack's own can hide one of the same word that it extends.
                is_hidden = entry.pack not in catalogue.own and any(
                    f"{pack}.{entry.name.key}" in catalogue.entries for pack in catalogue.own
                )
                name = f"{entry.word} {key if is_hidden else entry.name.key}"
                cases.append(Case(name, place_of(parts[0].node.span), entry=entry))
        general = [line.node for line in catalogue.general if line.pack in catalogue.own]
        return cases + [Case(_GENERAL, place_of(node.span)) for node in general[:1]]

    def _compared(self, case: Case, stored: Stored) -> str:
        """Its text in the format of a file. Where that differs by no doing of this pack's, the stored one."""
        now, kept = self._text(case, stored.format or FORMAT), stored.texts.get(case.name, "")
        is_suspect = stored.format == 1 and now != kept
        return (
            kept
            if is_suspect and case.entry and is_only_drift(self.catalogue, case.entry, kept, now)
            else now
        )

    def _text(self, case: Case, format: int) -> str:
        if case.entry:
            return tidied(recording.of_entry(self.catalogue, case.entry, format))
        return recording.of_general(self.catalogue, format) if case.place else ""
