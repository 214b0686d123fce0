"""The `rulebrew` command."""

import click

from . import terminal
from .commands import check, listing, odds, run, show, simulate, test


class _Group(click.Group):
    def main(self, *arguments: object, **options: object) -> object:  # type: ignore[override]
        terminal.prepare()
        # Click would otherwise expand `2d6*2` as a file pattern on Windows.
        return super().main(*arguments, windows_expand_args=False, **options)  # type: ignore[call-overload]


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="rulebrew", message="rulebrew %(version)s")
def main() -> None:
    """Check, run and test tabletop rules that are written in .rules files.

    \b
    Try:
      rulebrew list
      rulebrew show forceful --with orcus
      rulebrew run skirmish --with orcus
      rulebrew odds 4d6kh3

    The exit status is 0 if all is well, 1 if the rules or a test are at fault, and 2 for wrong usage.
    """


for command in (check.check, listing.list_, show.show, run.run, odds.odds, simulate.simulate, test.test):
    main.add_command(command)
