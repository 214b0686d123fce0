"""Play a game in the terminal: narrate, ask, and carry out the table's commands."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import click

from ..output import diagnostics, files, terminal
from ..services.errors import Failure
from ..services.play import AnswerError, Play, Question, capital, price

HELP = """\
Answer with a number or a name. Enter alone takes the first answer, or has the dice rolled.
  state [NAME]   everyone's fields, conditions and obstacles, and the map; or all about one
  why [STAT]     the modifiers behind the latest stats, or behind one stat or an expression
  odds [EXPR]    the odds after each answer, or of an expression from here
  undo           take back the last answer
  gm SENTENCE    correct the game, as in: gm set ogre.hp to 12
  auto [N]       take the first answer N times, or to the end
  save FILE      save to this file from now on
  quit           leave
If an answer has the name of a command, write the command with a slash: /undo"""

_RECAP = 12  # lines of the log that a resumed game starts with
_MOST_LISTED = 40
_MOST_AUTOMATIC = 100_000


def read_line() -> str | None:
    """None at the end of the input. A line that was not typed is shown, as if it had been."""
    is_typed = sys.stdin.isatty()
    try:
        line = (input("> ") if is_typed else input()).strip()
    except EOFError:
        terminal.result(nl=is_typed)
        return None
    if not is_typed:
        terminal.result(f"> {line}")
    return line


class PlayLoop:
    def __init__(self, game: Play, path: Path | None, saved: str | None) -> None:
        self.game = game
        self.path = path
        self._saved = saved  # what this game last read there, or wrote
        self._told = 0
        self._is_leaving = False
        self._commands: dict[str, Callable[[str], Iterable[str] | None]] = {
            "state": lambda name: game.state(name) or ["Nothing has changed yet."],
            "why": game.why,
            "odds": game.chances,
            "undo": self._undo,
            "gm": self._correct,
            "auto": self._auto,
            "save": self._save_as,
            "quit": self._quit,
            "help": lambda _: [HELP],
            "?": lambda _: [HELP],
        }

    def play(self, is_resumed: bool) -> None:
        """Until the game or the input ends. At a terminal, the last move can still be taken back."""
        is_typed = sys.stdin.isatty()
        with suppress(ImportError):
            import readline  # noqa: F401 (it gives `input` its arrow keys)
        if is_resumed and len(self.game.log) > _RECAP:
            self._told = len(self.game.log) - _RECAP
            terminal.result("…")
        self.save()
        asked = None
        while not self._is_leaving:
            self._narrate()
            if asked != self.game.position:
                asked = self.game.position
                self._ask()
            if self.game.is_over and not (is_typed and self.game.can_undo):
                return
            if (line := read_line()) is None:
                return
            self._take(line)

    def save(self) -> None:
        if self.path and (text := self.game.save()) != self._saved:
            try:
                self._write(self.path, text)
            except OSError as error:
                reason = f"{self.path} cannot be written ({error.strerror})"
                terminal.aside(f"The game is not saved: {reason}. Try `save OTHER-FILE`.", fg="red")

    def _write(self, path: Path, text: str) -> None:
        self.path, self._saved = files.rewrite(path, self._saved, text), text
        if self.path != path:
            terminal.aside(f"{files.both_kept(path, self.path)} Your moves go there from now on.", fg="red")

    def _narrate(self) -> None:
        if lines := self.game.log[self._told :]:
            terminal.result("\n".join(lines))
        self._told = len(self.game.log)

    def _ask(self) -> None:
        game = self.game
        if not (question := game.question):
            if not game.failure:
                terminal.result(
                    "The end." if game.result is None else f"Result: {game.result_words}", bold=True
                )
            if sys.stdin.isatty() and game.can_undo:
                terminal.result("Press Enter to leave, or type `undo` or `state`.", dim=True)
            return
        terminal.result(
            f"\n{capital(question.chooser)}: {question.text}" if question.chooser else f"\n{question.text}",
            bold=True,
        )
        answers, is_numbered = question.answers, _is_numbered(question)
        if answers and not is_numbered and not any(answer.description for answer in answers):
            names = [answer.name for answer in answers]
            shown = names if len(names) <= _MOST_LISTED else [*names[:20], "…", *names[-3:]]
            terminal.result(f"  one of {', '.join(shown)}")
            return
        for number, answer in enumerate(answers[:_MOST_LISTED], 1):
            terminal.result(f"  {number:>2}. " if is_numbered else "  ", dim=True, nl=False)
            terminal.result(
                answer.label if answer.cost is None else f"{price(answer.cost)} {answer.label}", nl=False
            )
            terminal.result(answer.description and f"  {answer.description}", dim=True)
        if len(answers) > _MOST_LISTED:
            terminal.result(f"  … and {len(answers) - _MOST_LISTED:,} more, by name")

    def _take(self, line: str) -> None:
        game, position = self.game, self.game.position[0]
        word, _, rest = line.removeprefix("/").partition(" ")
        number = line.rstrip(".")
        try:
            if word.casefold() in self._commands and not game.is_on_offer(line):
                for text in self._commands[word.casefold()](rest.strip()) or ():
                    terminal.result(text)
            elif game.is_over and not line:
                self._is_leaving = True
            elif (
                number.isascii()
                and number.isdecimal()
                and (question := game.question)
                and _is_numbered(question)
            ):
                if len(number) > 9 or not 1 <= int(number) <= len(question.answers):
                    raise AnswerError(f"The answers go from 1 to {len(question.answers)}")
                game.answer_at(int(number) - 1)
            else:
                game.answer(line)
        except AnswerError as error:
            help = "/help" if game.is_on_offer("help") else "help"
            stop = "" if str(error).endswith("?") else "."
            terminal.result(f"{error}{stop} (`{help}` lists the commands.)", fg="yellow")
        except Failure as failure:
            if failure.code == "refused":
                terminal.result(
                    f"{failure.diagnostics[0].message.rstrip('.')}. Try something else.", fg="yellow"
                )
            else:
                click.echo(diagnostics.render_failure(failure) + "\nThe game is as it was.", err=True)
        if game.position[0] != position:
            self.save()

    def _undo(self, _: str) -> list[str]:
        move = self.game.undo()
        self._told = len(self.game.log)
        return ["There is nothing to take back." if move is None else f"Took back `{move}`."]

    def _correct(self, sentence: str) -> None:
        if not sentence:
            raise AnswerError("Write a sentence after it, as in `gm set ogre.hp to 12`")
        self.game.correct(sentence)

    def _auto(self, count: str) -> None:
        if count and not (count.isascii() and count.isdecimal() and len(count) < 7):
            raise AnswerError("Write `auto`, or say how many answers, as in `auto 10`")
        for _ in range(int(count or _MOST_AUTOMATIC)):
            if self.game.is_over:
                break
            self.game.answer("")
            self._narrate()

    def _save_as(self, name: str) -> list[str]:
        path = Path(name.strip('"')) if name else self.path
        if not path:
            raise AnswerError("Name a file, as in `save game.json`")
        if path != self.path and os.path.lexists(path):
            raise AnswerError(f"{path} is already there; pick another name")
        try:
            self._write(path, self.game.save())
        except (OSError, ValueError) as error:
            raise AnswerError(f"{path} cannot be written: {getattr(error, 'strerror', error)}") from None
        return [f"Saved in {self.path}, as every move will be."]

    def _quit(self, _: str) -> None:
        self._is_leaving = True


def _is_numbered(question: Question) -> bool:
    """Answers that are numbers are not, since 2 could mean either the second or two."""
    return not question.dice and not any(answer.name.lstrip("-").isdecimal() for answer in question.answers)
