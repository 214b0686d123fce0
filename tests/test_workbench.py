"""`serve`: its guards over HTTP, and its page in Chromium, which must be on the PATH for those tests to run."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

TAVERN = (Path(__file__).parent.parent / "docs/examples/tavern.rules").read_text("utf-8")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
ENDLESS = "\nrule dither\n  let n = 0\n  repeat 400 times, set n to remainder(n * 7 + roll d100, 1000003)\n  result n\n"

PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""

expect.set_options(timeout=30_000)


@contextmanager
def serving(*arguments, cwd=None):
    command = [
        sys.executable,
        "-m",
        "rulebrew.dsl",
        "serve",
        *map(str, arguments),
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=cwd) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outer") / "pack"
    folder.mkdir()
    (folder / "game.rules").write_text(TAVERN, "utf-8")
    (folder / "notes.txt").write_text("secret note")
    (folder.parent / "secret.rules").write_text("secret text")
    with serving(folder) as address:
        yield folder, address


@pytest.fixture
def post(served):
    address = urlsplit(served[1])

    def send(action, body, **headers):
        connection = HTTPConnection(address.netloc)
        connection.request(
            "POST",
            f"/api/{action}",
            json.dumps(body),
            {"X-Token": address.fragment} | {key.replace("_", "-"): value for key, value in headers.items()},
        )
        response = connection.getresponse()
        return response.status, response.read().decode()

    return send


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, served):
    (served[0] / "game.rules").write_text(TAVERN, "utf-8")
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url)
    )
    page.goto(served[1])
    expect(page.locator("#status")).to_have_text("Saved")
    yield page
    page.close()
    assert faults == []


def append(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    page.evaluate(PASTE, text)


@pytest.mark.parametrize(
    "headers",
    [{"X_Token": "wrong"}, {"X_Token": ""}, {"Host": "rebound.example"}, {"Origin": "http://other.example"}],
)
def test_only_its_own_page_is_answered(post, headers):
    assert post("files", {})[0] == 200
    assert post("files", {}, **headers)[0] == 403


@pytest.mark.parametrize(
    "name", ["../secret.rules", "notes.txt", "shipped:orcus/../../pyproject.toml", "a\0.rules"]
)
def test_only_its_own_rules_files_are_read_or_written(post, served, name):
    assert post("load", {"file": name})[0] == 403
    assert post("save", {"file": name, "text": "", "version": None})[0] == 403


def test_a_shipped_file_is_read_and_never_written(post):
    status, loaded = post("load", {"file": "shipped:orcus/pack.rules"})
    assert (status, post("save", {"file": "shipped:orcus/pack.rules", **json.loads(loaded)})[0]) == (200, 403)


@pytest.mark.parametrize("path", ["../secret.rules", "notes.txt", ".."])
def test_a_uses_line_reads_nothing_else(post, path):
    status, answer = post(
        "check", {"file": "game.rules", "texts": {"game.rules": f'uses "{path}"'}, "line": 1, "column": 1}
    )
    assert (status, "no `.rules` file of the open folder" in answer, "secret" in answer) == (200, True, False)


def test_a_save_keeps_windows_line_ends(post, served):
    path = served[0] / "more.rules"
    path.write_bytes(b"\xef\xbb\xbf# one\r\n")
    loaded = json.loads(post("load", {"file": "more.rules"})[1])
    assert (
        post(
            "save", {"file": "more.rules", "text": loaded["text"] + "# two\n", "version": loaded["version"]}
        )[0]
        == 200
    )
    assert path.read_bytes() == b"\xef\xbb\xbf# one\r\n# two\r\n"
    path.unlink()


def test_errors_completion_and_the_entry_follow_the_typing(page):
    append(page, '\ntag icy\n  "<b>Cold</b> 🎲"\n  ')
    page.get_by_label("Type a diamond").click()
    page.keyboard.insert_text(' chill: on hit if "🎲" is "🎲", > slowd')
    expect(page.locator(".cm-lintRange-error")).to_have_text("slowd")
    page.get_by_role("button", name="Mend").click()
    expect(page.locator("#book")).to_contain_text("move the target one step toward slowed")
    expect(page.locator("#book .description").first).to_have_text("<b>Cold</b> 🎲")
    append(page, "\n  ◆◆ jolt: on hit, ")
    page.keyboard.press("Alt+2")
    page.keyboard.type("stu")
    expect(page.locator(".cm-completionLabel")).to_have_text(["stunned"])


def test_odds_saved_beside_edited_and_examples(page):
    page.get_by_role("tab", name="Odds").click()
    page.get_by_label("Odds of").fill("punch(brawler, ogre)")
    expect(page.locator(".chart tr").last).to_have_text("true45.00%")
    append(page, "\nmodify to-hit by +2\n")
    expect(page.locator(".chart tr").last).to_have_text("true45.00%55.00%")
    page.get_by_role("tab", name="Odds").press("ArrowRight")
    expect(page.locator("#examples")).to_contain_text("3 passed, 3 failed")


def test_a_broken_invariant_shows_its_game(page):
    append(
        page, '\nrule idle\n  say "all is quiet"\ninvariant "noise"\n  scenes: idle\n  expect ogre is none\n'
    )
    page.get_by_role("tab", name="Examples").click()
    expect(page.locator("#examples")).to_contain_text("1 of the invariants failed")
    expect(page.locator("#examples")).to_contain_text("All is quiet")


def test_play_undo_and_a_replay_after_an_edit(page):
    page.get_by_role("tab", name="Play").click()
    page.get_by_label("Play", exact=True).last.fill("punch brawler at ogre")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="daze").click()
    expect(page.locator("#play")).to_contain_text("Result:")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="candle").click()
    append(page, "\nmodify to-hit by +20\n")
    expect(page.locator("#play .log")).to_contain_text("The ogre is now burning")
    append(page, "extend tag rowdy\n  remove candle\n")
    expect(page.locator("#play .warning")).to_contain_text("`candle` is not on offer")


def test_unsaved_text_survives_a_reload_and_a_save_overwrites_nothing(page, served):
    path = served[0] / "game.rules"
    append(page, "")
    page.keyboard.type("\n# mine")
    path.write_text(TAVERN + "# theirs", "utf-8")
    page.reload()
    expect(page.locator("#status")).to_have_text("Not saved")
    page.keyboard.press("Control+s")
    expect(page.locator("#alert")).to_contain_text("changed on disk")
    copy = path.with_name(f"{path.stem}.conflict-1.rules.txt")
    assert [file.read_text("utf-8").splitlines()[-1] for file in (path, copy)] == ["# theirs", "# mine"]
    page.get_by_role("button", name="Save mine over it").click()
    expect(page.locator("#status")).to_have_text("Saved")
    expect(page.locator("#alert")).to_contain_text(f"The other version is in {copy.name}")
    assert [file.read_text("utf-8") for file in (path, copy)] == [TAVERN + "\n# mine", TAVERN + "# theirs"]


def test_a_long_computation_holds_nothing_up_and_can_be_cancelled(page):
    append(page, ENDLESS)
    page.get_by_role("tab", name="Odds").click()
    page.get_by_label("Odds of").fill("dither")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#odds")).to_contain_text("Cancelled")
    page.get_by_label("Odds of").fill("d2")
    expect(page.locator(".chart")).to_contain_text("50.00%")


def test_a_starter_and_the_shipped_packs(browser, tmp_path):
    with serving(cwd=tmp_path) as address:
        page = browser.new_page(viewport={"width": 380, "height": 700})
        page.goto(address)
        page.get_by_label("File").select_option("shipped:orcus/tags-physical.rules")
        page.get_by_text("forceful").click()
        expect(page.locator("#book")).to_contain_text("Heavy blows")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert list(tmp_path.iterdir()) == []
        page.get_by_label("File").select_option("my-pack.rules")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#status")).to_have_text("Saved")
        assert "tag rowdy" in (tmp_path / "my-pack.rules").read_text("utf-8")
