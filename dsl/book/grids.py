"""The tables of a rulebook: a table of the pack's own, and an action's results by points."""

from collections.abc import Iterator

from ...compiler.catalogue import Catalogue, Entry, values
from ...grammar import syntax as s
from ...grammar.walking import plain_text
from ...runtime import model
from ...runtime.machine.game import Game
from ...runtime.machine.things import Thing
from ..prose import statements
from ..prose.values import Voice
from ..prose.words import capital, joined, sentence, spaced
from .blocks import Block, Grid, Paragraph
from .stat_blocks import value_words


def action_blocks(voice: Voice, action: Entry) -> Iterator[Block]:
    steps = [
        ("enhance " if line.enhances else "inflict ")
        + voice.value(line.effect)
        + (" repeatedly" if line.repeats else "")
        for line in action.lines
        if isinstance(line, s.ActionLine)
    ]
    if steps:
        yield Paragraph(sentence(f"points are paid in this order: {', then '.join(steps)}"))
    if results := values.results_of(voice.catalogue, action):
        shown, ends = results[:8], [points - 1 for points, _ in results[1:]]
        rows = [
            (_points(points, end), _outcome(voice.catalogue.game, levels))
            for (points, levels), end in zip(shown, [*ends, None], strict=False)
        ]
        yield Grid(
            ("Points", "Result"), (*rows, *([("more", "And so on")] if len(results) > len(shown) else []))
        )


def _points(first: int, last: int | None) -> str:
    return f"{first}+" if last is None else str(first) if first == last else f"{first}–{last}"


def _outcome(game: Game, levels: dict[Thing, int]) -> str:
    each = (
        value_words(game, effect) + (f" at power level {level}" if level else "")
        for effect, level in levels.items()
    )
    return capital(joined(each))


def table_blocks(catalogue: Catalogue, table: Entry) -> Iterator[Block]:
    voice = Voice(catalogue)
    keys = [
        *map(voice.value, table.own_setting("roll")),
        *(capital(spaced(parameter.name.text)) for parameter in table.node.keys),
    ]
    if len(keys) == 2:
        name = table.node.keys[-1].name
        yield Paragraph(f"The columns go by {voice.noun(name.text, name.span)}.")
    columns = [capital(spaced(title)) if title[:1].isalpha() else title for title in table.columns] or [
        "Result"
    ]
    chances, rows = values.chances_of(table), []
    for row, chance in zip(table.rows, chances, strict=True):
        cells = [_cell(voice, item) for item in row.node.values]
        cells = cells or [sentence(statements.orders(voice, row.node.body)), *[""] * (len(columns) - 1)]
        first = row.keys[0]
        order = (first.low is not None, first.low or 0) if isinstance(first, model.Band) else (True, 0)
        odds = [] if chance is None else [f"{float(chance):.1%}"]
        rows.append((order, (", ".join(map(_key, row.keys)), *cells, *odds)))
    header = (keys[0], *columns, *(["Chance"] if chances[0] is not None else []))
    yield Grid(header, tuple(cells for _, cells in sorted(rows, key=lambda pair: pair[0])))


def _cell(voice: Voice, node: s.Expression) -> str:
    if isinstance(node, s.Text):
        return capital(plain_text(node) or voice.narration(node))
    return voice.value(node) if isinstance(node, s.Dice | s.Chain) else capital(voice.value(node))


def _key(key: model.Key) -> str:
    if isinstance(key, model.Band):
        return str(key).replace("-", "–") if (key.low or 0) > 0 else str(key)
    return capital(spaced(values.key_text(key)))
