"""The `check` and `explain` commands: allowing, mending, watching, and packs' own checks."""

import subprocess
import sys

import pytest

GAME = """kind creature
  hp: number = 20
creature ogre
condition slowed
condition dazed
condition fazed
tree footing
  slowed
"""
HOLLOW = "tag hollow\n"


def test_only_strict_fails_on_a_warning(write, command):
    write("game.rules", HOLLOW)
    assert command("check").stdout.endswith("1 warning in 1 pack.\n")
    command("check", "--strict", status=1)


def test_a_note_never_fails(write, command):
    write("game.rules", GAME)
    assert command("check", "--strict").stdout.endswith("No mistakes in 1 pack (1 note).\n")


def test_a_used_pack_keeps_its_warnings_to_itself(write, found):
    write("base.rules", HOLLOW)
    write("game.rules", 'uses "base.rules"')
    assert found("game.rules") == []


def test_the_pack_line_allows_for_every_file(write, command):
    write("pack.rules", "# Allow Empty-Tag: they are labels\npack labels\n")
    write("more/tags.rules", HOLLOW)
    checked = command("check", "--strict", "--json")
    assert checked["diagnostics"] == []
    assert [(one["code"], one["reason"]) for one in checked["allowed"]] == [("empty-tag", "they are labels")]
    assert "= allowed: they are labels" in command("check", "--show-allowed").stdout


def test_an_error_cannot_be_allowed(write, found):
    write("game.rules", "# allow endless-loop\nrule again\n  again\n")
    assert [one["code"] for one in found()] == ["unused-allow", "endless-loop"]


def test_github_annotations_keep_a_packs_text_as_text(write, command):
    check = 'kind spell\nrule odd (it: spell)\n  "100% ::error::"\n  check: note\n  say "Odd"\nspell Wish\n'
    write("a,b.rules", check)
    assert command("check", "--github").stdout.splitlines()[0] == (
        "::notice file=a%2Cb.rules,line=6,col=7,endColumn=11,title=odd::Odd%0A100%25 ::error::"
    )


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("give slowd to ogre", "give slowed to ogre"),
        ("give game.SLOWD to orge", "give game.slowed to ogre"),
        ("if ogre.hp==0: stop", "if ogre.hp is 0, stop"),
        ("if ogre.hp != 0:\n    stop", "if ogre.hp is not 0\n    stop"),
        ("if ogre.hp = 0, stop", "if ogre.hp is 0, stop"),
        ("set ogre.hp = amount", "set ogre.hp to amount"),
        ("chnage ogre.hp by 1", "change ogre.hp by 1"),
        ("result ogre.hp-amount", "result ogre.hp - amount"),
        ("result amount-amount", "result amount - amount"),
        ("set ogre.hp to 2d6 + 1", "set ogre.hp to roll (2d6 + 1)"),
        ("if d20 >= 10, stop", "if roll d20 >= 10, stop"),
        ("say 1\ntable t\n  roll: d6\n  6-1: 0", "say 1\ntable t\n  roll: d6\n  1-6: 0"),
    ],
)
def test_fix(write, command, wrong, right):
    def saved(line):
        return f"\ufeff{GAME}rule act (amount: number)  # ◆\n  {line}".replace("\n", "\r\n").encode()

    path = write("game.rules", saved(wrong))
    assert "Mended game.rules:" in command("check", "game.rules", "--fix").stderr
    assert path.read_bytes() == saved(right)


@pytest.mark.parametrize("line", ["give hazed to ogre", "give slow to ogre", "set ogre.xp to 1", "say (1"])
def test_fix_leaves_what_is_in_doubt(write, command, line):
    path = write("game.rules", text := f"{GAME}rule act\n  {line}\n")
    command("check", "--fix", status=1)
    assert path.read_text("utf-8") == text


def test_fix_leaves_a_used_pack_alone(write, command):
    base = write("base.rules", text := f"{GAME}rule act\n  give slowd to ogre\n")
    write("game.rules", 'uses "base.rules"')
    command("check", "game.rules", "--fix", status=1)
    assert base.read_text("utf-8") == text


def test_watch_checks_again_when_a_used_file_is_saved(write):
    write("base.rules", GAME)
    write("game.rules", 'uses "base.rules"\ncreature troll\n  hp: 3\n')
    arguments = [sys.executable, "-m", "rulebrew.dsl", "check", "game.rules", "--watch"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            assert process.stdout.readline() == "No mistakes in 1 pack.\n"
            assert process.stdout.readline().startswith("Watching")
            write("base.rules", GAME.replace("hp", "health"))
            assert process.stdout.readline().startswith("error[unknown-field]")
        finally:
            process.kill()


def test_a_shipped_check_runs_on_a_homebrew(write, found):
    write("game.rules", "uses open-legend-effects\nanti-feat destitute\n  opposes: wealthy\n  cost: -3\n")
    (finding,) = found()
    assert (finding["code"], finding["severity"], finding["line"]) == ("anti-feat-price", "warning", 2)
    assert "pays for all of wealthy" in finding["message"]


def test_orcus_knows_what_no_attack_can_afford(write, found):
    write("game.rules", 'uses orcus\ntag dear\n  ◆◆◆◆◆ much: on hit, say "a"\n    +◆ more: say "b"\n')
    assert [(one["code"], one["line"]) for one in found()] == [("unaffordable-option", 4)]


def test_a_homebrew_can_allow_a_shipped_check(write, found):
    write(
        "game.rules", "uses open-legend-effects\nanti-feat odd  # allow anti-feat-price: a joke\n  cost: 1\n"
    )
    assert found() == []


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("rule odd (it: creature)\n  check: warning\n  say roll d6", "not-a-calculation"),
        ("rule odd (it: creature)\n  check: warning\n  say it.hp / (it.hp - 20)", "divide-by-zero"),
        ('rule odd (it: creature)\n  check: error\n  refuse "No"', "odd"),
        ("rule odd (it: number)\n  check: warning", "wrong-values"),
        ("rule odd (it: creature)\n  check: loudly", "wrong-values"),
    ],
)
def test_a_check_that_fails(write, found, rule, code):
    write("game.rules", GAME + rule)
    assert [one["code"] for one in found() if one["severity"] == "error"] == [code]


def test_a_change_to_an_effect_is_blamed_for_the_action_that_it_breaks(write, found):
    write(
        "base.rules",
        "effect hex\n  infliction: 1\n  power: 1\naction curse\n  hex\n  enhance hex repeatedly\n",
    )
    write("game.rules", 'uses "base.rules"\nextend effect hex\n  power: 0\n')
    assert [(one["code"], one["file"]) for one in found("game.rules")] == [
        ("endless-enhancement", "game.rules")
    ]


def test_unrelated_files_in_one_folder_get_a_hint(write, found):
    write("one.rules", "condition dazed")
    write("two.rules", "condition dazed")
    assert "all the files in a folder are one pack" in found()[0]["help"]


def test_explain(command):
    assert "never land on" in command("explain", "warning[Unreachable-Row]:").stdout
    assert "Save As" in command("explain", "encoding").stdout
    assert "gives back at least 1" in command("explain", "anti-feat-price").stdout
    assert "  table-gap " in command("explain").stdout
    assert "did you mean `empty-tag`?" in command("explain", "empty-tags", status=2).stderr
