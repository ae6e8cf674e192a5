"""The manual's examples run. A block whose first line names a file is saved as that file."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tuios_py.harness.emulators import EMULATORS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def examples(tmp_path, program):
    program("vim"), program("less"), program("fzf")
    for page in ("testing", "tapes", "tui-fuzzing"):
        text = (ROOT / f"docs/{page}.md").read_text()
        for block in re.finditer(r"```\w+\n(# (\w+\.\w+)\n.*?)```", text, re.DOTALL):
            (tmp_path / block[2]).write_text(block[1])
    shutil.copy(ROOT / "tests/fuzz/tui/notepad.py", tmp_path)
    return tmp_path


def run_pytest(folder, *args):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_the_python_examples(examples):
    assert "3 passed" in run_pytest(examples)


@pytest.mark.parametrize("emulator", EMULATORS)
@pytest.mark.parametrize("tape", ["less.tape", "vim.tape", "order.tape", "demo.tape"])
def test_the_tapes(tuitest, examples, tape, emulator):
    tuitest.play(examples / tape, emulator=emulator, strict=True, timeout=20)


def test_the_fixture_keeps_goldens_and_shows_the_screen_of_a_failure(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "def test_it(tuitest):\n"
        "    (terminal := tuitest.spawn(['expr', '6', '*', '7'])).wait_for_exit()\n"
        "    tuitest.snapshot(terminal, 'answer')\n"
        "    assert False\n"
    )
    assert "│42 " in run_pytest(tmp_path, "--tuitest-update", "--tuitest-emulator=pyte")
    assert (tmp_path / "testdata/answer.golden").read_text() == "42"
