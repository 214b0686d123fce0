"""Packs that use, extend and replace each other."""

import json
from pathlib import Path

import pytest
from rulebrew.compiler import library
from rulebrew.dsl.playing.running import run_once
from rulebrew.runtime.machine.answers import Script

BASE = """
kind creature
  hp: number = 10
creature ogre
rule toll
  result 1
condition shaken
condition scared
condition terrified
tree fear
  shaken
    scared
      terrified
tag rowdy
  ◆ shove: change holder.hp by -1
  ◆ trip: change holder.hp by -2
table loot
  roll: d4
  1-3: 10
  4: 40
"""


@pytest.fixture
def result(write, command):
    write("base.rules", BASE)

    def run(expression, *texts, flags=()):
        names = [write(f"mod-{'abc'[at]}.rules", text).name for at, text in enumerate(texts)]
        packs = [word for name in names for word in ("--with", name)]
        printed = command("run", expression, *packs, *flags, "--json", status=None)
        return printed.get("diagnostics") or printed["result"]

    return run


def using_base(text):
    return f'uses "base.rules"\n{text}\n'


def test_a_replaced_rule_is_replaced_for_the_pack_that_declared_it(write, result):
    write("base.rules", BASE + "rule twice\n  result 2 * toll\n")
    assert result("twice", using_base("replace rule toll\n  result 5")) == 10


def test_a_chain_gives_the_last_word_to_the_last_pack(result):
    second = 'uses "mod-a.rules"\nreplace rule toll\n  result 7\n'
    assert result("toll", using_base("replace rule toll\n  result 5"), second) == 7


def test_a_diamond_shares_one_base(result):
    left, right = using_base("extend creature ogre\n  hp: 30"), using_base("rule hurt\n  result ogre.hp - 1")
    assert result("hurt", left, right, 'uses "mod-a.rules", "mod-b.rules"\n') == 29


@pytest.mark.parametrize(
    "change",
    [
        "replace rule toll\n  result 5",
        "extend creature ogre\n  hp: 30",
        "extend tag rowdy\n  remove shove",
        "extend table loot\n  replace 4: 50",
        "extend tree fear\n  lasts: forever",
    ],
)
def test_a_conflict_shows_both_parties(result, change):
    (conflict,) = result("1", using_base(change), using_base(change))
    assert conflict["code"] == "conflict"
    assert {conflict["file"], conflict["related"][0]["file"]} == {"mod-a.rules", "mod-b.rules"}


def test_options_are_added_replaced_and_removed(write, command):
    write("base.rules", BASE)
    change = 'extend tag rowdy\n  remove shove\n  replace ◆◆ trip: say "a"\n  ◆◆◆ gloat: say "b"'
    options = command("show", "rowdy", "--json", rules=using_base(change))["options"]
    assert [(one["name"], one["cost"]) for one in options] == [("trip", 2), ("gloat", 3)]


def test_rows_are_removed_and_added(result):
    change = using_base("extend table loot\n  remove 1-3\n  1: 1\n  2-3: 2")
    assert [result("roll loot", change, flags=("--dice", face)) for face in (1, 3, 4)] == [1, 2, 40]


def test_what_was_under_a_removed_node_moves_up(result):
    assert result("path of terrified", using_base("extend tree fear\n  remove scared")) == [
        "shaken",
        "terrified",
    ]


@pytest.mark.parametrize(
    "added",
    [
        "rule mine\n  result 1",
        "condition mine",
        "names words: mine",
        "kind mine",
        "stat mine = 1",
        "event mine",
        "rule other\n  result 1\nrule value\n  result 1",
    ],
)
def test_a_new_name_in_a_used_pack_breaks_nothing(write, result, added):
    homebrew = using_base("rule mine\n  result 8\nrule both\n  let value = mine\n  result value + toll")
    write("base.rules", f"{BASE}{added}\n")
    assert result("both", homebrew) == 9


@pytest.mark.parametrize("added", ['◆◆ gloat: say "theirs"', '  +◆ gloat: say "theirs"'])
def test_a_new_option_in_a_used_pack_breaks_nothing(write, command, added):
    write("base.rules", BASE.replace("table loot", f"  {added}\ntable loot"))
    homebrew = using_base('extend tag rowdy\n  ◆ gloat: say "mine"')
    assert (
        command("run", "spend 2 on rowdy for ogre", "--choose", "gloat", "--json", rules=homebrew)["log"][-1]
        == "Mine"
    )


def test_a_shipped_name_gives_way_to_that_of_any_other_pack(write, command):
    write("base.rules", "rule skirmish\n  result 8\n")
    assert (
        command("run", "mine", "--json", rules='uses orcus, "base.rules"\nrule mine\n  result skirmish\n')[
            "result"
        ]
        == 8
    )


def test_a_new_kind_in_a_used_pack_leaves_a_field_as_it_was(write, result):
    write("base.rules", BASE + 'kind scroll\n  charge: text = ""\n')
    homebrew = "kind wand\n  charge: number = 3\nwand twig\nrule left (it: thing)\n  result it.charge + 1"
    assert result("left(twig)", using_base(homebrew)) == 4


def test_the_order_of_files_changes_nothing(write, command):
    first, second = 'event bell\non bell, say "ding"\n', 'on bell, say "dong"\nrule ring\n  signal bell\n'
    for folder, texts in (("one", (first, second)), ("two", (second, first))):
        write(f"{folder}/a.rules", texts[0])
        write(f"{folder}/b.rules", texts[1])
    logs = [command("run", "ring", "--with", folder, "--json")["log"] for folder in ("one", "two")]
    assert logs == [["Ding", "Dong"]] * 2


def test_a_path_starts_from_the_file_and_may_be_written_for_windows(write, command):
    write("shelf/base.rules", BASE)
    write("mine/deep/mod.rules", 'uses "..\\\\..\\\\shelf\\\\base.rules"\n')
    assert command("run", "toll", "--with", "mine/deep/mod.rules", "--json")["result"] == 1


def test_packs_in_a_circle_are_named(write, found):
    write("a.rules", 'uses "b.rules"\n')
    write("b.rules", 'uses "a.rules"\n')
    assert [one["message"] for one in found("a.rules")] == [
        "Packs use each other in a circle: a uses b uses a"
    ]


def test_two_kinds_of_one_name_are_told_apart(result):
    (error,) = result(
        "1", using_base("kind creature\ncreature imp\nrule f (c: base.creature)\nrule g\n  f imp")
    )
    assert "`mod-a.creature`" in error["message"]
    assert "`base.creature`" in error["message"]


def test_a_bundle_compiles_with_no_file_on_disk(write):
    base, mod = write("base.rules", BASE), write("mod.rules", using_base("replace rule toll\n  result 5"))
    sources = json.loads(json.dumps(library.compile_together([mod]).sources))
    base.unlink()
    mod.unlink()
    compiled = library.compile_saved(sources)
    assert run_once(compiled.game, compiled.add("toll + ogre.hp"), Script(), None, 0).result == 15
    del sources["packs"]["base"]
    with pytest.raises(ValueError, match="missing"):
        library.compile_saved(sources)


def test_an_edited_text_stands_in_for_its_file(write):
    path = write("base.rules", BASE)
    (error,) = library.compile_together(
        [Path(path.name)], edited={path.resolve(): "creature ogre\n"}
    ).diagnostics
    assert error.message == "There is no kind called `creature`"
