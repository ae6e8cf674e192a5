"""Many tapes at once, and the report of tapes and of pytest, as Chromium shows it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

TUITEST = str(Path(sys.executable).with_name("tuitest"))
HOSTILE = "</script><img src=x onerror=alert(1)><!--"
TAPES = {
    "t/passes.tape": "Include parts/start.tape\nInclude parts/greet.tape",
    "t/parts/start.tape": "Set Size 60 4\nSet WaitTimeout 20s\nSpawn cat",
    "t/parts/greet.tape": "Type hello\nKey Enter\nWait /hello/",
    "t/deep/differs.tape": (
        "Include ../passes.tape\nMouse Press Left 0 0\nResize 50 3\n"
        f"Type {HOSTILE}\nKey Enter\nWait /img/\n"
        'Paste "   "\nSnapshot s +Styled @1ms'
    ),
    "t/broken.tape": "Spwan cat",
    "t/.tuios.tape": 'Run "make"',
    "t/.venv/other.tape": "Spawn false\nExpectExit 0",
    "testdata/s.golden": f"hallo\n    4-4 b\n{HOSTILE}",
}


@pytest.fixture
def run(tmp_path):
    for name, text in TAPES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(*args):
        return subprocess.run([TUITEST, "run", *args], cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def browse(program):
    """Open a report. It must fetch nothing, raise nothing and run none of a program's text."""
    troubles = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page()
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))

        def browse(path):
            page.on("request", lambda each: each.url == path.as_uri() or troubles.append(each))
            page.goto(path.as_uri())
            return page

        yield browse
        browser.close()
    assert troubles == []


def rows(screen):
    return [row.rstrip() for row in screen.locator("div").all_text_contents()]


def test_a_folder_of_tapes(run, tmp_path):
    result = run("t", "t/passes.tape", "--jobs", "3", "--junit", "out/j.xml", "--cast", "casts")
    verdicts = [line.split()[:2] for line in result.stdout.splitlines() if line[:1].isupper()]
    assert verdicts == [
        ["FAIL", "t/broken.tape"],
        ["FAIL", "t/deep/differs.tape"],
        ["PASS", "t/parts/start.tape"],
        ["PASS", "t/passes.tape"],
    ]
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "2 passed, 2 failed")
    cases = ElementTree.parse(tmp_path / "out/j.xml").iter("testcase")
    failures = {case.get("name"): case.findtext("failure") for case in cases}
    assert "did you mean Spawn" in failures["broken.tape"]
    assert failures["passes.tape"] is None
    assert "hello" in (tmp_path / "casts/t.passes.cast").read_text()


@pytest.mark.parametrize(
    ("args", "code"),
    [
        ("t -k PASS*s", 0),
        ("t -k broken", 1),
        ("t/broken.tape", 2),
        ("t/passes.tape nothing.tape", 1),
        ("t -k nothing", 2),
        ("testdata", 2),
        ("--report t/passes.tape t/broken.tape", 2),
        ("t --report /dev/null/report.html", 3),
    ],
)
def test_exit_codes(run, tmp_path, args, code):
    assert run(*args.split()).returncode == code
    assert (tmp_path / "t/passes.tape").read_text() == TAPES["t/passes.tape"]


def test_json_for_many_tapes(run):
    report = json.loads(run("t/passes.tape", "t/broken.tape", "-json", "-repeat=2").stdout)
    assert (report["status"], report["exitCode"]) == ("fail", 1)
    assert [(each["kind"], each.get("runs")) for each in report["tapes"]] == [
        ("ok", 2),
        ("usage", None),
    ]


def test_the_report_of_tapes(run, browse, tmp_path):
    run("t", "--report", "report.html")
    page = browse(tmp_path / "report.html")
    assert page.locator("header .badge").all_text_contents() == ["2 failed", "2 passed"]
    failure = page.locator(".failure", has_text="differs.tape")

    expected, got, difference = failure.locator(".comparison .screen").all()
    assert (rows(expected), rows(got)) == (["hallo", HOSTILE], ["hello", HOSTILE])
    assert difference.locator(".differs").all_text_contents() == ["e", "o"]
    assert "'o' bold=True" in failure.locator(".changes").text_content()

    steps, screen = failure.locator(".timeline button"), failure.locator(".timeline .screen")
    assert "Snapshot s" in failure.locator("[aria-current].failed").text_content()
    assert rows(screen) == ["hello", HOSTILE, ""]
    assert re.search(r'greet.tape:2 .*sent "\\r"', steps.nth(2).text_content())
    assert "sent nothing" in steps.filter(has_text="Mouse").text_content()
    assert steps.filter(has_text="Paste").locator("code").inner_text() == 'Paste "   "'
    steps.filter(has_text="Resize").click()
    assert rows(screen) == ["hello", "", ""]
    page.keyboard.press("ArrowUp")
    assert rows(screen) == ["hello", "", "", ""]
    page.keyboard.press("Home")
    assert rows(screen) == [""] * 4


TESTS = """
import pytest
from tuios_py.harness import expect

def start(tuitest):
    terminal = tuitest.spawn(["sh", "-c", "echo $((6 * 7)) apples; read x"], timeout=20)
    terminal.wait_for_text("42")
    return terminal

def test_waits(tuitest):
    start(tuitest).wait_for_text("42 appels", timeout=0)

def test_expects(tuitest):
    expect(start(tuitest).get_by_text("42"), 0).to_have_style(bold=True)

def test_asserts(tuitest):
    assert not start(tuitest).cursor.visible

def test_plays(tuitest):
    tuitest.play("t.tape")

def test_passes(tuitest):
    start(tuitest)

def test_skips():
    pytest.skip("not today")
"""


@pytest.mark.parametrize("workers", ["0", "1"])
def test_pytest(browse, tmp_path, workers):
    (tmp_path / "test_it.py").write_text(TESTS)
    (tmp_path / "t.tape").write_text("Spawn echo 42 apples\nExpectExit 1 @20s")
    flags = ["-n", workers, "--tuitest-report=r.html", "--tuitest-casts=casts"]
    output = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *flags],
        cwd=tmp_path,
        env={**os.environ, "CI": "true"},
        capture_output=True,
        text=True,
    ).stdout
    assert "4 failed, 1 passed, 1 skipped" in output
    assert output.count("│42 apples") == 4
    assert "tuios_py/harness" not in output
    assert "apples" in (tmp_path / "casts/test_it.py.test_passes.cast").read_text()

    page = browse(tmp_path / "r.html")
    assert page.locator("header .badge").all_text_contents() == [
        "4 failed",
        "1 passed",
        "1 skipped",
    ]
    assert [rows(each)[0] for each in page.locator(".timeline .screen").all()] == ["42 apples"] * 4
    waits = page.locator(".failure", has_text="::test_waits")
    assert "test_it.py:11" in waits.locator("[aria-current]").text_content()
    assert waits.locator(".differs").all_text_contents() == ["le"]


def test_a_browser_draws_each_letter_of_an_svg_in_its_cell(tuitest, browse, tmp_path):
    terminal = tuitest.spawn(["printf", r"\033[44m  ab   c      "], timeout=20)
    terminal.wait_for_exit()
    terminal.screenshot(tmp_path / "s.svg")
    letters = """text => Array.from({length: text.getNumberOfChars()},
        (_, index) => Math.round(text.getStartPositionOfChar(index).x / 9))"""
    assert browse(tmp_path / "s.svg").locator("text").evaluate(letters) == [*range(14)]
