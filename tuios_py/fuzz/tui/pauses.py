"""Wait until a program has finished answering its input, and no longer."""

# Paths are strings here, since /proc is read a hundred times a second.
# ruff: noqa: PTH123, PTH208

import os
import sys
import time
from contextlib import suppress

from tuios_py.harness import Terminal, WaitTimeout
from tuios_py.harness.interrupts import sleep

_POLL = 0.006
# Longer than the 1/60 s for which a toolkit may put off a repaint.
_QUIET_POLLS = 4
# An animation never falls quiet. This is about as long as a tape's own pause gives it.
_MOST_IDLE_POLLS = 25
# Running, waiting for a disk, or dead and about to be reported so.
_BUSY, _DEAD = (b"R", b"D"), b"Z"


class Pauses:
    """The pauses of one run. Only time in which the program sleeps counts, so that a busy machine
    changes no outcome."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._root = str(terminal.pid)
        self._family = {self._root}
        self._listed: set[str] = set()

    def wait(self, timeout: float) -> None:
        terminal, deadline = self._terminal, time.monotonic() + timeout
        quiet = idle = 0
        last_output = terminal.last_output_time
        while (quiet < _QUIET_POLLS and idle < _MOST_IDLE_POLLS) or terminal.is_leaving():
            if terminal.exit_status or time.monotonic() > deadline:
                return
            sleep(_POLL)
            is_idle = has_read_all(terminal) and not self._is_busy()
            idle += is_idle
            quiet = quiet + 1 if is_idle and terminal.last_output_time == last_output else 0
            last_output = terminal.last_output_time

    def _is_busy(self) -> bool:
        """The harness's own test reads about every process on the machine, each time."""
        if sys.platform != "linux":
            return False
        if any(map(self._has_work, self._family)):
            return True
        listed = set(filter(str.isdigit, os.listdir("/proc")))
        for pid in sorted(listed - self._listed, key=int):
            with suppress(OSError, IndexError):
                if _status(f"/proc/{pid}")[1].decode() in self._family:
                    self._family.add(pid)
        born = self._family - self._listed
        self._listed = listed
        self._family &= listed | {self._root}
        return any(map(self._has_work, born))

    def _has_work(self, pid: str) -> bool:
        try:
            states = {
                _status(f"/proc/{pid}/task/{each}")[0] for each in os.listdir(f"/proc/{pid}/task")
            }
        except (OSError, IndexError):
            return pid == self._root
        return not states.isdisjoint(_BUSY) or (pid == self._root and states == {_DEAD})


def _status(folder: str) -> list[bytes]:
    """The fields of `stat` after the name: the state, the parent, and the rest."""
    with open(f"{folder}/stat", "rb", buffering=0) as file:
        return file.read(512).rpartition(b")")[2].split(maxsplit=2)


def has_read_all(terminal: Terminal) -> bool:
    try:
        terminal.wait_until_read(timeout=0)
    except WaitTimeout:
        return False
    return True
