"""Starting programs on new PTYs, and learning how they ended."""

import asyncio
import fcntl
import os
import signal
import struct
import subprocess
import termios
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tuios_py.errors import TuiosError

# The termios module has this name only from Python 3.13 on.
_IUTF8 = getattr(termios, "IUTF8", 0x4000)


@dataclass(frozen=True)
class Program:
    argv: Sequence[str]
    cwd: str
    environment: Mapping[str, str]


@dataclass(frozen=True)
class Child:
    pid: int
    master: int
    tty: str


class Children:
    """Reaps every program that it started, even one whose pane closed long ago."""

    def __init__(self) -> None:
        self._waiting: dict[subprocess.Popen[bytes], Callable[[int], None]] = {}
        self._reaped = asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGCHLD, self._reap)

    def spawn(
        self, program: Program, cols: int, rows: int, on_exit: Callable[[int], None]
    ) -> Child:
        """`on_exit` gets the exit code, or minus the number of the signal."""
        try:
            master, slave = os.openpty()
        except OSError as error:
            raise TuiosError(f"No PTY is free: {error.strerror}.", "Close some windows.") from None
        try:
            _prepare(slave, cols, rows)
            tty = os.ttyname(slave)
            process = subprocess.Popen(
                program.argv,
                cwd=program.cwd,
                env=program.environment,
                stdin=slave,
                stdout=slave,
                stderr=slave,
                start_new_session=True,
                preexec_fn=_take_terminal,
            )
        except BaseException:
            os.close(master)
            raise
        finally:
            os.close(slave)
        self._waiting[process] = on_exit
        return Child(process.pid, master, tty)

    async def gone(self, patience: float) -> None:
        """Wait until all have ended, but not for one that ignores its hangup."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while self._waiting:
                    self._reaped.clear()
                    await self._reaped.wait()

    def _reap(self) -> None:
        self._reaped.set()
        for process in [process for process in self._waiting if process.poll() is not None]:
            asyncio.get_running_loop().call_soon(self._waiting.pop(process), process.returncode)


def set_size(terminal: int, cols: int, rows: int) -> None:
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, cols, 0, 0))


def _prepare(slave: int, cols: int, rows: int) -> None:
    attributes = termios.tcgetattr(slave)
    attributes[0] |= _IUTF8  # so that Backspace in cooked mode erases a whole character
    termios.tcsetattr(slave, termios.TCSANOW, attributes)
    set_size(slave, cols, rows)


def _take_terminal() -> None:
    """Runs in the child. Ignored and blocked signals would outlive exec."""
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
