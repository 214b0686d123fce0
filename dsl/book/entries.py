"""One declaration as an entry of the rulebook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent

from ...compiler.compile import Compiled
from ...compiler.context import Context
from ...compiler.declarations import trees
from ...compiler.loading.packs import Unit, plain_text
from ...compiler.naming.shapes import shape_of
from ...compiler.naming.symbols import Symbol
from ...grammar import syntax as s
from ...grammar.layout import last_line_under
from ...grammar.source import fold
from ...grammar.unparsing import price, written
from ...runtime import model
from ...runtime.machine.game import Game
from ..inspecting import pack_views
from ..prose import clauses, statements
from ..prose.values import Voice
from ..prose.words import capital, joined, link, plain, sentence, spaced
from .blocks import Block, Diagram, Entry, Item, Items, Paragraph, Source
from .grids import action_blocks, table_blocks
from .stat_blocks import stat_block

_LONGEST_PROSE = 260  # characters for one hook or rule, past which its source says it better
_TANGLED = re.compile(
    r"'s (?:(?! to | by | from )[\w ]){1,20}'s |that one's|\(whether|, if .*, if |\(\(| the \w+'s \w+ing\b"
)


def entry_of(compiled: Compiled, key: str) -> Entry:
    context = compiled.context
    symbol, declaration = context.symbols.by_key[key], context.declarations[key]
    assert compiled.game
    blocks: list[Block] = [Paragraph(_described(context, symbol, declaration.description), True)] * bool(
        declaration.description
    )
    match declaration:
        case model.Blueprint():
            blocks += _thing(compiled, compiled.game, symbol, declaration)
        case model.ConditionTree():
            blocks += _tree(context, symbol, declaration)
        case model.Table():
            blocks += table_blocks(context, symbol, declaration)
        case model.Vocabulary() if symbol.category == "names":
            blocks.append(Paragraph(sentence(joined(map(spaced, declaration.entries)))))
        case model.Vocabulary():
            blocks += [
                *_clauses(clauses.voice_in(context, symbol), symbol.lines(), True),
                _source(declaration),
            ]
        case model.Rule():
            blocks += _procedure(context, symbol, declaration)
    parent = symbol.node.parent
    subtitle = f"a kind of {spaced(parent.last.text)}" if parent else spaced(declaration.word)
    return Entry(key, title_of(context, symbol), subtitle, tuple(blocks))


def _described(context: Context, symbol: Symbol, text: str) -> str:
    """A name between backticks becomes a link, or plain words if it is one of its own values or fields."""
    own = {"none", *(one.name.key for one in symbol.node.parameters)}
    own |= {line.name.key for _, line in symbol.lines() if isinstance(line, s.Field)}

    def worded(found: re.Match[str]) -> str:
        meant = context.symbols.candidates(symbol.home, name := fold(found[1]), lambda _: True)
        return (
            spaced(found[1])
            if name in own
            else link(
                meant[0].key, f"“{spaced(found[1])}”" if meant[0].category == "rule" else spaced(found[1])
            )
            if meant
            else found[0]
        )

    return re.sub("`([^` ]+)`", worded, text)


def title_of(context: Context, symbol: Symbol) -> str:
    """A condition or an effect goes by its name, which is what players look up."""
    if symbol.category == "thing" and not isinstance(
        context.declarations[symbol.key], model.Condition | model.Effect
    ):
        setting = shape_of(context, symbol).setting("reads")
        if setting and setting.owner is symbol and (words := plain_text(setting.values[0])):
            return capital(re.sub(r"^(?:an?|the) |^\((.*)\)$", r"\1", words))
    is_adjective = (
        symbol.category == "thing" and Voice(context).is_adjective(symbol) and symbol.name.key.endswith("ed")
    )
    return capital(
        symbol.name.text if is_adjective or symbol.name.key.startswith("to-") else spaced(symbol.name.text)
    )


def _source(declaration: model.Declaration) -> Source:
    return Source("\n\n".join(declaration.source))


def general_rules(compiled: Compiled) -> list[Block]:
    """The hooks and modifiers that stand at the top level."""
    lines = [(unit, node) for unit in compiled.own for node in unit.declarations()]
    return list(_clauses(Voice(compiled.context), lines, True))


def _clauses(
    voice: Voice, lines: Iterable[tuple[Unit, s.AnyNode]], is_described: bool = False
) -> Iterator[Block]:
    """Where the author has described it, a line that would be tangled in words is left to its source."""
    said = [
        (line, sentence(clauses.clause(voice, line)))
        for _, line in lines
        if isinstance(line, s.Hook | s.Modifier)
    ]
    longest = _LONGEST_PROSE // 2 + 20 if is_described else _LONGEST_PROSE
    tangled = [line for line, text in said if len(plain(text)) > longest or _TANGLED.search(plain(text))]
    if items := tuple(Item(text) for line, text in said if not any(line is one for one in tangled)):
        yield Items(items)
    if tangled:
        yield Source("\n".join(map(_lines_of, tangled)), is_described)


def _lines_of(node: s.AnyNode) -> str:
    source, first = node.span.source, node.span.line
    return dedent("\n".join(source.lines[first - 1 : last_line_under(source, first)]))


def _thing(compiled: Compiled, game: Game, symbol: Symbol, blueprint: model.Blueprint) -> Iterator[Block]:
    context = compiled.context
    voice = clauses.voice_in(context, symbol)
    fields = list(stat_block(game, voice, symbol, blueprint))
    if not blueprint.parameters:
        shown = pack_views.said(compiled, game.opening(), game.named(blueprint.key))
        fields += [Item("; ".join(lines), title) for title, lines in shown]
    if fields:
        yield Items(tuple(fields), are_fields=True)
    yield from _clauses(voice, symbol.lines(), bool(blueprint.description))
    if isinstance(blueprint, model.Tag):
        yield Items(tuple(_options(context, blueprint.options, 0)))
    elif isinstance(blueprint, model.Action):
        yield from action_blocks(game, voice, symbol, blueprint)


def _options(context: Context, options: Sequence[model.Option], depth: int) -> Iterator[Item]:
    for option in options:
        text = " ".join(filter(None, [clauses.option_wording(context, option), option.description]))
        cost = (
            price(option.cost)
            if option.cost > 0
            else f"gain {price(-option.cost)}"
            if option.cost
            else "free"
        )
        yield Item(text, capital(spaced(option.name)), "+" * bool(depth) + cost, depth)
        yield from _options(context, option.upgrades, depth + 1)


def _tree(context: Context, symbol: Symbol, tree: model.ConditionTree) -> Iterator[Block]:
    voice = Voice(context)

    def items(nodes: Sequence[model.TreeNode], above: list[str]) -> Iterator[Item]:
        for node in nodes:
            condition = context.symbols.by_key[node.key]
            inner = clauses.voice_in(context, condition)
            does = [
                sentence(clauses.clause(inner, line))
                for _, line in condition.lines()
                if isinstance(line, s.Hook | s.Modifier)
            ]
            text = context.declarations[node.key].description or " ".join(does)
            inherited = f" Also {joined(above[::-1])}." * bool(above)
            yield Item(
                (text + inherited).strip(), link(node.key, title_of(context, condition)), depth=len(above)
            )
            yield from items(node.children, [*above, voice.title(condition)])

    yield Diagram(tree.roots)
    yield Items(tuple(items(tree.roots, [])))
    if lasts := trees.setting(context, symbol, "lasts"):
        yield Paragraph(sentence(f"these last {statements.until(voice, lasts.values[0])}"))


def _procedure(context: Context, symbol: Symbol, rule: model.Rule) -> Iterator[Block]:
    """A stat's base is put into words if they are plain, and so is a short rule that has no description."""
    voice, node = Voice(context), symbol.node
    said = ""
    if node.base and written(node.base) not in ("0", "false", "none", "[]"):
        said = f"unless something changes it, this is {voice.value(node.base)}"
    elif not rule.description and symbol not in context.views:
        said = statements.orders(voice, node.block.lines) if symbol.category == "rule" else ""
    if (
        said
        and len(plain(said)) <= _LONGEST_PROSE // 2
        and not _TANGLED.search(plain(said))
        and " whether " not in said
    ):
        yield Paragraph(sentence(said))
    yield _source(rule)
