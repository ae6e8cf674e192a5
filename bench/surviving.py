"""How long sessions take to be on the screen again. Only tuios has anything to measure."""

import time
from collections.abc import Callable

from bench.subjects import HISTORY, Subject, wait_for_prompt
from bench.timing import Readings

_PANES = 9


def recovery(subject: Subject) -> Readings:
    if subject.name != "tuios":
        return
    with subject.attached() as run:
        box = run.box
        fill = ["sh", "-c", f"seq -f %0100g {HISTORY + 100}; echo full; exec cat"]
        for workspace in range(2, _PANES + 1):
            window = box.call("new-window", command=fill, workspace=workspace, focus=False)
            box.call(
                "wait-for", condition="window-output", pattern="full", window=window["window_id"]
            )
        time.sleep(2)

        def seconds_to_ride_out(fault: Callable[[], object], mark: str) -> float:
            started = time.perf_counter()
            fault()
            box.run("send-text", f"echo {mark}$?\n")
            run.host.wait_for_text(f"{mark}0")
            return time.perf_counter() - started

        case = f"{_PANES} panes"
        yield f"crash, {case}, s", seconds_to_ride_out(box.crash_daemon, "crash")
        time.sleep(5)
        yield (
            f"restart-server, {case}, s",
            seconds_to_ride_out(lambda: box.run("restart-server"), "restart"),
        )
        time.sleep(2)
        box.cut_power()
        started = time.perf_counter()
        yield f"start after a reboot, {case}, s", wait_for_prompt(subject.spawn(box, [])) - started
