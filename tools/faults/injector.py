"""Answers steps.c: counts the steps that a sandbox's processes take, and spoils chosen ones."""

import errno
import os
import re
import socket
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from tuios_py.e2e.sandbox import Sandbox

KILLS = {
    "kill daemon": {"daemon"},
    "kill keeper": {"keeper"},
    "kill both": {"daemon", "keeper"},
    "kill other daemon": {"daemon"},
}
_NEEDS_ROOM = {"open64", "mkdir", "rename", "symlink", "write", "pwrite64", "fsync", "bind"}
_NEEDS_DESCRIPTOR = {
    *("open64", "openat64", "opendir", "pipe2", "openpty"),
    *("socket", "socketpair", "accept4", "recvmsg"),
}
_OPTIONS = {"daemon": "-m", "keeper": "-S"}


class Step(NamedTuple):
    """Named by its kind, not by its place among all steps, which threads and processes vary."""

    kind: str
    """As in "old daemon fsync ID.N.screen.draft"."""
    number: int

    def faults(self, two_daemons: bool = False) -> list["Fault"]:
        _, role, call, _ = self.kind.split()
        actions = ["kill daemon", "kill keeper", "kill both", "EIO"]
        if call in _NEEDS_ROOM:
            actions.append("ENOSPC")
        if call in _NEEDS_DESCRIPTOR:
            actions.append("EMFILE")
        if two_daemons and role == "daemon":
            actions.append("kill other daemon")
        return [Fault(action, self) for action in actions]


class Fault(NamedTuple):
    action: str
    """One of KILLS, or the name of an errno."""
    step: Step

    def __str__(self) -> str:
        return f"{self.action} at {self.step.kind} #{self.step.number}"

    @classmethod
    def parse(cls, text: str) -> "Fault":
        action, kind, number = re.split(" at | #", text.strip())
        return cls(action, Step(kind, int(number)))


def build_library(folder: Path) -> Path:
    library, source = folder / "steps.so", Path(__file__).with_name("steps.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library


class Injector:
    """Make it before the sandbox has a daemon, and close it afterwards."""

    def __init__(self, box: Sandbox, library: Path) -> None:
        self.steps: list[Step] = []
        """Since `arm`, or since the latest fault."""
        self.injected: list[Fault] = []
        self._box = box
        self._planned: list[Fault] | None = None
        self._counts: Counter[str] = Counter()
        self._old: set[int] = set()
        self._last_step = 0.0
        address = str(box.root / "faults.sock")
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(address)
        self._listener.listen()
        box.env |= {
            "LD_PRELOAD": str(library),
            "FAULTS_SOCKET": address,
            "FAULTS_PID": str(os.getpid()),
        }
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def arm(self, faults: Sequence[Fault]) -> None:
        """The step of each fault is counted from the fault before it."""
        self._old = {process.pid for process in self._box.processes()}
        self._planned = list(faults)

    def disarm(self) -> None:
        self._planned = None

    def wait_until_quiet(self, seconds: float) -> None:
        self._last_step = time.monotonic()
        self._box.wait_until(lambda: time.monotonic() > self._last_step + seconds, "quiet")

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()

    def _serve(self) -> None:
        with suppress(OSError):  # the listener was shut down
            while True:
                with self._listener.accept()[0] as asker, suppress(OSError):
                    if request := asker.recv(512).decode():
                        asker.send(bytes([self._answer(*request.split(maxsplit=3))]))

    def _answer(self, pid: str, role: str, call: str, target: str) -> int:
        if (planned := self._planned) is None:
            return 0
        self._last_step = time.monotonic()
        name = re.sub(r"\.\d+\.", ".N.", re.sub(r"[0-9a-f]{8}[0-9a-f-]*", "ID", Path(target).name))
        kind = f"{'old' if int(pid) in self._old else 'new'} {role} {call} {name.split()[0]}"
        self._counts[kind] += 1
        step = Step(kind, self._counts[kind])
        self.steps.append(step)
        if not planned or planned[0].step != step:
            return 0
        fault = planned.pop(0)
        self.injected.append(fault)
        self.steps, self._counts = [], Counter()
        if fault.action not in KILLS:
            return getattr(errno, fault.action)
        self._kill(fault.action, int(pid), role)
        return 0

    def _kill(self, action: str, asker: int, role: str) -> None:
        victims = [p for victim in KILLS[action] for p in processes_of(self._box, victim)]
        if action == "kill other daemon":
            victims = [each for each in victims if each.pid != asker]
        elif action == "kill daemon" and role == "daemon":
            victims = [each for each in victims if each.pid == asker]
        for end in (psutil.Process.suspend, psutil.Process.kill):  # so that none sees another go
            for victim in victims:
                with suppress(psutil.Error):
                    end(victim)


def processes_of(box: Sandbox, role: str) -> list[psutil.Process]:
    found = []
    for process in box.processes():
        with suppress(psutil.Error):
            if _OPTIONS[role] in process.cmdline()[1:3]:
                found.append(process)
    return found
