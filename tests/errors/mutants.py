"""Damage a pack at random, the way that a slip of the hand or a half-made edit would."""

import re

from rulebrew.compiler.cataloguing import catalogue_of
from rulebrew.compiler.library import compile_together
from rulebrew.compiler.linting import lint
from rulebrew.dsl.book.chapters import book_of
from rulebrew.dsl.book.pages import as_html
from rulebrew.dsl.book.texts import as_markdown
from rulebrew.dsl.inspecting.changes import compare
from rulebrew.dsl.output.diagnostics import render, render_failure
from rulebrew.dsl.playing.running import run_example
from rulebrew.dsl.services.editing import Editor
from rulebrew.dsl.services.errors import Failure
from rulebrew.grammar.formatter import formatted
from rulebrew.grammar.parser import parse_file
from rulebrew.grammar.source import Source

PIECE = re.compile(r'"[^"{\n]*"|[^\W\d][\w\'-]*|\d*d\d+\w*|\d+|◆+|[<>]=|\S')
SYMBOLS = [*'()[]{},:.=+-*/<>"#◆»%!\\', "\t", "\n", "\n  ", "“", "”", "\x00", "\u200b", "\u0301", "²", "🎲"]
WORDS = re.findall(
    r"\S+",
    """and or not is has if else then roll new of to by on from until at in every any each where giving only
    extend replace remove this holder source target stop cancel expire result instead quietly choose chooses
    list number text dice truth thing trait condition effect obstacle tag option duration action anything""",
)
VALUES = [
    *("0", "1", "-1", "00", "1000000", "999999999999999", "1.5", "50%", "none", "true", "[]", "[none]", '""'),
    *("[[1]]", "[1 to 0]", "d6", "0d6", "d1", "d0", "4dF", "d66", "2d6!kh1", "(roll d4)", "(1 / 0)", "this"),
    *('"{this}"', "(every thing)", "(first of [])", "(if true then none else [])", "(new thing)", "forever"),
]


def mutate(text, random):
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        change = _change_a_line if random.random() < 0.35 else _change_a_piece
        text = change(text, random)
    return text


def _change_a_line(text, random):
    lines = text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()] or [0]
    here, there = random.choice(filled), random.choice(filled)
    line, other = lines[here], lines[there]
    indent = line[: len(line) - len(line.lstrip())]
    lines[here : here + 1] = random.choice(
        [
            [],
            [line, line],
            [f"  {line}"],
            [line.removeprefix("  ")],
            [line[: random.randint(0, len(line))]],
            [indent + other.lstrip()],
            [line, indent + other.lstrip()],
            [line, f"{indent}  {other.lstrip()}"],
            [f"{indent}{random.choice(('extend', 'replace', 'quietly'))} {line.lstrip()}"],
            [line, f"{indent}{random.choice(('extend', 'replace'))} {line.lstrip()}"],
        ]
    )
    return "\n".join(lines)


def _change_a_piece(text, random):
    pieces = list(PIECE.finditer(text))
    if not pieces:
        return text
    piece = random.choice(pieces)
    old = piece[0]
    # A name for a name, or a value for a value, usually still parses and so reaches the compiler.
    alike = random.choice([one[0] for one in pieces if one[0][0].isalpha() == old[0].isalpha()])
    new = random.choice(
        [
            *[alike] * 5,
            *random.sample(VALUES, 3),
            random.choice(WORDS),
            random.choice(SYMBOLS),
            "",
            f"{old} {random.choice(WORDS + SYMBOLS)}",
            f"{old}({random.choice(['', alike, *VALUES[:9]])})",
            f"{old}.{alike}",
            f"{old} {random.choice(('+', '-', '*', 'is', 'has', ','))} {random.choice([alike, *VALUES])}",
        ]
    )
    return text[: piece.start()] + new + text[piece.end() :]


def exercise(path):
    """Check a pack, lay it out, make its book and run its examples. Gives all that a user would be told."""
    compiled = compile_together([path])
    told = [render(one) for one in lint(compiled).diagnostics]
    assert compiled.game or told
    for file in (file for unit in compiled.own for file in unit.files if not file.mistakes):
        lines = formatted(file)
        assert formatted(parse_file(Source("again", "\n".join(lines)))) == lines
    if compiled.game:
        assert as_html(book := book_of(catalogue := catalogue_of(compiled))) and as_markdown(book)
        assert compare(catalogue, catalogue) == []
    for example in compiled.game.program.examples if compiled.game else ():
        if error := run_example(compiled.game, example).error:
            told.append(render_failure(Failure.of(error)))
    return told


def edit(path, random):
    """Ask all that an editor would, at some places of a file."""
    editor = Editor()
    editor.keep_apart(path)
    if file := editor.analysis(path).files.get(path):
        editor.edited[path] = "\n".join(lines := file.source.lines)
        assert editor.highlights(path) or not file.declarations
        assert all(heading.name for heading in editor.outline(path))
        for line in random.choices(range(1, len(lines) + 1), k=20):
            column = random.randint(1, len(lines[line - 1]) + 1)
            assert editor.suggestions(path, line, column)[0] <= column
            editor.hover(path, line, column)
