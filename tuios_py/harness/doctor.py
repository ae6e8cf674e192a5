"""Checks that terminal tests can run on this machine."""

import curses
import os
import platform
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tuios_py.harness.emulators import DEFAULT_EMULATOR, EMULATORS, create_emulator
from tuios_py.harness.errors import HarnessError
from tuios_py.harness.terminal import Terminal


class Check(NamedTuple):
    name: str
    status: str
    detail: str
    hint: str = ""


def _platform() -> str:
    if sys.platform not in ("linux", "darwin"):
        raise HarnessError(f"{sys.platform} is untested")
    return f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"


def _pty() -> str:
    with Terminal(["stty", "size"], size=(80, 24)) as terminal:
        terminal.wait_for_text("24 80")
    return "a program ran on a PTY and saw its size"


def _terminfo() -> str:
    with Path(os.devnull).open() as nowhere:
        curses.setupterm("xterm-256color", nowhere.fileno())
    return "xterm-256color is installed"


def _emulator(name: str) -> str:
    if create_emulator(name, 9, 2).feed("\x1b[2;1H界\x1b[6n".encode()) != b"\x1b[2;3R":
        raise HarnessError("it gave a wrong answer to a cursor query")
    return "draws and answers queries"


def _temporary_folder() -> str:
    with tempfile.TemporaryFile():
        return f"{tempfile.gettempdir()} is writable"


def _processors() -> str:
    if (count := os.cpu_count() or 1) < 2:
        raise HarnessError("the harness and the program share one processor")
    return f"{count} processors"


# Each check, with the status and the hint that its failure gets.
_CHECKS: dict[str, tuple[Callable[[], str], str, str]] = {
    "platform": (_platform, "warn", "Linux and macOS are supported"),
    "pty": (_pty, "fail", "in a container, mount /dev/pts"),
    "terminfo": (_terminfo, "warn", "install ncurses' terminal database, or pass --term"),
    **{
        f"emulator {name}": (
            partial(_emulator, name),
            "fail" if name == DEFAULT_EMULATOR else "warn",
            f"--emulator {name} will not work",
        )
        for name in EMULATORS
    },
    "tempdir": (_temporary_folder, "warn", "set TMPDIR to a folder that you can write"),
    "cpu": (_processors, "warn", "give waits more time with --timeout"),
}


def run_checks() -> list[Check]:
    checks = []
    for name, (check, status, hint) in _CHECKS.items():
        try:
            checks.append(Check(name, "ok", check()))
        except (HarnessError, AssertionError, OSError, curses.error) as error:
            checks.append(Check(name, status, str(error).partition("\n")[0], hint))
    return checks
