"""The bottom layer of a Terminal: a program on a PTY, from its start to its end."""

import atexit
import os
import secrets
import shlex
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

import psutil

from tuios_py.harness.crashes import SEARCHED_BYTES, Crash, find_crash
from tuios_py.harness.emulators import DEFAULT_EMULATOR, create_emulator
from tuios_py.harness.errors import HarnessError
from tuios_py.harness.process import (
    ExitStatus,
    StrPath,
    end_processes,
    environment_of,
    has_variable,
    spawn,
)
from tuios_py.harness.pump import Pump
from tuios_py.harness.trace import Trace, traced
from tuios_py.harness.tty import LONGEST_LINE, Pty

__tracebackhide__ = True

LARGEST_SIDE = 10_000
_MOST_CELLS = 4_000_000
_MARKER = "TUITEST_TERMINAL"

_unclosed: set[str] = set()


@atexit.register
def _end_unclosed() -> None:
    """Kill programs that nobody closed, as when an interrupt came inside `Terminal(...)`."""
    if _unclosed:
        end_processes(lambda process: environment_of(process).get(_MARKER) in _unclosed)


class Program:
    step_prefix = ""

    def __init__(
        self,
        argv: Sequence[StrPath],
        *,
        size: tuple[int, int] = (80, 24),
        env: Mapping[str, str] | None = None,
        cwd: StrPath | None = None,
        term: str = "xterm-256color",
        emulator: str = DEFAULT_EMULATOR,
        timeout: float = 5.0,
        kernel_termios: bool = False,
        spare_daemons: bool = False,
        on_output: Callable[[bytes], object] | None = None,
    ) -> None:
        """Start `argv` with PATH, HOME, LANG=C.UTF-8, TERM and `env` for an environment.

        `kernel_termios` leaves echo, signals and flow control on, as a shell expects.
        `spare_daemons` lets processes that left the terminal's session outlive `close`.
        """
        if isinstance(argv, str):
            raise TypeError(f"argv is a list of words, such as {shlex.split(argv)}")
        check_size(*size)
        self.argv = [os.fspath(word) for word in argv]
        self.size = size
        # repr shows a pasted no-break space, and keeps an escape off the reader's terminal.
        words = [shlex.quote(word) if word.isprintable() else repr(word) for word in self.argv]
        self.trace = Trace(" ".join(words), size, emulator)
        self.timeout = timeout
        self._spare_daemons = spare_daemons
        self._token = secrets.token_hex(8)
        environment = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(Path.home()),
            "LANG": "C.UTF-8",
            "TERM": term,
            **(env or {}),
            _MARKER: self._token,
        }
        self._emulator = create_emulator(emulator, *size)
        self._pty = Pty(*size, kernel_defaults=kernel_termios)
        if not spare_daemons:
            _unclosed.add(self._token)
        try:
            with self.trace.step(f"start {self.trace.command}"):
                self._process = spawn(self.argv, self._pty.slave, environment, cwd)
        except HarnessError:
            _unclosed.discard(self._token)
            self._pty.close()
            raise
        self._pump = Pump(
            self._pty.master, self._process, self._emulator, self.trace.transcript, on_output
        )
        self._lock = self._pump.changed
        self._last_input = time.perf_counter()
        # How much output there had been at the last input, and at the last input or wait.
        self._output_at_input = self._output_seen = 0
        # For each recent input, how much had been sent before it, and how much output there was.
        self._inputs: deque[tuple[int, int]] = deque(maxlen=10_000)
        self._final_unread: int | None = None
        self._final_termios: list[str] | None = None
        self._closed = False
        # Whether the test has asked how the program ended.
        self.end_was_judged = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def exit_status(self) -> ExitStatus | None:
        """None while the program runs. Once it is set, the screen shows all the output."""
        return self._pump.status

    def crash(self) -> Crash | None:
        """The traceback, panic or stack that the program left as it exited, whatever its status.

        None while it runs, and for one that went on to read input and then exited with 0.
        """
        with self._lock:
            if not (status := self.exit_status):
                return None
            self.end_was_judged = True
            start = 0 if status.code != 0 else self._output_at_last_read_input()
            transcript = self._pump.transcript
            start = max(start, transcript.total - SEARCHED_BYTES)
            return find_crash(transcript.between(start, transcript.total), failed=status.code != 0)

    def _output_at_last_read_input(self) -> int:
        unread = self._pty.abandoned_input() if self._final_unread is None else self._final_unread
        # The kernel counts no further than a full queue, so then assume that nothing was read.
        read = self._pump.written - unread if unread < LONGEST_LINE else 0
        return next((output for sent, output in reversed(self._inputs) if sent < read), 0)

    @traced
    def signal(self, number: int) -> None:
        self._process.send_signal(number)

    @property
    def output(self) -> bytes:
        """The bytes that the program wrote; of a flood, at least the last 64 MiB."""
        with self._lock:
            return bytes(self._pump.transcript.data)

    @property
    def last_output_time(self) -> float:
        """When output was last read, on the clock of `time.perf_counter`."""
        return self._pump.last_output

    def dirty_termios(self) -> list[str]:
        """The termios flags that differ from the start, as stty names them: `-icanon`."""
        return self._pty.changed_flags() if self._final_termios is None else self._final_termios

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop reading the PTY, as a frozen terminal or a stalled connection does."""
        self._pump.pause(True)
        try:
            yield
        finally:
            self._pump.pause(False)

    def frozen(self) -> AbstractContextManager[object]:
        """Hold the screen still, so that all that is read in the block is of one moment."""
        return self._lock

    @traced
    def hang_up(self) -> None:
        """Close the PTY under the program, as closing a terminal's window does."""
        self._close_pty()

    def _close_pty(self) -> None:
        if self._final_termios is None:
            self._final_termios = self._pty.changed_flags()
            self._pump.stop()
            self._final_unread = self._pty.abandoned_input() if self.exit_status else 0
            self._pty.close()

    def close(self) -> None:
        """Kill the program and all that it started. The screen stays readable."""
        if not self._closed:
            self._closed = True
            self.trace.ended = time.perf_counter()
            end_processes(self._is_ours, descendants=not self._spare_daemons)
            _unclosed.discard(self._token)
            self._close_pty()
            self._pump.join()

    def _is_ours(self, process: psutil.Process) -> bool:
        if os.getsid(process.pid) == self.pid:
            # Once our program has been reaped, an unrelated process may reuse its id.
            return self._process.returncode is None or not psutil.pid_exists(self.pid)
        return not self._spare_daemons and has_variable(process, _MARKER, self._token)


def check_size(cols: int, rows: int) -> None:
    if not (1 <= cols <= LARGEST_SIDE and 1 <= rows <= LARGEST_SIDE):
        raise ValueError(f"a terminal has 1 to {LARGEST_SIDE} columns and rows, not {cols}x{rows}")
    if cols * rows > _MOST_CELLS:
        raise HarnessError(f"a terminal has at most {_MOST_CELLS:,} cells, not {cols}x{rows}")
