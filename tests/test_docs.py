"""The docs' `rules` blocks compile and pass their examples, and their commands work as shown.

A block that names a file (```rules typo.rules) is saved for the commands after it instead, and one with a plus
(```rules +typo.rules) is added to that file. In the output under a `$` line, `…` stands for any number of lines.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [(name, text) for its, name, text in BLOCK.findall(page.read_text("utf-8")) if its == language]


def pages_with(*languages):
    pages = [page for page in PAGES if any(blocks(page, language) for language in languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


@pages_with("rules")
def test_rules_blocks(page, write, command):
    for name, text in blocks(page, "rules"):
        if not name:
            command("test", write("block.rules", text))


@pages_with("python")
def test_python_blocks(page):
    for _, text in blocks(page, "python"):
        exec(text, {})


@pages_with("console", "sh")
def test_commands(page, tmp_path, write, command):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    files = {}
    for language, name, text in BLOCK.findall(page.read_text("utf-8")):
        if name:
            path = name.removeprefix("+")
            files[path] = f"{files[path]}\n{text}" if name.startswith("+") else text
            write(path, files[path])
        elif language == "console":
            for line, shown in re.findall(r"^\$ rulebrew (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                printed = command(*shlex.split(line), status=None).output
                pattern = r"(?:.*\n)*?".join(map(re.escape, re.split(r"(?m)^ *…\n", shown)))
                assert re.fullmatch(pattern, printed), f"{line}\n{printed}"
        elif language == "sh":
            for line in re.findall(r"(?m)(?:^|\.venv/bin/)rulebrew (.*)", text):
                words = shlex.split(re.sub(r"--trials \d+", "--trials 3", line), comments=True)
                assert command(*words).output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_ci_runs_the_readmes_test_command():
    last = (ROOT / ".ci/run").read_text("utf-8").splitlines()[-1]
    assert ("", f"{last}\n") in blocks(ROOT / "README.md", "sh")
