"""The tests of one pack: each example with its log, and a snapshot of each declaration that has one."""

from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from ...compiler.diagnostics import place_of
from ...runtime import model
from ...runtime.errors import Place
from ...runtime.machine.game import Game
from ...runtime.machine.things import spelled
from ...runtime.odds.exact import Odds
from .. import library
from ..analysis.figures import decimal, percent
from ..inspecting.facts import Fact, facts_of
from ..running import Outcome, run_example
from .snapshots import Store, difference, tidied

_RECORDED = (model.Blueprint, model.ConditionTree, model.Table)
_MOST_RESULTS = 60  # of pinned odds, past which the rarest are summed


@frozen
class Case:
    """With neither an example nor a declaration's key, it is a snapshot of something that is gone."""

    name: str
    place: Place | None
    example: model.Example | None = None
    key: str | None = None


@frozen
class Verdict:
    case: Case
    outcome: Outcome | None
    text: str | None  # what its snapshot should now hold
    snapshot: str  # "same", "changed", "new", "stale", or "none" if it is not compared
    difference: list[str]

    @property
    def is_broken(self) -> bool:
        return bool(self.outcome and self.outcome.error)

    @property
    def differs(self) -> bool:
        return self.snapshot in ("changed", "new", "stale")


class Suite:
    """Raises SnapshotFileError."""

    def __init__(self, path: Path) -> None:
        self.compiled = library.compile_together([path])
        self.store = Store(path)
        self.reached: set[Place] = set()
        self.game = self.compiled.game and Game(self.compiled.game.program, self.reached)

    def cases(self) -> list[Case]:
        if not self.game:
            return []
        own, symbols = self.compiled.own, self.compiled.context.symbols.by_key
        cases = [
            Case(f'example "{one.title}"', one.place, example=one)
            for one in self.game.program.examples
            if one.pack in self.compiled.packs
        ]
        for key, declaration in self.game.program.declarations.items():
            parts = [part for part in symbols[key].parts if part.pack in own]
            if parts and isinstance(declaration, _RECORDED):
                # A name of the pack's own can hide one of the same word that it extends.
                is_hidden = symbols[key].pack not in own and any(
                    f"{one.name}.{symbols[key].name.key}" in symbols for one in own
                )
                name = f"{declaration.word} {key if is_hidden else symbols[key].name.key}"
                cases.append(Case(name, place_of(parts[0].node.span), key=key))
        return cases + [
            Case(name, None) for name in sorted(self.store.texts.keys() - {one.name for one in cases})
        ]

    def run(self, case: Case) -> Verdict:
        assert self.game
        outcome = case.example and run_example(self.game, case.example)
        text = None
        if outcome:
            text = "\n".join([*outcome.log, *(line for pin in outcome.pinned for line in _pinned(*pin))])
        elif case.key:
            text = "\n".join(
                _line(fact) for fact in facts_of(self.compiled, case.key) if not fact.is_inherited
            )
        text, stored = tidied(text) if text else None, self.store.texts.get(case.name)
        if (outcome and outcome.error) or (text is None and stored is None):
            return Verdict(case, outcome, text, "none", [])
        state = (
            "same" if text == stored else "new" if stored is None else "changed" if case.place else "stale"
        )
        return Verdict(case, outcome, text, state, difference(stored or "", text or ""))


def _line(fact: Fact) -> str:
    indent = "  " * len(fact.above)
    if fact.price and not fact.text and fact.price.lstrip("-").isdigit():
        return f"{fact.label}: {fact.price}"
    chance = "" if fact.chance is None else f" ({percent(float(fact.chance))})"
    return indent + f"{fact.price} {fact.label}{chance}".lstrip() + f": {fact.text}" * bool(fact.text)


def _pinned(label: str, odds: Odds) -> Iterator[str]:
    is_number = odds.mean is not None and not odds.is_truth
    yield f"Odds of {label}" + (f", mean {decimal(float(odds.mean or 0))}" if is_number else "")
    chances = {value: float(odds.chance(value)) for value in odds.weights}
    likeliest = set(
        sorted((one for one in chances if chances[one] >= 0.00005), key=lambda one: -round(chances[one], 12))[
            :_MOST_RESULTS
        ]
    )
    yield from (
        f"  {spelled(value)}: {percent(chance)}" for value, chance in chances.items() if value in likeliest
    )
    if len(likeliest) < len(chances):
        rest = sum(chance for value, chance in chances.items() if value not in likeliest)
        yield f"  anything else: {percent(rest)}"
