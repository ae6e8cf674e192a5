"""Continues a program that suspends itself with no shell above it to bring it back.

The kernel discards SIGTSTP for a pane's first process group, so nothing stops and nobody is told.
Yet a program such as Neovim gives the terminal back and waits for a SIGCONT.
"""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress

import psutil

from tuios_py.panes.pty import Pty

# It may be slow to get as far as waiting.
_DELAYS = (0.1, 0.4, 1.5, 5.0)


class Suspension:
    def __init__(self, pid: int, pty: Pty, is_busy: Callable[[], bool]) -> None:
        """`is_busy` says whether the pane runs anything but a shell at its prompt."""
        self._pid, self._pty, self._is_busy = pid, pty, is_busy
        self._next: asyncio.TimerHandle | None = None
        self._by_key = False

    def expect(self, by_key: bool) -> None:
        """After Ctrl+Z, or after the program has left the alternate screen, as for `:suspend`."""
        if self._pty.foreground_group == self._pid:
            self._by_key = by_key or (self._by_key and self._next is not None)
            if self._next:
                self._next.cancel()
            self._check_later(_DELAYS)

    def _check_later(self, delays: tuple[float, ...]) -> None:
        loop = asyncio.get_running_loop()
        self._next = loop.call_later(delays[0], self._check, delays[1:]) if delays else None

    def _check(self, delays: tuple[float, ...]) -> None:
        if self._pty.foreground_group != self._pid or not self._is_busy():
            self._next = None
            return
        with suppress(OSError, psutil.Error):
            if self._is_waiting():
                os.killpg(self._pid, signal.SIGCONT)
        self._check_later(delays)

    def _is_waiting(self) -> bool:
        process = psutil.Process(self._pid)
        if process.status() == psutil.STATUS_STOPPED:
            return True
        # Vim also leaves the screen to run a command, and on SIGCONT would take the keys from it.
        has_company = any(os.getpgid(child.pid) == self._pid for child in process.children())
        return self._pty.reads_lines and (self._by_key or not has_company)
