"""Each mistake in the `.txt` files here, with a snapshot of its source above what is said about it."""

import re
from pathlib import Path

import pytest


def cases(name):
    text = Path(__file__).with_name(f"{name}.txt").read_text("utf-8")
    parts = re.split(r"(?m)^=== (.*)\n", text)[1:]
    return pytest.mark.parametrize("source", parts[1::2], ids=parts[::2])


def shown(source, result):
    return f"{source}\n{result.output.strip()}"


@cases("syntax")
def test_syntax(source, write, command, snapshot):
    write(
        ".world.rules",
        "kind creature\n  hp: number = 1\nkind weapon\nevent hit (who: thing)\nstat to-hit (who: thing)\n",
    )
    write("uses.rules", 'uses ".world.rules"')
    write("game.rules", source)
    assert shown(source, command("check", status=1)) == snapshot


@cases("meaning")
def test_meaning(source, write, command, snapshot):
    assert shown(source, command("check", write("game.rules", source).name, status=1)) == snapshot


DECIDING = """\
kind creature
  hp: number = 10
rule heal (who: creature)
  change who.hp by 1
decision next-action (who: creature)
  let is-hurt = who.hp < 5
  who chooses
    attack if not is-hurt, say "attacks"
    done
"""


@cases("offers")
def test_offers(source, write, command, snapshot):
    assert shown(source, command("check", write("game.rules", DECIDING + source).name, status=1)) == snapshot


@cases("tactics")
def test_tactics(source, write, command, snapshot):
    assert shown(source, command("check", write("game.rules", DECIDING + source).name, status=1)) == snapshot


@cases("running")
def test_running(source, command, snapshot):
    assert shown(source, command("run", "game", "--seed", 1, rules=source, status=1)) == snapshot


@cases("maps")
def test_maps_and_held_tables(source, write, command, snapshot):
    assert shown(source, command("check", write("game.rules", source).name, status=1)) == snapshot
