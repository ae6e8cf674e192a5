"""Pass a program's output on to the user's own terminal, without its queries."""

import contextlib
import os
import re

from tuios_py.harness.modes import DIRTY_MODES
from tuios_py.harness.terminal import Terminal

# The harness answers these, as it will on replay. The user's terminal must not answer too.
_QUERY = re.compile(
    rb"""\x1b (?: \[ (?: [>=]?0?c | \??[0-9;]*n | \?u | \?[0-9]*m | \??[0-9]*\$p | >0?q
                       | (?:1[13-9]|2[01])(?:;[0-9]*)?t | \?2048h )
               | \] [0-9;a-z]*;\?[^\x07\x1b]* (?:\x07|\x1b\\)
               | (?:P[+$]q | _G[^;\x1b]*a=q) [^\x1b]* \x1b\\ )""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(rb"\x1b(?:\[[ -?]{0,32}|[]P_][^\x07\x1b]{0,256}\x1b?)?\Z")


class Passthrough:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._held = b""

    def show(self, output: bytes) -> None:
        output = _QUERY.sub(b"", self._held + output)
        unfinished = _UNFINISHED.search(output)
        cut = unfinished.start() if unfinished else len(output)
        self._held = output[cut:]
        # Ask for mouse reports in cells: the user's cells are not the size the program was told.
        self._write(
            output[:cut].replace(b"\x1b[?1016h", b"\x1b[?1006h").replace(b"\x1b[?1016l", b"")
        )

    def restore(self, terminal: Terminal) -> None:
        """Undo what a program that was stopped halfway has left switched on."""
        modes = [
            f"\x1b[?{number}{'l' if harmful else 'h'}"
            for number, (harmful, _) in DIRTY_MODES.items()
            if terminal.mode(number) == harmful
        ]
        undo = [
            "\x18\x1b7\x1b[r\x1b8",
            "\x1b[<99u" if terminal.kitty_flags else "",
            "\x1b[>4m" if terminal.modify_other_keys else "",
            "\x1b[0 q" if terminal.cursor.shape else "",
            *modes,
            "\x1b>\x1b(B\x1b[m\r\n",
        ]
        self._write("".join(undo).encode())

    def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            while data:
                data = data[os.write(self._descriptor, data) :]
