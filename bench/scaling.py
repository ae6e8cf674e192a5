"""What must not grow with the number of panes or the length of history."""

import statistics
import subprocess
import time

from bench import workloads
from bench.subjects import HISTORY, Run, Subject, Tmux, Tuios, wait_for_prompt
from bench.timing import Readings, echo_times, percentiles, time_command, time_input
from bench.workloads import COLS, ROWS

_SWITCHES = 20
_RESIZES = 6
_AFTER_A_RESIZE_SECONDS = 1.0


def many_panes(subject: Subject) -> Readings:
    """One pane each in workspaces 1 and 2, and the rest elsewhere; all with full history."""
    if not isinstance(subject, Tmux | Tuios):
        return
    with subject.attached() as run:
        run.box.write("lines", plain_lines(HISTORY + ROWS))
        empty = run.megabytes()
        time_command(run.host, "cat lines")
        opened = 1
        for count in (10, 100):
            for number in range(opened + 1, count + 1):
                _open_full_pane(subject, run, number)
            opened = count
            time.sleep(3)  # for saving to disk, where there is any
            yield f"{count} panes: MB a pane", (run.megabytes() - empty) / count
            yield from percentiles(f"{count} panes: echo", echo_times(run.host))
            yield f"{count} panes: switch workspace, ms", _switch_time(subject, run) * 1000


def long_history(subject: Subject) -> Readings:
    if not isinstance(subject, Tmux | Tuios):
        return
    for history in (10_000, 100_000):
        with subject.attached(history) as run:
            run.box.write("lines", plain_lines(history + ROWS))
            time_command(run.host, "cat lines")
            time.sleep(3)
            started = time.perf_counter()
            second = subject.spawn(run.box, subject.attach_arguments(run.box))
            yield f"{history:,} lines: attach, s", wait_for_prompt(second) - started
            second.close()
            yield f"{history:,} lines: worst echo in resizes, ms", _worst_echo(run) * 1000


def plain_lines(count: int) -> bytes:
    lines = workloads.generate("plain lines").splitlines(keepends=True)[:-1]
    return b"".join(lines[index % len(lines)] for index in range(count))


def _open_full_pane(subject: Subject, run: Run, number: int) -> None:
    command = ["sh", "-c", f"cat lines; echo pane{number}; : >full{number}; exec cat"]
    if isinstance(subject, Tmux):
        arguments = ["-S", f"{run.box.root}/tmux", "new-window", "-d"]
    elif number == 2:
        arguments = ["new-window", "--no-focus", "--workspace", "2", "--", "two"]
    else:
        # Floating, so that each is about as large as tmux's rather than a sliver.
        workspace = str(3 + number % 7)
        if number < 10:
            run.box.run("select-workspace", workspace)
            run.box.run("set-layout", "--tiling", "false")
            run.box.run("select-workspace", "1")
        arguments = ["new-window", "--no-focus", "--workspace", workspace, "--", "more"]
    argv = [subject.program, *arguments, *command]
    subprocess.run(argv, env=run.box.env, cwd=run.box.cwd, check=True, capture_output=True)
    run.box.wait_until((run.box.cwd / f"full{number}").exists)


def _switch_time(subject: Subject, run: Run) -> float:
    prefix = "\x02" if isinstance(subject, Tmux) else "\x1b"
    run.host.send(f"{prefix}2")
    # Reading the whole screen would keep the harness from the PTY for as long as a switch takes.
    _, row = run.host.wait_for(lambda screen: screen.find("pane2"))
    times = []
    for _ in range(_SWITCHES):
        run.host.send(f"{prefix}1")
        run.host.wait_for(lambda t: "pane2" not in t.text)
        run.host.wait_for_stable(quiet=0.05)
        times.append(time_input(run.host, f"{prefix}2", lambda t: "pane2" in t.line(row)))
        run.host.wait_for_stable(quiet=0.05)
    run.host.send(f"{prefix}1")
    run.host.wait_for(lambda t: "pane2" not in t.text)
    return statistics.median(times)


def _worst_echo(run: Run) -> float:
    """Keys are typed one upon another from the moment of each resize."""
    host = run.host
    host.type("clear; echo ready$?; cat >/dev/null\r")
    host.wait_for_text("ready0")
    times = []
    for index in range(_RESIZES):
        host.resize(COLS if index % 2 else COLS // 3, ROWS)
        until = time.perf_counter() + _AFTER_A_RESIZE_SECONDS
        while time.perf_counter() < until:
            times.append(time_input(host, "@", lambda t: "@" in t.text))
            times.append(time_input(host, "\x7f", lambda t: "@" not in t.text))
    return max(times)
