"""The public API, through `rulebrew.dsl` alone."""

import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
from rulebrew import dsl

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def tavern():
    return dsl.load(ROOT / "docs/examples/tavern.rules")


def test_the_manual_names_all_that_is_public():
    words = set(re.findall(r"`(\w+)", (ROOT / "docs/python.md").read_text("utf-8")))
    assert set(dsl.__all__) <= words
    assert all(getattr(dsl, name) is not None for name in dsl.__all__)
    assert not hasattr(dsl, "Session")


def test_inspecting(tavern):
    shove, *_, aim = tavern.tags["Rowdy"].options
    assert (shove.name, shove.cost, shove.upgrades[0].name, aim.repeatable) == ("shove", 1, "slam", True)
    assert [node.name for node in tavern.trees["footing"].nodes[0].nodes] == ["dazed", "slowed"]
    assert [(one.infliction, one.power, one.lasts) for one in tavern.effects.values()] == [
        (3, 1, None),
        (4, 2, "save-ends"),
    ]
    assert [row.chance for row in tavern.tables["trouble"].rows] == [
        Fraction(1, 6),
        Fraction(1, 3),
        Fraction(1, 2),
    ]
    assert (tavern.name, tavern.title, "nothing" in tavern.tags) == ("tavern", "Tavern brawls", False)


def test_run_odds_and_simulate(tavern):
    run = tavern.run("punch brawler at ogre", dice=[15, 4], choose=["shove", "slam"])
    assert (run.result, run.log[-1]) == (True, "The ogre takes 5 blunt damage")
    assert tavern.odds("punch(brawler, ogre)", prefer="aim").mean == Fraction(11, 20)
    assert tavern.odds("punch(brawler, ogre)", best=True).chances == {
        False: Fraction(9, 20),
        True: Fraction(11, 20),
    }
    assert tavern.odds("trouble").chances["crowd"] == Fraction(1, 3)
    sampled = tavern.simulate("punch(brawler, ogre)", trials=4000, seed=1)
    assert sampled.mean == pytest.approx(0.45, abs=0.03)
    assert sampled == tavern.simulate("punch(brawler, ogre)", trials=4000, seed=1)


def test_errors_carry_their_diagnostics(tavern):
    for attempt, code in [
        (lambda: dsl.load(text="tag a\n  ◆ b: on hit, stop"), "unknown-name"),
        (lambda: dsl.load("orcas"), "unknown-pack"),
        (lambda: dsl.load(Path("missing.rules")), "unreadable"),
        (lambda: tavern.odds("punch(brawler, orge)"), "unknown-name"),
        (lambda: tavern.run("punch brawler at ogre", dice=[15]), "too-few-dice"),
        (lambda: tavern.play("dc(0).easy"), "no-row"),
    ]:
        with pytest.raises(dsl.RulesError, match=rf"error\[{code}\]") as caught:
            attempt()
        assert caught.value.diagnostics[0].code == code
    assert tavern.run("1 + 1").result == 2


def test_check_gives_warnings_too():
    (found,) = dsl.check(text="\ntag hollow")
    assert (found.code, found.severity, found.line) == ("empty-tag", "warning", 2)


def test_stepping_a_game_with_the_tables_dice(tavern):
    game = tavern.play("punch ogre at brawler", own_dice=True)
    assert (game.question.chooser, game.question.text) == ("the ogre", "Spend ◆◆")
    assert [(one.name, one.cost) for one in game.question.answers[:3]] == [
        ("done", None),
        ("shove", 1),
        ("trip", 1),
    ]
    with pytest.raises(dsl.AnswerError, match="did you mean `daze`"):
        game.answer("dase")
    assert game.answer("Daze") == ("The ogre spends ◆◆ on Rowdy: daze",)
    with pytest.raises(dsl.AnswerError, match="cannot show 21"):
        game.answer(21)
    game.answer(12)
    game.answer([6])
    assert game.question.dice == "d6"
    game.answer(5)
    assert (game.question, game.result, game.log[3]) == (None, True, "The brawler takes 11 blunt damage")
    assert game.undo() and game.undo()
    game.answer(11)
    assert (game.question, game.result) == (None, False)


def test_a_refused_answer_leaves_the_game_as_it_was():
    game = dsl.load(text='rule go\n  choose\n    jump, refuse "Too far"\n    walk, result 1\n').play("go")
    with pytest.raises(dsl.RulesError, match="Too far"):
        game.answer("jump")
    game.answer("walk")
    assert (game.result, game.log) == (1, ("The choice is walk",))


def test_one_pack_serves_many_games_at_once():
    pack = dsl.load("complex-challenges")

    def played(seed):
        game = pack.play("kings-council", seed=seed)
        while game.question:
            game.answer()
        return game.log, game.result

    with ThreadPoolExecutor(8) as pool:
        games = list(pool.map(played, range(24)))
    runs = [pack.run("kings-council", seed=seed) for seed in range(24)]
    assert [result for _, result in games] == [run.result for run in runs]
    assert len({log for log, _ in games}) == 24


def test_what_is_never_used_is_reported(tavern):
    assert "Left over: 3" in tavern.run("d6", dice=[2, 3]).warnings[0]
    assert "did you mean `shove`?" in tavern.odds("punch(brawler, ogre)", prefer=["shov"]).warnings[0]
    assert not tavern.simulate("punch(brawler, ogre)", trials=2, prefer=["shove"]).warnings


def test_the_public_classes_are_those_that_the_api_gives():
    game = dsl.load(text="rule ask\n  choose n from 1 to 2").play("ask")
    assert (type(game), type(game.question)) == (dsl.Game, dsl.Question)
