"""The programs that the fuzzers' checks rest on."""

import sys
from pathlib import Path

import pytest

from tuios_py.harness import Terminal

ROOT = Path(__file__).parents[2]
# A signal that another thread takes interrupts no wait, like one that comes just before it.
UNINTERRUPTED = """
import runpy, signal, sys, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
runpy.run_path(sys.argv[1], run_name="__main__")
"""


@pytest.mark.parametrize(
    ("program", "keys", "before", "after"),
    [
        ("tests/fuzz/tui/notepad.py", ["x"], "x\nREADY", "x\nREA"),
        ("e2e/fuzz/pane.py", ["Shift+F12", "x"], "2~x", ">"),
    ],
)
def test_a_resize_is_answered_though_its_signal_interrupts_nothing(program, keys, before, after):
    with Terminal([sys.executable, "-c", UNINTERRUPTED, ROOT / program], timeout=20) as terminal:
        terminal.wait_for_output()
        terminal.press(*keys)
        terminal.wait_for_text(before)
        terminal.wait_for_idle()
        terminal.resize(3, 24)
        terminal.wait_for_output()
        terminal.wait_for(lambda terminal: terminal.text.rstrip() == after)
