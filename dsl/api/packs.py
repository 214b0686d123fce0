"""Load and check packs, and ask things of them."""

import os
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ...compiler import diagnostics
from ...compiler.compile import Compiled, Entry
from ...compiler.linting import lint
from ...runtime import model
from ...runtime.machine import game
from ...runtime.machine.answers import Script
from ...runtime.odds import exact
from ...runtime.odds.graph import STATES
from ...runtime.play import simulation
from .. import library, running
from ..analysis.figures import Figures
from ..playing import saves
from ..playing.session import Session
from . import views
from .games import Game
from .results import Diagnostic, Odds, RulesError, Run, diagnostics_of, failure_of, public_errors, value_of

Source = str | os.PathLike[str]

_TEXT = Path("text.rules")  # what messages call a pack that is given as text


def load(*packs: Source, text: str | None = None) -> "Pack":
    """Compile shipped packs by name, files or folders by path, and `text`, together. Raises RulesError.

    A `uses` line in `text` finds a path from the current folder.
    """
    compiled = _compile(packs, text, examples=False)
    if compiled.game is None:
        raise RulesError(diagnostics_of(compiled.diagnostics))
    return Pack(compiled)


def check(*packs: Source, text: str | None = None) -> tuple[Diagnostic, ...]:
    """The errors, warnings and notes in what `load` would compile."""
    try:
        return diagnostics_of(lint(_compile(packs, text, examples=True)).diagnostics)
    except RulesError as error:
        return error.diagnostics


def resume(saved: str) -> Game:
    """Go on with a game from its save, which holds its rules. Raises ValueError if that is damaged."""
    try:
        return Game(saves.resumed(saves.read(saved)), threading.RLock())
    except saves.SaveError as error:
        raise ValueError(f"This save {error}") from None


def _compile(packs: Sequence[Source], text: str | None, examples: bool) -> Compiled:
    try:
        paths = [library.locate(one) if isinstance(one, str) else Path(one) for one in packs]
    except (library.UnknownPackError, OSError) as error:
        raise RulesError(
            diagnostics_of([diagnostics.Diagnostic("unknown-pack", str(error), "", None)])
        ) from None
    if text is None:
        return library.compile_together(paths, examples=examples)
    return library.compile_together([*paths, _TEXT], examples=examples, edited={_TEXT.resolve(): text})


class Pack:
    """Compiled rules, from `load`. One pack serves any number of games, from any number of threads.

    An `expression` is an expression or a sentence of the language. Each method raises RulesError if it does
    not compile, or if the rules fail or refuse. `choose` and `prefer` answer decisions as those flags do.
    """

    def __init__(self, compiled: Compiled) -> None:
        assert compiled.game
        self._compiled, self._game = compiled, compiled.game
        self._lock = threading.RLock()  # the runtime fills its caches as it goes
        about = compiled.own[-1].about if compiled.own else model.Pack(name="")
        self.name: str = about.name
        self.title: str = about.title
        self.description: str = about.description

    @cached_property
    def tags(self) -> Mapping[str, views.Tag]:
        return self._views(model.Tag)

    @cached_property
    def trees(self) -> Mapping[str, views.Tree]:
        return self._views(model.ConditionTree)

    @cached_property
    def effects(self) -> Mapping[str, views.Effect]:
        return self._views(model.Effect)

    @cached_property
    def tables(self) -> Mapping[str, views.Table]:
        return self._views(model.Table)

    def _views(self, cls: type[model.Declaration]) -> Mapping[str, Any]:
        with self._lock:
            return views.ByName(self._game, cls)

    def run(
        self,
        expression: str,
        *,
        seed: int | None = None,
        dice: Sequence[int] | None = None,
        choose: Sequence[str] = (),
        prefer: Sequence[str] = (),
    ) -> Run:
        """Run once, with a seed or with the faces of the `dice` in the order rolled."""
        if dice is not None and seed is not None:
            raise ValueError("Give either a seed or dice, not both")
        seed = None if dice is not None else running.seed_or_new(seed)
        with self._lock, public_errors():
            outcome = running.run_once(
                self._game, self._compiled.add(expression), _script(choose, prefer), dice, seed
            )
        if outcome.error:
            raise failure_of(outcome.error, outcome.log)
        return Run(result=value_of(outcome.result), log=outcome.log, seed=seed, warnings=outcome.leftovers)

    def odds(
        self,
        expression: str,
        *,
        choose: Sequence[str] = (),
        prefer: Sequence[str] = (),
        best: bool = False,
        states: int = STATES,
    ) -> Odds:
        """The exact odds. With `best`, open decisions are answered so as to get the highest mean."""
        with public_errors():
            found = exact.odds(
                *self._apart(expression),
                script := _script(choose, prefer),
                budget=states,
                best=(lambda _: True) if best else None,
            )
        chances = {value_of(value): found.chance(value) for value in found.weights}
        return Odds(
            chances=chances,
            mean=found.mean,
            unresolved=found.unresolved,
            warnings=tuple(running.unused_answers(script)),
        )

    def simulate(
        self,
        expression: str,
        *,
        trials: int = 10_000,
        seed: int | None = None,
        choose: Sequence[str] = (),
        prefer: Sequence[str] = (),
    ) -> Odds:
        """The share of each result over many runs."""
        if not 1 <= trials <= simulation.MAX_TRIALS:
            raise ValueError(f"trials must be from 1 to {simulation.MAX_TRIALS:,}")
        counts: Counter[Any] = Counter()
        with public_errors():
            apart, key = self._apart(expression)
            simulation.Simulator(apart, script := _script(choose, prefer)).run(
                key, seed := running.seed_or_new(seed), range(trials), counts
            )
        found = Figures.sampled(Entry(expression), counts)
        chances = {value_of(value): chance for value, chance in found.chances.items()}
        return Odds(
            chances=chances,
            mean=found.mean,
            trials=trials,
            seed=seed,
            warnings=tuple(running.unused_answers(script)),
        )

    def play(self, expression: str, *, seed: int | None = None, own_dice: bool = False) -> Game:
        """Start a game, and run it to its first question. With `own_dice`, each roll is a question too."""
        with self._lock, public_errors():
            session = Session(self._compiled, expression, running.seed_or_new(seed), own_dice)
            session.replay()
        if session.error:
            raise failure_of(session.error, session.log)
        return Game(session, self._lock)

    def _apart(self, expression: str) -> tuple[game.Game, str]:
        """Long work gets a runtime of its own, so that it keeps no game waiting."""
        with self._lock:
            return game.Game(self._game.program), self._compiled.add(expression)


def _script(*lists: Sequence[str]) -> Script:
    return Script(*([names] if isinstance(names, str) else names for names in lists))
