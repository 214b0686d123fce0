"""`diff`, between versions of the tavern game and between a homebrew and its base."""

from difflib import unified_diff
from pathlib import Path
from random import Random

import pytest
from rulebrew.dsl.inspecting.excerpts import hunks

EXAMPLES = Path(__file__).parent.parent / "docs/examples"
PIN = 'example "a punch"\n  odds: punch(brawler, ogre)\n'
TAVERN = (EXAMPLES / "tavern.rules").read_text("utf-8") + PIN


@pytest.fixture
def changed(write, command):
    def diff(old, new, *flags):
        assert old in TAVERN
        write("v1.rules", TAVERN)
        write("v2.rules", TAVERN.replace(old, new).replace("pack tavern", "pack inn"))
        return command("diff", "v1.rules", "v2.rules", *flags)

    return diff


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("◆◆ daze: on hit, » stunned", "cost 2 daze\n    on hit, >> STUNNED  # as it was", []),
        ("◆◆ daze", "◆ daze", ["tag rowdy: daze ◆◆ → ◆"]),
        ("    +◆ hobble: > slowed\n", "", ["tag rowdy: +◆ hobble under trip: > slowed"]),
        (
            "  2-3: crowd\n  4-6",
            "  2-4: crowd\n  5-6",
            ["trouble: crowd 33.3% → 50.0%", "trouble: none 50.0% → 33.3%"],
        ),
        ("11+: 13, 26", "11+: 13, 25", ["table dc: 11+: 13, 26 → 13, 25"]),
        ("    slowed\n", "  slowed\n", ["tree footing: slowed: under flat-footed → at the top"]),
        ("max-hp: 40", "max-hp: 30", ["creature ogre: hp: 40 → 30", "creature ogre: max-hp: 40 → 30"]),
        ("blunt, fire", "blunt, fire, cold", ["names damage-type: cold"]),
        (
            "  fist: dice = d6\n",
            "  fist: dice = d6\n  luck: number = 0\n",
            ["kind creature: luck: number = 0"],
        ),
        ("pints >= 3", "pints >= 4", ["rule hold-your-drink: result pints >= 3 → result pints >= 4"]),
        ("condition burning\n", "condition wet\ncondition burning\n", ["condition wet"]),
        (
            "stat to-hit",
            "modify to-hit by +1\nstat to-hit",
            ["for everyone: modify to-hit by +1", 'punch(brawler, ogre) in "a punch": true 45.0% → 50.0%'],
        ),
    ],
)
def test_what_it_says(changed, old, new, said):
    assert [one["text"] for one in changed(old, new, "--json")["changes"]] == said


def test_a_repriced_effect_shows_in_its_actions(changed):
    printed = changed("infliction: 3", "infliction: 5").stdout
    assert "Repriced\n  effect bruise: infliction 3 → 5\n" in printed
    assert "action low-blow: bruise at level 1: from 4 points → from 6 points" in printed


def test_odds_that_are_asked_for(changed):
    change = changed("fist: 2d6", "fist: 3d6", "--odds", "ogre.fist", "--json")["changes"][-1]
    assert [change[key] for key in ("change", "part", "before", "after")] == ["odds", "mean", 7.0, 10.5]


def test_markdown_keeps_text_as_text(changed):
    printed = changed("finds some room", "finds <b>*room*</b> | [x](y)", "--markdown").stdout
    assert r"finds &lt;b>\*room\*&lt;/b> \| \[x\](y)" in printed
    assert printed.startswith("## Changed\n\n- obstacle crowd")


def test_a_homebrew_moves_the_odds_that_its_base_pins(write, command):
    write("base.rules", TAVERN)
    write("mod.rules", 'uses "base.rules"\nextend creature ogre\n  guard: 14\n')
    assert command("diff", "mod.rules").stdout == command("diff", "base.rules", "mod.rules").stdout
    assert "true 45.0% → 35.0%" in command("diff", "mod.rules").stdout


def test_a_homebrew_on_a_shipped_pack(command):
    changes = command("diff", "orcus", EXAMPLES / "frost.rules", "--json")["changes"]
    assert {(one["change"], one["name"]) for one in changes} == {
        *(("added", name) for name in ("brittle", "footing", "ice-pick", "rimed")),
        ("repriced", "forceful"),
        ("changed", "forceful"),
    }


def test_one_pack_that_uses_none(command):
    assert "uses no other pack" in command("diff", EXAMPLES / "tavern.rules", status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("blunt, fire", "fire, blunt", "names damage-type: order: blunt, fire → fire, blunt"),
        ("by -3\n", "by -3\n  modify to-hit by -3\n", "condition stunned: modify to-hit by -3"),
        ("by -3\n", "by -4\n", "condition stunned: modify to-hit by -3 → modify to-hit by -4"),
    ],
)
def test_order_repeats_and_amounts_all_count(changed, old, new, said):
    assert [one["text"] for one in changed(old, new, "--json")["changes"]] == [said]


NESTED = """
kind creature
  hp: number = 20
event hit (attacker: creature, target: creature)
tag cruel
  ◆ twist: on hit
    if target.hp > 10
      change target.hp by -1
      change target.hp by -2
      change target.hp by -3
  ◆ mock: on hit, say "Ha!"
"""


def test_it_shows_the_nesting(write, command):
    write("v1.rules", NESTED)
    write("v2.rules", NESTED.replace("      change target.hp by -3", "    change target.hp by -3"))
    assert command("diff", "v1.rules", "v2.rules").stdout.splitlines() == [
        "Changed",
        "  tag cruel: twist",
        "      on hit",
        "        if target.hp > 10",
        "          …",
        "          change target.hp by -2",
        "    -     change target.hp by -3",
        "    +   change target.hp by -3",
    ]
    assert "\n    ```diff\n      on hit\n" in command("diff", "v1.rules", "v2.rules", "--markdown").stdout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "stat s (n: number) = n",
            "stat s (n: number) = n + 1",
            "stat s: stat s (n: number) = n → stat s (n: number) = n + 1",
        ),
        (
            "event e (n: number = 1)",
            "event e (n: number = 2)",
            "event e: event e (n: number = 1) → event e (n: number = 2)",
        ),
        ("kind a\nkind b", "kind a\nkind b is a", "kind b: nothing → kind b is a"),
        (
            "kind a\n  n: number to 3 = 1",
            "kind a\n  n: number to 4 = 1",
            "kind a: n: number to 3 = 1 → number to 4 = 1",
        ),
        (
            "event e\nduration u\n  on e, expire",
            "event e\nduration u\n  on e, stop",
            "duration u: on e, expire → on e, stop",
        ),
        ("rule r\n  stop", "private rule r\n  stop", "rule r\n+ private rule r\n  stop"),
        (
            'rule r\n  choose\n    "A?"\n    x',
            'rule r\n  choose\n    "B?"\n    x',
            'rule r\n  choose\n-   "A?"\n+   "B?"\n    x',
        ),
        ('rule r\n  say "{1}"', 'rule r\n  say "\\{1\\}"', 'rule r: say "{1}" → say "\\{1\\}"'),
        ("tag t\n  ◆ a\n  ◆ b", "tag t\n  ◆ b\n  ◆ a", "tag t: order of the options: a, b → b, a"),
        (
            'condition c\n  on apply, say "1"\n  on apply, say "2"',
            'condition c\n  on apply, say "2"\n  on apply, say "1"',
            'condition c\n+ on apply, say "2"\n  on apply, say "1"\n- on apply, say "2"',
        ),
        (
            "kind k\n  a: number = 2\n  b: number\nk x\n  b: 2",
            "kind k\n  a: number = 2\n  b: number\nk x\n  b: a",
            "k x: b: 2 → a",
        ),
    ],
)
def test_every_sort_of_declaration_counts(write, command, old, new, said):
    changes = command("diff", write("v1.rules", old), write("v2.rules", new), "--json")["changes"]
    assert [change["text"] for change in changes] == [said]


def test_rows_that_swap_their_results_keep_their_odds_and_still_count(write, command):
    old, new = (f"table t\n  roll: d2\n  1: {first}\n  2: {second}" for first, second in ((5, 6), (6, 5)))
    changes = command("diff", write("v1.rules", old), write("v2.rules", new), "--json")["changes"]
    assert [change["text"] for change in changes] == ["table t: 1: 5 → 6", "table t: 2: 6 → 5"]


def test_the_same_text_in_another_pack_can_play_differently(write, command):
    write(
        "base.rules", 'rule bonus\n  result 1\nrule total\n  result bonus\ncondition c\n  on apply, say "!"'
    )
    write("v1.rules", own := 'uses "base.rules"\nrule bonus\n  result 2\n')
    write("v2.rules", own + 'replace rule total\n  result bonus\nreplace condition c\n  on apply, say "!"')
    assert [change["text"] for change in command("diff", "v1.rules", "v2.rules", "--json")["changes"]] == [
        "condition c: the pack whose turn its hooks take: base → v2",
        "rule total: which `bonus` it means: that of base → that of v2",
    ]


def test_an_answer_that_neither_version_offers_is_a_warning(changed):
    assert (
        "`dase` was never used"
        in changed("is 31", "is 31", "--odds", "punch(brawler, ogre)", "--prefer", "dase").stderr
    )


@pytest.mark.parametrize("length", [0, 1, 30, 1500])
def test_long_texts_are_compared_as_difflib_would(length):
    random, before = Random(length), [f"line {number}" for number in range(length)]
    after = [
        new for line in before for new in random.choices([[line], [], [line, f"{line}!"]], [20, 1, 1])[0]
    ]
    after[length // 2 : length // 2] = [f"new {number}" for number in range(length // 2 + 1)]
    for old, new in ((before, after), (after, before), (before, before)):
        assert list(hunks(old, new, 2)) == list(unified_diff(old, new, lineterm="", n=2))[2:]
