"""What the page asks about its text. Each job takes and gives plain JSON, and runs in a worker process."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from attrs import asdict

from ...compiler.compile import Compiled, CompileError
from ...compiler.diagnostics import Diagnostic
from ...grammar import syntax as s
from ...grammar.source import Source
from ...runtime.errors import RuleError
from ...runtime.machine.answers import Script
from ...runtime.machine.requests import Done
from ...runtime.machine.things import spelled
from ...runtime.machine.wording import worded
from ...runtime.odds.exact import odds
from .. import running
from ..book.pages import entry_as_html
from ..editing import completion, navigation
from ..editing.laying_out import laid_out
from ..editing.mending import edit_for
from ..editing.workspace import Workspace
from ..playing import asking, looking, saves
from ..playing.session import AnswerError, Session
from ..typed_in import values_in

Json = dict[str, Any]

_MOST_LINES = 400  # of a log


class Jobs:
    """A request names its `file`, and holds the unsaved `texts`, all by their whole paths."""

    def __init__(self, root: Path, is_one_file: bool) -> None:
        self.workspace = Workspace(root, is_closed=True)
        self.is_one_file = is_one_file

    def do(self, job: str, request: Json) -> Json:
        self.file = Path(request["file"])
        self.workspace.edited = {Path(path): text for path, text in request["texts"].items()}
        if self.is_one_file and self.file.parent == self.workspace.root:
            self.workspace.keep_apart(self.file)
        self.analysis = self.workspace.analysis(self.file)
        try:
            return JOBS[job](self, request)
        except (CompileError, RuleError) as error:
            return {"error": _said(error)}

    @property
    def compiled(self) -> Compiled:
        """Raises CompileError if the pack has errors."""
        if self.analysis.compiled.game is None:
            raise CompileError(self.analysis.compiled.diagnostics)
        return self.analysis.compiled

    def check(self, request: Json) -> Json:
        """The diagnostics, and the entries of the declaration and of the name at the cursor."""
        file = self.analysis.files.get(self.file)
        name = navigation.name_at(self.analysis, self.file, request["line"], request["column"])
        node = file and navigation.declaration_at(file, request["line"])
        own = node.name.last.span if isinstance(node, s.Declaration) else None
        linked = navigation.links(self.analysis.context)
        symbols = (
            navigation.symbol_named(self.analysis.context, linked[one])
            for one in (own, name)
            if one and one in linked
        )
        entries = (navigation.entry_for(self.analysis, one) for one in dict.fromkeys(symbols) if one)
        entry = "".join(map(entry_as_html, entries))
        is_whole = self.analysis.compiled.game is not None
        return {
            "diagnostics": list(map(self._diagnostic, self.analysis.diagnostics)),
            "entry": entry,
            "compiles": is_whole,
        }

    def _diagnostic(self, one: Diagnostic) -> Json:
        path = self.analysis.paths.get(one.place.file) if one.place else None
        line, column, end = one.place[1:4] if one.place and path else (1, 1, 1)
        fix = edit_for(one)
        return {
            "path": str(path or self.file),
            "line": line,
            "column": column,
            "end": end,
            "severity": one.severity,
            "message": one.message,
            "help": str(one.help),
            "fix": fix and {"column": fix.place.column, "end": fix.place.end_column, "text": fix.new},
        }

    def complete(self, request: Json) -> Json:
        lines = Source("", self.workspace.edited[self.file]).lines
        start, found = completion.suggestions(
            self.analysis, self.file, lines, request["line"], request["column"]
        )
        return {"column": start, "items": [one._asdict() for one in found]}

    def tidy(self, _: Json) -> Json:
        text = laid_out("", self.workspace.edited[self.file])
        return (
            {"text": text}
            if isinstance(text, str)
            else {"error": "Mend the lines that cannot be read first."}
        )

    def odds(self, request: Json) -> Json:
        """Of the edited pack and, if it differs and gives an answer, of the saved one."""
        found = {"edited": _odds(self.compiled, request)}
        saved = self.workspace.compile(self.workspace.pack_of(self.file), {}) if request["compare"] else None
        if saved and saved.game:
            try:
                found["saved"] = _odds(saved, request)
            except (CompileError, RuleError) as error:
                return found | {"note": f"The saved version gives no odds: {_said(error)}"}
        return found

    def examples(self, _: Json) -> Json:
        compiled, results = self.compiled, []
        assert compiled.game
        for example in (one for one in compiled.game.program.examples if one.pack in compiled.packs):
            outcome = running.run_example(compiled.game, example)
            where = {"path": str(self.analysis.paths[example.place.file]), "line": example.place.line}
            error = outcome.error and _said(outcome.error)
            results.append(
                {"title": example.title, "error": error, "log": outcome.log[-_MOST_LINES:], **where}
            )
        return {"examples": results}

    def play(self, request: Json) -> Json:
        """The page keeps the moves. They are made again on the new text, before an `answer` or `undo`."""
        session = Session(self.compiled, request["expression"], request["seed"])
        difference = session.replay(saves.decoded(request["moves"]))
        note = difference and f"The edit parts from your game at move {session.replayed + 1}: {difference}."
        try:
            if request.get("undo"):
                session.undo()
            elif request.get("answer") is not None:
                asking.reply(session, request["answer"])
        except (AnswerError, RuleError) as error:
            note = str(error)
        question, end = asking.question_of(session), session.request
        return {
            "moves": list(map(saves.encoded, session.moves)),
            "log": session.log[-_MOST_LINES:],
            "question": question and asdict(question),
            "result": worded(session.machine, end.result)
            if isinstance(end, Done) and end.result is not None
            else None,
            "state": list(looking.state(session)),
            "canUndo": session.can_undo,
            "note": _said(session.error) if session.error else note,
        }


JOBS: dict[str, Callable[[Jobs, Json], Json]] = {
    job.__name__: job for job in (Jobs.check, Jobs.complete, Jobs.tidy, Jobs.odds, Jobs.examples, Jobs.play)
}


def _odds(compiled: Compiled, request: Json) -> Json:
    assert compiled.game
    script = Script((), values_in(request["prefer"]))
    found = odds(compiled.game, compiled.add(request["expression"]), script)
    is_number = found.mean is not None and not found.is_truth
    chances = [[spelled(value), float(found.chance(value))] for value in found.weights]
    return {"chances": chances, "mean": float(found.mean or 0) if is_number else None}


def _said(error: CompileError | RuleError) -> str:
    one = error.diagnostics[0] if isinstance(error, CompileError) else error
    return f"{one.message}; {one.help}" if one.help else one.message
