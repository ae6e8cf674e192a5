"""A pane's processes: those in the foreground, and stopped or background jobs."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from tuios_py.panes.pane import Pane
from tuios_py.processes import all_in_group
from tuios_py.wording import REPLACEMENT, printable


def background_jobs(panes: Iterable[Pane]) -> dict[str, list[str]]:
    """Their names, by the id of each pane. One pass over the system's processes serves all."""
    # A pane's first program leads a POSIX session, which every job of that pane is in.
    by_leader = {pane.pid: pane for pane in panes if not pane.has_exited}
    members: dict[int, psutil.Process] = {}
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid not in by_leader and os.getsid(pid) in by_leader:
                members[pid] = psutil.Process(pid)

    jobs: dict[str, list[str]] = {}
    for pid, process in members.items():
        with suppress(OSError, psutil.Error, KeyError):
            pane, group = by_leader[os.getsid(pid)], os.getpgid(pid)
            # A shell without job control leaves its jobs in its own group.
            in_front = group == pane.foreground_group and bool(pane.running())
            is_part_of_another = process.ppid() in members and os.getpgid(process.ppid()) == group
            if not (in_front or is_part_of_another or process.status() == psutil.STATUS_ZOMBIE):
                jobs.setdefault(pane.id, []).append(printable(process.name(), REPLACEMENT))
    return jobs


def foreground_programs(pane: Pane) -> list[str]:
    """Of every process that the pane's keys may reach, as the editor that `git commit` opens."""
    names: dict[str, None] = {}
    for pid in all_in_group(pane.foreground_group):
        with suppress(OSError, psutil.Error):
            process = psutil.Process(pid)
            spelled = [Path(word).name for word in process.cmdline()[:1]]
            names |= dict.fromkeys([process.name(), *spelled])
    return [printable(name, REPLACEMENT) for name in names]
