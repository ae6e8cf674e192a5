"""Turn a session at the keyboard into a tape whose waits replace the user's pauses."""

import math
import re
import time
from dataclasses import replace
from pathlib import Path

from tuios_py.harness.emulators import CELL_HEIGHT, CELL_WIDTH
from tuios_py.harness.errors import WaitTimeout
from tuios_py.harness.modes import NO_MODES
from tuios_py.harness.screen import Screen
from tuios_py.harness.snapshots import Selection, write_golden
from tuios_py.harness.tape.checks import ExpectExit, ExpectNoCrash, WaitIdle, WaitOutput, WaitStable
from tuios_py.harness.tape.decode import decode_input
from tuios_py.harness.tape.expectations import MODES, ExpectMode, Snapshot
from tuios_py.harness.tape.inputs import Input, Resize
from tuios_py.harness.tape.parser import Tape
from tuios_py.harness.tape.player import TapeCommand
from tuios_py.harness.tape.progress import find_progress_check
from tuios_py.harness.tape.setup import Sleep
from tuios_py.harness.terminal import Terminal

_CLOCK = r"\d\d?:\d\d(:\d\d)?"
# A step that took longer than this gets a timeout of its own, of several times what it took.
_SLOW_STEP, _TIMEOUT_FACTOR = 1.0, 5
_LONGEST_TIMEOUT = 60
_IDLE_TIMEOUT = 0.1
_PIXEL_REPORTS = 1016
_SGR_REPORT = re.compile(rb"\x1b\[<(\d{1,3});(\d{1,4});(\d{1,4})(?=[Mm])")


class Recorder:
    """Sends input to a terminal and adds to `tape` what it takes to do the same again."""

    def __init__(
        self, terminal: Terminal, tape: Tape, quiet: float, idle_sleep: float, goldens: Path | None
    ) -> None:
        self._terminal, self._tape = terminal, tape
        self._quiet, self._idle_sleep, self._goldens = quiet, idle_sleep, goldens
        self._input = bytearray()
        self._last_input = terminal.trace.started
        self._last_screen: Screen | None = None
        # The modes in which the pending input was sent, and those that the tape has waited for.
        self._modes = self._checked_modes = NO_MODES
        self._text, self._text_changed_at = "", terminal.trace.started
        self._started = self._has_been_idle = False
        self._snapshots = 0

    def watch(self) -> None:
        """Call this often. A blinking cursor is output too, so only the text shows a change."""
        with self._terminal.frozen():
            if (text := self._terminal.text) != self._text:
                self._text, self._text_changed_at = text, self._terminal.last_output_time

    def send(self, data: bytes) -> None:
        self._account_for_pause(data)
        if (modes := self._terminal.input_modes) != self._modes:
            self._add()
            self._modes = modes
        if modes.mouse_format == _PIXEL_REPORTS:
            data = _SGR_REPORT.sub(_in_pixels, data)
        self._input += data
        self._terminal.send(data)

    def resize(self, cols: int, rows: int) -> None:
        self._account_for_pause()
        self._add(Resize(cols, rows))
        self._terminal.resize(cols, rows)

    def finish(self) -> None:
        if status := self._terminal.exit_status:
            timeout = _timeout_for(time.perf_counter() - self._last_input)
            # A Textual app exits with 0 even when it crashes. That tape fails until it is fixed.
            if status.code == 0 and self._terminal.crash():
                self._add(ExpectNoCrash())
                return
            self._add(ExpectExit(-1 if status.code is None else status.code, timeout))
            if status.code == 0:
                self._add(ExpectNoCrash())
            self._snapshot(None)
        else:
            self._wait_for_screen()
            self._add()

    def _add(self, *commands: TapeCommand) -> None:
        inputs = decode_input(bytes(self._input), self._modes)
        self._input.clear()
        self._tape += [*self._mode_checks(inputs), *inputs, *commands]

    def _mode_checks(self, inputs: list[Input]) -> list[TapeCommand]:
        """A named key is the same bytes again only once the program has set the same modes."""
        checks: list[TapeCommand] = []
        sent = [each.encode(self._modes) for each in inputs]
        for name, field in MODES.items():
            now, checked = getattr(self._modes, field), getattr(self._checked_modes, field)
            without = replace(self._modes, **{field: checked})
            if now != checked and [each.encode(without) for each in inputs] != sent:
                checks.append(ExpectMode(name, now))
                self._checked_modes = replace(self._checked_modes, **{field: now})
        return checks

    def _account_for_pause(self, coming: bytes = b"") -> None:
        pause = time.perf_counter() - self._last_input
        after_escape = self._input.endswith(b"\x1b")
        if not self._started or (pause >= self._quiet and not self._is_mid_word(coming)):
            drew = self._wait_for_screen()
            if not drew and 0 < self._idle_sleep <= pause:
                self._add(Sleep(round(pause, 3)))
        # With no gap after it, Esc and the next key would be read as one chord.
        if after_escape and self._input and pause > 0.01:
            self._add(WaitIdle() if self._has_been_idle else WaitStable())
        self._started, self._last_input = True, time.perf_counter()

    def _is_mid_word(self, coming: bytes) -> bool:
        """Whether text is being typed and echoed, which needs no wait after each letter."""
        x, y, *_ = self._terminal.cursor
        echo = "".join(cell.text for cell in self._terminal.row(y)[:x]).encode()
        return bool(coming >= b" " and self._input and echo.endswith(self._input[-1:]))

    def _becomes_idle(self) -> bool:
        try:
            self._terminal.wait_for_idle(0, timeout=_IDLE_TIMEOUT)
        except WaitTimeout:
            return False
        self._has_been_idle = True
        return True

    def _wait_for_screen(self) -> bool:
        """Add a wait for what the program has drawn since the last input, if it drew anything."""
        # A program that spins is never idle, and its tape must not wait for it to be.
        terminal, is_idle = self._terminal, self._becomes_idle() or not self._has_been_idle
        with terminal.frozen():
            self.watch()
            screen, delay = terminal.screen(), terminal.last_output_time - self._last_input
            before, self._last_screen = self._last_screen, screen
            if not terminal.trace.transcript.total or (delay < 0 and screen == before):
                return False
            is_still = is_idle and time.perf_counter() - self._text_changed_at >= self._quiet
            timeout = _timeout_for(self._text_changed_at - self._last_input)
            if check := find_progress_check(before, screen, is_still=is_still):
                self._add(replace(check, timeout=timeout))
            elif delay > self._quiet or (delay > 0 and not self._has_been_idle):
                self._add(WaitOutput(timeout))
            # Text can be up before the program is ready for the next key.
            if self._has_been_idle and is_idle:
                self._add(WaitIdle())
            if is_still:
                self._snapshot(timeout)
        return True

    def _snapshot(self, timeout: float | None) -> None:
        if self._goldens:
            self._snapshots += 1
            name = f"{self._goldens.name}-{self._snapshots:02}"
            masks = (_CLOCK,) if re.search(_CLOCK, self._terminal.text) else ()
            text = Selection(masks=masks).text(self._terminal)
            write_golden(self._goldens.with_name(f"{name}.golden"), text)
            self._add(Snapshot(name, masks=masks, timeout=timeout))


def _timeout_for(seconds: float) -> float | None:
    return (
        min(math.ceil(seconds * _TIMEOUT_FACTOR), _LONGEST_TIMEOUT)
        if seconds > _SLOW_STEP
        else None
    )


def _in_pixels(report: re.Match[bytes]) -> bytes:
    """The user's terminal reports cells, since its pixels are not those that the program knows."""
    x, y = int(report[2]) - 1, int(report[3]) - 1
    middle = x * CELL_WIDTH + CELL_WIDTH // 2, y * CELL_HEIGHT + CELL_HEIGHT // 2
    return b"\x1b[<%s;%d;%d" % (report[1], *middle)
