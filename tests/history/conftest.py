import pytest

from tuios_py.history.copy_mode import CopyMode
from tuios_py.history.view import View
from tuios_py.input import key_for
from tuios_py.vt import Terminal


@pytest.fixture
def view_of():
    def make(text, cols=20, rows=4, history=10_000):
        terminal = Terminal(cols, rows, history)
        terminal.feed(text.replace("\n", "\r\n").encode())
        return View(terminal)

    return make


@pytest.fixture
def press():
    """Presses keys, with chords between angle brackets, and returns the last copy."""

    def run(mode: CopyMode, keys):
        copied = None
        for index, part in enumerate(keys.replace(">", "<").split("<")):
            for name in [part] if index % 2 else part:
                copied = mode.press(key_for("space" if name == " " else name)).copied or copied
        return copied

    return run
