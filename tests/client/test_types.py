"""What a type checker makes of a user's calls and their results."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tuios_py.client import methods, verbs

ROOT = Path(__file__).parents[2]


def test_no_two_classes_share_a_name():
    for _, verb in methods.commands():
        assert getattr(verbs, verb.__name__) is verb
        assert getattr(verbs, verb.returns.__name__) is verb.returns


# In strict mode an ignore that is not needed is an error, so each line must fail as marked.
PROGRAM = """
from pathlib import Path
from typing import assert_type

from tuios_py.client import Client, CommandError, ErrorCode, Event, Gap, verbs

tuios = Client()
assert_type(tuios.new_window("logs", ["tail"], cwd=Path()), verbs.WindowCreated)
assert_type(tuios.call(verbs.ListWindows()).windows[0], verbs.WindowRow)
assert_type(tuios.wait_for("command-end").exit_code, int | None)
for event in tuios.events("bell"):
    assert_type(event, Event | Gap)
    if isinstance(event, Event) and event.type == "bell":
        assert_type(event.window, str)
try:
    tuios.new_windoe()  # type: ignore[attr-defined]
    tuios.new_window(nmae="x")  # type: ignore[call-arg]
    tuios.send_text()  # type: ignore[call-arg]
    tuios.split_window("diagonal")  # type: ignore[arg-type]
    tuios.run("make")  # type: ignore[arg-type]
    tuios.capture_pane().contents  # type: ignore[attr-defined]
    verbs.NewWindow(workspace="2")  # type: ignore[arg-type]
except CommandError as error:
    assert_type(error.code, ErrorCode)
    assert_type(error.hint.did_you_mean, str | None)
"""


def test_mypy_checks_a_users_program_and_the_manuals(tmp_path):
    pytest.importorskip("mypy")
    manual = (ROOT / "docs/python.md").read_text().split("```python\n")[1:]
    for number, text in enumerate([PROGRAM, *(each.partition("```")[0] for each in manual)]):
        (tmp_path / f"program{number}.py").write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "."],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
