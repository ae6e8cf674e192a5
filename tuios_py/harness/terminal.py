"""A Terminal is built in layers: the program, the view of its screen, waits, and here input."""

import time

from tuios_py.harness.errors import HarnessError, LineTooLong, ProgramExited, WaitTimeout
from tuios_py.harness.keys import KittyDetail, encode_key, encode_text
from tuios_py.harness.locators import Locator
from tuios_py.harness.media import save_recording, save_screen
from tuios_py.harness.mouse import encode_mouse
from tuios_py.harness.paste import encode_focus, encode_paste
from tuios_py.harness.process import StrPath
from tuios_py.harness.program import check_size
from tuios_py.harness.trace import traced
from tuios_py.harness.tty import LONGEST_LINE
from tuios_py.harness.waits import Waits, soon
from tuios_py.patterns import Pattern, compile_pattern

__tracebackhide__ = True

_TIME_TO_GO_RAW = 1.0


class Terminal(Waits):
    """A program running on a PTY of its own, with an emulator for a screen.

    Its output is read and its queries are answered in the background until `close`. All input but
    `send` goes out as a real terminal would send it in the modes that the program has set.
    """

    @traced
    def send(self, data: bytes | str) -> None:
        """Send exact bytes, and return once the kernel has taken them all."""
        data = data.encode(errors="surrogateescape") if isinstance(data, str) else data
        with self._lock:
            self._note_input()
            self._wait_until_it_fits(data)
            self._inputs.append((self._pump.written, self._pump.transcript.total))
            self.trace.note_input(data)
            self._pump.write(data)
            while self._pump.unsent:
                self._wait_until_some_input_is_taken()

    @traced
    def type(self, text: str) -> None:
        self.send(encode_text(text, self.input_modes))

    @traced
    def press(self, /, *keys: str, **detail: str) -> None:
        """Press keys in turn: `press("Ctrl+b", "c", "Enter")`.

        `event`, `shifted`, `base` and `text` say what only the kitty protocol can report.
        """
        modes, more = self.input_modes, KittyDetail(**detail)
        self.send(b"".join(encode_key(key, more, modes) for key in keys))

    @traced
    def paste(self, text: bytes | str) -> None:
        data = text.encode() if isinstance(text, str) else text
        self.send(encode_paste(data, self.input_modes))

    @traced
    def focus(self, focused: bool = True) -> None:
        self.send(encode_focus(focused, self.input_modes))

    @traced
    def mouse(self, action: str, button: str, x: int, y: int, *options: str) -> None:
        """Send one event: `mouse("Press", "WheelUp", 3, 4, "Ctrl")`."""
        self.send(encode_mouse(action, button, x, y, options, self.input_modes))

    @traced
    def click(self, x: int, y: int, button: str = "Left") -> None:
        self.mouse("Press", button, x, y)
        self.mouse("Release", button, x, y)

    @traced
    def drag(self, start: tuple[int, int], end: tuple[int, int], button: str = "Left") -> None:
        self.mouse("Press", button, *start)
        self.mouse("Drag", button, *end)
        self.mouse("Release", button, *end)

    @traced
    def resize(self, cols: int, rows: int) -> None:
        check_size(cols, rows)
        with self._lock:
            self._note_input()
            report = self._emulator.resize(cols, rows)
            self.size = cols, rows
            self.trace.note_resize(cols, rows)
            self._pty.resize(cols, rows)
            self._pump.write(report)

    def get_by_text(self, text: str | Pattern) -> Locator:
        """A locator for some text in a row, or for a compiled pattern."""
        return Locator(self, self.mouse, text)

    def get_by_regex(self, pattern: str) -> Locator:
        return Locator(self, self.mouse, compile_pattern(pattern))

    def screenshot(self, path: StrPath) -> None:
        """Save the screen as an .svg or a .png file."""
        save_screen(self.screen(), path)

    def save_recording(self, path: StrPath) -> None:
        """Save the run so far as an asciicast (.cast) or a .gif file."""
        save_recording([self.trace], path)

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
            self._block(lambda: pump.written > written, what, None, soon)
        except (ProgramExited, WaitTimeout):
            pump.unsent.clear()
            raise
