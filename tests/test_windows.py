"""What Windows and its shells do differently, as far as any system can show it."""

import ntpath
import os

import pytest

RULE = "rule one\n  result 1\n"


def test_a_new_pack_can_use_one_on_another_drive(write, command, monkeypatch, tmp_path):
    base = write("base.rules", RULE)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/base.rules", "C:/mine"))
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
