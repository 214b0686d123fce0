"""The arguments and flags that commands share, and what they do when a pack has errors."""

import glob
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

import click
from click.shell_completion import CompletionItem

from ...compiler.compile import Compiled, Entry
from ...compiler.diagnostics import Diagnostic
from ...runtime.errors import RuleError
from ...runtime.game import Game
from .. import library, reports, terminal, typed_in

# So that `-3d6` is an expression, and not a flag.
TAKES_EXPR = {"ignore_unknown_options": True}


def located(
    context: click.Context | None, parameter: click.Parameter | None, names: Sequence[str]
) -> list[Path]:
    try:
        return [library.locate(name) for name in names]
    except (library.UnknownPackError, OSError) as error:
        raise click.UsageError(terminal.safe(str(error))) from None


def complete_pack(context: click.Context, parameter: click.Parameter, started: str) -> list[CompletionItem]:
    """Files come first, since bash drops whatever was offered before them."""
    names = [CompletionItem(name) for name in library.shipped() if name.startswith(started)]
    return [CompletionItem(started, type="file"), *names]


def _matching(name: str) -> list[str]:
    """Windows shells leave `*.rules` to the program. A `[` is only a part of a name there."""
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207 (Path.glob takes no full path)


def _each_pack(context: click.Context, parameter: click.Parameter, names: Sequence[str]) -> list[Path]:
    if context.resilient_parsing:  # Tab must not search every folder below this one
        return []
    try:
        found = located(context, parameter, [one for name in names or ["."] for one in _matching(name)])
        return [pack for path in found for pack in library.packs_in(path)]
    except OSError as error:
        raise click.UsageError(terminal.safe(str(error))) from None


def _answers(context: click.Context, parameter: click.Parameter, lists: Sequence[str]) -> list[str]:
    return [name for one in lists for name in typed_in.values_in(one)]


def refuse_unknown_flags(words: Sequence[str]) -> None:
    """TAKES_EXPR lets any flag through as a part of EXPR."""
    context = click.get_current_context()
    for word in words:
        if word.startswith("--"):
            flag, known = (
                word.partition("=")[0],
                [name for one in context.command.params for name in one.opts],
            )
            raise click.NoSuchOption(flag, possibilities=get_close_matches(flag, known), ctx=context)


Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

paths: Decorator = click.argument(
    "paths", nargs=-1, metavar="[PATH]...", callback=_each_pack, shell_complete=complete_pack
)
packs: Decorator = click.option(
    "--with",
    "packs",
    multiple=True,
    metavar="PACK",
    callback=located,
    shell_complete=complete_pack,
    help="A shipped pack's name, or the path of a file or folder. May repeat.",
)
choose: Decorator = click.option(
    "--choose",
    multiple=True,
    metavar="A,B",
    callback=_answers,
    help="Answers, in order. A decision takes the next one if it is on offer, else its default.",
)
prefer: Decorator = click.option(
    "--prefer",
    multiple=True,
    metavar="A,B",
    callback=_answers,
    help="Answers to take whenever they are on offer.",
)
json: Decorator = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def load(packs: Sequence[Path], entries: Sequence[Entry], as_json: bool) -> tuple[Game, Compiled]:
    compiled = library.compile_together(packs, entries, examples=False)
    if compiled.game is None:
        errors = [one for one in compiled.diagnostics if one.severity == "error"]
        reports.show(errors)
        if as_json:
            terminal.as_json({"diagnostics": list(map(reports.as_json, errors))})
        raise SystemExit(1)
    return compiled.game, compiled


def save(path: Path, text: str) -> None:
    from ..files import write_text

    try:
        write_text(path, text)
    except OSError as error:
        raise click.UsageError(terminal.safe(f"{path} cannot be written: {error.strerror}")) from None


def fail(error: RuleError, as_json: bool, preface: str = "", **more: Any) -> NoReturn:
    if preface:
        terminal.aside(preface)
    click.echo(reports.render_failure(error), err=True)
    if as_json:
        terminal.as_json({"diagnostics": [reports.as_json(Diagnostic.of(error))], **more})
    raise SystemExit(2 if error.code in ("too-few-dice", "wrong-face") else 1)
