"""The text of a file in the usual layout, for `fmt` and for editors."""

import re

from ..compiler.diagnostics import Diagnostic, Report
from ..compiler.reading import refusal
from ..grammar.formatter import MeaningChangedError, formatted
from ..grammar.parser import parse_file
from ..grammar.source import Source


def laid_out(name: str, text: str) -> str | tuple[Diagnostic, ...]:
    """Windows line ends and a byte-order mark are kept, since an editor would only put them back."""
    file, report = parse_file(Source(name, text)), Report()
    for mistake in file.mistakes:
        report.mistake(mistake)
    try:
        if file.mistakes:
            return report.sorted()
        ending = "\r\n" if re.match(r"[^\n]*\r\n", text) else "\n"
        return "\ufeff" * text.startswith("\ufeff") + "".join(line + ending for line in formatted(file))
    except (MeaningChangedError, RecursionError):
        help = "it is left as it is; split its longest lines"
        return (refusal("limit", "This file cannot be laid out without changing its meaning", name, help),)
