"""What can go wrong while rules run, and the limits that keep a runaway rule short."""

from typing import NamedTuple

MAX_STEPS = 1_000_000  # loop turns and calls in one run
MAX_CALL_DEPTH = 1_000
MAX_LIST_LENGTH = 10_000
MAX_TEXT_LENGTH = 100_000
MAX_NUMBER = 10**18
MAX_LOG_LINES = 50_000
MAX_SEARCHED_POINTS = 100_000  # for one path

# Hooks can keep giving traits that fire more hooks. Stop while the chain is short enough to show its author.
MAX_EVENT_DEPTH = 64


class Place(NamedTuple):
    """A stretch of one line of a `.rules` file, with the text of that line."""

    file: str
    line: int
    column: int
    end_column: int
    text: str


class RuleError(Exception):
    """A rule cannot go on. The machine adds where, and through which rules it got there."""

    def __init__(self, code: str, message: str, help: str = "") -> None:
        super().__init__(code, message, help)
        self.code = code
        self.message = message
        self.help = help
        self.place: Place | None = None
        self.trail: tuple[str, ...] = ()
        self.seed: int | None = None  # of the trial that failed, in a simulation

    def __str__(self) -> str:
        return self.message


def past_limit(what: str, limit: str) -> RuleError:
    return RuleError("limit", what, f"the limit is {limit}")


def out_of_steps() -> RuleError:
    return RuleError(
        "never-ends",
        f"This never seems to end: it was still going after {MAX_STEPS:,} steps",
        "check that something in the loop brings its end closer",
    )


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
