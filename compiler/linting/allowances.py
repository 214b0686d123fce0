"""Comments that allow a finding: `# allow dominated-option: the rulebook prices it so`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import define

from ...grammar.layout import last_line_under
from ...grammar.lexer import comment_in
from ...grammar.source import Source, Span, fold
from ..diagnostics import Diagnostic, did_you_mean, place_of
from ..packs import Unit

UNUSED = "unused-allow"
PAGE = """An `# allow` comment that covers no finding.

`# allow NAME: the reason` keeps a warning or a note quiet. It covers the line that it ends, or else the next
line, with all that is indented under that line. On or above the `pack` line it covers the whole pack. An
error cannot be allowed.

Check the name and the place of the comment, or delete it if the finding has been mended."""

_COMMENT = re.compile(
    r"#\s*allow\s+(?P<names>[^\s:,]+(?:\s*,\s*[^\s:,]+)*)\s*(?::(?P<reason>.*))?$", re.IGNORECASE
)


@define
class _Allowance:
    name: str
    reason: str
    span: Span
    pack: Unit | None  # if it covers all of it
    lines: range
    is_used: bool = False

    def covers(self, file: str, line: int) -> bool:
        return file in self.pack.paths if self.pack else file == self.span.source.name and line in self.lines


def apply(
    own: list[Unit], found: Iterable[Diagnostic], known: Sequence[str]
) -> tuple[list[Diagnostic], list[tuple[Diagnostic, str]]]:
    """The findings that stand, with one for each comment that allows nothing, and the allowed ones."""
    by_name: dict[str, list[_Allowance]] = {}
    for allowance in (one for unit in own for file in unit.files for one in _read(unit, file.source)):
        by_name.setdefault(allowance.name, []).append(allowance)
    standing, allowed = [], []
    for finding in found:
        place = finding.place if finding.severity != "error" else None
        covering = [
            one for one in by_name.get(finding.code, ()) if place and one.covers(place.file, place.line)
        ]
        for one in covering:
            one.is_used = True
        if covering:
            allowed.append((finding, covering[-1].reason))
        else:
            standing.append(finding)
    idle = (one for group in by_name.values() for one in group if not one.is_used)
    return standing + [found for one in idle for found in _complaint(one, known)], allowed


def _complaint(allowance: _Allowance, known: Sequence[str]) -> Iterator[Diagnostic]:
    name = allowance.name
    if name in known:
        message, help = f"There is no `{name}` warning or note here to allow", "delete this comment"
    else:
        message = f"There is no warning or note called `{name}`"
        help = did_you_mean(name, known) or "`rulebrew explain` lists the names"
    # `# allow rerolls` is more likely a remark than a slip.
    if name in known or "-" in name:
        yield Diagnostic(UNUSED, message, help, place_of(allowance.span), (), "warning")


def _read(unit: Unit, source: Source) -> Iterator[_Allowance]:
    for number, text in enumerate(source.lines, 1):
        start = comment_in(source, number) if "#" in text and "allow" in text.lower() else None
        if start is None or not (match := _COMMENT.match(text, start)):
            continue
        first = number
        while first < len(source.lines) and source.lines[first - 1].strip()[:1] in ("", "#"):
            first += 1
        header = unit.header and unit.header.span
        pack = unit if header and header.source is source and header.line == first else None
        for name in re.finditer(r"[^\s,]+", match["names"]):
            column = match.start("names") + 1
            span = Span(source, number, column + name.start(), number, column + name.end())
            lines = range(first, last_line_under(source, first) + 1)
            yield _Allowance(fold(name[0]), (match["reason"] or "").strip(), span, pack, lines)
