"""Past each stated limit comes a refusal that names it."""

import re
from pathlib import Path

import pytest

STATED = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")


def rule(*lines):
    return "rule go\n" + "".join(f"  {line}\n" for line in lines)


CASES = {
    "a file": "# padding\n" * 200_001,
    "a line": rule(f'say "{"a" * 10_000}"'),
    "blocks, or brackets, inside each other": rule(f"result {'(' * 41}1{')' * 41}"),
    "a number as written": rule("result 1234567890123456"),
    "a number as worked out": rule("let n = 2", "while true, set n to n * n"),
    "dice in a pool": rule("result roll 1001d6"),
    "sides of a die": rule("result roll d10001"),
    "items in a list": rule("let all = [1]", "while true, set all to all + all"),
    "`new` things of one sort in a run": "kind imp\n" + rule("while true, let one = new imp"),
    "a text": rule('let words = "a"', 'while true, set words to "{words}{words}"'),
    "rules inside each other": rule("result 1 + go"),
    "hooks inside each other": "event ping (n: number)\ncondition echo (n: number)\n"
    "  on apply, give echo(n + 1) to holder\nthing cave\n" + rule("give echo(1) to cave"),
    "steps (calls and turns of loops) in a run": rule("let n = 0", "while true, change n by 0"),
    "lines in a log": rule('while true, say "again"'),
}


def stated(what):
    return re.search(rf"\| {re.escape(what)} \| ([\d,]+\d)", STATED)[1]


@pytest.mark.parametrize("what", CASES)
def test_the_refusal_names_the_limit(command, what):
    error, *_ = command("run", "go", "--json", rules=CASES[what], status=1)["diagnostics"]
    assert stated(what) in f"{error['message']} {error['help']}"
    assert error["file"] == "game.rules"


def test_too_many_files(write, found):
    for number in range(501):
        write(f"pack/{number}.rules", "")
    assert stated("files in a pack") in found("pack")[0]["help"]


def test_too_many_errors(write, found):
    write("game.rules", rule(*(f"say missing-{'abcdefghij'[n % 10]}{n}" for n in range(300))))
    assert stated("errors shown at once") in found()[-1]["help"]


def test_a_list_may_be_as_long_as_its_limit(command):
    assert command("run", "count of ([1 to 9999] + [0])", "--json")["result"] == 10_000
    assert command("run", "count of ([1 to 10000] + [0])", "--json", status=1)["diagnostics"]
