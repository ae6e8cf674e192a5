import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest
from tuios_py.e2e.runner import find_cases, run_suite
from tuios_py.e2e.sandbox import Sandbox

from tuios_py.harness import ExitStatus
from tuios_py.harness.process import environment_of, find_processes

E2E = [Path(sys.executable).with_name("tuios"), "--e2e"]
CASES = """
from os.path import join

def _helper(): ...

def passes(box):
    shell = box.spawn([box.env["SHELL"]])
    shell.wait_for(lambda t: t.text == "$")
    shell.type("echo $HOME\\r")
    shell.wait_for_text(str(box.home))

def fails(box):
    box.spawn(["echo", "evidence <&>"]).wait_for_exit()
    answer = 6 * 7
    assert answer == 41, "bell \\a"

def skips(box):
    box.require("no-such-program")

def logs(box):
    box.write(box.socket.with_name("tuios.log"), "Traceback (most recent call last):")
"""


@pytest.fixture
def suite(tmp_path, monkeypatch):
    package = f"cases_{tmp_path.name}"
    (tmp_path / package).mkdir()
    (tmp_path / package / "demo.py").write_text(CASES)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("CI", raising=False)

    def run(pattern):
        files = {"junit": tmp_path / "junit.xml", "artifacts": tmp_path / "out"}
        files |= {"report": tmp_path / "report.html", "casts": tmp_path / "casts"}
        return run_suite(find_cases(pattern, package), emulator="pyte", jobs=2, **files)

    return run


def test_report(suite, tmp_path, capsys):
    assert not suite("")
    output = capsys.readouterr().out
    assert output.endswith("1 skipped\n1 passed, 2 failed\n")
    assert "│evidence <&>" in output
    assert "answer = 42\n" in output
    assert "the daemon logged a traceback" in output
    report = ElementTree.parse(tmp_path / "junit.xml")
    assert {
        case.get("name"): [child.tag for child in case] for case in report.iter("testcase")
    } == {
        "passes": [],
        "fails": ["failure"],
        "logs": ["failure"],
        "skips": ["skipped"],
    }
    assert "evidence" in (tmp_path / "out/demo.fails/terminal-1.txt").read_text()
    assert "evidence" in (tmp_path / "out/demo.fails/terminal-1.svg").read_text()
    assert "echo $HOME" in (tmp_path / "casts/demo.passes.cast").read_text()
    page = (tmp_path / "report.html").read_text()
    assert "2 failed" in page
    assert "evidence &lt;&amp;&gt;" in page.partition('class="timeline"')[2].partition("</ol>")[2]


@pytest.mark.parametrize(("pattern", "good"), [("PASS*", True), ("skips", False), ("zzz", False)])
def test_success_needs_a_case_that_ran(suite, pattern, good):
    assert suite(pattern) == good


def test_a_missing_program_fails_in_ci(suite, monkeypatch, capsys):
    monkeypatch.setenv("CI", "true")
    suite("skips")
    assert "0 passed, 1 failed" in capsys.readouterr().out


def test_a_daemon_outlives_its_terminal_but_not_the_sandbox():
    script = "import subprocess; subprocess.Popen(['sleep', '99'], start_new_session=True)"
    with Sandbox() as box:
        with box.spawn([sys.executable, "-c", script]) as starter:
            starter.wait_for_exit()
        (daemon,) = box.processes()
    assert not daemon.is_running() or daemon.status() == psutil.STATUS_ZOMBIE
    assert not box.root.exists()


def assert_nothing_is_left(tmp_path):
    def sandboxed(process):
        root = environment_of(process).get("TUITEST_SANDBOX", "")
        return root.startswith(str(tmp_path.resolve()))

    assert find_processes(sandboxed) == [*tmp_path.iterdir()] == []


def test_a_sandbox_that_was_never_closed_ends_with_python(tuitest, tmp_path):
    script = "from tuios_py.e2e.sandbox import *; Sandbox().spawn(['nohup', 'sleep', '99'])"
    python = tuitest.spawn([sys.executable, "-c", script], env={"TMPDIR": str(tmp_path)})
    assert python.wait_for_exit(20) == ExitStatus(code=0)
    assert_nothing_is_left(tmp_path)


def test_a_terminated_run_leaves_nothing_behind(tuitest, tmp_path):
    runner = tuitest.spawn([*E2E, "--jobs", "1"], env={"TMPDIR": str(tmp_path)}, timeout=90)
    with Sandbox(timeout=60) as clock:
        clock.wait_until(lambda: [*tmp_path.glob("*/run/tuios/tuios.sock")], "a daemon")
    runner.signal(signal.SIGTERM)
    assert runner.wait_for_exit() == ExitStatus(code=130)
    assert_nothing_is_left(tmp_path)


@pytest.mark.parametrize(
    ("flags", "env", "message"),
    [
        (["--junit", "file/report.xml"], {}, "Cannot write file"),
        (["--report", "file/report.html"], {}, "Cannot write file"),
        (["--artifacts", "file/screens"], {}, "Cannot write file/screens"),
        ([], {"PYTHONOPTIMIZE": "1"}, "skipping every assert"),
    ],
)
def test_a_run_that_would_be_wasted_does_not_start(tuitest, tmp_path, flags, env, message):
    (tmp_path / "file").touch()
    env = {**env, "PYTHONDONTWRITEBYTECODE": "1"}
    runner = tuitest.spawn([*E2E, *flags], cwd=tmp_path, env=env, timeout=60)
    assert runner.wait_for_exit() == ExitStatus(code=1)
    assert message in runner.line(0)
