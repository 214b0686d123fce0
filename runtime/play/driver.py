"""The driver that runs a game once, with seeded or typed dice and scripted answers."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from ..dice import throwing
from ..dice.notation import faces_of
from ..errors import RuleError
from ..machine.answers import Script
from ..machine.interpreter import Machine
from ..machine.log import Log, Worked
from ..machine.operations import with_plain_truths
from ..machine.requests import Decision, Done, Measure, Roll


def seeded(seed: int) -> throwing.Face:
    return drawn_from(Random(seed))


def drawn_from(generator: Random) -> throwing.Face:
    # `random()` is the one method whose stream Python promises to keep from version to version.
    random = generator.random

    def face(die: str) -> int:
        faces = faces_of(die)
        return faces[int(random() * len(faces))]

    return face


class TypedDice:
    """Faces given in advance, in the order in which they are rolled."""

    def __init__(self, faces: Sequence[int]) -> None:
        self.faces = faces
        self.used = 0

    def __call__(self, die: str) -> int:
        if self.used == len(self.faces):
            given = {0: "no face was", 1: "only 1 face was"}.get(self.used, f"only {self.used} faces were")
            raise RuleError(
                "too-few-dice", f"A d{die} is rolled here, but {given} given", f"add a face for the d{die}"
            )
        shown = self.faces[self.used]
        self.used += 1
        if shown not in faces_of(die):
            message = f"Face number {self.used} is {shown}, which a d{die} cannot show"
            raise RuleError("wrong-face", message, "give the faces in the order in which they are rolled")
        return shown

    def unused(self) -> Sequence[int]:
        return self.faces[self.used :]


# Answers a Measure, given the machine that asks and how many scripted choices it has used.
Measurer = Callable[[Machine, Measure, Script, int], Any]


def play(
    machine: Machine, key: str, face: throwing.Face, script: Script, measure: Measurer | None = None
) -> Any:
    """Run a procedure to its end, and give its result."""
    request = machine.start(key)
    position = 0
    while not isinstance(request, Done):
        try:
            if isinstance(request, Roll):
                value = roll(request, face, machine.log)
            elif isinstance(request, Decision):
                value, position = script.answer(request, position) or (request.answers[0], position)
            else:
                assert measure
                value = measure(machine, request, script, position)
        except RuleError as error:
            raise machine.located(error) from None
        request = machine.advance(value)
    return with_plain_truths(request.result)


def roll(request: Roll, face: throwing.Face, log: Log | None) -> Any:
    dice = request.dice
    thrown = [throwing.throw(pool, face) for _, pool in dice.terms]
    if request.each:
        each = throwing.each(dice, thrown)
        if log:
            dropped = ", ".join(str(sum(die)) for _, unkept in thrown for die in unkept)
            told = f"Roll {dice}: {', '.join(map(str, each))}"
            log.say(f"{told} (dropped {dropped})" if dropped else told, aside=True)
        return each
    total = throwing.total(dice, thrown)
    if not log:
        return total
    working = throwing.working(dice, thrown)
    line = log.say(f"Roll {dice}: {working}" + ("" if working == str(total) else f" = {total}"), aside=True)
    return Worked(total, working, (line,))
