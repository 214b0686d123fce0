"""A program that uses all of the API. Its expected values come from the rules of `packs/tavern.rules`."""

from fractions import Fraction
from pathlib import Path

from rulebrew import dsl

path = Path(__file__).parent / "packs/tavern.rules"
tavern = dsl.load(path)
assert isinstance(tavern, dsl.Pack)
assert (tavern.name, tavern.title, tavern.description) == ("tavern", "Tavern brawls", "")

tag = tavern.tags["Rowdy"]
shove = tag.options[0]
assert (tag.name, tag.description, tag.pack) == ("rowdy", "", "tavern")
assert (shove.name, shove.description, shove.cost, shove.repeatable) == ("shove", "", 1, False)
assert [one.name for one in shove.upgrades] == ["slam"]
assert [one.name for one in tavern.trees["footing"].nodes[0].nodes] == ["dazed", "slowed"]
sicken = tavern.effects["sicken"]
assert (sicken.infliction, sicken.power, sicken.lasts) == (4, 2, "save-ends")
trouble = tavern.tables["trouble"]
row = trouble.rows[1]
assert (trouble.roll, row.keys, row.cells, row.chance) == ("d6", ("2-3",), ("crowd",), Fraction(1, 3))
assert tavern.tables["dc"].columns == ("easy", "hard")

run = tavern.run("punch brawler at ogre; ogre.hp", dice=[15, 4, 1], choose=["shove", "slam"])
assert (run.result, run.seed, run.log[-1]) == (40 - 4 - 5, None, "The ogre takes 5 blunt damage")
assert len(run.warnings) == 1
assert tavern.run("[1, 2]", seed=3, prefer=[]).result == (1, 2)

odds = tavern.odds("punch(brawler, ogre)", prefer=["aim"], choose=[], states=1000)
assert (odds.chances, odds.mean) == ({False: Fraction(9, 20), True: Fraction(11, 20)}, Fraction(11, 20))
assert (odds.unresolved, odds.warnings) == (0, ())
assert tavern.odds("punch(brawler, ogre)", best=True).mean == Fraction(11, 20)
sampled = tavern.simulate("d2", trials=400, seed=1)
assert (sampled.trials, sampled.seed, list(sampled.chances)) == (400, 1, [1, 2])
assert abs(sampled.mean - 1.5) < 0.1

game = tavern.play("punch brawler at ogre", seed=5, own_dice=True)
question = game.question
offer = question.answers[1]
assert (question.chooser, question.text, question.dice) == ("the brawler", "Spend ◆◆", None)
assert (offer.name, offer.cost, game.seed) == ("shove", 1, 5)
assert offer.label
assert offer.description
game.answer(offer)
assert game.undo()
game.answer("daze")
assert game.question.dice == "d20"
game = dsl.resume(game.save())
try:
    game.answer([21])
except dsl.AnswerError:
    game.answer([12])
assert "The ogre takes 6 blunt damage" in game.answer([6])
assert (game.question, game.result) == (None, True)
assert game.log[0] == "The brawler spends ◆◆ on Rowdy: daze"

typo = "uses orcus\ntag rimed\n  ◆ chill: on hit, > slowd"
(found,) = dsl.check(text=typo)
assert (found.code, found.severity, found.line, found.column) == ("unknown-name", "error", 3, 22)
assert found.file
assert found.message in str(found)
assert found.help in str(found)
try:
    dsl.load(text=typo)
except dsl.RulesError as error:
    finished = (error.diagnostics, error.log) == ((found,), ())
