"""Checks that are tried again until they hold."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

from tuios_py.harness.errors import Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.waits import Waits

__tracebackhide__ = True

T = TypeVar("T")


def retry(
    terminal: Waits,
    check: Callable[[], T | None],
    explain: Callable[[], Mismatch],
    timeout: float | None,
) -> T:
    """Return the check's first true value, or raise the explanation with the screen added."""
    with terminal.frozen():
        with contextlib.suppress(WaitTimeout, ProgramExited):
            return terminal.wait_for(lambda _: check(), timeout=timeout)
        error = explain()
        error.args = (f"{error}\n{terminal}",)
    raise error
