"""What the kernel keeps for a terminal and a pane takes over: size and control characters."""

import fcntl
import struct
import sys
import termios
import tty
from collections.abc import Mapping
from typing import NamedTuple

_WINSIZE = struct.Struct("HHHH")
_LARGEST = 0xFFFF
# By name, since their places differ between systems. Only BSDs have the last two.
_NAMES = (
    "INTR QUIT ERASE KILL EOF EOL EOL2 START STOP SUSP REPRINT WERASE LNEXT DISCARD DSUSP STATUS"
)
CONTROL_CHARACTERS: dict[str, int] = {
    name: getattr(termios, f"V{name}") for name in _NAMES.split() if hasattr(termios, f"V{name}")
}
DISABLED = 0xFF  # as in SSH's protocol
_DISABLED_HERE = 0 if sys.platform == "linux" else 0xFF


class WindowSize(NamedTuple):
    """With the whole window's pixels, or 0 if unknown, which `termios.tcsetwinsize` lacks."""

    rows: int
    cols: int
    width: int = 0
    height: int = 0

    @classmethod
    def of(cls, terminal: int) -> "WindowSize":
        return cls(*_WINSIZE.unpack(fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8))))

    @classmethod
    def in_cells(cls, cols: int, rows: int, cell: tuple[int, int]) -> "WindowSize":
        return cls(rows, cols, cols * cell[0], rows * cell[1])

    @property
    def cell(self) -> tuple[int, int]:
        return (self.width // self.cols, self.height // self.rows) if all(self) else (0, 0)

    def apply(self, terminal: int) -> None:
        fields = (min(number, _LARGEST) for number in self)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, _WINSIZE.pack(*fields))


def control_characters(terminal: int) -> dict[str, int]:
    """Empty for what is no terminal."""
    try:
        characters = termios.tcgetattr(terminal)[tty.CC]
    except termios.error:
        return {}
    found = {name: ord(characters[place]) for name, place in CONTROL_CHARACTERS.items()}
    return {name: DISABLED if code == _DISABLED_HERE else code for name, code in found.items()}


def set_control_characters(terminal: int, characters: Mapping[str, int]) -> None:
    attributes = termios.tcgetattr(terminal)
    for name, code in characters.items():
        if name in CONTROL_CHARACTERS and 0 <= code <= DISABLED:
            byte = _DISABLED_HERE if code == DISABLED else code
            attributes[tty.CC][CONTROL_CHARACTERS[name]] = bytes([byte])
    termios.tcsetattr(terminal, termios.TCSANOW, attributes)
