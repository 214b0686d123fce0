"""Each example under `language/` is one test of what the language means."""

from pathlib import Path

import pytest
from rulebrew.compiler.library import compile_together
from rulebrew.dsl.output.diagnostics import render, render_failure
from rulebrew.dsl.playing.running import run_example
from rulebrew.dsl.services.errors import Failure

PACKS = {
    path.stem: compile_together([path]) for path in sorted(Path(__file__).parent.glob("language/*.rules"))
}
EXAMPLES = [
    pytest.param(pack.game, example, id=f"{topic}: {example.title}")
    for topic, pack in PACKS.items()
    if pack.game
    for example in pack.game.program.examples
]


@pytest.mark.parametrize("topic", PACKS)
def test_the_file_compiles(topic):
    pack = PACKS[topic]
    assert pack.game, "\n".join(map(render, pack.diagnostics))
    assert pack.game.program.examples


@pytest.mark.parametrize(("game", "example"), EXAMPLES)
def test_example(game, example):
    outcome = run_example(game, example)
    assert not outcome.error, "\n".join([*outcome.log, render_failure(Failure.of(outcome.error))])
