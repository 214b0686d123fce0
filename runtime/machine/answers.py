"""Answer decisions from lists of names, as `choices:`, `--choose` and `--prefer` do."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..model import Option
from .requests import Answer, Decision
from .things import Thing, spelled


def name_of(answer: Any) -> str:
    return answer.name if isinstance(answer, Answer) else spelled(answer)


def key_of(answer: Any) -> Any:
    """To keep an answer in a set. `name_of` reads it, and true is not 1 as it is to Python."""
    return answer if type(answer) is Thing or type(answer) is Answer else name_of(answer)


def spellings_of(answer: Any) -> tuple[str, ...]:
    """An option also answers to `tag.option`, for when two tags on offer use one name."""
    if isinstance(answer, Thing) and isinstance(option := answer.template.blueprint, Option):
        return answer_key(option.name), answer_key(f"{option.tag.partition('.')[2]}.{option.name}")
    return (answer_key(name_of(answer)),)


def labels_of(answers: Sequence[Any]) -> list[str]:
    """A name for each answer, by which it can be told from the others on offer."""
    names = list(map(name_of, answers))
    firsts: dict[str, Any] = {}
    clashing = {
        answer_key(name)
        for name, answer in zip(names, answers, strict=True)
        if firsts.setdefault(answer_key(name), answer) != answer
    }
    return [
        answer.template.blueprint.key.partition(".")[2]
        if answer_key(name) in clashing and isinstance(answer, Thing)
        else name
        for name, answer in zip(names, answers, strict=True)
    ]


def find(answers: Sequence[Any], name: str) -> int | None:
    """Which of the answers a name means."""
    wanted = answer_key(name)
    spellings = [{answer_key(label)} for label in labels_of(answers)], map(spellings_of, answers)
    return next((at for each in spellings for at, found in enumerate(each) if wanted in found), None)


@lru_cache(maxsize=4096)
def answer_key(name: str) -> str:
    """Case, spaces, quotes and hyphens between words do not matter. A minus sign does."""
    return re.sub(r"(?<=\w)[-‐–]|[\s'’\"]", "", unicodedata.normalize("NFKC", name).casefold())


def _without_numbers(name: str) -> str:
    return re.sub(r"\d+", "0", name)


class Script:
    """A decision takes the next of `choices` if it is on offer, else the first of `prefer` that is."""

    def __init__(self, choices: Sequence[str] = (), prefer: Sequence[str] = ()) -> None:
        self.choices = tuple(choices)
        self.prefer = tuple(prefer)
        self._choices = [answer_key(name) for name in choices]
        self._prefer = [answer_key(name) for name in prefer]
        self._offers: dict[tuple[Any, ...], dict[str, Any]] = {}
        self._reached = 0
        self._preferred: set[int] = set()
        self.seen: dict[Any, None] = {}  # every answer that was on offer, to suggest when one goes unused

    def answer(self, decision: Decision, position: int) -> tuple[Any, int] | None:
        """The scripted answer with `position` choices used up, and the position after it."""
        if not self._choices and not self._prefer:
            return None
        offered = self._offers.get(decision.answers) or self._note(decision.answers)
        if position < len(self._choices) and self._choices[position] in offered:
            self._reached = max(self._reached, position + 1)
            return offered[self._choices[position]], position + 1
        for number, name in enumerate(self._prefer):
            if name in offered:
                self._preferred.add(number)
                return offered[name], position
        return None

    def _note(self, answers: tuple[Any, ...]) -> dict[str, Any]:
        if len(self._offers) > 10_000:
            self._offers.clear()
        keys = tuple(map(key_of, answers))
        self.seen.update(dict.fromkeys(keys))
        offered = {name: answer for answer in reversed(answers) for name in spellings_of(answer)}
        if keys == answers:  # not numbers or truths, which can be equal and yet have other names
            self._offers[answers] = offered
        return offered

    def may_mean(self, answer: Any) -> bool:
        """Whether it has this answer's name, or would if the numbers in that were others."""
        wanted = {_without_numbers(name) for name in (*self._choices, *self._prefer)}
        return _without_numbers(answer_key(name_of(answer))) in wanted

    def fresh(self) -> "Script":
        """A copy of which nothing has been used."""
        return Script(self.choices, self.prefer)

    def used(self) -> tuple[int, set[int]]:
        return self._reached, self._preferred

    def add_used(self, reached: int, preferred: set[int]) -> None:
        """Count as used what a copy of this script in another process has used."""
        self._reached, self._preferred = max(self._reached, reached), self._preferred | preferred

    def unused(self) -> list[str]:
        unpreferred = [name for number, name in enumerate(self.prefer) if number not in self._preferred]
        return [*self.choices[self._reached :], *unpreferred]
