"""The syntax tree: what was written, before any name is looked up."""

from __future__ import annotations

from attrs import field, frozen

from .source import Span


@frozen
class Node:
    span: Span = field(eq=False, repr=False)  # formatting moves a line without changing it


# Expressions


@frozen
class Name(Node):
    key: str
    text: str = field(eq=False)


@frozen
class Ref(Node):
    """A name that may be qualified: `dazed`, `orcus.dazed`."""

    parts: tuple[Name, ...]

    @property
    def last(self) -> Name:
        return self.parts[-1]


@frozen
class Number(Node):
    value: int


@frozen
class Decimal(Node):
    """`10.5` or `55%`, kept as written because it is compared to those digits."""

    digits: str


@frozen
class Text(Node):
    parts: tuple[str | Node, ...]


@frozen
class Dice(Node):
    """`notation` has `#` in place of each bracketed value."""

    notation: str
    values: tuple[Node, ...]


@frozen
class List(Node):
    items: tuple[Node, ...]


@frozen
class Range(Node):
    low: Node
    high: Node


@frozen
class Member(Node):
    owner: Node
    name: Name


@frozen
class Argument(Node):
    """A value with its label: `sort: fire`, `might = 3`, or `to target` in a sentence."""

    label: Name
    value: Node


@frozen
class Call(Node):
    callee: Node
    arguments: tuple[Node, ...]


@frozen
class Prefix(Node):
    """`-x`, `+x`, `not x`, `roll x`, `roll each x` or `new x`."""

    operator: str
    operand: Node


@frozen
class Of(Node):
    word: Name
    operand: Node


@frozen
class Chain(Node):
    """Operators of one strength, left to right. Flat, so that a long sum is not a deep tree."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]


@frozen
class Compare(Node):
    left: Node
    operator: str
    right: Node


@frozen
class Has(Node):
    holder: Node
    held: Node
    source: Node | None


@frozen
class Conditional(Node):
    test: Node
    then: Node
    otherwise: Node


@frozen
class Selection(Node):
    """`foe in enemies where … sorted by …`. With no `in`, the name is a kind."""

    name: Ref
    among: Node | None
    where: Node | None
    order: Node | None


@frozen
class Query(Node):
    quantifier: str
    selection: Selection
    giving: Node | None


# Statements


@frozen
class Block:
    description: str
    lines: tuple[Node, ...]


@frozen
class Broken(Node):
    """Stands for a line whose mistake has been reported."""


@frozen
class Sentence(Node):
    verb: Ref
    arguments: tuple[Node, ...]
    bracketed: bool = False
    only: tuple[Ref, ...] = ()


@frozen
class Rider(Node):
    """`give target until …` above the hooks and modifiers of a trait with no name."""

    sentence: Sentence
    block: Block


@frozen
class Quietly(Node):
    statement: Node


@frozen
class Let(Node):
    name: Name
    type: Type | None
    value: Node


@frozen
class Assign(Node):
    """`set X to V`, or `change X by V`."""

    target: Node
    value: Node
    relative: bool


@frozen
class Say(Node):
    value: Node


@frozen
class Result(Node):
    value: Node


@frozen
class Expect(Node):
    test: Node


@frozen
class Step(Node):
    count: int
    toward: Node
    who: Node | None
    source: Node | None


@frozen
class If(Node):
    branches: tuple[tuple[Node, tuple[Node, ...]], ...]
    otherwise: tuple[Node, ...]


@frozen
class While(Node):
    test: Node
    body: tuple[Node, ...]


@frozen
class Repeat(Node):
    times: Node
    body: tuple[Node, ...]


@frozen
class ForEach(Node):
    selection: Selection
    body: tuple[Node, ...]


@frozen
class Answer(Node):
    name: Name
    guard: Node | None
    block: Block


@frozen
class Choose(Node):
    chooser: Node | None
    is_quiet: bool
    question: Text
    answers: tuple[Node, ...]


@frozen
class Pick(Node):
    chooser: Node | None
    is_quiet: bool
    name: Name
    among: Node
    question: Node | None


# The lines of declarations


@frozen
class Type(Node):
    name: Ref
    lists: int = 0


@frozen
class Parameter(Node):
    name: Name
    type: Type
    default: Node | None
    word: Name | None = None  # the little word that brings it into a sentence


@frozen
class Field(Node):
    name: Name
    type: Type
    low: Node | None
    high: Node | None
    keys: Ref | None
    default: tuple[Node, ...] | None


@frozen
class Property(Node):
    name: Name
    values: tuple[Node, ...]


@frozen
class Whose:
    """Which events a hook hears, or which stats a modifier reaches, and in what turn."""

    role: Name | None
    of: Node | None
    priority: int


@frozen
class Hook(Node):
    before: bool
    event: Ref
    whose: Whose
    guard: Node | None
    body: tuple[Node, ...] = ()


@frozen
class Modifier(Node):
    stat: Ref
    whose: Whose
    operation: str
    amount: Node
    type: Ref | None
    guard: Node | None


@frozen
class Option(Node):
    """A `◆` line, or a `+◆` line under one."""

    name: Name
    cost: int
    is_upgrade: bool
    instead: bool
    repeatable: bool
    offered: Node | None
    block: Block


@frozen
class TreeNode(Node):
    name: Ref
    under: Ref | None
    children: tuple[Node, ...]


@frozen
class ActionLine(Node):
    effect: Node
    enhances: bool
    repeats: bool


@frozen
class Band(Node):
    """The numbers that a row covers. An open end is None."""

    low: int | None
    high: int | None


@frozen
class Row(Node):
    """A row holds either values or statements."""

    keys: tuple[Node, ...]
    values: tuple[Node, ...]
    body: tuple[Node, ...]


@frozen
class Replacement(Node):
    line: Node


@frozen
class Removal(Node):
    target: Node


# Declarations


@frozen
class Declaration(Node):
    """Anything with a name. `word` is `tag`, `rule`, `creature`… and `span` is its first line."""

    word: Ref
    name: Ref
    block: Block
    parameters: tuple[Parameter, ...] = ()
    mode: str = "declare"  # or "extend", "replace"
    parent: Ref | None = None  # of a kind
    base: Node | None = None  # of a stat
    keys: tuple[Parameter, ...] = ()  # of a lookup table


@frozen
class Pack(Node):
    name: Ref
    block: Block


@frozen
class Uses(Node):
    packs: tuple[Node, ...]


@frozen
class Example(Node):
    title: str
    block: Block
