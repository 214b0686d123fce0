"""What Tab offers in a shell."""

import pytest
from click.shell_completion import ShellComplete
from rulebrew.dsl.cli import main


def offers(line):
    *before, started = line.split(" ")
    items = ShellComplete(main, {}, "rulebrew", "_RULEBREW_COMPLETE").get_completions(before, started)
    return [one.value if one.type == "plain" else f"<{one.type}>" for one in items]


@pytest.mark.parametrize(
    ("line", "offered"), [("sim", ["simulate"]), ("run --wi", ["--with"]), ("simulat --wi", [])]
)
def test_commands_and_flags(line, offered):
    assert offers(line) == offered
