import pytest
from rulebrew.compiler import library
from rulebrew.runtime.machine.answers import Script
from rulebrew.runtime.odds.exact import odds


@pytest.fixture
def compiled(tmp_path):
    def compile_text(text, *expressions):
        path = tmp_path / "game.rules"
        path.write_text(text, encoding="utf-8")
        found = library.compile_together([path])
        assert found.game, (found.diagnostics, text)
        return found.game, *map(found.add, expressions)

    return compile_text


@pytest.fixture
def odds_of(compiled):
    def solve(expression, text="", choose=(), prefer=(), best=False, **options):
        game, key = compiled(text, expression)
        return odds(game, key, Script(choose, prefer), best=(lambda _: True) if best else None, **options)

    return solve
