"""Turn a session at the keyboard into a tape whose waits replace the user's pauses."""

import os
import re
import termios
import time
import tty
from contextlib import ExitStack
from pathlib import Path

from tuios_py.harness.golden import compare_golden
from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.mirror import Mirror
from tuios_py.harness.tape.checks import ExpectExit, Snapshot, Wait, WaitOutput, WaitStable
from tuios_py.harness.tape.decode import decode_input
from tuios_py.harness.tape.inputs import Resize
from tuios_py.harness.tape.parser import Tape
from tuios_py.harness.tape.player import Command
from tuios_py.harness.tape.setup import Sleep
from tuios_py.harness.terminal import Terminal

# Ctrl+] as a plain terminal sends it, and under the kitty protocol and modifyOtherKeys.
_STOP = re.compile(rb"\x1d|\x1b\[93[0-9:]*;(?:5|69|133|197)(?::1)?u|\x1b\[27;5;93~")
_PASTE = re.compile(rb"\x1b\[20([01])~")
# Digits are left out: they are mostly clocks, counters and process numbers.
_PHRASE = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,4}")


class Recorder:
    """Sends input to a terminal and adds to `tape` what it takes to do the same again."""

    def __init__(
        self, terminal: Terminal, tape: Tape, quiet: float, idle_sleep: float, goldens: Path | None
    ) -> None:
        self._terminal, self._tape = terminal, tape
        self._quiet, self._idle_sleep, self._goldens = quiet, idle_sleep, goldens
        self._input = bytearray()
        self._last_input = time.perf_counter()
        self._last_text = ""
        self._modes = terminal.input_modes
        self._started = False
        self._snapshots = 0

    def send(self, data: bytes) -> None:
        self._account_for_pause(data)
        if (modes := self._terminal.input_modes) != self._modes:
            self._add()
            self._modes = modes
        self._input += data
        self._terminal.send(data)

    def resize(self, cols: int, rows: int) -> None:
        self._account_for_pause()
        self._add(Resize(cols, rows))
        self._terminal.resize(cols, rows)

    def finish(self) -> None:
        if status := self._terminal.exit_status:
            self._add(ExpectExit(-1 if status.code is None else status.code))
            self._snapshot()
        else:
            self._wait_for_screen()
            self._add()

    def _add(self, *commands: Command) -> None:
        self._tape += [*decode_input(bytes(self._input), self._modes), *commands]
        self._input.clear()

    def _account_for_pause(self, coming: bytes = b"") -> None:
        pause = time.perf_counter() - self._last_input
        if not self._started or (pause >= self._quiet and not self._is_mid_word(coming)):
            drew = self._wait_for_screen()
            if not drew and 0 < self._idle_sleep <= pause:
                self._add(Sleep(round(pause, 3)))
        # With no gap after it, Esc and the next key would be read as one chord.
        if self._input.endswith(b"\x1b") and pause > 0.01:
            self._add(WaitStable())
        self._started, self._last_input = True, time.perf_counter()

    def _is_mid_word(self, coming: bytes) -> bool:
        """Whether text is being typed and echoed, which needs no wait after each letter."""
        x, y, *_ = self._terminal.cursor
        echo = "".join(cell.text for cell in self._terminal.row(y)[:x]).encode()
        return bool(coming >= b" " and self._input and echo.endswith(self._input[-1:]))

    def _wait_for_screen(self) -> bool:
        """Add a wait for what the program has drawn since the last input, if it drew anything."""
        text, before = self._terminal.text, self._last_text
        self._last_text = text
        drawn_at = self._terminal.last_output_time
        # Text that was there before would satisfy the wait at once.
        phrases = [each for each in _PHRASE.findall(text) if len(each) > 2 and each not in before]
        if phrases:
            self._add(Wait(max(reversed(phrases), key=len)))
        elif drawn_at > self._last_input or (not self._started and self._terminal.output):
            self._add(WaitOutput())
        else:
            return False
        # Waiting for a screen to stand still would time out on one that never does.
        if time.perf_counter() - drawn_at >= self._quiet:
            if self._goldens or not phrases:
                self._add(WaitStable())
            self._snapshot()
        return True

    def _snapshot(self) -> None:
        if self._goldens:
            self._snapshots += 1
            name = f"{self._goldens.name}-{self._snapshots:02}"
            compare_golden(self._terminal, self._goldens.with_name(f"{name}.golden"), update=True)
            self._add(Snapshot(name))


def attend(
    recorder: Recorder, terminal: Terminal, mirror: Mirror, host: int, *, follow_size: bool
) -> None:
    """Hand the program to the user at `host` until it exits or they press Ctrl+]."""
    saved, size, pasting = termios.tcgetattr(host), os.get_terminal_size(host), False
    _go_raw(host)
    # Each of these runs even if an earlier one fails: the user must get their terminal back.
    with ExitStack() as ending:
        ending.callback(termios.tcsetattr, host, termios.TCSADRAIN, saved)
        ending.callback(mirror.restore, terminal)
        ending.callback(terminal.close)
        ending.callback(recorder.finish)
        while not terminal.exit_status:
            raise_if_interrupted()
            if follow_size and size != (size := os.get_terminal_size(host)) and all(size):
                recorder.resize(*size)
            data = os.read(host, 1 << 16)
            markers = _PASTE.findall(data)
            stop = None if pasting or markers else _STOP.search(data)
            pasting = markers[-1] == b"0" if markers else pasting
            if typed := data[: stop.start()] if stop else data:
                recorder.send(typed)
            # A terminal that was hung up reads as empty too, but is no longer a terminal.
            if stop or not (data or os.isatty(host)):
                break


def _go_raw(host: int) -> None:
    """Reads then give up after a tenth of a second, since macOS cannot poll /dev/tty."""
    tty.setraw(host, termios.TCSANOW)
    attributes = termios.tcgetattr(host)
    attributes[tty.CC][termios.VMIN], attributes[tty.CC][termios.VTIME] = 0, 1
    termios.tcsetattr(host, termios.TCSANOW, attributes)
