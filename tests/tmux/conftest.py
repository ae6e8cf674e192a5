import io
import os
import shlex
from pathlib import Path

import pytest

from tuios_py.tmux.call import Streams
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.main import run

RECENT = Path(__file__).parents[2] / ".venv" / "conda" / "bin"


@pytest.fixture
def recent():
    """Find a program of which Debian's is too old."""

    def find(name):
        if not (RECENT / name).exists():
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"this test drives a recent {name}. Run: make .venv/conda")
        return str(RECENT / name)

    return find


@pytest.fixture
def tmux(box, monkeypatch):
    """Calls the shim in this process. It returns the output, or with `fails` the error."""
    for name in list(os.environ):
        if name != "PYTEST_CURRENT_TEST":
            monkeypatch.delenv(name)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(box.cwd)

    def call(line, *, inside="", input="", fails=False):
        streams = Streams(io.BytesIO(input.encode()), io.BytesIO(), io.BytesIO())
        try:
            status, _ = run(shlex.split(line), {**box.env, "TMUX_PANE": inside}, streams)
            output, errors = (each.getvalue().decode() for each in streams[1:])
        except TmuxError as error:
            status, output, errors = 1, "", str(error)
        assert (status, bool(errors)) == (int(fails), fails), errors
        return (errors if fails else output).removesuffix("\n")

    return call
