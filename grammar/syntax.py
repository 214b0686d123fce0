"""The syntax tree: what was written, before any name is looked up."""

from __future__ import annotations

from functools import cache
from typing import TypeVar, dataclass_transform

from attrs import field, fields, frozen

from .source import Span

_Class = TypeVar("_Class", bound=type)
_RELEASED_NAMES = {"AnonymousTrait": "Rider"}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _node(cls: _Class) -> _Class:
    """Every command starts quicker if nodes share their comparisons, and have no slots to unpickle."""
    return frozen(cls, eq=False, repr=False, slots=False)


@cache
def compared_fields(cls: type) -> tuple[str, ...]:
    return tuple(one.name for one in fields(cls) if one.eq)


@_node
class Node:
    span: Span = field(eq=False)  # formatting moves a line without changing it

    def parts_compared(self) -> tuple[object, ...]:
        return tuple([getattr(self, name) for name in compared_fields(type(self))])

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.parts_compared() == other.parts_compared()

    def __hash__(self) -> int:
        return hash(self.parts_compared())

    def __repr__(self) -> str:
        """Top-level hooks and `extend` blocks take their turns in the order of this text, so it is frozen."""
        name = type(self).__name__
        return f"{_RELEASED_NAMES.get(name, name)}{self.parts_compared()}"


# Expressions


@_node
class Name(Node):
    key: str
    text: str = field(eq=False)


@_node
class Ref(Node):
    """A name that may be qualified: `dazed`, `orcus.dazed`."""

    parts: tuple[Name, ...]

    @property
    def last(self) -> Name:
        return self.parts[-1]


@_node
class Number(Node):
    value: int


@_node
class Decimal(Node):
    """`10.5` or `55%`, kept as written because it is compared to those digits."""

    digits: str


@_node
class Text(Node):
    parts: tuple[str | Node, ...]


@_node
class Dice(Node):
    """`notation` has `#` in place of each bracketed value."""

    notation: str
    values: tuple[Node, ...]


@_node
class List(Node):
    items: tuple[Node, ...]


@_node
class Range(Node):
    low: Node
    high: Node


@_node
class Member(Node):
    owner: Node
    name: Name


@_node
class Argument(Node):
    """A value with its label: `sort: fire`, `might = 3`, or `to target` in a sentence."""

    label: Name
    value: Node


@_node
class Call(Node):
    callee: Node
    arguments: tuple[Node, ...]


@_node
class Prefix(Node):
    """`-x`, `+x`, `not x`, `roll x`, `roll each x` or `new x`."""

    operator: str
    operand: Node


@_node
class Of(Node):
    word: Name
    operand: Node


@_node
class Chain(Node):
    """Operators of one strength, left to right. Flat, so that a long sum is not a deep tree."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]


OPPOSITE = {"is": "is not", "is not": "is", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@_node
class Compare(Node):
    left: Node
    operator: str
    right: Node


@_node
class Has(Node):
    holder: Node
    held: Node
    source: Node | None


@_node
class Conditional(Node):
    test: Node
    then: Node
    otherwise: Node


@_node
class Selection(Node):
    """`foe in enemies where … sorted by …`. With no `in`, the name is a kind."""

    name: Ref
    among: Node | None
    where: Node | None
    order: Node | None


@_node
class Query(Node):
    quantifier: str
    selection: Selection
    giving: Node | None


# Statements


@frozen(slots=False)
class Block:
    description: str
    lines: tuple[Node, ...]


@_node
class Broken(Node):
    """Stands for a line whose mistake has been reported."""


@_node
class Sentence(Node):
    verb: Ref
    arguments: tuple[Node, ...]
    bracketed: bool = False
    only: tuple[Ref, ...] = ()


@_node
class AnonymousTrait(Node):
    """`give target until …` above the hooks and modifiers of a trait with no name."""

    sentence: Sentence
    block: Block


@_node
class Quietly(Node):
    statement: Node


@_node
class Let(Node):
    name: Name
    type: Type | None
    value: Node


@_node
class Assign(Node):
    """`set X to V`, or `change X by V`."""

    target: Node
    value: Node
    relative: bool


@_node
class Say(Node):
    value: Node


@_node
class Result(Node):
    value: Node


@_node
class Expect(Node):
    test: Node


@_node
class Step(Node):
    count: int
    toward: Node
    who: Node | None
    source: Node | None


@_node
class If(Node):
    branches: tuple[tuple[Node, tuple[Node, ...]], ...]
    otherwise: tuple[Node, ...]


@_node
class While(Node):
    test: Node
    body: tuple[Node, ...]


@_node
class Repeat(Node):
    times: Node
    body: tuple[Node, ...]


@_node
class ForEach(Node):
    selection: Selection
    body: tuple[Node, ...]


@_node
class Answer(Node):
    name: Name
    guard: Node | None
    block: Block


@_node
class Choose(Node):
    chooser: Node | None
    is_quiet: bool
    question: Text
    answers: tuple[Node, ...]
    count: Node | None  # of different answers to take


@_node
class Pick(Node):
    chooser: Node | None
    is_quiet: bool
    name: Name
    among: Node
    question: Node | None


# The lines of declarations


@_node
class Type(Node):
    name: Ref
    lists: int = 0


@_node
class Parameter(Node):
    name: Name
    type: Type
    default: Node | None
    word: Name | None = None  # the little word that brings it into a sentence


@_node
class Field(Node):
    name: Name
    type: Type
    low: Node | None
    high: Node | None
    keys: Ref | None
    default: tuple[Node, ...] | None


@_node
class Property(Node):
    name: Name
    values: tuple[Node, ...]


@frozen
class Whose:
    """Which events a hook hears, or which stats a modifier reaches, and in what turn."""

    role: Name | None
    of: Node | None
    priority: int


@_node
class Hook(Node):
    before: bool
    event: Ref
    whose: Whose
    guard: Node | None
    body: tuple[Node, ...] = ()


@_node
class Modifier(Node):
    stat: Ref
    whose: Whose
    operation: str
    amount: Node
    type: Ref | None
    guard: Node | None


@_node
class Option(Node):
    """A `◆` line, or a `+◆` line under one."""

    name: Name
    cost: int
    is_upgrade: bool
    instead: bool
    repeatable: bool
    offered: Node | None
    block: Block


@_node
class TreeNode(Node):
    name: Ref
    under: Ref | None
    children: tuple[Node, ...]


@_node
class ActionLine(Node):
    effect: Node
    enhances: bool
    repeats: bool


@_node
class Band(Node):
    """The numbers that a row covers. An open end is None."""

    low: int | None
    high: int | None


@_node
class Row(Node):
    """A row holds either values or statements."""

    keys: tuple[Node, ...]
    values: tuple[Node, ...]
    body: tuple[Node, ...]


@_node
class Replacement(Node):
    line: Node


@_node
class Removal(Node):
    target: Node


# Declarations


@_node
class Declaration(Node):
    """Anything with a name. `word` is `tag`, `rule`, `creature`… and `span` is its first line."""

    word: Ref
    name: Ref
    block: Block
    parameters: tuple[Parameter, ...] = ()
    mode: str = "declare"  # or "extend", "replace"
    parent: Ref | None = None  # of a kind
    type: Type | None = None  # of a stat, as is its base
    base: Node | None = None
    keys: tuple[Parameter, ...] = ()  # of a lookup table


@_node
class Pack(Node):
    name: Ref
    block: Block


@_node
class Uses(Node):
    packs: tuple[Node, ...]


@_node
class Example(Node):
    title: str
    block: Block
