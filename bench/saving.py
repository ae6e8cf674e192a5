"""What it costs to keep detached sessions on disk. Only tuios has anything to measure."""

import re
import sys
import time
from collections.abc import Callable
from typing import Any

import psutil
from tuios_py.e2e.sandbox import Sandbox

from bench import workloads
from bench.scaling import plain_lines
from bench.subjects import Subject
from bench.timing import Readings

_FLOOD_SECONDS = 30
_LINES = 1_000_000
_DRAG_STEPS = 25
_PANES = 255
_PANES_A_SESSION = 17
_BUSY_SECONDS = 10
# Four lines a second, each with the time at which it was printed.
_TICKER = "import time\nwhile not time.sleep(0.25): print('at', time.time())"


def saving_a_flood(subject: Subject) -> Readings:
    if subject.name != "tuios":
        return
    with Sandbox() as box:
        box.write("load", re.sub(rb"\x1b\[\d+H", b"\n", workloads.generate("truecolour redraws")))
        box.run("new", "-d", "flood", "--", "sh", "-c", "while cat load; do :; done")
        written = _megabytes_written(box, lambda: time.sleep(_FLOOD_SECONDS))
    yield "disk writes under a truecolour flood, MB/s", written / _FLOOD_SECONDS


def saving_a_resize(subject: Subject) -> Readings:
    if subject.name != "tuios":
        return
    with subject.attached(_LINES) as run:
        run.box.write("lines", plain_lines(_LINES))
        run.host.type("cat lines; echo done$?\r")
        run.host.wait_for_text("done0")
        time.sleep(5)

        def drag() -> None:
            for step in range(1, _DRAG_STEPS + 1):
                run.host.resize(workloads.COLS - step, workloads.ROWS)
                time.sleep(0.2)

        yield "1M lines: written in a 5 s resize, MB", _megabytes_written(run.box, drag)
        yield "1M lines: once it rests, MB", _megabytes_written(run.box, lambda: time.sleep(10))


def saving_busy_panes(subject: Subject) -> Readings:
    if subject.name != "tuios":
        return
    with Sandbox(timeout=90) as box:
        ticker = [sys.executable, "-S", "-c", _TICKER]
        for number in range(_PANES):
            if number % _PANES_A_SESSION == 0:
                name = box.run("new", "-d", f"s{number}", "--", *ticker).args[3]
            else:
                place: dict[str, Any] = {"session": name, "workspace": number % _PANES_A_SESSION}
                box.call("new-window", command=ticker, focus=False, **place)
        time.sleep(5)
        daemon = psutil.Process(box.daemon_pid)
        daemon.cpu_percent()
        time.sleep(_BUSY_SECONDS)
        yield f"{_PANES} busy panes: % of a core", daemon.cpu_percent()
        crashed_at = time.time()
        box.crash_daemon()
        last_lines = re.findall(r"at (\d+\.\d+)\n(?!at)", box.saved_text() + "\n")
        assert len(last_lines) == _PANES
        yield f"{_PANES} busy panes: lost in a crash, s", crashed_at - min(map(float, last_lines))


def _megabytes_written(box: Sandbox, during: Callable[[], None]) -> float:
    daemon = psutil.Process(box.daemon_pid)
    before = daemon.io_counters().write_bytes
    during()
    return (daemon.io_counters().write_bytes - before) / 1e6
