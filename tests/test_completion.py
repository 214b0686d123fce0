"""What Tab offers in a shell."""

import pytest
from click.shell_completion import ShellComplete
from rulebrew.compiler import library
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


@pytest.mark.parametrize(
    "before", ["run d6 --with", "check", "test orr", "fmt", "book", "diff orr", "serve", "new mine --uses"]
)
def test_a_pack_is_a_path_or_a_shipped_name(before):
    assert offers(f"{before} orc") == ["<file>", "orcus", "orcus-bestiary"]


def test_explain_offers_the_findings():
    assert offers("explain idle-o") == ["idle-option"]


def test_no_folder_is_searched(monkeypatch):
    monkeypatch.setattr(library, "packs_in", lambda path: pytest.fail(f"{path} was searched"))
    assert offers("check --js") == ["--json"]
