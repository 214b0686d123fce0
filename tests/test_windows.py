"""What Windows and its shells do differently, as far as any system can show it."""

import os
from ntpath import relpath

import pytest
from click.testing import CliRunner
from rulebrew.dsl.cli import main

RULE = "rule one\n  result 1\n"


def test_a_new_pack_can_use_one_on_another_drive(write, command, monkeypatch, tmp_path):
    base = write("base.rules", RULE)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda *_: relpath("D:/base.rules", "C:/mine"))
        command("new", "mine", "--uses", "base.rules")
    assert f'uses "{base.as_posix()}"' in (tmp_path / "mine/pack.rules").read_text("utf-8")
    command("check", "mine")


def test_a_path_may_be_a_pattern(write, command):
    for name in ("a.rules", "b.rules", "[ab].rules"):
        write(name, RULE)
    assert command("fmt", "*.rules").stdout == "3 files already laid out.\n"
    assert command("fmt", "[ab].rules").stdout == "1 file already laid out.\n"
    assert "`*.rulez`" in command("check", "*.rulez", status=2).stderr


def test_a_quoted_folder_may_end_in_a_backslash(write, command):
    write("my pack/a.rules", RULE)
    command("check", 'my pack"')


@pytest.mark.parametrize("name", ["con", "AUX", "packs/nul.rules"])
def test_a_pack_is_not_named_after_a_device(command, name):
    assert "for a device" in command("new", name, status=2).stderr


@pytest.mark.parametrize(
    ("encoding", "status", "told"), [("utf-8-sig", 0, '1-2: "Café"\n'), ("cp1252", 1, "not saved as UTF-8")]
)
def test_a_piped_table_is_read_as_a_file_is(encoding, status, told):
    table = "d4 Places\r\n1-2 Café\r\n3-4 Inn\r\n".encode(encoding)
    result = CliRunner().invoke(main, ["import", "-"], input=table)
    assert (result.exit_code, told in result.output) == (status, True)
