"""The layer of a Terminal that waits. Each wait wakes when the pump has moved something."""

import math
import re
import time
from collections import deque
from collections.abc import Callable
from typing import Self, TypeVar

from tuios_py.harness.crashes import SEARCHED_BYTES
from tuios_py.harness.errors import HarnessError, Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.process import ExitStatus, is_busy
from tuios_py.harness.searching import Search
from tuios_py.harness.trace import traced
from tuios_py.harness.view import View
from tuios_py.patterns import Pattern, compile_pattern

__tracebackhide__ = True

T = TypeVar("T")
# What a wait was for. Saying so can take work, which is done only if the wait fails.
Description = str | Callable[[], str]

_SYNCHRONIZED_OUTPUT = 2026
_INPUT_MODES = 1000, 1002, 1003, 2004
_SWITCH = re.compile(rb"\x1b\[\?(1049|100[023]|2004)([hl])")
_TIME_TO_LEAVE = 1.0
_LONGEST_FRAME = 1.0
# For the few things that the kernel changes without telling us.
_POLL_INTERVAL = 0.005
# A signal does not reliably wake a thread that waits for a lock.
_INTERRUPT_INTERVAL = 0.25


def soon() -> float:
    return time.perf_counter() + _POLL_INTERVAL


class Waits(View):
    @traced
    def wait_for(
        self,
        predicate: Callable[[Self], T | None],
        what: Description = "a condition",
        timeout: float | None = None,
    ) -> T:
        """Wait until `predicate(terminal)` is true, and return its value.

        It runs after each piece of output and now and then between, with the screen held still,
        but not halfway through a synchronized update. `what` names the condition if the wait fails.
        """
        return self._wait_on_screen(lambda: predicate(self), what, timeout)

    @traced
    def wait_for_text(self, text: str, timeout: float | None = None) -> None:
        self.wait_for_search(Search(text), timeout)

    @traced
    def wait_for_regex(self, pattern: str | Pattern, timeout: float | None = None) -> str:
        """Wait until `text` matches an RE2 pattern, and return what matched."""
        regex = compile_pattern(pattern) if isinstance(pattern, str) else pattern
        return self.wait_for_search(Search(regex), timeout)

    def wait_for_search(self, search: Search, timeout: float | None = None) -> str:
        def found() -> list[str]:
            return [] if (text := search.find(self)) is None else [text]

        with self._lock:
            try:
                return self._wait_on_screen(
                    found, lambda: f"{search}{search.closest(self)}", timeout
                )[0]
            except Mismatch as error:
                error.comparing(*search.closest_pair(self))
                raise

    @traced
    def wait_for_output(self, timeout: float | None = None) -> None:
        """Wait for output that is newer than the last input and the last wait, or for exit."""
        self._wait(
            lambda: self._pump.transcript.total > self._output_seen or self.exit_status,
            "output",
            timeout,
        )

    @traced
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

    @traced
    def wait_for_prompt(self, timeout: float | None = None) -> None:
        """Wait for an OSC 133 prompt that is newer than the last input."""
        facts = self._pump.transcript.facts
        self._wait(lambda: self._take_mark(facts().prompts), "an OSC 133 prompt", timeout)

    @traced
    def wait_for_command(self, timeout: float | None = None) -> int | None:
        """Wait for the OSC 133 end of a command, and return its exit code if the shell told."""
        facts = self._pump.transcript.facts
        return self._wait(
            lambda: self._take_mark(facts().commands), "an OSC 133 command end", timeout
        )[1]

    @traced
    def wait_for_exit(self, timeout: float | None = None) -> ExitStatus:
        self.end_was_judged = True
        return self._wait(lambda: self.exit_status, "the program to exit", timeout)

    @traced
    def wait_until_read(self, timeout: float | None = None) -> None:
        """Wait until the program has read all the input that it can, or has exited."""
        self._wait(
            lambda: self.exit_status or self._input_is_read(),
            "the program to read its input",
            timeout,
            recheck_at=soon,
        )

    @traced
    def wait_for_idle(self, quiet: float = 0.15, timeout: float | None = None) -> None:
        """Wait until the program has dealt with its input, or has exited.

        It has read all of it, `quiet` seconds have passed since, and it is neither waiting for a
        processor nor shutting down. So a loaded machine lengthens this wait, and an animation
        does not.
        """
        read_at = math.inf

        def idle() -> bool:
            nonlocal read_at
            now = time.perf_counter()
            read_at = min(read_at, now) if self._input_is_read() else math.inf
            if now < read_at + quiet or is_busy(self.pid):
                return False
            # Looking at the processes takes milliseconds, in which it may have begun to leave.
            return not (self._pump.is_behind() or self.is_leaving())

        self._wait(
            lambda: self.exit_status or idle(),
            "the program to come to rest",
            timeout,
            recheck_at=soon,
        )

    def is_leaving(self) -> bool:
        """Whether a full-screen program has just begun to give the terminal back.

        Textual sleeps for a few tenths of a second between that and its traceback.
        """
        with self._lock:
            if self.exit_status or time.perf_counter() > self.last_output_time + _TIME_TO_LEAVE:
                return False
            transcript = self._pump.transcript
            start = max(self._output_at_input, transcript.total - SEARCHED_BYTES)
            switches = _SWITCH.findall(transcript.between(start, transcript.total))
            if not switches or switches[-1][1] == b"h" or any(map(self.mode, _INPUT_MODES)):
                return False
            return self.mode(1049) or (b"1049", b"l") in switches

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
        deadline = time.perf_counter() + (self.timeout if timeout is None else timeout)
        frame_deadline = math.inf

        def between_frames() -> T | None:
            nonlocal frame_deadline
            now = time.perf_counter()
            if self.exit_status or not self.mode(_SYNCHRONIZED_OUTPUT):
                frame_deadline = math.inf
                return check()
            frame_deadline = min(frame_deadline, now + _LONGEST_FRAME, deadline)
            return check() if now >= frame_deadline else None

        return self._wait(between_frames, what, timeout, lambda: frame_deadline)

    def _wait(
        self,
        check: Callable[[], T | None],
        what: Description,
        timeout: float | None,
        recheck_at: Callable[[], float] = lambda: 0,
    ) -> T:
        """Block until the check passes, and count all output so far as seen."""
        with self._lock:
            result = self._block(check, what, timeout, recheck_at)
            self._output_seen = self._pump.transcript.total
            return result

    def _block(
        self,
        check: Callable[[], T | None],
        what: Description,
        timeout: float | None,
        recheck_at: Callable[[], float],
    ) -> T:
        """`recheck_at` tells when time alone may change the answer. The caller holds the lock."""
        pump, limit = self._pump, self.timeout if timeout is None else timeout
        deadline = time.perf_counter() + limit
        while True:
            if pump.fault:
                raise HarnessError(f"the emulator failed: {pump.fault!r}") from pump.fault
            now = time.perf_counter()
            if result := check():
                return result
            raise_if_interrupted()
            if pump.status or now >= deadline:
                break
            recheck = recheck_at()
            wake_at = recheck if now < recheck < deadline else deadline
            pump.changed.wait(min(wake_at - now, _INTERRUPT_INTERVAL))
        wanted = f"{what() if callable(what) else what}\n{self}"
        if pump.status:
            raise ProgramExited(f"the program ended while the test waited for {wanted}")
        raise WaitTimeout(f"waited {limit:.3g}s for {wanted}")
