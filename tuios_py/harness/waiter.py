"""Block until a check passes, waking whenever the pump has moved something."""

import time
from collections.abc import Callable
from typing import TypeVar

from tuios_py.harness.errors import HarnessError, ProgramExited, WaitTimeout
from tuios_py.harness.pump import Pump

T = TypeVar("T")
# What a wait was for. Saying so can take work, which is done only if the wait fails.
Description = str | Callable[[], str]

# For the few things that the kernel changes without telling us.
_POLL_INTERVAL = 0.005


def soon() -> float:
    return time.perf_counter() + _POLL_INTERVAL


def wait(
    pump: Pump,
    check: Callable[[], T | None],
    what: Description,
    timeout: float,
    recheck_at: Callable[[], float],
    witness: object,
) -> T:
    """`recheck_at` tells when time alone may change the answer. Errors end with `witness`."""
    __tracebackhide__ = True
    deadline = time.perf_counter() + timeout
    with pump.changed:
        while True:
            if pump.fault:
                raise HarnessError(f"the emulator failed: {pump.fault!r}") from pump.fault
            now = time.perf_counter()
            if result := check():
                return result
            if pump.status or now >= deadline:
                break
            recheck = recheck_at()
            pump.changed.wait((recheck if now < recheck < deadline else deadline) - now)
        wanted = f"{what() if callable(what) else what}\n{witness}"
        if pump.status:
            raise ProgramExited(f"the program ended while the test waited for {wanted}")
        raise WaitTimeout(f"waited {timeout:.3g}s for {wanted}")
