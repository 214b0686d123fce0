"""What the page asks about its text. Each job takes and gives plain JSON, and runs in a worker process."""

from collections.abc import Callable
from pathlib import Path

from ..services import play
from ..services.editing import Editor, Finding
from ..services.errors import Failure, Json, within_memory
from ..services.formatting import format_file
from ..services.odds import OddsRequest, odds
from ..services.packs import Rules, values_in
from ..services.test import SnapshotFileError, TestRequest, test

_MOST_LINES = 400  # of a log


class Jobs:
    """A request names its `file`, and holds the unsaved `texts`, all by their whole paths."""

    def __init__(self, root: Path, is_one_file: bool) -> None:
        self.editor = Editor(root, is_closed=True)
        self.is_one_file = is_one_file

    def do(self, job: str, request: Json) -> Json:
        self.file = Path(request["file"])
        self.editor.edited = {Path(path): text for path, text in request["texts"].items()}
        if self.is_one_file and self.file.parent in self.editor.roots:
            self.editor.keep_apart(self.file)
        try:
            with within_memory():
                return JOBS[job](self, request)
        except Failure as failure:
            return {"error": str(failure)}

    def check(self, request: Json) -> Json:
        """The diagnostics, and the entries of the declaration and of the name at the cursor."""
        findings = list(self.editor.findings(self.file))
        return {
            "diagnostics": list(map(self._diagnostic, findings)),
            "entry": self.editor.articles(self.file, request["line"], request["column"]),
            "compiles": self.editor.compiles(self.file),
        }

    def _diagnostic(self, finding: Finding) -> Json:
        found, fix, _ = finding
        path, line, column, end = found.place[:4] if found.place else (str(self.file), 1, 1, 1)
        return {
            "path": path,
            "line": line,
            "column": column,
            "end": end,
            "severity": found.severity,
            "message": found.message,
            "help": str(found.help),
            "fix": fix and {"column": fix.place.column, "end": fix.place.end_column, "text": fix.new},
        }

    def complete(self, request: Json) -> Json:
        start, found = self.editor.suggestions(self.file, request["line"], request["column"])
        return {"column": start, "items": [suggestion._asdict() for suggestion in found]}

    def tidy(self, _: Json) -> Json:
        try:
            return {"text": format_file(self.file, self.editor.edited[self.file]).new}
        except Failure:
            return {"error": "Mend the lines that cannot be read first."}

    def odds(self, request: Json) -> Json:
        """Of the edited pack and, if it differs and gives an answer, of the saved one."""
        asked = OddsRequest(expressions=[request["expression"]], prefer=values_in(request["prefer"]))
        found = {"edited": odds(self.editor.rules(self.file), asked).as_json()}
        saved = self.editor.packs(self.file, as_saved=True).compile() if request["compare"] else None
        try:
            return found | {"saved": odds(Rules(saved), asked).as_json()} if saved and saved.game else found
        except Failure as failure:
            return found | {"note": f"The saved version gives no odds: {failure}"}

    def examples(self, _: Json) -> Json:
        try:
            result = test(TestRequest(packs=[self.editor.packs(self.file)]))
        except SnapshotFileError as error:
            return {"error": str(error)}
        if result.errors:
            raise Failure(result.errors)
        document = result.as_json()
        for example in (*document["examples"], *document["invariants"]):
            example |= {
                "path": self.editor.path_of(self.file, example["file"]),
                "log": example["log"][-_MOST_LINES:],
            }
        return document

    def play(self, request: Json) -> Json:
        """The page keeps the moves. They are made again on the new text, before an `answer` or `undo`."""
        asked = play.PlayRequest(
            expression=request["expression"], seed=request["seed"], moves=request["moves"]
        )
        game = play.start(self.editor.rules(self.file), asked)
        note = game.warning
        try:
            if request.get("undo"):
                game.undo()
            elif request.get("answer") is not None:
                game.answer(request["answer"])
        except (play.AnswerError, Failure) as error:
            note = str(error)
        return game.as_json() | {
            "log": game.log[-_MOST_LINES:],
            "note": str(game.failure) if game.failure else note,
        }


JOBS: dict[str, Callable[[Jobs, Json], Json]] = {
    job.__name__: job for job in (Jobs.check, Jobs.complete, Jobs.tidy, Jobs.odds, Jobs.examples, Jobs.play)
}
