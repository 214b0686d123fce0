"""One entry of the catalogue as an article of the rulebook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent

from ...compiler.catalogue import Catalogue, Entry, Option, values
from ...grammar import syntax as s
from ...grammar.layout import block_text
from ...grammar.source import fold
from ...grammar.unparsing import price, written
from ...grammar.walking import plain_text
from ...runtime import model
from ..prose import clauses, statements
from ..prose.values import Voice
from ..prose.words import capital, joined, link, sentence, spaced, without_links
from .blocks import Article, Block, Diagram, Item, Items, Paragraph, Source
from .drawings import map_blocks
from .grids import action_blocks, table_blocks
from .stat_blocks import stat_block

_LONGEST_PROSE = 260  # characters for one hook or rule, past which its source says it better
_TANGLED = re.compile(
    r"'s (?:(?! to | by | from )[\w ]){1,20}'s |that one's|\(whether|, if .*, if |\(\(| the \w+'s \w+ing\b"
)


def article_of(catalogue: Catalogue, entry: Entry) -> Article:
    blocks: list[Block] = [Paragraph(_described(catalogue, entry), True)] if entry.description else []
    match entry.category:
        case "thing":
            blocks += _thing(catalogue, entry)
        case "tree":
            blocks += _tree(catalogue, entry)
        case "table":
            blocks += table_blocks(catalogue, entry)
        case "names":
            members = (spaced(line.text) for line in entry.lines if isinstance(line, s.Name))
            blocks.append(Paragraph(sentence(joined(members))))
        case "kind":
            blocks += map_blocks(clauses.voice_in(catalogue, entry), entry)
            blocks += [*_clauses(clauses.voice_in(catalogue, entry), entry.lines, True), _source(entry)]
        case _:
            blocks += _procedure(catalogue, entry)
    parent = entry.node.parent
    subtitle = f"a kind of {spaced(parent.last.text)}" if parent else spaced(entry.word)
    return Article(entry.key, title_of(catalogue, entry), subtitle, tuple(blocks))


def _described(catalogue: Catalogue, entry: Entry) -> str:
    """A name between backticks becomes a link, or plain words if it is one of its own values or fields."""
    own = {"none", *(parameter.name.key for parameter in entry.node.parameters)}
    own |= {line.name.key for line in entry.lines if isinstance(line, s.Field)}

    def worded(found: re.Match[str]) -> str:
        name, words = fold(found[1]), spaced(found[1])
        if name in own:
            return words
        if not (key := entry.links.get(name)):
            return found[0]
        is_rule = key in catalogue.entries and catalogue.entries[key].category == "rule"
        return link(key, f"“{words}”" if is_rule else words)

    return re.sub("`([^` ]+)`", worded, entry.description)


def title_of(catalogue: Catalogue, entry: Entry) -> str:
    """A condition or an effect goes by its name, which is what players look up."""
    is_thing, name = entry.category == "thing", entry.name
    if entry.scene:
        return entry.scene
    if is_thing and not entry.is_a("condition") and not entry.is_a("effect"):
        reads = entry.own_setting("reads")
        if reads and (words := plain_text(reads[0])):
            return capital(re.sub(r"^(?:an?|the) |^\((.*)\)$", r"\1", words))
    is_adjective = is_thing and Voice(catalogue).is_adjective(entry) and name.key.endswith("ed")
    return capital(name.text if is_adjective or name.key.startswith("to-") else spaced(name.text))


def _source(entry: Entry) -> Source:
    return Source("\n\n".join(part.source for part in entry.parts))


def general_rules(catalogue: Catalogue) -> list[Block]:
    """The hooks and modifiers that stand at the top level."""
    lines = [line.node for line in catalogue.general if line.pack in catalogue.own]
    return list(_clauses(Voice(catalogue), lines, True))


def _clauses(voice: Voice, lines: Iterable[s.Line], is_described: bool = False) -> Iterator[Block]:
    """Where the author has described it, a line that would be tangled in words is left to its source."""
    longest = _LONGEST_PROSE // 2 + 20 if is_described else _LONGEST_PROSE
    items, tangled = [], []
    for line in lines:
        if isinstance(line, s.Clause):
            text = sentence(clauses.clause(voice, line))
            if len(without_links(text)) > longest or _TANGLED.search(without_links(text)):
                tangled.append(line)
            elif isinstance(line, s.Offer) and line.block.description:
                items.append(Item(f"{text} {line.block.description}"))
            else:
                items.append(Item(text))
    if items:
        yield Items(tuple(items))
    if tangled:
        yield Source("\n".join(dedent(block_text(line.span)) for line in tangled), is_described)


def _thing(catalogue: Catalogue, entry: Entry) -> Iterator[Block]:
    voice, game = clauses.voice_in(catalogue, entry), catalogue.game
    yield from map_blocks(voice, entry)
    fields = list(stat_block(voice, entry))
    if not entry.parameters:
        views = values.views_of(catalogue, game.opening(), game.named(entry.key))
        fields += [Item("; ".join(lines), title) for title, lines in views]
    if not entry.is_a("trait"):
        fields += _held_traits(voice, entry)
    if fields:
        yield Items(tuple(fields), are_fields=True)
    yield from _clauses(voice, entry.lines, bool(entry.description))
    if lines := [line for line in entry.lines if isinstance(line, s.Preference)]:
        yield Items(tuple(Item(sentence(clauses.preference(voice, line))) for line in lines))
    if entry.is_a("tag"):
        yield Items(tuple(_options(catalogue, entry.options, 0)))
    elif entry.is_a("action"):
        yield from action_blocks(voice, entry)


def _held_traits(voice: Voice, entry: Entry) -> Iterator[Item]:
    """What each trait that it starts with does, so that a stat block can be run without turning pages."""
    catalogue = voice.catalogue
    for held in (voice.meaning(node) for line in entry.settings.get("has", ()) for node in line.values):
        if held is None or held.parameters:
            continue
        blocks = _clauses(clauses.voice_in(catalogue, held), held.lines)
        worded = (item.text for block in blocks if isinstance(block, Items) for item in block.items)
        if text := _described(catalogue, held) or " ".join(worded):
            yield Item(text, title_of(catalogue, held))


def _options(catalogue: Catalogue, options: Sequence[Option], depth: int) -> Iterator[Item]:
    for option in options:
        node = option.node
        text = " ".join(filter(None, [clauses.option_wording(catalogue, option), node.block.description]))
        cost = price(node.cost) if node.cost > 0 else f"gain {price(-node.cost)}" if node.cost else "free"
        yield Item(text, capital(spaced(node.name.text)), f"+{cost}" if depth else cost, depth)
        yield from _options(catalogue, option.upgrades, depth + 1)


def _tree(catalogue: Catalogue, tree: Entry) -> Iterator[Block]:
    voice = Voice(catalogue)

    def items(nodes: Sequence[model.TreeNode], above: list[str]) -> Iterator[Item]:
        for node in nodes:
            condition = catalogue.entries[node.key]
            inner = clauses.voice_in(catalogue, condition)
            does = (
                sentence(clauses.clause(inner, line))
                for line in condition.lines
                if isinstance(line, s.Clause)
            )
            text = condition.description or " ".join(does)
            inherited = f" Also {joined(above[::-1])}." if above else ""
            yield Item(
                (text + inherited).strip(), link(node.key, title_of(catalogue, condition)), depth=len(above)
            )
            yield from items(node.children, [*above, voice.title(condition)])

    yield Diagram(tree.roots)
    yield Items(tuple(items(tree.roots, [])))
    if lasts := tree.own_setting("lasts"):
        yield Paragraph(sentence(f"these last {statements.until(voice, lasts[0])}"))


def _procedure(catalogue: Catalogue, entry: Entry) -> Iterator[Block]:
    """A stat's base is put into words if they are plain, and so is a short rule that has no description."""
    voice, base, said = Voice(catalogue), entry.node.base, ""
    if base and written(base) not in ("0", "false", "none", "[]"):
        said = f"unless something changes it, this is {voice.value(base)}"
    elif entry.category == "rule" and not entry.description and entry.view is None:
        said = statements.orders(voice, entry.lines)
    bare = without_links(said)
    if said and len(bare) <= _LONGEST_PROSE // 2 and not _TANGLED.search(bare) and " whether " not in said:
        yield Paragraph(sentence(said))
    yield _source(entry)
