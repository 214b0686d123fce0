"""`held:` and `keeps:` in the log, in a saved game, and beside a homebrew's own names.

What they mean is in `language/sources.rules` and `language/timers.rules`.
"""

import pytest
from click.testing import CliRunner
from rulebrew import dsl
from rulebrew.dsl.cli import main

GAME = """
kind creature
creature Ana
creature Bo
creature ogre
event turn-end (who: creature)
duration end-of-turn
  reads: "until the end of its turn"
  on turn-end, expire
duration dawn
condition grabbed
  held: per-source
condition choking
  keeps: longer-duration
rule pile-on
  give grabbed to ogre from Ana
  give grabbed to ogre from Bo until dawn
  give choking to ogre until dawn
  give choking to ogre until end-of-turn
  Ana chooses
    let-go, remove grabbed from ogre given-by Ana
    hang-on
  signal turn-end(ogre)
  result ogre.sources(grabbed)
"""


def test_the_log_never_ends_what_is_still_held():
    assert list(dsl.load(text=GAME).run("pile-on").log) == [
        "The ogre is now grabbed",
        "The ogre is now grabbed by Bo as well until dawn",
        "The ogre is now choking until dawn",
        "The ogre is still choking until dawn or until the end of its turn, whichever is longer",
        "Ana chooses let go",
        "The ogre is still grabbed by Bo, but no longer by Ana",
        "The ogre is still choking until dawn",
    ]


def test_a_saved_game_keeps_each_hold_and_timer():
    game = dsl.resume(dsl.load(text=GAME).play("pile-on").save())
    game.answer("hang-on")
    assert game.result == ("Bo", "Ana")


def test_the_state_shows_each_hold_once(write):
    write("game.rules", GAME)
    played = CliRunner().invoke(main, ["play", "pile-on", "--with", "game.rules"], input="state\nhang-on\n")
    lines = [line.strip() for line in played.output.splitlines()]
    assert [line for line in lines if line.startswith(("choking", "grabbed"))] == [
        "choking until dawn or until the end of its turn, whichever is longer",
        "grabbed from Bo until dawn",
        "grabbed from Ana",
    ]


def test_a_homebrews_fields_do_not_hide_what_its_pack_says(write):
    write("base.rules", GAME)
    write(
        "mine.rules",
        """uses "base.rules"
extend kind condition
  held: truth = false
  keeps: number = 2
extend kind creature
  sources: list of number = [7]
extend condition choking
  held: true
rule mine
  result choking.held and not grabbed.held and choking.keeps is 2 and ogre.sources(1) is 7
""",
    )
    pack = dsl.load("mine.rules")
    assert pack.run("mine").result is True
    assert pack.run("pile-on", choose=["hang-on"]).result == ("Bo", "Ana")


@pytest.mark.parametrize(
    ("text", "help"),
    [
        ("condition a\n  held: per-sorce", "did you mean `per-source`?"),
        ("kind a is condition\n  keeps: longer-duraton", "did you mean `longer-duration`?"),
        ("condition a\ntree b\n  held: 2\n  a", "use `once` or `per-source`"),
    ],
)
def test_a_wrong_word_is_located(text, help):
    (found,) = [found for found in dsl.check(text=text) if found.severity == "error"]
    assert (found.code, found.help) == ("wrong-values", help)
    assert ":" in text.splitlines()[found.line - 1]
