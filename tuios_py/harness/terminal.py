"""A Terminal is built in layers: the program, the view of its screen, waits, and here input."""

import time

from tuios_py.harness.errors import HarnessError, LineTooLong, ProgramExited, WaitTimeout
from tuios_py.harness.keys import encode_key, encode_text
from tuios_py.harness.mouse import encode_mouse
from tuios_py.harness.paste import encode_focus, encode_paste
from tuios_py.harness.program import check_size
from tuios_py.harness.tty import LONGEST_LINE
from tuios_py.harness.waits import Waits, soon

_TIME_TO_GO_RAW = 1.0


class Terminal(Waits):
    """A program running on a PTY of its own, with an emulator for a screen.

    Its output is read and its queries are answered in the background until `close`. All input but
    `send` goes out as a real terminal would send it in the modes that the program has set.
    """

    def send(self, data: bytes | str) -> None:
        """Send exact bytes, and return once the kernel has taken them all."""
        data = data.encode(errors="surrogateescape") if isinstance(data, str) else data
        with self._lock:
            self._note_input()
            self._wait_until_it_fits(data)
            self._inputs.append((self._pump.written, self._pump.transcript.total))
            self._pump.write(data)
            while self._pump.unsent:
                self._wait_until_some_input_is_taken()

    def type(self, text: str) -> None:
        self.send(encode_text(text, self.input_modes))

    def press(self, *keys: str) -> None:
        """Press keys in turn: `press("Ctrl+b", "c", "Enter")`."""
        modes = self.input_modes
        self.send(b"".join(encode_key(key, modes=modes) for key in keys))

    def paste(self, text: bytes | str) -> None:
        data = text.encode() if isinstance(text, str) else text
        self.send(encode_paste(data, self.input_modes))

    def focus(self, focused: bool = True) -> None:
        self.send(encode_focus(focused, self.input_modes))

    def mouse(self, action: str, button: str, x: int, y: int, *options: str) -> None:
        """Send one event: `mouse("Press", "WheelUp", 3, 4, "Ctrl")`."""
        self.send(encode_mouse(action, button, x, y, options, self.input_modes))

    def click(self, x: int, y: int, button: str = "Left") -> None:
        self.mouse("Press", button, x, y)
        self.mouse("Release", button, x, y)

    def drag(self, start: tuple[int, int], end: tuple[int, int], button: str = "Left") -> None:
        self.mouse("Press", button, *start)
        self.mouse("Drag", button, *end)
        self.mouse("Release", button, *end)

    def resize(self, cols: int, rows: int) -> None:
        check_size(cols, rows)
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
            self._block(lambda: pump.written > written, what, None, soon)
        except (ProgramExited, WaitTimeout):
            pump.unsent.clear()
            raise
