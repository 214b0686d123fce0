"""`rulebrew explain`"""

import re
from pathlib import Path

import click

from ...compiler.diagnostics import SEVERITIES, did_you_mean
from ...grammar.source import fold
from .. import library, terminal
from ..explanations import Page, pages
from . import options


def _complete(context: click.Context, parameter: click.Parameter, started: str) -> list[str]:
    return [name for name in pages() if name.startswith(started)]


@click.command(short_help="Say what a finding of `check` means.")
@click.argument("name", required=False, shell_complete=_complete)
@options.packs
def explain(name: str | None, packs: list[Path]) -> None:
    """Say what the error, warning or note called NAME means, and how to mend it.

    With no NAME, list them all. --with adds a pack's own checks.
    """
    known = pages() | (_own_checks(packs) if packs else {})
    if name is None:
        for severity in SEVERITIES:
            terminal.result(f"{severity.capitalize()}s", bold=True)
            for one, page in known.items():
                if page.severity == severity:
                    terminal.result(f"  {one:<22} {page.summary}")
        return
    name = re.sub(r".*\[|\].*", "", fold(name)).replace("_", "-")  # as copied: `warning[idle-option]:`
    if name not in known:
        known = _own_checks(list(library.shipped().values())) | known
    if name not in known:
        help = (
            did_you_mean(name, known) or "`rulebrew explain` lists them, and --with PACK adds a pack's own."
        )
        raise click.UsageError(terminal.safe(f"No finding is called `{name}`; {help}"))
    terminal.result(f"{known[name].severity}[{name}]\n", bold=True)
    terminal.result(known[name].text)


def _own_checks(packs: list[Path]) -> dict[str, Page]:
    checks = (one for pack in packs for one in options.load([pack], [], False)[1].context.checks.items())
    return {
        rule.name.key: Page(
            severity, f"{rule.node.block.description}\n\nA check of the pack {rule.pack.name}.".strip()
        )
        for rule, severity in checks
    }
