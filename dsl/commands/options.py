"""The arguments and flags that commands share, and what they do when a pack has errors."""

import glob
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click
from click.shell_completion import CompletionItem

from ...compiler.compile import Compiled, CompileError, Entry
from ...compiler.diagnostics import Diagnostic
from ...runtime.errors import RuleError
from ...runtime.machine.game import Game
from .. import library, reports, terminal, typed_in

_NEGATED = re.compile(r"-(?:[0-9]|[^-].)")


class TakesExpr(click.Command):
    """`-3d6` and `-attack(a, b)` are expressions, so a space is put before them to keep click off."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        takes_values = {name for one in self.params if not getattr(one, "is_flag", True) for name in one.opts}
        pairs = zip(["", *args], args, strict=False)
        return super().parse_args(
            ctx,
            [
                f" {one}" if _NEGATED.match(one) and before not in takes_values else one
                for before, one in pairs
            ],
        )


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


def named_packs(metavar: str) -> Decorator:
    return click.argument(
        "packs", nargs=-1, required=True, metavar=metavar, callback=located, shell_complete=complete_pack
    )


def load(packs: Sequence[Path], entries: Sequence[Entry], as_json: bool) -> tuple[Game, Compiled]:
    compiled = library.compile_together(packs, examples=False)
    try:
        if compiled.game is None:
            raise CompileError(compiled.diagnostics)
        for entry in entries:
            compiled.add(entry.text, entry.given)
    except CompileError as error:
        errors = error.diagnostics
        reports.show(errors)
        if as_json:
            terminal.as_json({"diagnostics": list(map(reports.as_json, errors))})
        raise SystemExit(1) from None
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
