"""Each measure times from input written to the host's PTY until the host's screen shows it."""

import itertools
import statistics
import time
from collections.abc import Iterator
from functools import cache

import psutil
from tuios_py.e2e.sandbox import Sandbox

from bench import workloads
from tuios_py.harness import Terminal

Readings = Iterator[tuple[str, float]]

_KEYS = 300
_KEY_GAP_SECONDS = 0.01
_IDLE_SECONDS = 3
_generated = cache(workloads.generate)
_marks = itertools.count()


def throughput(box: Sandbox, host: Terminal) -> Readings:
    for name in workloads.WORKLOADS:
        data = _generated(name)
        box.write("load", data)
        mark = next(_marks)
        host.type(f"cat load; printf '\\033[H\\033[2Jend%s\\n' {mark}")
        host.wait_for_stable()
        started = time.perf_counter()
        host.press("Enter")
        _wait_near_top(host, f"end{mark}")
        yield f"cat {name}, MB/s", len(data) / 1e6 / (host.last_output_time - started)


def echo(box: Sandbox, host: Terminal) -> Readings:
    host.type("clear; cat >/dev/null\r")
    times = []
    for index in range(_KEYS):
        if index % 60 == 0:
            host.press("Enter")
            host.wait_for_stable()
        time.sleep(_KEY_GAP_SECONDS)
        times.append(_time_key(host))
    host.press("Ctrl+c")
    percentiles = statistics.quantiles(times, n=100)
    yield "key echo p50, ms", percentiles[49] * 1000
    yield "key echo p99, ms", percentiles[98] * 1000


def idle(box: Sandbox, host: Terminal) -> Readings:
    host.wait_for_stable(quiet=1)
    processes = box.processes()
    before = _switches(processes)
    time.sleep(_IDLE_SECONDS)
    yield "idle wake-ups a second", (_switches(processes) - before) / _IDLE_SECONDS


def _wait_near_top(host: Terminal, text: str) -> None:
    host.wait_for(lambda screen: any(text in screen.line(y) for y in range(3)))


def _time_key(host: Terminal) -> float:
    cursor = host.cursor
    started = time.perf_counter()
    host.send(b"k")
    host.wait_for(lambda screen: screen.cell(cursor.x, cursor.y).text == "k")
    return host.last_output_time - started


def _switches(processes: list[psutil.Process]) -> int:
    return sum(sum(process.num_ctx_switches()) for process in processes)


MEASURES = [throughput, echo, idle]
