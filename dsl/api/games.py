"""A game in progress, for a program that asks its players."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from ...runtime.machine.requests import Done
from ..playing import asking
from ..playing.asking import Answer, Question
from ..playing.saves import Saver
from ..playing.session import Session
from .results import Value, public_errors, value_of


class Game:
    """From `Pack.play`. A move that raises AnswerError or RulesError leaves the game as it was."""

    def __init__(self, session: Session, lock: AbstractContextManager[Any]) -> None:
        self._session = session
        self._lock = lock

    @property
    def question(self) -> Question | None:
        """None once the game is over."""
        with self._lock, public_errors():
            return asking.question_of(self._session)

    @property
    def log(self) -> tuple[str, ...]:
        return tuple(self._session.log)

    @property
    def result(self) -> Value:
        """None until the game is over."""
        request = self._session.request
        return value_of(request.result) if isinstance(request, Done) else None

    @property
    def seed(self) -> int:
        return self._session.seed

    def answer(self, answer: Answer | str | int | Sequence[int] | None = None) -> tuple[str, ...]:
        """Answer the question, and get the lines that the log gains before the next one.

        A decision takes one of its answers or that answer's name, and a roll takes the faces. None takes the
        default, or has the dice rolled.
        """
        if isinstance(answer, Answer):
            answer = answer.name
        elif isinstance(answer, Sequence) and not isinstance(answer, str):
            answer = " ".join(map(str, answer))
        with self._lock, public_errors():
            known = len(self._session.log)
            asking.reply(self._session, "" if answer is None else str(answer))
            return tuple(self._session.log[known:])

    def save(self) -> str:
        """The game as JSON text, for `resume` or for `rulebrew play --resume`."""
        with self._lock:
            return Saver(self._session).text()

    def undo(self) -> bool:
        """Take back the last answer, if there is one."""
        with self._lock:
            return self._session.undo() is not None
