"""A game in progress, for a program that asks its players."""

from collections.abc import Sequence
from threading import Lock

from ..services.play import Answer, Play, Question
from .results import Value, public_errors


class Game:
    """From `Pack.play`. A move that raises AnswerError or RulesError leaves the game as it was."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._lock = Lock()  # an answer and the lines that it adds go together

    @property
    def question(self) -> Question | None:
        """None once the game is over."""
        with public_errors():
            return self._play.question

    @property
    def log(self) -> tuple[str, ...]:
        return tuple(self._play.log)

    @property
    def result(self) -> Value:
        """None until the game is over."""
        return self._play.result

    @property
    def seed(self) -> int:
        return self._play.seed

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
            known = len(self._play.log)
            self._play.answer("" if answer is None else str(answer))
            return tuple(self._play.log[known:])

    def save(self) -> str:
        """The game as JSON text, for `resume` or for `rulebrew play --resume`."""
        with public_errors():
            return self._play.save()

    def undo(self) -> bool:
        """Take back the last answer, if there is one."""
        with public_errors():
            return self._play.undo() is not None
