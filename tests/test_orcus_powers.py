"""A power that could never be used is reported at its declaration."""

from rulebrew import dsl

FAULTS = [
    ("power p1\n  recharge: 7", "error", "no face of a d6"),
    ("power p2\n  recharge: 1", "warning", "every face"),
    ("power p3\n  per-encounter: 0", "error", "can never be used"),
    ("power p4\n  blast: 3\n  range: 5", "error", "is a blast"),
    ("power p5\n  tags: forceful\n  potency: 1\n  buys: forceful.daze", "error", "costs 2"),
    ("power p6\n  range: 5\n  potency: 1", "warning", "no tags"),
    ("interrupt p7\n  trigger: being-hit", "error", "never sets it off"),
    ("aura p8\n  size: 0", "error", "no one is ever in it"),
    ("power p9\n  attacks: 0\n  pushes: 1", "warning", "makes no attack"),
    ("monster m1\n  rank: mook\n  has: rage", "warning", "never staggered"),
]
SOUND = "reaction rage\n  trigger: being-staggered\nmonster m2\n  has: rage"


def test_each_fault_is_found_at_its_line_and_nothing_else_is():
    text = "\n".join(["uses orcus", *(fault for fault, _, _ in FAULTS), SOUND, ""])
    found = {finding.line: finding for finding in dsl.check(text=text)}
    for fault, severity, words in FAULTS:
        finding = found.pop(text[: text.index(fault)].count("\n") + 1)
        assert finding.severity == severity
        assert words in finding.message
    assert found == {}


def test_a_field_that_reads_the_level_is_not_frozen_by_the_rule_that_sets_one():
    assert not dsl.check(text="uses orcus\nkind dragon is monster\n  hoard: number = 100 * level\n")


def test_a_member_of_a_set_does_not_hide_the_kind_of_a_thing():
    pack = dsl.load(text="names bonus: power, item\nkind power is trait\npower zap\ntrait dull\n")
    assert pack.run("every held in [zap, dull] giving held is power").result == (True, False)
