"""Invariants: when they are checked, what a failure tells, and what a homebrew inherits."""

import shlex
import subprocess
import sys

import pytest
from rulebrew import dsl

GAME = """
kind hero
  hp: number = 3
  tags: list of tag = []
hero Mira
event turn (who: hero)
event hurt (who: hero, amount: number)
  change who.hp by -amount
duration this-turn
  on turn, expire
condition winded
  lasts: this-turn
tag plain
  ◆ jab: signal hurt(holder, 1)
  ◆ puff: give winded to holder
rule bout
  choose picked from every tag
  repeat 3 times
    spend-once picked
    signal turn(Mira)
rule spend-once (picked: tag)
  spend 1 on picked for Mira
invariant "every bout ends"
  scenes: bout
invariant "no one heals"
  expect Mira.hp <= 3
"""
LEECH = 'uses "game.rules"\ntag leech\n  ◆ drain: change holder.hp by 1\n'


@pytest.fixture
def verdicts(write, command):
    """The invariants of a homebrew of GAME, by title."""

    def run(text, *flags, game=GAME):
        write("game.rules", game)
        found = command("test", write("mine.rules", text).name, "--json", *flags, status=None)
        assert not found["diagnostics"]
        return {verdict["name"]: verdict for verdict in found["invariants"]}

    return run


def holds(verdicts, lines, more=""):
    return verdicts(f'uses "game.rules"\n{more}\ninvariant "mine"\n{lines}')["mine"]["passed"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("  expect not Mira has winded", True),  # it ends before the next decision
        ("  before turn, expect not who has winded", False),
        ("  on turn, expect not who has winded", True),  # after the durations
        ("  on turn if who.hp is 0, expect false", False),
        ("  expect Mira.hp > 0", False),  # it can only be 0 at the end
        ("  turns: number = 0\n  on turn, change turns by 1\n  on end, expect turns is 3", True),
        ("  turns: number = 0\n  on turn, change turns by 1\n  expect turns is 3", False),
        (
            "  was: number = Mira.hp\n  before hurt, set was to who.hp\n  on hurt, expect who.hp is was - 1",
            True,
        ),
        ("  seen: number = 0\n  on turn\n    change seen by 1\n    stop\n  on end, expect seen is 3", True),
        ("  let hp = Mira.hp\n  expect hp is 3", False),  # a `let` is worked out each time
        ("  expect 1 / (Mira.hp - 2) < 5", False),  # an error is a failure
    ],
)
def test_when_an_invariant_is_checked(verdicts, lines, expected):
    assert holds(verdicts, lines) is expected


def test_it_hears_an_event_as_the_other_hooks_leave_it(verdicts):
    assert holds(verdicts, "  before hurt, expect amount is 0", "before hurt, set amount to 0")
    assert holds(verdicts, "  before hurt, expect false\n  on hurt, expect false", "before hurt, cancel")


def test_one_with_scenes_holds_only_there_and_one_without_everywhere(verdicts):
    found = verdicts(
        'uses "game.rules"\nrule rest\n  set Mira.hp to 9\ninvariant "rested"\n  scenes: rest\n  expect Mira.hp is 9'
    )
    assert found["rested"]["passed"]
    assert found["no one heals"]["scene"] == "rest"


def test_invariants_share_the_games_of_a_scene(verdicts):
    found = verdicts('uses "game.rules"\ninvariant "mine"\n  scenes: bout', "--games", 7)
    assert [verdict["games"] for verdict in found.values()] == [7, 7, 7]


def test_a_failure_is_cut_to_the_break_and_can_be_played_again(verdicts, command):
    broken = verdicts(LEECH)["no one heals"]
    assert broken == verdicts(LEECH)["no one heals"]
    assert (broken["answers"][0], broken["answers"][-1]) == ("leech", "drain")
    assert broken["answers"].count("drain") == 1
    assert broken["log"][-1] == "Mira spends ◆ on Leech: drain"
    assert broken["diagnostics"][0]["help"] == "`Mira.hp` is 4"
    run = dsl.load("mine.rules").run(broken["scene"], seed=broken["seed"], choose=broken["answers"])
    assert list(run.log[: len(broken["log"])]) == broken["log"]
    report, _, rest = command("test", "mine.rules", status=1).stdout.partition("again: rulebrew ")
    assert command(*shlex.split(rest.splitlines()[0]), status=1).stdout.startswith(report)


def test_a_homebrews_option_is_tried_among_many(verdicts):
    crowded = GAME + "".join(
        f"tag dull-{letter * 3}\n  ◆ nod: say 1\n" for letter in "abcefghijklmnopqrstuvwxyz"
    )
    found = [verdicts(LEECH, "--games", 4, "--seed", seed, game=crowded) for seed in range(0, 40, 4)]
    assert not any(verdict["no one heals"]["passed"] for verdict in found)


def test_an_option_added_to_a_used_tag_is_tried(verdicts):
    mine = 'uses "game.rules"\nextend tag plain\n  ◆ drain: change holder.hp by 1'
    assert not verdicts(mine, "--games", 3)["no one heals"]["passed"]


def test_a_homebrew_removes_or_replaces_one(verdicts):
    assert list(verdicts(f'{LEECH}remove invariant "No one heals"')) == ["every bout ends"]
    replaced = verdicts(f'{LEECH}replace invariant "no one heals"\n  expect Mira.hp <= 6')["no one heals"]
    assert (replaced["passed"], replaced["pack"]) == (True, "mine")


def test_one_that_a_homebrew_does_not_fit_is_left_out(write, command):
    write("game.rules", f'{GAME}rule most\n  result 3\ninvariant "capped"\n  expect Mira.hp <= most')
    write("mine.rules", 'uses "game.rules"\nreplace rule most\n  result "three"')
    found = command("test", "mine.rules", "--json")
    assert [verdict["name"] for verdict in found["invariants"]] == ["every bout ends", "no one heals"]
    assert any('invariant "capped" is left out' in note for note in found["notes"])


@pytest.mark.parametrize(
    ("deed", "code"), [('refuse "not now"', "refused"), ("say 1 / (holder.hp - holder.hp)", "divide-by-zero")]
)
def test_a_game_that_cannot_go_on_fails_the_invariant_that_names_its_scene(verdicts, deed, code):
    found = verdicts(f'uses "game.rules"\ntag odd\n  ◆ slip: {deed}')
    assert found["every bout ends"]["diagnostics"][0]["code"] == code
    assert found["every bout ends"]["diagnostics"][0]["file"] == "mine.rules"
    assert found["no one heals"]["passed"]


def test_a_game_that_never_ends_fails(verdicts):
    endless = 'rule pace\n  while true, say "again"\ninvariant "it ends"\n  scenes: pace'
    assert verdicts(endless)["it ends"]["diagnostics"][0]["code"] == "never-ends"


def test_many_games_tell_what_never_fired(write, command):
    more = """
condition frozen
  on turn, say "brr"
effect zap
obstacle wall
extend tag plain
  ◆◆ dear: on turn, say "too dear"
on hurt if amount > 1, say "ouch"
on turn
  if who.hp < 9
    choose
      wait
      wave, say "hello"
      fly if who.hp > 3, say "whee"
"""
    write("game.rules", GAME + more)
    assert not command("test", "game.rules", "--json")["unfired"]
    found = command("test", "game.rules", "--games", 30, "--json")["unfired"]
    assert [f"{entry['kind']} {entry['name']}" for entry in found] == [
        "condition frozen",
        "effect zap",
        "obstacle wall",
        "option dear of plain",
        "hook `on hurt`",
        "answer fly",
    ]


def test_only_and_games_choose_what_is_played(verdicts, command):
    assert list(verdicts(LEECH, "--only", "bout ends")) == ["every bout ends"]
    assert not verdicts(LEECH, "--only", "tag leech")
    assert not verdicts(LEECH, "--games", 0)
    found = command("test", "mine.rules", "--json", status=1)
    assert (found["passed"], found["failed"]) == (0, 0)  # these count examples


def test_an_invariant_changes_no_other_command(write):
    watching = f'{GAME}invariant "never"\n  before hurt, expect false\n  on turn, expect false'
    plain, watched = (dsl.load(text=text) for text in (GAME.partition("invariant")[0], watching))
    assert plain.run("bout", prefer=["jab"], seed=1) == watched.run("bout", prefer=["jab"], seed=1)
    assert dsl.resume(watched.play("bout").save()).question


def test_pytest_runs_them(write):
    write("game.rules", f"{GAME}on turn, change who.hp by 1")
    arguments = [sys.executable, "-X", "utf8", "-m", "pytest", "-q"]
    printed = subprocess.run(arguments, capture_output=True, encoding="utf-8").stdout
    assert 'The invariant "no one heals" failed.' in printed
    assert "To watch this game again: " in printed
    assert "1 failed" in printed


def test_its_words_are_still_names():
    assert dsl.load(text="kind remove\nremove invariant").run("invariant is not none").result is True
    pack = dsl.load(
        text="kind invariant\n  scenes: number = 1\ninvariant law\n  scenes: 2\nkind remove\nremove it"
    )
    assert pack.run("law.scenes").result == 2
