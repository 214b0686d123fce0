"""A rulebook as Markdown, and one entry as plain text."""

import html
import re
from collections.abc import Callable, Iterator

from ..prose import markdown
from ..prose.words import pieces, without_links
from .blocks import Article, Block, Book, Drawing, Grid, Item, Items, Paragraph, Source

_LINES_A_PAGE = 85  # of about 50 characters, in the two columns of a Homebrewery page, with room to spare


def as_markdown(book: Book, page_breaks: bool = False) -> str:
    titles = [("", book.title), ("", "Contents")]
    for chapter in book.chapters:
        titles += [
            (chapter.title, chapter.title),
            *((entry.key, entry.title) for entry in chapter.entries if entry.title),
        ]
    anchors = _anchors(titles)

    def rich(text: str) -> str:
        linked = ((markdown.escaped(words), anchors.get(key) if key else None) for words, key in pieces(text))
        return "".join(f"[{words}](#{anchor})" if anchor else words for words, anchor in linked)

    contents = "\n".join(f"- [{rich(chapter.title)}](#{anchors[chapter.title]})" for chapter in book.chapters)
    about = [
        rich(book.about.description),
        (rich(f"Version {book.about.version}") if book.about.version else ""),
    ]
    parts = ["\n\n".join(filter(None, [f"# {rich(book.title)}", *about])), f"## Contents\n\n{contents}"]
    for chapter in book.chapters:
        for at, entry in enumerate(chapter.entries):
            heading = ([f"## {rich(chapter.title)}"] if at == 0 else []) + (
                [f"### {rich(entry.title)}"] if entry.title else []
            )
            parts.append("\n\n".join([*heading, *markdown_blocks(entry, rich)]))
    if book.credits:
        parts.append(
            "\n\n".join(
                [
                    "## Credits",
                    *(f"**{rich(pack.title or pack.name)}.** {rich(pack.credit)}" for pack in book.credits),
                ]
            )
        )
    return "\n\n".join(_paged(parts) if page_breaks else parts) + "\n"


def _anchors(titles: list[tuple[str, str]]) -> dict[str, str]:
    """As GitHub and Homebrewery name headings."""
    anchors, counts = {}, {}
    for key, title in titles:
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        counts[slug] = counts.get(slug, -1) + 1
        anchors[key] = f"{slug}-{counts[slug]}" if counts[slug] else slug
    return anchors


def _paged(parts: list[str]) -> Iterator[str]:
    used = 0
    for part in parts:
        visible = re.sub(r"<pre>.*</pre>|\(#[^)]*\)", "", part)
        height = sum(1 + len(line) // 50 + 2 * line.startswith("#") for line in visible.split("\n") if line)
        if used and used + height > _LINES_A_PAGE:
            yield "\\page"
            used = 0
        used += height
        yield part


def markdown_blocks(entry: Article, rich: Callable[[str], str]) -> Iterator[str]:
    for block in entry.blocks:
        match block:
            case Paragraph():
                yield f"*{rich(block.text.strip())}*" if block.is_description else rich(block.text)
            case Items():
                yield "\n".join(f"{'  ' * item.depth}- {_item(item, rich, '**')}" for item in block.items)
            case Grid():
                rows = [
                    list(map(rich, block.header)),
                    ["---"] * len(block.header),
                    *(list(map(rich, row)) for row in block.rows),
                ]
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
            case Drawing():  # its cells are a space apart, so no row can be read as a fence or a page break
                yield "\n".join(["```text", *block.rows, "```"])
            case Source():
                # On one line, since a blank one would end the HTML, and with nothing for Homebrewery to see.
                text = re.sub(r"[\n\\{}$\[*_`]", lambda found: f"&#{ord(found[0])};", html.escape(block.text))
                yield f"<details><summary>In full</summary><pre>{text}</pre></details>"


def _item(item: Item, rich: Callable[[str], str], bold: str) -> str:
    if item.price:
        return f"{bold}{rich(item.label)}{bold} {rich(item.price)}" + (
            f": {rich(item.text)}" if item.text else ""
        )
    return (
        f"{bold}{rich(item.label)}{':' if item.text else ''}{bold} {rich(item.text)}".strip()
        if item.label
        else rich(item.text)
    )


def as_text(entry: Article) -> Iterator[str]:
    """Without its source."""
    yield f"{entry.title} ({entry.subtitle})"
    for block in entry.blocks:
        yield from (f"  {line}".rstrip() for line in _text_lines(block))


def _text_lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph():
            yield without_links(block.text)
        case Items():
            yield from ("  " * item.depth + _item(item, without_links, "") for item in block.items)
        case Drawing():
            yield from block.rows
        case Grid():
            rows = [list(map(without_links, row)) for row in (block.header, *block.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            yield from ("  ".join(map(str.ljust, row, widths)) for row in rows)
