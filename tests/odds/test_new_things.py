"""Things that `new` made: each is part of the state for as long as it matters, under the name that a run gives it."""

from fractions import Fraction

import pytest
from rulebrew.runtime.errors import RuleError
from rulebrew.runtime.machine import world
from rulebrew.runtime.machine.answers import Script
from rulebrew.runtime.odds import headcount
from rulebrew.runtime.odds.exact import odds

RULES = """
kind creature
kind goblin is creature
  hp: number = 1
kind bond (friend: goblin)
  strength: number = 0
kind slate
  tally: number = 0
slate board
condition dazed

rule pick
  choose foe from [new goblin(hp: 5), new goblin(hp: 9)]
  result foe.hp

rule befriend
  let stranger = new goblin
  let pal = new goblin
  set bond(pal).strength to 5
  let luck = roll d2
  result bond(pal).strength + luck

rule second
  let gone = new goblin(hp: 0)
  let near = new goblin(hp: 10)
  let far = new goblin(hp: 20)
  let luck = roll d2
  choose foe from [far, near]
  result foe.hp + luck

rule after-litter
  choose
    litter, let gone = new goblin
    tidy
  choose foe from [new goblin(hp: 5), new goblin(hp: 9)]
  result foe.hp

table morale (who: goblin)
  roll: d2
  1: "{who} flees"
  2: "{who} stands"

rule waves
  while true
    let foe = new goblin(hp: roll d2)
    say "{foe} comes"
    give dazed to foe
    set bond(foe).strength to 2
    change board.tally by roll d2
    roll morale(foe)
    choose target from [foe, new goblin(hp: 0)] asking "Fight {foe}?"
    if roll d6 <= target.hp, result target.hp

rule last-of (odds-against: number)
  while true
    let foe = new goblin
    if roll d(odds-against) is 1, result foe

rule last-hp (odds-against: number)
  result last-of(odds-against).hp

rule horde (size: number)
  if roll d2 is 1
    repeat size times, let foe = new goblin
  let luck = roll d2
  repeat size times, let foe = new goblin
  result luck

rule spurned
  let gone = new goblin
  let foe = new goblin
  if roll d4 is 1, refuse "{foe} will not"
  result 1

rule census
  result count of (every creature) + board.tally + count of holders of dazed
"""


def chances(found):
    return {value: found.chance(value) for value in found.weights}


def test_an_open_decision_holds_its_answers(odds_of):
    found = odds_of("pick", RULES, best=True)
    assert found.mean == 9
    assert [(opening.answers, opening.mean) for opening in found.openings] == [
        (("goblin 2",), 9),
        (("goblin 1",), 5),
    ]


def test_a_bracket_kind_lasts_as_long_as_its_key(odds_of):
    assert list(odds_of("befriend", RULES).weights) == [6, 7]


def test_a_script_means_the_thing_that_it_does_in_a_run(odds_of):
    assert list(odds_of("second", RULES, choose=["goblin 2"]).weights) == [11, 12]
    assert list(odds_of("second", RULES, prefer=["Goblin2"]).weights) == [11, 12]


def test_answers_are_reported_under_their_names_in_a_run(compiled):
    game, key = compiled(RULES, "second")
    found = odds(game, key, script := Script(["troll"]))
    assert found.defaults == ("goblin 3",)
    assert sorted(map(str, script.seen)) == ["goblin 2", "goblin 3"]


def test_openings_that_lead_to_one_state_keep_their_own_names(odds_of):
    found = odds_of("after-litter", RULES, best=True)
    assert [opening.answers for opening in found.openings] == [("litter", "goblin 3"), ("tidy", "goblin 2")]


def test_an_error_names_the_thing_as_a_run_does(odds_of):
    with pytest.raises(RuleError, match=r"^Goblin 2 will not \(in 25% of runs\)$"):
        odds_of("spurned", RULES)


@pytest.mark.parametrize("options", [{}, {"best": True}, {"prefer": ["troll"]}])
def test_a_loop_that_makes_things_is_exact_if_no_name_matters(odds_of, options):
    found = odds_of("waves", RULES, **options)
    assert found.is_exact and found.states < 50
    # Best play fights a goblin of 2 hit points, and passes over one of 1.
    assert chances(found) == ({2: 1} if options.get("best") else {1: Fraction(1, 3), 2: Fraction(2, 3)})


def test_a_loop_whose_names_matter_is_cut_off(odds_of):
    found = odds_of("last-of(2)", RULES)
    assert [found.chance(f"goblin {number}") for number in (1, 2, 3)] == [0.5, 0.25, 0.125]
    assert not found.is_exact and found.unresolved < 1e-9


def test_an_earlier_question_changes_nothing(compiled):
    game, waves, census, named = compiled(RULES, "waves", "census", "last-of(2)")
    first = odds(game, waves, Script())
    assert odds(game, census, Script()).mean == 0
    assert odds(game, named, Script()).chance("goblin 1") == 0.5
    assert odds(game, waves, Script()) == first


def test_the_limit_on_new_things_counts_those_that_were_dropped(odds_of):
    assert odds_of("horde(5000)", RULES).mean == Fraction(3, 2)
    with pytest.raises(RuleError, match=r"too many new `goblin` \(in 50% of runs\)"):
        odds_of("horde(5001)", RULES)


def test_a_loop_is_exact_only_while_the_limit_is_out_of_reach(odds_of, monkeypatch):
    for module in (world, headcount):
        monkeypatch.setattr(module, "MAX_LIST_LENGTH", 200)
    assert odds_of("last-hp(4)", RULES).is_exact
    with pytest.raises(RuleError, match=rf"too many new `goblin` \(in {100 * 0.98**200:.3g}% of runs\)"):
        odds_of("last-hp(50)", RULES)
