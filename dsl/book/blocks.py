"""What a rulebook is made of, before it is laid out. Any text but a title or a source may hold links."""

from attrs import frozen

from ...runtime.model import Pack, TreeNode


@frozen
class Paragraph:
    text: str
    is_description: bool = False


@frozen
class Item:
    text: str
    label: str = ""
    price: str = ""
    depth: int = 0


@frozen
class Items:
    items: tuple[Item, ...]
    are_fields: bool = False


@frozen
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@frozen
class Diagram:
    roots: tuple[TreeNode, ...]


@frozen
class Drawing:
    """Lines that keep their columns."""

    rows: tuple[str, ...]


@frozen
class Source:
    text: str
    is_folded: bool = True


Block = Paragraph | Items | Grid | Diagram | Drawing | Source


@frozen
class Article:
    key: str
    title: str
    subtitle: str
    blocks: tuple[Block, ...]


@frozen
class Chapter:
    title: str
    entries: tuple[Article, ...]
    is_reference: bool = False  # set smaller, and its entries are not in the contents


@frozen
class Book:
    about: Pack
    title: str
    chapters: tuple[Chapter, ...]
    credits: tuple[Pack, ...]
