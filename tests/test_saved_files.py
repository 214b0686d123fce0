"""A file as people really save or type it reads the same as a clean one, or is refused with the cause."""

import re
import unicodedata
from pathlib import Path

import pytest

TAVERN = (Path(__file__).parent.parent / "docs/examples/tavern.rules").read_text("utf-8")

WAYS = {
    "a BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "tabs": lambda text: re.sub(r"(?m)^(  )+", lambda indent: "\t" * (len(indent[0]) // 2), text),
    "four spaces": lambda text: re.sub(r"(?m)^ +", lambda indent: indent[0] * 2, text),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "blank lines": lambda text: text.replace("\n", "\n\n   \n"),
    "capitals": str.upper,
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: re.sub(r'"(.*?)"', r"“\1”", text),
    "en dashes": lambda text: text.replace("-", "–"),
    "minus signs": lambda text: text.replace(" -", " −"),
    "card diamonds": lambda text: text.replace("◆", "♦\ufe0f"),
    "plain-keyboard spellings": lambda text: re.sub("◆+", lambda cost: f"cost {len(cost[0])}", text).replace(
        "»", ">>"
    ),
    "another script": lambda text: text.replace("crowd", "भीड़").replace("sicken", "病気"),
}


def behaviour(command, path):
    examples = command("test", path, "--json")["examples"]
    log = "\n".join(line for example in examples for line in example["log"]).casefold()
    log = log.replace("भीड़", "crowd").replace("病気", "sicken").replace("–", "-")
    # A name in capitals, or in a script that has none, is a proper name and takes no "the".
    return len(examples), re.sub(r"\s", " ", log).replace("the ", "")


@pytest.mark.parametrize("way", WAYS)
def test_it_reads_as_a_clean_file(write, command, way):
    changed = WAYS[way](TAVERN)
    assert changed != TAVERN
    assert behaviour(command, write("a.rules", changed)) == behaviour(command, write("b.rules", TAVERN))


def test_a_files_ending_may_be_in_capitals(write, command):
    write("pack/TAVERN.RULES", TAVERN)
    assert command("test", "pack", "--json")["passed"] == 6


@pytest.mark.parametrize(
    ("declared", "used"),
    [("hunter’s-eye", "hunter's-eye"), ("épée", unicodedata.normalize("NFD", "épée")), ("straße", "STRASSE")],
)
def test_two_spellings_are_one_name(command, declared, used):
    assert command("run", used, "--json", rules=f"rule {declared}\n  result 4\n")["result"] == 4


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_another_encoding_says_how_to_save(write, found, encoding):
    write("a.rules", ('rule greet\n  say "Hello"\n' if "16" in encoding else "# café\n").encode(encoding))
    (error,) = found("a.rules")
    assert (error["code"], "UTF-8" in error["help"]) == ("encoding", True)


def test_notepads_extra_ending_is_named(write, command):
    write("mine.rules.txt", TAVERN)
    assert "there is `mine.rules.txt`" in command("check", "mine.rules", status=2).stderr
