"""`private` and `helper` declarations."""

import json

import pytest
from attrs import evolve
from rulebrew.compiler.compile import CompileError, compile_packs, compile_sources
from rulebrew.compiler.linting import lint
from rulebrew.compiler.loading.packs import PackSource
from rulebrew.grammar.formatter import formatted
from rulebrew.grammar.parser import parse_file
from rulebrew.grammar.source import Source
from rulebrew.runtime.machine.interpreter import Machine
from rulebrew.runtime.machine.log import Log

BASE = """
MARK names mood: calm, cross
MARK kind beast
  size: number = 2
MARK beast wolf
MARK condition dazed
MARK tree footing
  dazed
MARK tag rowdy
  ◆ shove: say "Ha"
MARK table dc by (level: number)
  1+: 15
MARK event howl
MARK stat speed = 6
MARK rule toll
  result 1
kind bard
  songs: number for each mood = 0
rule total
  result toll + speed + dc(1) + wolf.size
"""
USES = [
    ("toll", "rule mine\n  result toll"),
    ("toll", "rule mine\n  result base.toll"),
    ("toll", "rule mine\n  toll"),
    ("toll", "replace rule toll\n  result 2"),
    ("dc", "rule mine\n  result dc(1)"),
    ("mood", "extend names mood: glad"),
    ("mood", "rule mine (felt: mood)"),
    ("mood", "rule mine\n  result mood.calm"),
    ("calm", "rule mine\n  result calm"),
    ("calm", "bard Lute\n  songs: calm = 2"),
    ("beast", "beast bear"),
    ("beast", "extend kind beast\n  age: number = 1"),
    ("beast", "rule mine\n  result count of beast"),
    ("wolf", "rule mine\n  result wolf.size"),
    ("dazed", "rule mine (who: thing)\n  give dazed to who"),
    ("footing", "extend tree footing\n  lasts: forever"),
    ("rowdy", "rule mine\n  result rowdy.shove"),
    ("howl", 'on howl, say "Hush"'),
    ("speed", "modify speed by +1"),
]


@pytest.fixture
def compiled(write, tmp_path):
    """Compile the given files. Any under `shipped/` are the shipped packs."""
    (tmp_path / "shipped").mkdir()

    def compile_files(files, *given):
        paths = {name: write(name, text) for name, text in files.items()}
        return compile_packs(
            [paths.get(name, tmp_path / name) for name in given], PackSource(tmp_path / "shipped")
        )

    return compile_files


def result(compiled, text):
    assert compiled.diagnostics == ()
    return Machine(compiled.game, Log()).start(compiled.add(text), []).result


def refusal(compiled, text):
    with pytest.raises(CompileError) as caught:
        compiled.add(text)
    return [error.code for error in caught.value.diagnostics]


def homebrew(mark, text):
    return {"base.rules": BASE.replace("MARK", mark), "mine.rules": f'uses "base.rules"\n{text}\n'}


@pytest.mark.parametrize(("name", "text"), USES)
def test_another_pack_is_told_that_it_is_private(compiled, name, text):
    (error,) = compiled(homebrew("private", text), "mine.rules").diagnostics
    assert (error.code, error.message) == ("private-name", f"`{name}` is private to the pack `base`")


@pytest.mark.parametrize(("name", "text"), USES)
def test_a_helper_is_used_like_any_other(compiled, name, text):
    found = compiled(homebrew("helper", text), "mine.rules")
    assert found.diagnostics == ()
    assert [symbol.visibility for symbol in found.context.symbols.by_name[name]] == ["helper"]


def test_its_own_pack_uses_it_and_the_program_holds_it(compiled):
    found = compiled(homebrew("private", "rule toll\n  result 100"), "mine.rules")
    assert result(found, "total + toll") == 1 + 6 + 15 + 2 + 100
    assert {"base.toll", "base.wolf"} <= found.game.program.declarations.keys()
    assert "built-in.random-item" not in found.game.program.declarations
    assert lint(found).diagnostics == ()


def test_a_command_reaches_only_into_the_authors_own_pack(compiled):
    files = homebrew("private", "") | {"shipped/game/all.rules": BASE.replace("MARK", "private")}
    assert result(compiled(files, "base.rules"), "toll + base.toll") == 2
    assert refusal(compiled(files, "mine.rules"), "toll") == ["private-name"]
    shipped = compiled(files, "shipped/game")
    assert refusal(shipped, "toll") == ["private-name"]
    saved = compile_sources(json.loads(json.dumps(shipped.sources)), PackSource(shipped.own[0].path.parent))
    assert refusal(saved, "toll") == ["private-name"]


def test_it_never_makes_a_name_ambiguous(compiled):
    files = homebrew("private", 'uses "other.rules"\nrule mine (it: thing)\n  result "{toll} {it.size}"')
    files["other.rules"] = 'rule toll\n  result 7\nkind hat\n  size: text = "wide"\nhat fez\n'
    assert result(compiled(files, "mine.rules"), "mine(fez)") == "7 wide"
    assert result(compiled(files, "base.rules", "other.rules"), "toll") == 7


def test_it_hides_a_used_name_only_from_its_own_pack(compiled):
    files = homebrew("helper", "private rule toll\n  result 50\nrule doubled\n  result 2 * toll")
    files["last.rules"] = 'uses "mine.rules"\nrule all\n  result [toll, mine.toll, doubled]\n'
    assert result(compiled(files, "last.rules"), "all") == (1, 1, 100)


def test_a_private_check_still_checks(compiled):
    check = 'kind gem\nprivate rule plain (checked: gem)\n  check: note\n  say "Dull"\n'
    found = compiled({"base.rules": check, "mine.rules": 'uses "base.rules"\ngem opal\n'}, "mine.rules")
    assert [(finding.code, finding.message) for finding in lint(found).diagnostics] == [("plain", "Dull")]


def test_a_private_name_is_never_suggested(compiled):
    files = {
        "shipped/game/all.rules": BASE.replace("MARK", "private"),
        "mine.rules": "rule a\n  result toll\n",
    }
    assert "uses game" not in compiled(files, "mine.rules").diagnostics[0].help
    assert (
        "toll"
        not in compiled(homebrew("private", "rule a\n  result tolls"), "mine.rules").diagnostics[0].help
    )


@pytest.mark.parametrize("word", ["private", "helper"])
@pytest.mark.parametrize(
    "line", ["WORD ryan", "WORD rule", "WORD event (x: number)", "WORD.kind tag", "WORD a.b", "WORD WORD"]
)
def test_each_word_still_declares_a_thing_of_that_kind(word, line):
    for before in ("", "extend ", "private "):
        (node,) = parse_file(Source("a", before + line.replace("WORD", word))).declarations
        assert (node.word.parts[0].key, node.visibility) == (
            word,
            "private" if before == "private " else "public",
        )


def test_the_formatter_keeps_the_mark_and_a_name_as_spelt():
    file = parse_file(Source("a", "PRIVATE  Tag  Rowdy\nHelper   Bob\nHelper  base.Hero Ann"))
    assert formatted(file) == ["private tag Rowdy", "Helper Bob", "helper base.Hero Ann"]
    assert file.declarations[0] != evolve(file.declarations[0], visibility="public")
