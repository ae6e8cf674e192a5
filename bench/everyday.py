"""What every user feels: output, typing, starting and idling."""

import statistics
import time
from functools import cache

from bench import workloads
from bench.subjects import Subject, Tuios, wait_for_prompt
from bench.timing import Readings, echo_times, percentiles, time_command

_IDLE_SECONDS = 5
_generated = cache(workloads.generate)


def throughput(subject: Subject) -> Readings:
    speeds = []
    with subject.attached() as run:
        for name in workloads.WORKLOADS:
            data = _generated(name)
            run.box.write("load", data)
            speeds.append(len(data) / 1e6 / time_command(run.host, "cat load"))
            yield f"cat {name}, MB/s", speeds[-1]
    yield "cat geometric mean, MB/s", statistics.geometric_mean(speeds)


def echo(subject: Subject) -> Readings:
    with subject.attached() as run:
        yield from percentiles("key echo", echo_times(run.host))
        if isinstance(subject, Tuios):
            run.host.send("\x02b")
            run.host.wait_for(lambda screen: screen.cursor.x > 20)
            run.host.wait_for_stable()
        yield from percentiles("key echo with a sidebar", echo_times(run.host))


def echo_beside_a_flood(subject: Subject) -> Readings:
    if not subject.split:
        return
    with subject.attached() as run:
        run.box.write("load", _generated("plain lines"))
        run.host.type("until [ -e go ]; do sleep 0.1; done; while cat load; do :; done\r")
        run.host.wait_for_stable()
        run.host.send(subject.split)
        wait_for_prompt(run.host)
        run.box.write("go", "")
        run.host.wait_for_text("cluster")
        yield from percentiles("echo beside a flood", echo_times(run.host))


def start_and_idle(subject: Subject) -> Readings:
    with subject.attached() as run:
        yield "cold start to a prompt, s", run.seconds_to_prompt
        if not run.own_processes():
            return
        time.sleep(_IDLE_SECONDS)
        before = run.cpu_seconds()
        time.sleep(_IDLE_SECONDS)
        yield "idle CPU, ms a second", (run.cpu_seconds() - before) * 1000 / _IDLE_SECONDS
        yield "memory (PSS), MB", run.megabytes()
