"""`rulebrew explain`"""

from pathlib import Path

import click

from ..output import terminal
from ..services import explain as service
from ..services.errors import SEVERITIES
from . import options


def _complete(context: click.Context, parameter: click.Parameter, started: str) -> list[str]:
    return [name for name in service.pages() if name.startswith(started)]


@click.command(short_help="Say what a finding of `check` means.")
@click.argument("name", required=False, shell_complete=_complete)
@options.packs
def explain(name: str | None, packs: list[Path]) -> None:
    """Say what the error, warning or note called NAME means, and how to mend it.

    With no NAME, list them all. --with adds a pack's own checks.
    """
    if name is not None:
        name, page = service.explain(name, packs)
        terminal.result(f"{page.severity}[{name}]\n", bold=True)
        return terminal.result(page.text)
    known = service.pages_with(packs)
    for severity in SEVERITIES:
        terminal.result(f"{severity.capitalize()}s", bold=True)
        for code, page in known.items():
            if page.severity == severity:
                terminal.result(f"  {code:<22} {page.summary}")
    return None
