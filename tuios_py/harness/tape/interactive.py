"""Connect the user's own terminal to a program that is being recorded."""

import os
import re
import termios
import tty
from contextlib import ExitStack

from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.passthrough import Passthrough
from tuios_py.harness.tape.recorder import Recorder
from tuios_py.harness.terminal import Terminal

# Ctrl+] as a plain terminal sends it, and under the kitty protocol and modifyOtherKeys.
_STOP = re.compile(rb"\x1d|\x1b\[93[0-9:]*;(?:5|69|133|197)(?::1)?u|\x1b\[27;5;93~")
_PASTE = re.compile(rb"\x1b\[20([01])~")


def record_interactively(
    recorder: Recorder,
    terminal: Terminal,
    passthrough: Passthrough,
    host: int,
    *,
    follow_size: bool,
) -> None:
    """Record the input from `host` until the program exits or the user presses Ctrl+]."""
    saved, size, pasting = termios.tcgetattr(host), os.get_terminal_size(host), False
    _go_raw(host)
    # Each of these runs even if an earlier one fails: the user must get their terminal back.
    with ExitStack() as ending:
        ending.callback(termios.tcsetattr, host, termios.TCSADRAIN, saved)
        ending.callback(passthrough.restore, terminal)
        ending.callback(terminal.close)
        ending.callback(recorder.finish)
        while not terminal.exit_status:
            raise_if_interrupted()
            recorder.watch()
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
