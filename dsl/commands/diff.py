"""`rulebrew diff`"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from ...compiler.compile import Compiled, Entry
from ...runtime.errors import RuleError
from ...runtime.machine.answers import Script
from ...runtime.odds.exact import Odds, odds
from .. import library, markdown, running, terminal
from ..inspecting.changes import SORTS, Change, compare, compare_odds
from . import options


@click.command(short_help="Say what changed in the game between two versions of a pack.")
@options.named_packs("[OLD] NEW")
@click.option("--odds", "texts", multiple=True, metavar="EXPR", help="Also compare these odds. May repeat.")
@options.choose
@options.prefer
@click.option("--markdown", "as_markdown", is_flag=True, help="Print the changes as Markdown.")
@options.json
def diff(
    packs: list[Path],
    texts: tuple[str, ...],
    choose: list[str],
    prefer: list[str],
    as_markdown: bool,
    as_json: bool,
) -> None:
    """Say what NEW adds, removes, reprices and changes, and how the odds move.

    With no OLD, compare a homebrew with the packs that it uses.

    \b
      rulebrew diff tavern-v1.rules tavern-v2.rules
      rulebrew diff frost.rules --odds "focused-attack(Mira, ogre)" --prefer daze
    """
    if len(packs) > 2:
        raise click.UsageError("Name an old pack and a new one, or one homebrew.")
    if as_markdown and as_json:
        raise click.UsageError("Give either --markdown or --json, not both.")
    entries = [Entry(text) for text in texts]
    _, new = options.load(packs[-1:], entries, as_json)
    olds = packs[:-1] or [used.path for unit in new.own for used in unit.uses if used.path]
    if not olds:
        raise click.UsageError(
            terminal.safe(f"{packs[0]} uses no other pack, so name an older version before it.")
        )
    _, old = options.load(olds, entries, as_json)
    changes = compare(old, new)
    before = _pinned(old)
    for name, after in _pinned(new).items():
        changes += compare_odds(name, before[name], after) if name in before else []
    for text in texts:
        keys = old.add(text), new.add(text)
        try:
            sides = [
                odds(one.game, key, Script(choose, prefer))
                for one, key in zip((old, new), keys, strict=True)
                if one.game
            ]
        except RuleError as error:
            options.fail(error, as_json)
        changes += compare_odds(text, *sides)
    changes.sort(key=lambda one: SORTS.index(one.sort))
    if as_json:
        keys = ("kind", "name", "part", "before", "after")
        terminal.as_json(
            {
                "changes": [
                    {"change": one.sort} | {key: getattr(one, key) for key in keys} | {"text": str(one)}
                    for one in changes
                ]
            }
        )
    else:
        terminal.result("\n".join(_lines(changes, as_markdown)).strip() or "Nothing changes in the game.")


def _pinned(compiled: Compiled) -> dict[str, Odds]:
    """The odds that the examples pin, those of the used packs too, with all the packs in force."""
    paths = [unit.path for unit in compiled.context.units if unit.path]
    game = (
        library.compile_together(paths).game
        or library.compile_together([one.path for one in compiled.own if one.path]).game
    )
    found: dict[str, Odds] = {}
    for example in game.program.examples if game else ():
        counts: Counter[str] = Counter()
        for label, pinned in running.run_example(game, example).pinned if game and example.pins_odds else ():
            counts[label] += 1
            again = f", time {counts[label]}" * (counts[label] > 1)
            found[f'{label} in "{example.title}"{again}'] = pinned
    return found


def _lines(changes: Sequence[Change], as_markdown: bool) -> Iterator[str]:
    for sort in SORTS:
        if lines := [str(one) for one in changes if one.sort == sort]:
            if as_markdown:
                yield from (
                    f"## {sort.capitalize()}",
                    "",
                    *(f"- {markdown.escaped(line)}" for line in lines),
                    "",
                )
            else:
                yield from (sort.capitalize(), *(f"  {line}" for line in lines))
