"""Diagnostics as people read them."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import click

from ..services.errors import Diagnostic, Failure, Place
from .terminal import safe

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_WIDEST_LINE = 160


def render(diagnostic: Diagnostic, trail: Iterable[str] = ()) -> str:
    """With colour codes, which `click.echo` strips wherever they are not wanted."""
    colour = _COLOURS[diagnostic.severity]
    heading = click.style(f"{diagnostic.severity}[{diagnostic.code}]", fg=colour, bold=True)
    lines = [f"{heading}: {click.style(safe(diagnostic.message), bold=True)}"]
    places = [(diagnostic.place, diagnostic.help)] if diagnostic.place else []
    gutter = max((len(str(place.line)) for place, _ in [*places, *diagnostic.related]), default=1)
    for place, label in [*places, *diagnostic.related]:
        lines += _excerpt(place, safe(label), gutter, colour)
    if not places and diagnostic.help:
        lines.append(f"{' ' * gutter} = {safe(diagnostic.help)}")
    if steps := _shortened(trail):
        lines.append(f"{' ' * gutter} = reached through {safe(steps)}")
    return "\n".join(lines)


def render_allowed(diagnostic: Diagnostic, reason: str) -> str:
    return f"{render(diagnostic)}\n  = allowed" + (f": {safe(reason)}" if reason else "")


def as_annotation(diagnostic: Diagnostic, root: Path) -> str:
    """A workflow command of GitHub Actions, escaped so that a pack's text cannot start another.

    GitHub takes a path from the `root` of the repository, whatever the current folder is.
    """

    def from_root(file: str) -> str:
        whole = Path(file).resolve()
        return (whole.relative_to(root) if whole.is_relative_to(root) else Path(file)).as_posix()

    def escaped(text: object, also: str = "") -> str:
        return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", safe(str(text)))

    where: dict[str, object] = {}
    if place := diagnostic.place:
        where = {
            "file": from_root(place.file),
            "line": place.line,
            "col": place.column,
            "endColumn": place.end_column,
        }
    properties = ",".join(
        f"{key}={escaped(value, ':,')}" for key, value in (where | {"title": diagnostic.code}).items()
    )
    lines = [
        diagnostic.message,
        diagnostic.help,
        *(f"{from_root(other.file)}:{other.line}: {label}" for other, label in diagnostic.related),
    ]
    level = "notice" if diagnostic.severity == "note" else diagnostic.severity
    return f"::{level} {properties}::" + escaped("\n".join(filter(None, lines)))


def render_failure(failure: Failure) -> str:
    return "\n\n".join(render(diagnostic, failure.trail) for diagnostic in failure.diagnostics)


def show(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        click.echo(render(diagnostic) + "\n", err=True)


def _excerpt(place: Place, label: str, gutter: int, colour: str) -> list[str]:
    from rich.cells import cell_len  # only once there is something to report, as it is slow to load

    margin = " " * gutter
    lines = [f"{margin}--> {safe(place.file)}:{place.line}:{place.column}"]
    if not place.text:
        return [*lines, f"{margin} = {label}"] if label else lines
    before, marked, after = (
        place.text[: place.column - 1],
        place.text[place.column - 1 : place.end_column - 1],
        place.text[place.end_column - 1 :],
    )
    if len(place.text) > _WIDEST_LINE:
        before = before if len(before) <= 40 else f"…{before[-40:]}"
        marked, after = (
            (marked, after[:30] + ("…" if len(after) > 30 else ""))
            if len(marked) <= 80
            else (marked[:80], "…")
        )
    before, marked, after = (safe(part.replace("\t", "    ")) for part in (before, marked, after))
    underline = click.style(f"{'^' * max(cell_len(marked), 1)} {label}".rstrip(), fg=colour)
    return [
        *lines,
        f"{margin} |",
        f"{place.line:>{gutter}} | {before}{marked}{after}".rstrip(),
        f"{margin} | {' ' * cell_len(before)}{underline}",
    ]


def _shortened(trail: Iterable[str]) -> str:
    """The rules under way, outermost first. A rule that calls itself is named once."""
    steps = [title for title, _ in groupby(trail) if title not in ("the command", "the example")]
    if len(steps) > 8:
        steps[4:-3] = ["…"]
    return ", then ".join(steps) if len(steps) > 1 else ""
