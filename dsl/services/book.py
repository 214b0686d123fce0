"""The rulebook of some packs."""

from attrs import frozen

from ..book import pages, texts
from ..book.chapters import book_of
from .packs import Rules


@frozen(kw_only=True)
class BookRequest:
    is_markdown: bool
    page_breaks: bool = False


def book(rules: Rules, request: BookRequest) -> str:
    made = book_of(rules.catalogue)
    return texts.as_markdown(made, request.page_breaks) if request.is_markdown else pages.as_html(made)
