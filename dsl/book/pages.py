"""A rulebook as one HTML file that needs nothing else."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...runtime.model import TreeNode
from ..prose.words import pieces, without_links
from .blocks import Article, Book

_ROW, _GAP, _LETTER, _PADDING = 30, 26, 6.8, 14


class Box(NamedTuple):
    node: TreeNode
    x: float
    y: float
    width: float
    parent: "Box | None"


def as_html(book: Book) -> str:
    keys = {entry.key for chapter in book.chapters for entry in chapter.entries if entry.key}
    return _environment().get_template("book.html").render(book=book, keys=keys)


def entry_as_html(entry: Article) -> str:
    """With no links."""
    macros: Any = _environment().get_template("entry.html").make_module({"keys": ()})
    return str(macros.article(entry, True))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers: dict[str, Any] = {
        "pieces": pieces,
        "without_links": without_links,
        "drawn": _drawn,
        "sort_of": lambda block: type(block).__name__,
    }
    environment.globals.update(helpers)
    return environment


def _drawn(roots: Sequence[TreeNode]) -> tuple[list[Box], float, float]:
    """A tree that grows to the right, each node level with the middle of its branches, and its size."""
    widths: list[float] = []
    level = list(roots)
    while level:
        widths.append(max(len(node.name) for node in level) * _LETTER + _PADDING)
        level = [child for node in level for child in node.children]
    boxes: list[Box] = []

    def leaves(nodes: Sequence[TreeNode]) -> int:
        return sum(leaves(node.children) or 1 for node in nodes)

    def place(nodes: Sequence[TreeNode], depth: int, top: int, parent: Box | None) -> None:
        for node in nodes:
            rows = leaves([node])
            boxes.append(
                box := Box(
                    node,
                    1 + sum(widths[:depth]) + _GAP * depth,
                    (top + rows / 2) * _ROW,
                    widths[depth],
                    parent,
                )
            )
            place(node.children, depth + 1, top, box)
            top += rows

    place(roots, 0, 0, None)
    return boxes, sum(widths) + _GAP * max(len(widths) - 1, 0) + 2, leaves(roots) * _ROW
