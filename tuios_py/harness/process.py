"""Start a program on a PTY, and end it together with all that it started."""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import psutil

from tuios_py.harness.errors import HarnessError

__tracebackhide__ = True

StrPath = str | os.PathLike[str]

_BUSY = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}
# On a busy machine every listing has new processes, so the search needs a limit.
_MOST_LISTINGS = 5


@dataclass(frozen=True)
class ExitStatus:
    """How a program ended: with an exit code or by a signal, never both."""

    code: int | None = None
    signal: int | None = None

    @classmethod
    def from_returncode(cls, returncode: int) -> "ExitStatus":
        return cls(signal=-returncode) if returncode < 0 else cls(code=returncode)

    def __str__(self) -> str:
        if self.signal is None:
            return f"exited with code {self.code}"
        names = {member.value: member.name for member in signal.Signals}
        return f"was killed by {names.get(self.signal, f'signal {self.signal}')}"


def spawn(
    argv: Sequence[StrPath], tty: int, env: Mapping[str, str], cwd: StrPath | None
) -> subprocess.Popen[bytes]:
    if not argv:
        raise HarnessError("no program to start")
    try:
        return subprocess.Popen(
            argv,
            stdin=tty,
            stdout=tty,
            stderr=tty,
            env=env,
            cwd=cwd,
            start_new_session=True,
            preexec_fn=_take_terminal,
        )
    except OSError as error:
        culprit = f" in {cwd}" if cwd is not None and error.filename == cwd else ""
        raise HarnessError(f"cannot start {argv[0]}{culprit}: {error.strerror}") from None
    except ValueError as error:
        raise HarnessError(f"cannot start {argv[0]}: {error}") from None


def _take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # A test run in the background or under nohup ignores these, and its children would too.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)


def is_busy(pid: int) -> bool:
    """Whether a program or one of its descendants has work to do right now, or is dying."""
    if sys.platform != "linux":  # elsewhere psutil calls every live process running
        return False
    try:
        root = psutil.Process(pid)
        threads = [thread for each in [root, *root.children(True)] for thread in each.threads()]
        states = {psutil.Process(thread.id).status() for thread in threads}
        return bool(states & _BUSY) or root.status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


def has_variable(process: psutil.Process, name: str, value: str) -> bool:
    """Whether a process has an environment variable, which it keeps even if it detaches."""
    return environment_of(process).get(name) == value


def environment_of(process: psutil.Process) -> dict[str, str]:
    if variables := process.environ():
        return variables
    deadline = time.monotonic() + 1
    # During exec the command line and environment read as empty. So do a kernel thread's, but
    # that has no memory.
    while not process.cmdline() and process.memory_info().vms and time.monotonic() < deadline:
        time.sleep(0.001)
    return process.environ()


def find_processes(belongs: Callable[[psutil.Process], bool]) -> list[psutil.Process]:
    """The live processes that pass a test."""
    found = []
    seen: set[int] = set()
    # A daemon may fork and exit before it is examined. Its child is then in the next listing.
    for _ in range(_MOST_LISTINGS):
        if not (unseen := sorted(set(psutil.pids()) - seen)):
            break
        seen.update(unseen)
        for pid in unseen:
            with contextlib.suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if belongs(process) and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
    return found


def end_processes(belongs: Callable[[psutil.Process], bool], *, descendants: bool = True) -> None:
    """Kill the processes that pass a test, and return once they are gone."""
    killed: set[psutil.Process] = set()
    deadline = time.monotonic() + 5
    # One may fork while we look, so look until there is nothing left to find.
    while (found := find_processes(lambda each: each in killed or belongs(each))) and (
        time.monotonic() < deadline
    ):
        for process in set(found) - killed if descendants else ():
            with contextlib.suppress(psutil.Error):
                found += process.children(recursive=True)
        killed.update(found)
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
