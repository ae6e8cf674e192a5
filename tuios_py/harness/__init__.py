"""Drive any terminal program through a real PTY and assert on its screen."""

from tuios_py.harness.crashes import Crash
from tuios_py.harness.errors import HarnessError, Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.expectations import expect
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.locators import Locator, Match
from tuios_py.harness.process import ExitStatus
from tuios_py.harness.screen import Cell, Cursor, Screen, Style
from tuios_py.harness.snapshots import expect_snapshot
from tuios_py.harness.terminal import Terminal

__all__ = [
    "Cell",
    "Crash",
    "Cursor",
    "ExitStatus",
    "HarnessError",
    "Locator",
    "Match",
    "Mismatch",
    "ProgramExited",
    "Screen",
    "ScreenImage",
    "Style",
    "Terminal",
    "WaitTimeout",
    "expect",
    "expect_snapshot",
]
