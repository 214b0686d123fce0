"""`rulebrew book`"""

from pathlib import Path

import click

from ..output import terminal
from ..services import book as service
from ..services.packs import load
from . import options

_ENDINGS = {".html": False, ".htm": False, ".md": True, ".markdown": True}


@click.command(short_help="Turn a pack into its rulebook.")
@options.named_packs("PACK")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A name that ends in .html or .md.",
)
@click.option("--page-breaks", is_flag=True, help="In Markdown, add the \\page lines that Homebrewery needs.")
def book(packs: list[Path], output: Path | None, page_breaks: bool) -> None:
    """Write the rulebook of PACK as one HTML file, or as Markdown. With no --output, print Markdown.

    Several packs make one book: name a homebrew after its base to get both.
    """
    is_markdown = _ENDINGS.get(output.suffix.lower()) if output else True
    if is_markdown is None:
        raise click.UsageError(
            "End the file's name in .html or .md. For a PDF, print the HTML from a browser."
        )
    if page_breaks and not is_markdown:
        raise click.UsageError("--page-breaks is for Markdown; a browser breaks its own pages.")
    text = service.book(load(*packs), service.BookRequest(is_markdown=is_markdown, page_breaks=page_breaks))
    if output:
        options.save(output, text)
        terminal.aside(f"The rulebook is in {output}")
    else:
        terminal.result(text, nl=False)
