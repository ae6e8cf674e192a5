"""The kernel's side of a terminal: its termios, its size and its queue of input."""

import fcntl
import os
import re
import struct
import sys
import termios
from tty import CC, IFLAG, LFLAG, OFLAG
from typing import Any

from tuios_py.harness.emulators import CELL_HEIGHT, CELL_WIDTH
from tuios_py.harness.errors import HarnessError
from tuios_py.harness.polling import any_readable

# Input may reach the PTY before the program has gone raw. With these flags on it would then
# kill the program, stop its output, or be echoed as if the program had drawn it.
_CLEARED = {
    IFLAG: ["IXON", "IXOFF", "IXANY"],
    LFLAG: ["ISIG", "IEXTEN", "ECHO", "ECHOE", "ECHOK", "ECHONL"],
}
_WATCHED = {
    IFLAG: [*_CLEARED[IFLAG], "ICRNL", "INLCR", "IGNCR", "BRKINT", "ISTRIP"],
    OFLAG: ["OPOST", "ONLCR"],
    LFLAG: [*_CLEARED[LFLAG], "ICANON"],
}

# The longest line, without its end, that the kernel keeps whole in canonical mode.
LONGEST_LINE = 4095 if sys.platform == "linux" else 1023


class Pty:
    """Both ends of a PTY. The program's end stays open here, to be inspected after it exits."""

    def __init__(self, cols: int, rows: int, *, kernel_defaults: bool) -> None:
        try:
            self.master, self.slave = os.openpty()
        except OSError as error:
            raise HarnessError(f"cannot open a PTY: {error.strerror}") from None
        os.set_blocking(self.master, False)
        self.resize(cols, rows)
        self._defaults = termios.tcgetattr(self.slave)
        self._initial = self._defaults.copy()
        if not kernel_defaults:
            for field, names in _CLEARED.items():
                self._initial[field] &= ~sum(getattr(termios, name) for name in names)
            termios.tcsetattr(self.slave, termios.TCSANOW, self._initial)
        self._line_length = 0

    def resize(self, cols: int, rows: int) -> None:
        pixels = min(cols * CELL_WIDTH, 0xFFFF), min(rows * CELL_HEIGHT, 0xFFFF)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, *pixels))

    def attributes(self) -> list[Any]:
        return termios.tcgetattr(self.master)

    def changed_flags(self) -> list[str]:
        """The flags that differ from the start, as stty writes them: `-icanon`.

        Going back to the kernel's default, as `stty sane` does, harms nobody and is left out.
        """
        now = self.attributes()
        changed = {
            field: (now[field] ^ self._initial[field]) & (now[field] ^ self._defaults[field])
            for field in _WATCHED
        }
        return [
            ("" if now[field] & getattr(termios, name) else "-") + name.lower()
            for field, names in _WATCHED.items()
            for name in names
            if changed[field] & getattr(termios, name)
        ]

    def unread_input(self) -> int:
        """How many bytes the program could read now."""
        try:
            # Linux hands input over in the background, and catches up only when it is polled.
            any_readable([self.slave], 0)
            answer = fcntl.ioctl(self.slave, termios.FIONREAD, bytes(4))
        except OSError:  # macOS revokes this end when the program exits
            return 0
        count: int = struct.unpack("i", answer)[0]
        return count

    def abandoned_input(self) -> int:
        """How many bytes a program that has exited never read, an unfinished line included."""
        canonical = self.attributes()
        raw = canonical.copy()
        raw[LFLAG] &= ~termios.ICANON
        termios.tcsetattr(self.master, termios.TCSANOW, raw)
        count = self.unread_input()
        termios.tcsetattr(self.master, termios.TCSANOW, canonical)
        return count

    def admit(self, data: bytes) -> bool:
        """Count input that is about to be sent, unless the kernel would cut a line of it."""
        attributes = self.attributes()
        if not attributes[LFLAG] & termios.ICANON:
            self._line_length = 0
            return True
        ends = b"\n" + attributes[CC][termios.VEOF] + attributes[CC][termios.VKILL]
        if attributes[IFLAG] & termios.ICRNL:
            ends += b"\r"
        lengths = [len(line) for line in re.split(b"[" + re.escape(ends) + b"]", data)]
        lengths[0] += self._line_length
        if max(lengths) > LONGEST_LINE:
            return False
        self._line_length = lengths[-1]
        return True

    def close(self) -> None:
        os.close(self.master)
        os.close(self.slave)
