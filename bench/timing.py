"""Times run from input written to the host's PTY until the host's screen shows the result."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterator

from tuios_py.harness import Terminal

Readings = Iterator[tuple[str, float]]

_KEYS = 300
_KEYS_A_LINE = 40
_KEY_GAP_SECONDS = 0.01
_marks = itertools.count()


def time_input(host: Terminal, data: str, shows: Callable[[Terminal], object]) -> float:
    with host.frozen():  # or the time would include waiting for the harness's own reader
        started = time.perf_counter()
        host.send(data)
    # Asked inside the wait, or later output could move the time on.
    return host.wait_for(lambda t: t.last_output_time if shows(t) else None) - started


def time_command(host: Terminal, command: str) -> float:
    """Until a mark, printed after the command on a cleared screen, shows."""
    mark = next(_marks)
    host.type(f"{command}; printf '\\033[H\\033[2Jend%s\\n' {mark}")
    host.wait_for_stable()
    return time_input(host, "\r", lambda t: any(f"end{mark}" in t.line(y) for y in range(3)))


def echo_times(host: Terminal, keys: int = _KEYS) -> list[float]:
    """Typed into `cat`, so that the kernel echoes and no shell is measured."""
    host.type("clear; echo ready$?; cat >/dev/null\r")
    x, y = host.wait_for(lambda screen: screen.find("ready0"))
    times = []
    for index in range(keys):
        line, column = divmod(index, _KEYS_A_LINE)
        if index and not column:
            host.press("Enter")
        time.sleep(_KEY_GAP_SECONDS)
        times.append(time_input(host, "k", _shows("k", x + column, y + 1 + line)))
    host.type("\r\x04clear\r")
    host.wait_for(lambda screen: screen.cell(x, y).text == "$")
    return times


def percentiles(name: str, seconds: list[float]) -> Readings:
    cuts = statistics.quantiles(seconds, n=100)
    yield f"{name} p50, ms", cuts[49] * 1000
    yield f"{name} p99, ms", cuts[98] * 1000


def _shows(text: str, x: int, y: int) -> Callable[[Terminal], bool]:
    # Reading cells would keep the harness from the PTY for longer than an echo takes.
    return lambda screen: screen.line(y)[x : x + 1] == text
