"""Odds that are stopped on the way, or that run out of memory."""

import weakref

import pytest
from rulebrew.runtime.errors import RuleError
from rulebrew.runtime.odds.graph import Graph

RULES = """
rule long-way
  if roll d4 is 1, result -1
  let total = 0
  repeat 60 times, change total by roll d6
  result total

rule gamble
  choose
    risk, result long-way
    again, result long-way + 1
"""


@pytest.mark.parametrize(("expression", "best"), [("long-way", False), ("gamble", True)])
def test_stopping_gives_what_was_found(odds_of, expression, best):
    told = []
    found = odds_of(expression, RULES, best=best, progress=lambda states: told.append(states) or states > 500)
    assert found.is_stopped and not found.is_exact and found.mean is None
    assert told == sorted(told) and told[-2] <= 500 < told[-1]
    assert [found.chance(value) for value in found.weights] == [0.25]
    assert found.unresolved == 0.75


def test_stopping_at_once_leaves_all_unresolved(odds_of):
    found = odds_of("gamble", RULES, best=True, progress=lambda _: True)
    assert (found.weights, found.unresolved, found.is_stopped) == ({}, 1, True)


def test_progress_alone_changes_nothing(odds_of):
    found = odds_of("long-way", RULES, progress=lambda _: False)
    assert not found.is_stopped and found.mean == pytest.approx((3 * 210 - 1) / 4)


def test_running_out_of_memory_is_a_message_and_frees_the_graph(odds_of, monkeypatch):
    graphs = []

    def exhaust(graph, least):
        graphs.append(weakref.ref(graph))
        raise MemoryError

    monkeypatch.setattr(Graph, "explore", exhaust)
    with pytest.raises(RuleError) as caught:
        odds_of("long-way", RULES)
    assert caught.value.code == "too-big" and "memory" in caught.value.message
    assert [graph() for graph in graphs] == [None]
