"""Going back to a session that is running."""

import statistics
import subprocess
import time

from bench.scripting import SCRIPT, plain_python
from bench.subjects import Run, Subject, wait_for_prompt
from bench.timing import Readings

_TIMES = 9
_AWAY_SECONDS = 1


def attach(subject: Subject) -> Readings:
    """Python's own start is timed between the attaches, so that both meet the same load."""
    if subject.name not in ("tmux", "tuios"):
        return
    with subject.attached() as run:
        box, host = run.box, run.host
        python, attaches, pythons = plain_python(box), [], []
        command = (
            [python, str(box.write(box.root / "venv/bin/tuios", SCRIPT))]
            if subject.name == "tuios"
            else []
        )
        for _ in range(_TIMES):
            host.send("\x02d")
            host.wait_for_exit()
            time.sleep(_AWAY_SECONDS)
            started = time.perf_counter()
            subprocess.run([python, "-c", "pass"], env=box.env, check=True)
            pythons.append(time.perf_counter() - started)
            started = time.perf_counter()
            host = subject.spawn(box, subject.attach_arguments(box), command)
            attaches.append(wait_for_prompt(host) - started)
            host.wait_for_stable()
        seconds = statistics.median(attaches)
        yield "attach, ms", seconds * 1000
        yield "attach, times `python -c pass`", seconds / statistics.median(pythons)
        yield "memory after attaching again (PSS), MB", Run(box, host, seconds).megabytes()
