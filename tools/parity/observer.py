"""Plays a script to the probe, in a plain PTY or in a pane, and notes what the probe saw."""

import json
import shlex
import sys
from pathlib import Path

from tuios_py.e2e.sandbox import Sandbox

from tools.parity.script import Script, Step

_PROBE = Path(__file__).with_name("probe.py")
# With no border and no dock, the pane is as large as the terminal.
_CONFIG = '[appearance]\nborder_style = "hidden"\ndockbar_position = "hidden"\npreferred_shell = {}'
# No key or reply holds this byte, and tuios passes it on as it is.
_END_OF_INPUT = b"\xfe"
_ASK_STATUS, _STATUS = "\x1b[?9999$p", b"\x1b[?9999;0$y"


class Observer:
    def __init__(self, box: Sandbox, script: Script, in_pane: bool) -> None:
        self._box, self._folder = box, box.root / ("pane" if in_pane else "plain")
        self._input, self._seen = box.write(self._folder / "input", ""), 0
        self._sizes = box.write(self._folder / "sizes", "")
        self._prints = 0
        probe = shlex.join([sys.executable, "-I", "-S", str(_PROBE), str(self._folder)])
        box.write(box.root / "config/tuios/config.toml", _CONFIG.format(json.dumps(probe)))
        lines = [f"mkfifo {self._folder}/orders", *script.setup]
        lines.append("exec tuios" if in_pane else f"exec {probe}")
        # The terminal is Ghostty in both, so that the plain one owes nothing to our emulator.
        self._terminal = box.spawn(["sh", "-ec", "\n".join(lines)], emulator="ghostty")
        self._terminal.wait_for_text("ready")

    def starting_state(self) -> dict[str, object]:
        return dict(json.loads((self._folder / "start").read_text()))

    def play(self, step: Step) -> bytes:
        """What the probe read because of this step."""
        if step.kind == "print":
            self._prints += 1
            # Once the count shows, the terminal has also been told of the pane's new modes.
            order = f"{step.arguments[0]}{_ASK_STATUS}\x1b[H<{self._prints}>"
            (self._folder / "orders").write_text(f"{order.encode().hex()}\n")
            self._terminal.wait_for_text(f"<{self._prints}>")
            return self._read_until(_STATUS)
        if step.kind == "resize":
            return self._resize(*step.arguments)
        getattr(self._terminal, step.kind)(*step.arguments)
        self._terminal.send(_END_OF_INPUT)
        return self._read_until(_END_OF_INPUT)

    def _resize(self, cols: int, rows: int) -> bytes:
        if (cols, rows) == self._terminal.size:
            return b""
        self._sizes.write_bytes(b"")
        self._terminal.resize(cols, rows)
        wanted = b"(%d, %d, " % (rows, cols)
        self._box.wait_until(lambda: wanted in self._sizes.read_bytes(), "a SIGWINCH")
        return self._sizes.read_bytes().splitlines()[-1]

    def _read_until(self, end: bytes) -> bytes:
        self._box.wait_until(lambda: end in self._input.read_bytes()[self._seen :], repr(end))
        data = self._input.read_bytes()[self._seen :].partition(end)[0]
        self._seen += len(data) + len(end)
        return data
