"""Turn Ctrl+C, SIGTERM and SIGHUP into a KeyboardInterrupt that cannot get lost.

Unwinding is what ends the programs under test, and a handler that raises is not enough for that.
It does not run for a signal that comes just before a wait, Python drops what it raises in a fork
hook or a finalizer, and other threads never hear of it. So a signal also leaves a byte in a pipe,
which nobody reads, and from then on every wait of the harness raises too.
"""

import os
import signal
from types import FrameType

from tuios_py.harness.polling import any_readable

# An exception between two steps of these modules leaves a lock held, or releases it twice.
_LOCKING_MODULES = ("threading", "concurrent.futures", "logging")

_signal_pipes: list[int] = []


def unwind_on_termination() -> None:
    """For a command that handles no other signal, since any handled one counts as an interrupt."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    _signal_pipes.append(reader)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _unwind)


def sleep(seconds: float) -> None:
    """Sleep, but raise KeyboardInterrupt as soon as the command is interrupted, in any thread."""
    # poll() takes no timeout longer than 24 days.
    if any_readable(_signal_pipes, min(seconds, 2e6)):
        raise KeyboardInterrupt


def raise_if_interrupted() -> None:
    if _signal_pipes:
        sleep(0)


def _unwind(number: int, frame: FrameType | None) -> None:
    module = frame.f_globals.get("__name__", "") if frame else ""
    if not module.startswith(_LOCKING_MODULES):
        raise KeyboardInterrupt
