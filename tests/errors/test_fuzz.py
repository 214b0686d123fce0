"""Damaged packs give diagnostics, never a traceback. For a long hunt, set RULEBREW_FUZZ=1000."""

import os
from pathlib import Path
from random import Random

import pytest
from errors.mutants import edit, exercise, mutate

ROOT = Path(__file__).parent.parent.parent
SAMPLES = [ROOT / "docs/examples/tavern.rules", *sorted(ROOT.glob("tests/language/*.rules"))]
SAMPLES += [ROOT / "docs/examples/frost.rules", *sorted(ROOT.glob("tests/lints/*.rules"))]
ROUNDS = int(os.environ.get("RULEBREW_FUZZ", 8))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_only_diagnostics_come_out(write, sample):
    text, told = sample.read_text("utf-8"), []
    write("world.rules", (ROOT / "tests/lints/world.rules").read_text("utf-8"))
    for seed in range(ROUNDS if sample.parent.name == "language" else ROUNDS // 4):
        mutant = mutate(text, Random(f"{sample.stem} {seed}"))
        told += exercise(path := write("mutant.rules", mutant))
        if not seed:
            edit(path.resolve(), Random(sample.stem))
    assert told or sample.parent.name != "language"

    assert not any(
        token in message.splitlines()[0] for message in told for token in ("_NL", "_INDENT", "$END")
    )
