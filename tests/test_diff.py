"""`diff`, between versions of the tavern game and between a homebrew and its base."""

from pathlib import Path

import pytest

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
