"""Readings of other processes that are taken often, and so have to be cheap."""

import os
from contextlib import suppress
from functools import lru_cache

import psutil

# Linux cuts a name off here, and psutil then completes it from the arguments.
_LONGEST_SHORT_NAME = 15
_MOST_IN_A_JOB = 24

# Making one costs as much as a reading, which is always of whoever has the pid now.
process = lru_cache(maxsize=1024)(psutil.Process)


def name_of(pid: int) -> str:
    """Empty if it is gone."""
    with suppress(OSError):
        if len(name := _read(f"/proc/{pid}/comm")[:-1]) < _LONGEST_SHORT_NAME:
            return os.fsdecode(name)
    try:
        return process(pid).name()
    except psutil.Error:
        return ""


def members_of(group: int) -> list[int]:
    """The leader of a process group and its descendants there, the nearest first."""
    pids = [group]
    for pid in pids:
        with suppress(OSError, psutil.Error):
            pids += [child for child in _children(pid) if os.getpgid(child) == group]
        del pids[_MOST_IN_A_JOB:]
    return pids


def all_in_group(group: int | None) -> list[int]:
    """Unlike `members_of`, it needs no leader, and so goes through every process of the system."""
    pids = []
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getpgid(pid) == group:
                pids.append(pid)
    return pids


def _children(pid: int) -> list[int]:
    """psutil reads every process of the system for this, which Linux can spare us."""
    try:
        return list(map(int, _read(f"/proc/{pid}/task/{pid}/children").split()))
    except FileNotFoundError:
        return [child.pid for child in psutil.Process(pid).children()]


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 4096)
    finally:
        os.close(descriptor)
