"""Play a session in the terminal: narrate, ask, and carry out the table's commands."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import click

from ...compiler.compile import CompileError
from ...grammar.source import fold
from ...grammar.unparsing import price
from ...runtime.errors import RuleError, capital
from ...runtime.machine import answers
from ...runtime.machine.requests import Decision, Done
from ...runtime.machine.wording import worded
from .. import files, reports, terminal
from . import asking, looking
from .saves import Saver
from .session import Answered, AnswerError, Rolled, Session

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


class Table:
    def __init__(self, session: Session, path: Path | None) -> None:
        self.session = session
        self.path = path
        self._saver = Saver(session)
        self._told = 0
        self._is_leaving = False
        self._commands: dict[str, Callable[[str], Iterable[str] | None]] = {
            "state": lambda name: list(looking.state(session, name)) or ["Nothing has changed yet."],
            "why": lambda asked: looking.why(session, asked),
            "odds": lambda asked: looking.chances(session, asked),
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
        if is_resumed and len(self.session.log) > _RECAP:
            self._told = len(self.session.log) - _RECAP
            terminal.result("…")
        self.save()
        asked = None
        while not self._is_leaving:
            self._narrate()
            if asked != (moment := (len(self.session.moves), self.session.next_die)):
                asked = moment
                self._ask()
            if self.session.is_over and not (is_typed and self.session.can_undo):
                return
            try:
                line = input("> ") if is_typed else input()
            except EOFError:
                terminal.result(nl=is_typed)
                return
            if not is_typed:
                terminal.result(f"> {line.strip()}")
            self._take(line.strip())

    def save(self) -> None:
        if self.path:
            try:
                files.write_text(self.path, self._saver.text())
            except OSError as error:
                reason = f"{self.path} cannot be written ({error.strerror})"
                terminal.aside(f"The game is not saved: {reason}. Try `save OTHER-FILE`.", fg="red")

    def _narrate(self) -> None:
        if lines := self.session.log[self._told :]:
            terminal.result("\n".join(lines))
        self._told = len(self.session.log)

    def _ask(self) -> None:
        session = self.session
        if isinstance(session.request, Done):
            if not session.error:
                result = session.request.result
                terminal.result(
                    "The end." if result is None else f"Result: {worded(session.machine, result)}", bold=True
                )
            if sys.stdin.isatty() and session.can_undo:
                terminal.result("Press Enter to leave, or type `undo` or `state`.", dim=True)
            return
        question = asking.question_of(session)
        assert question
        terminal.result(
            f"\n{capital(question.chooser)}: {question.text}" if question.chooser else f"\n{question.text}",
            bold=True,
        )
        is_unnumbered = self._takes_numbers()
        if question.answers and is_unnumbered and not any(one.description for one in question.answers):
            names = [one.name for one in question.answers]
            shown = names if len(names) <= _MOST_LISTED else [*names[:20], "…", *names[-3:]]
            terminal.result(f"  one of {', '.join(shown)}")
            return
        for number, one in enumerate(question.answers[:_MOST_LISTED], 1):
            cost = "" if one.cost is None else f"{price(one.cost)} "
            line = click.style("  " if is_unnumbered else f"  {number:>2}. ", dim=True) + terminal.safe(
                cost + one.label
            )
            click.echo(
                line + click.style(terminal.safe(f"  {one.description}") * bool(one.description), dim=True)
            )
        if len(question.answers) > _MOST_LISTED:
            terminal.result(f"  … and {len(question.answers) - _MOST_LISTED:,} more, by name")

    def _takes_numbers(self) -> bool:
        """Then the answers are not numbered, since 2 could mean either the second or two."""
        request = self.session.request
        return not isinstance(request, Decision) or any(
            answers.name_of(one).lstrip("-").isdecimal() for one in request.answers
        )

    def _take(self, line: str) -> None:
        session, request = self.session, self.session.request
        word, _, rest = line.removeprefix("/").partition(" ")
        is_answer = isinstance(request, Decision) and answers.find(request.answers, line) is not None
        made = len(session.moves)
        try:
            if fold(word) in self._commands and not is_answer:
                for text in self._commands[fold(word)](rest.strip()) or ():
                    terminal.result(text)
            elif session.is_over and not line:
                self._is_leaving = True
            elif (
                isinstance(request, Decision)
                and (number := line.rstrip(".")).isascii()
                and number.isdecimal()
                and not self._takes_numbers()
            ):
                if len(number) > 9 or not 1 <= int(number) <= len(request.answers):
                    raise AnswerError(f"The answers go from 1 to {len(request.answers)}")
                session.answer(int(number) - 1)
            else:
                asking.reply(session, line)
        except AnswerError as error:
            slash = "/" * (
                isinstance(request, Decision) and answers.find(request.answers, "help") is not None
            )
            stop = "." * (not str(error).endswith("?"))
            terminal.result(f"{error}{stop} (`{slash}help` lists the commands.)", fg="yellow")
        except CompileError as error:
            reports.show(error.diagnostics)
        except RuleError as error:
            if error.code == "refused":
                terminal.result(f"{error.message.rstrip('.')}. Try something else.", fg="yellow")
            else:
                click.echo(reports.render_failure(error) + "\nThe game is as it was.", err=True)
        if len(session.moves) != made:
            self.save()

    def _undo(self, _: str) -> list[str]:
        move = self.session.undo()
        self._told = len(self.session.log)
        if move is None:
            return ["There is nothing to take back."]
        what = (
            " ".join(map(str, move.faces))
            if isinstance(move, Rolled)
            else move.answer
            if isinstance(move, Answered)
            else move.sentence
        )
        return [f"Took back `{what}`."]

    def _correct(self, sentence: str) -> None:
        if not sentence:
            raise AnswerError("Write a sentence after it, as in `gm set ogre.hp to 12`")
        self.session.correct(sentence)

    def _auto(self, count: str) -> None:
        if count and not (count.isascii() and count.isdecimal() and len(count) < 7):
            raise AnswerError("Write `auto`, or say how many answers, as in `auto 10`")
        for _ in range(int(count or _MOST_AUTOMATIC)):
            if self.session.is_over:
                break
            asking.reply(self.session, "")
            self._narrate()

    def _save_as(self, name: str) -> list[str]:
        path = Path(name.strip('"')) if name else self.path
        if not path:
            raise AnswerError("Name a file, as in `save game.json`")
        if path != self.path and os.path.lexists(path):
            raise AnswerError(f"{path} is already there; pick another name")
        try:
            files.write_text(path, self._saver.text())
        except (OSError, ValueError) as error:
            raise AnswerError(f"{path} cannot be written: {getattr(error, 'strerror', error)}") from None
        self.path = path
        return [f"Saved in {path}, as every move will be."]

    def _quit(self, _: str) -> None:
        self._is_leaving = True
