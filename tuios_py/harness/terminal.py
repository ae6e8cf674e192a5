"""One program on one PTY: send it input, wait on its screen, and see what it leaves behind."""

import math
import os
import secrets
import shlex
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

import psutil
from wcwidth import wcswidth

from tuios_py.harness.emulators import DEFAULT_EMULATOR, create_emulator
from tuios_py.harness.errors import HarnessError, LineTooLong, ProgramExited, WaitTimeout
from tuios_py.harness.keys import encode_key
from tuios_py.harness.matching import Pattern, closest_line, compile_pattern
from tuios_py.harness.modes import DIRTY_MODES
from tuios_py.harness.mouse import encode_mouse
from tuios_py.harness.process import (
    ExitStatus,
    StrPath,
    end_processes,
    has_variable,
    is_busy,
    spawn,
)
from tuios_py.harness.pump import Pump
from tuios_py.harness.screen import Cell, Cursor, Screen, framed
from tuios_py.harness.tty import LONGEST_LINE, Pty
from tuios_py.harness.waiter import Description, soon, wait

T = TypeVar("T")

LARGEST_SIDE = 10_000
_MOST_CELLS = 4_000_000
PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
_MARKER = "TUITEST_TERMINAL"
_SYNCHRONIZED_OUTPUT = 2026
_LONGEST_FRAME = 1.0
_TIME_TO_GO_RAW = 1.0


class Terminal:
    """A program running on a PTY of its own, with an emulator for a screen.

    Its output is read and its queries are answered in the background until `close`.
    """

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
        _check_size(*size)
        self.argv = [os.fspath(word) for word in argv]
        self.size = size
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
        try:
            self._process = spawn(self.argv, self._pty.slave, environment, cwd)
        except HarnessError:
            self._pty.close()
            raise
        self._pump = Pump(self._pty.master, self._process, self._emulator, on_output)
        self._lock = self._pump.changed
        self._last_input = time.perf_counter()
        # How much output there had been at the last input, and at the last input or wait.
        self._output_at_input = self._output_seen = 0
        self._final_termios: list[str] | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __str__(self) -> str:
        with self._lock:
            state = self.exit_status or "is running"
            return f"{shlex.join(self.argv)} {state}\n{framed(self.lines, self.size[0])}"

    # The screen

    @property
    def lines(self) -> list[str]:
        """Every row's text, without trailing blanks."""
        with self._lock:
            return self._emulator.lines()

    @property
    def text(self) -> str:
        """The rows joined by newlines, without the empty ones at the end."""
        return "\n".join(self.lines).rstrip("\n")

    def line(self, y: int) -> str:
        with self._lock:
            return self._emulator.line(range(self.size[1])[y])

    def row(self, y: int) -> list[Cell]:
        with self._lock:
            return self._emulator.row(range(self.size[1])[y])

    def cell(self, x: int, y: int) -> Cell:
        return self.row(y)[x]

    def find(self, text: str) -> tuple[int, int] | None:
        """The column and row where `text` first appears."""
        for y, line in enumerate(self.lines):
            if text in line:
                return wcswidth(line[: line.index(text)]), y
        return None

    def screen(self) -> Screen:
        with self._lock:
            return Screen(tuple(tuple(self.row(y)) for y in range(self.size[1])), self.cursor)

    @property
    def cursor(self) -> Cursor:
        with self._lock:
            shape = self._pump.transcript.facts().cursor_shape
            return Cursor(*self._emulator.cursor(), self.mode(25), shape)

    @property
    def title(self) -> str:
        with self._lock:
            return self._emulator.title()

    def mode(self, number: int) -> bool:
        """Whether a DEC private mode is set, such as 1049 or 2004."""
        with self._lock:
            return self._emulator.mode(number)

    @property
    def kitty_flags(self) -> int:
        with self._lock:
            return self._emulator.kitty_flags()

    @property
    def modify_other_keys(self) -> int:
        with self._lock:
            return self._pump.transcript.facts().modify_other_keys

    @property
    def output(self) -> bytes:
        """The bytes that the program wrote; of a flood, at least the last 64 MiB."""
        with self._lock:
            return bytes(self._pump.transcript.data)

    @property
    def last_output_time(self) -> float:
        """When output was last read, on the clock of `time.perf_counter`."""
        return self._pump.last_output

    # Input

    def send(self, data: bytes | str) -> None:
        """Send exact bytes, and return once the kernel has taken them all."""
        data = data.encode(errors="surrogateescape") if isinstance(data, str) else data
        with self._lock:
            self._note_input()
            self._wait_until_it_fits(data)
            self._pump.write(data)
            while self._pump.unsent:
                self._wait_until_some_input_is_taken()

    def type(self, text: str) -> None:
        self.send(text)

    def press(self, *keys: str) -> None:
        """Press keys in turn: `press("Ctrl+b", "c", "Enter")`."""
        self.send(b"".join(map(encode_key, keys)))

    def paste(self, text: bytes | str) -> None:
        """Send a bracketed paste, whether or not the program asked for the brackets."""
        self.send(PASTE_START + (text.encode() if isinstance(text, str) else text) + PASTE_END)

    def focus(self, focused: bool = True) -> None:
        self.send(b"\x1b[I" if focused else b"\x1b[O")

    def mouse(self, action: str, button: str, x: int, y: int, *options: str) -> None:
        """Send one event: `mouse("Press", "WheelUp", 3, 4, "Ctrl")`."""
        self.send(encode_mouse(action, button, x, y, options))

    def click(self, x: int, y: int, button: str = "Left") -> None:
        self.mouse("Press", button, x, y)
        self.mouse("Release", button, x, y)

    def drag(self, start: tuple[int, int], end: tuple[int, int], button: str = "Left") -> None:
        self.mouse("Press", button, *start)
        self.mouse("Drag", button, *end)
        self.mouse("Release", button, *end)

    def resize(self, cols: int, rows: int) -> None:
        _check_size(cols, rows)
        with self._lock:
            self._note_input()
            report = self._emulator.resize(cols, rows)
            self.size = cols, rows
            self._pty.resize(cols, rows)
            self._pump.write(report)

    def _note_input(self) -> None:
        if self._final_termios is not None:
            raise HarnessError("this terminal is closed")
        self._last_input = time.perf_counter()
        self._output_at_input = self._output_seen = self._pump.transcript.total

    def _wait_until_it_fits(self, data: bytes) -> None:
        """A program that has only just started may be about to leave canonical mode."""
        try:
            self._wait(lambda: self.exit_status or self._pty.admit(data), "", _TIME_TO_GO_RAW, soon)
        except WaitTimeout:
            raise LineTooLong(
                f"the terminal is in canonical mode, where the kernel cuts a line after "
                f"{LONGEST_LINE} bytes; send shorter lines, or first wait until the program has "
                f"gone raw\n{self}"
            ) from None

    def _wait_until_some_input_is_taken(self) -> None:
        pump, written = self._pump, self._pump.written
        try:
            what = f"the program to read its input ({len(pump.unsent)} bytes are unsent)"
            wait(pump, lambda: pump.written > written, what, self.timeout, soon, self)
        except (ProgramExited, WaitTimeout):
            pump.unsent.clear()
            raise

    # Waits

    def wait_for(
        self,
        predicate: Callable[[Self], T | None],
        what: Description = "a condition",
        timeout: float | None = None,
    ) -> T:
        """Wait until `predicate(terminal)` is true, and return its value.

        It runs after each piece of output, with the screen held still, but not halfway
        through a synchronized update. `what` names the condition if the wait fails.
        """
        return self._wait_on_screen(lambda: predicate(self), what, timeout)

    def wait_for_text(self, text: str, timeout: float | None = None) -> None:
        self._wait_on_screen(
            lambda: text in "\n".join(self.lines) or self._ends_a_line(text),
            lambda: repr(text) + closest_line(text, self.lines),
            timeout,
        )

    def _ends_a_line(self, text: str) -> bool:
        """Lines have lost their trailing blanks, but a prompt such as `$ ` ends in one."""
        stem = text.rstrip(" ")
        return stem != text and any(line.endswith(stem) for line in self.lines)

    def wait_for_regex(self, pattern: str | Pattern, timeout: float | None = None) -> str:
        """Wait until `text` matches an RE2 pattern, and return what matched."""
        regex = compile_pattern(pattern) if isinstance(pattern, str) else pattern
        found = self._wait_on_screen(
            lambda: regex.search(self.text),
            lambda: f"/{regex.pattern}/" + closest_line(regex, self.lines),
            timeout,
        )
        return found.group()

    def wait_for_output(self, timeout: float | None = None) -> None:
        """Wait for output that is newer than the last input and the last wait, or for exit."""
        self._wait(
            lambda: self._pump.transcript.total > self._output_seen or self.exit_status,
            "output",
            timeout,
        )

    def wait_for_stable(self, quiet: float = 0.15, timeout: float | None = None) -> None:
        """Wait until there was neither output nor input for `quiet` seconds, or for exit."""

        def quiet_at() -> float:
            return max(self._pump.last_output, self._last_input) + quiet

        self._wait(
            lambda: time.perf_counter() >= quiet_at() or self.exit_status,
            f"{quiet:g}s without output",
            timeout,
            recheck_at=quiet_at,
        )

    def wait_for_prompt(self, timeout: float | None = None) -> None:
        """Wait for an OSC 133 prompt that is newer than the last input."""
        facts = self._pump.transcript.facts
        self._wait(lambda: self._take_mark(facts().prompts), "an OSC 133 prompt", timeout)

    def wait_for_command(self, timeout: float | None = None) -> int | None:
        """Wait for the OSC 133 end of a command, and return its exit code if the shell told."""
        facts = self._pump.transcript.facts
        return self._wait(
            lambda: self._take_mark(facts().commands), "an OSC 133 command end", timeout
        )[1]

    def wait_for_exit(self, timeout: float | None = None) -> ExitStatus:
        return self._wait(lambda: self.exit_status, "the program to exit", timeout)

    def wait_until_read(self, timeout: float | None = None) -> None:
        """Wait until the program has read all the input that it can, or has exited."""
        self._wait(
            lambda: self.exit_status or self._input_is_read(),
            "the program to read its input",
            timeout,
            recheck_at=soon,
        )

    def wait_for_idle(self, quiet: float = 0.15, timeout: float | None = None) -> None:
        """Wait until the program has dealt with its input, or has exited.

        It has read all of it, `quiet` seconds have passed since, and it is not waiting for a
        processor. So a loaded machine lengthens this wait, and an animation does not.
        """
        read_at = math.inf

        def idle() -> bool:
            nonlocal read_at
            now = time.perf_counter()
            read_at = min(read_at, now) if self._input_is_read() else math.inf
            return now >= read_at + quiet and not is_busy(self.pid)

        self._wait(
            lambda: self.exit_status or idle(),
            "the program to come to rest",
            timeout,
            recheck_at=soon,
        )

    def _input_is_read(self) -> bool:
        hung_up = self._final_termios is not None
        return hung_up or not (self._pump.unsent or self._pty.unread_input())

    def _take_mark(self, marks: deque[tuple[int, int | None]]) -> tuple[int, int | None] | None:
        while marks:
            if (mark := marks.popleft())[0] > self._output_at_input:
                return mark
        return None

    def _wait_on_screen(
        self, check: Callable[[], T | None], what: Description, timeout: float | None
    ) -> T:
        limit = self.timeout if timeout is None else timeout
        patience_ends = time.perf_counter() + min(_LONGEST_FRAME, limit)

        def between_frames() -> T | None:
            drawing = self.mode(_SYNCHRONIZED_OUTPUT) and not self.exit_status
            return None if drawing and time.perf_counter() < patience_ends else check()

        return self._wait(between_frames, what, timeout, lambda: patience_ends)

    def _wait(
        self,
        check: Callable[[], T | None],
        what: Description,
        timeout: float | None,
        recheck_at: Callable[[], float] = lambda: 0,
    ) -> T:
        with self._lock:
            limit = self.timeout if timeout is None else timeout
            result = wait(self._pump, check, what, limit, recheck_at, self)
            self._output_seen = self._pump.transcript.total
            return result

    # The process

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def exit_status(self) -> ExitStatus | None:
        """None while the program runs. Once it is set, the screen shows all the output."""
        return self._pump.status

    def signal(self, number: int) -> None:
        self._process.send_signal(number)

    def dirty_modes(self) -> list[str]:
        """What the program has switched that would trouble the next one."""
        with self._lock:
            dirty = [
                f"{name} (mode {number})"
                for number, (harmful, name) in DIRTY_MODES.items()
                if self.mode(number) == harmful
            ]
            others = {
                "kitty keyboard flags": self.kitty_flags,
                "modifyOtherKeys": self.modify_other_keys,
                # Programs cannot ask for the shape, so many restore a block, not the default.
                "cursor shape": self.cursor.shape > 2,
            }
        return dirty + [name for name, changed in others.items() if changed]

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

    def hang_up(self) -> None:
        """Close the PTY under the program, as closing a terminal's window does."""
        if self._final_termios is None:
            self._final_termios = self._pty.changed_flags()
            self._pump.stop()
            self._pty.close()

    def close(self) -> None:
        """Kill the program and all that it started. The screen stays readable."""
        if not self._closed:
            self._closed = True
            end_processes(self._is_ours, descendants=not self._spare_daemons)
            self.hang_up()
            self._pump.join()

    def _is_ours(self, process: psutil.Process) -> bool:
        if os.getsid(process.pid) == self.pid:
            # Once our program is gone, a process with its number is a stranger.
            return self._process.returncode is None or not psutil.pid_exists(self.pid)
        return not self._spare_daemons and has_variable(process, _MARKER, self._token)


def _check_size(cols: int, rows: int) -> None:
    if not (1 <= cols <= LARGEST_SIDE and 1 <= rows <= LARGEST_SIDE):
        raise ValueError(f"a terminal has 1 to {LARGEST_SIDE} columns and rows, not {cols}x{rows}")
    if cols * rows > _MOST_CELLS:
        raise HarnessError(f"a terminal has at most {_MOST_CELLS:,} cells, not {cols}x{rows}")
