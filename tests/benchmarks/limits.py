"""Run each command at a limit of docs/limits.md and at a tenth of it, under a cap on memory. It needs Linux.

python tests/benchmarks/limits.py [WORDS]...   runs only the rows that hold one of those

Each run is forked from a process that has already imported everything, so no start-up time flatters a ratio.
"""

import json
import os
import pkgutil
import resource
import shlex
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from rulebrew import dsl
from rulebrew.dsl.cli import main

GOAL = 12
MOST_BYTES, MOST_SECONDS = 2 << 30, 200
# Seconds and megabytes. Less counts as this much: it is noise, and a run first reuses what start-up freed.
LEAST = 0.05, 8
ROUNDS = int(
    os.environ.get("ROUNDS", 3)
)  # of a row that misses the goal, as a busy machine can double a time

PART = """tag edge{0}
  ◆ nick{0}: on hit, deal 1 to target
  ◆◆ cut{0}: on hit, give sore{0} to target
condition sore{0}
  "It smarts."
  modify guard by -1
creature foe{0}
  hp: 7
table loot{0}
  roll: d4
  1: "gold"
  2-4: "dust"
rule bout{0}
  deal roll d4 to foe{0}
  if foe{0}.hp < 5, say roll loot{0}
  result foe{0}.hp
example "bout {0}"
  dice: 1
  expect bout{0} is 6
"""
WORLD = """kind creature
  hp: number = 20
event hit (attacker: creature, target: creature)
stat guard (who: creature) = 10
rule deal (amount: number) to (who: creature)
  change who.hp by -amount
"""


def rule(*lines, before=""):
    return {"game/a.rules": before + "rule go\n" + "".join(f"  {line}\n" for line in lines)}


def big_file(size):
    text = WORLD + "".join(map(PART.format, range(size // len(PART.format(1000).encode()) - 1)))
    return {"game/a.rules": text, "old.rules": text.replace("hp: 7", "hp:  8")}


def many_files(count):
    return {"game/a.rules": WORLD} | {
        f"game/{number}.rules": PART.format(number) + "\n\n" for number in range(count - 1)
    }


def misspelt(count):
    return rule(*["say erand"] * count, before="rule errand\n  result 1\n")


def wide(heading, line):
    """One declaration with a great many lines."""
    return lambda count: {
        "game/a.rules": WORLD + heading + "".join(map(line.format, range(count))),
        "old.rules": WORLD + heading + "".join(map(line.format, range(1, count, 2))),
    }


def table(rows):
    text = f"table loot\n  roll: d{rows}\n" + "".join(f'  {n}: "thing {n}"\n' for n in range(1, rows + 1))
    return {"game/a.rules": text, "old.rules": text.replace("thing", "item")}


def sheets(rows):
    return {
        "loot.csv": f"d{rows},Loot\n" + "".join(f"{n},2d6 coins of sort {n}\n" for n in range(1, rows + 1)),
        "effects.csv": "Name,Power\n" + "".join(f"Hex{n},{n % 9}\n" for n in range(rows)),
    }


def save(size):
    """A thousand bytes a move, of which the log shows none."""
    asked = "Which way? " * 87
    text = rule(f'while true, quietly choose way from [1, 2] asking "{asked}"')["game/a.rules"]
    (game := dsl.load(text=text).play("go", seed=1)).answer("2")
    document = json.loads(game.save())
    document["moves"] *= size // (len(json.dumps(document["moves"])) + 1) - 5
    return {"save.json": json.dumps(document)}


RUN, ODDS = "run go --with game --seed 1", "odds go --with game"
ON_A_PACK = ["check game", "fmt game", "test game --update", "book game -o book.html"]
ON_A_WIDE_PACK = ["check game", "test game --update", "book game", "diff old.rules game"]
IMP = "kind imp\n  hp: number = 1\ncondition sore\n"

# The limit, the files for a size, and the commands, in which {n} is the size.
JOBS = {
    "a file": (
        2_000_000,
        big_file,
        [*ON_A_PACK, "fmt old.rules --diff", "list game", "show edge1 --with game", "diff old.rules game", "play bout1 --with game --save s.json"],
    ),
    "a tag of many options": (5_000, wide("tag edge\n", "  ◆ nick{0}: on hit, deal {0} to target\n"), ON_A_WIDE_PACK),
    "a kind of many fields": (5_000, wide("chest box\nkind chest\n", "  slot{0}: number = {0}\n"), ON_A_WIDE_PACK),
    "a tree of many conditions": (5_000, lambda n: {name: text + "".join(map("condition sore{}\n".format, range(n))) for name, text in wide("tree pain\n", "  sore{0}\n")(n).items()}, ON_A_WIDE_PACK),
    "an event of many hooks": (5_000, wide("", "on hit, deal {0} to target\n"), ON_A_WIDE_PACK),
    "a rule of many lines": (5_000, wide("rule go\n", "  let n{0} = roll d2\n  say n{0}\n"), ON_A_WIDE_PACK),
    "files in a pack": (500, many_files, ON_A_PACK),
    "errors shown at once": (200, misspelt, ["!check game", "check game --fix"]),
    "a line": (10_000, lambda n: rule(*[f"say count of [{'1, ' * (n // 3 - 10)}1]"] * 10), [*ON_A_PACK, RUN]),
    "blocks inside each other": (40, lambda n: rule(*(f"{'  ' * depth}if roll d2 > 0" for depth in range(n - 2)), f"{'  ' * (n - 2)}say 1"), [*ON_A_PACK, ODDS]),
    "dice in a pool": (1_000, lambda n: {}, ["run 'roll each {n}d6'", "simulate {n}d6kh3 --trials 1000", "odds {n}d6", "odds {n}d6kh3"]),
    "sides of a die": (10_000, lambda n: {}, ["odds d{n}", "odds d{n} --json", "odds 2d{n}kh1", "odds d{n} d6 -o chart.svg", "simulate d{n} --trials {n} --csv"]),
    "items in a list": (10_000, lambda n: rule(f"result sum of (every n in 1 to {n} where n > 2 sorted by -n giving n * 2)"), [RUN, ODDS]),
    "new things": (10_000, lambda n: rule(f"repeat {n} times, give sore to new imp", "result count of (every imp where imp has sore)", before=IMP), [RUN, ODDS]),
    "a text": (100_000, lambda n: rule('let words = ""', f'repeat {n // 10} times, set words to "{{words}}0123456789"', "result words"), [RUN, ODDS]),
    "rules inside each other": (1_000, lambda n: rule(f"result down({n - 10})", before="rule down (n: number)\n  if n is 0, result 0\n  result min(3, roll d2 + down(n - 1))\n"), [RUN, "simulate go --with game --trials 100"]),
    "hooks inside each other": (64, lambda n: rule("signal ping(1)", before=f"event ping (n: number)\non ping if n < {n - 2}, signal ping(n + 1)\n"), [RUN]),
    "steps": (1_000_000, lambda n: rule("let n = 0", f"repeat {n - 10} times, change n by 1", "result n"), [RUN, ODDS]),
    "lines in a log": (50_000, lambda n: {"game/a.rules": rule(f"repeat {n - 10} times, say 1")["game/a.rules"] + 'example "long"\n  go\n'}, [RUN, "play go --with game", "test game --update"]),
    "states": (200_000, lambda n: rule("let n = 0", f"repeat {n // 110} times, set n to remainder(n * 2 + roll d2, 101)", "result n is 0"), [ODDS]),
    "cells in a sweep": (2_500, lambda n: {}, ["odds 'd6 + n' --for n=1..{n} -o chart.svg", "odds 'd6 + m + n' --for m=1 --for n=1..{n} --csv", "simulate 'd6 + n' --for n=1..{n} --trials 10"]),
    "rows to import": (10_000, sheets, ["import loot.csv", "import effects.csv --kind effect"]),
    "rows of a table": (10_000, table, [*ON_A_PACK, "show loot --with game", "diff old.rules game", "odds 'roll loot' --with game", "simulate 'roll loot' --with game --trials {n}"]),
    "a saved game": (100_000_000, save, ["play --resume save.json"]),
    "trials, to a thousandth of their limit": (1_000_000, lambda n: {}, ["simulate 3d6 --trials {n}"]),
}  # fmt: skip


def forked(work):
    """Its exit status, processor seconds, and the megabytes that it had at its peak."""
    if not (child := os.fork()):
        try:
            work()
        except SystemExit as leaving:
            os._exit(leaving.code or 0)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(99)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(files_of, command, size):
    """Seconds, and megabytes more than it started with. A command that starts with ! is meant to fail."""

    def prepare():
        Path("game").mkdir()
        for name, text in files_of(size).items():
            Path(name).write_text(text, "utf-8")

    def run():
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        for stream, name in enumerate([os.devnull, os.devnull, "told.txt"]):
            os.dup2(os.open(name, os.O_RDWR | os.O_CREAT), stream)
        main(shlex.split(command.removeprefix("!").format(n=size)))

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        assert forked(prepare)[0] == 0
        status, seconds, peak = forked(run)
        if status != command.startswith("!"):
            raise ChildProcessError(
                f"status {status} at {size:,}: {Path('told.txt').read_text('utf-8')[:300]}"
            )
    return seconds, peak - forked(int)[2]


def compare(limit, files_of, command):
    """The figures at the limit, and their ratios to those at a tenth."""
    rounds = []
    for _ in range(ROUNDS):
        small, large = (measure(files_of, command, size) for size in (limit // 10, limit))
        ratios = [
            max(much, least) / max(little, least)
            for little, much, least in zip(small, large, LEAST, strict=True)
        ]
        rounds.append((ratios, large))
        if not GOAL < ratios[0] < 2 * GOAL:
            break
    return min(rounds)


if __name__ == "__main__":
    for module in pkgutil.walk_packages(dsl.__path__, "rulebrew.dsl."):
        if not any(part in module.name for part in ("testing", "lsp", "workbench")):
            import_module(module.name)
    dsl.load(text=WORLD)
    misses = 0
    print("| limit | command | seconds | × a tenth | MB | × a tenth |\n|---|---|--:|--:|--:|--:|", flush=True)
    for name, (limit, files_of, commands) in JOBS.items():
        for command in commands:
            row = f"| {name} | `{command.removeprefix('!').format(n='N')}` |"
            if any(words in row for words in sys.argv[1:] or [""]):
                try:
                    ratios, (seconds, megabytes) = compare(limit, files_of, command)
                    figures = f"{seconds:.2f} | {ratios[0]:.1f} | {megabytes:.0f} | {ratios[1]:.1f} |"
                except ChildProcessError as error:
                    ratios, figures = [float("inf")], str(error)
                misses += (is_over := max(ratios) > GOAL)
                print(row, figures, "OVER" if is_over else "", flush=True)
    sys.exit(f"{misses} rows grow more than {GOAL} times." if misses else 0)
