"""The text of a file in the usual layout, for `fmt` and for editors."""

from ...grammar.formatter import MeaningChangedError, formatted
from ...grammar.parser import parse_file
from ...grammar.source import Source, in_style_of
from ..diagnostics import Diagnostic, Report
from ..loading.reading import refusal


def formatted_text(name: str, text: str) -> str | tuple[Diagnostic, ...]:

    file, report = parse_file(Source(name, text)), Report()
    for mistake in file.mistakes:
        report.mistake(mistake)
    try:
        if file.mistakes:
            return report.sorted()
        return in_style_of(text, "".join(f"{line}\n" for line in formatted(file)))
    except (MeaningChangedError, RecursionError):
        help = "it is left as it is; split its longest lines"
        return (refusal("limit", "This file cannot be laid out without changing its meaning", name, help),)
