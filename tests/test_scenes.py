"""Scenes are found by `list`, `play` and the API, and run by name."""

import pytest
from click.testing import CliRunner
from rulebrew import dsl
from rulebrew.dsl.cli import main

BASE = """\
rule raid
  "Raiders come by night."
  scene: "The night raid"
  say "The barn burns"

rule ambush (goblins: number = 4)
  scene: "Goblin ambush"
  result goblins

rule other
  result 0
"""
MINE = 'uses "base.rules"\n\nrule raid\n  scene: "A raid of mine"\n  say "Mine"\n'


@pytest.fixture
def play(write):
    write("base.rules", BASE)
    write("mine.rules", MINE)
    return lambda typed, pack="base.rules": CliRunner().invoke(main, ["play", "--with", pack], input=typed)


def test_list_offers_them_with_their_descriptions(command):
    assert command("list", "scenes", "--json", rules=BASE)["declarations"] == [
        {"name": "ambush", "kind": "scene", "pack": "game", "title": "Goblin ambush", "description": ""},
        {"name": "raid", "kind": "scene", "pack": "game", "title": "The night raid"}
        | {"description": "Raiders come by night."},
    ]
    for words in (["scenes"], []):
        assert "The night raid: Raiders come by night." in command("list", *words, rules=BASE).output
    assert [scene["name"] for scene in command("list", "--json", rules=BASE)["scenes"]] == ["ambush", "raid"]


def test_a_kind_called_scene_keeps_the_word(command):
    listed = command("list", "scenes", "--json", rules=f"{BASE}kind scene\nscene tavern\n")["declarations"]
    assert [item["name"] for item in listed] == ["tavern"]


@pytest.mark.parametrize("typed", ["2\n", "RAID\n", "the night raid\n", "7\nriad\nraid\n"])
def test_play_takes_a_number_a_name_or_a_title(play, typed):
    result = play(typed)
    assert result.exit_code == 0
    assert "2. raid: The night raid\n     Raiders come by night." in result.output
    assert "The barn burns" in result.output


def test_play_starts_nothing_with_no_answer(play):
    result = play("")
    assert result.exit_code == 2 and "No scene was chosen" in result.output


def test_a_hidden_scene_goes_by_its_full_name(play):
    assert list(dsl.load("mine.rules").scenes) == ["raid", "ambush", "base.raid"]
    assert "Mine" in play("1\n", "mine.rules").output
    assert "The barn burns" in play("3\n", "mine.rules").output


def test_with_none_the_commands_say_how_to_mark_one(command):
    assert 'scene: "' in command("play", rules="rule other\n  result 0\n", status=2).output
    assert 'scene: "' in command("list", "scenes", rules="rule other\n  result 0\n").output
    assert "Give an EXPR to start a game, or --resume" in command("play", status=2).output


def test_the_api_offers_names_that_run():
    pack = dsl.load(text=BASE)
    scene = pack.scenes["Ambush"]
    assert scene == dsl.Scene(name="ambush", title="Goblin ambush", description="", pack="text")
    assert pack.run(scene.name).result == 4 and pack.simulate(scene.name, trials=2).mean == 4
