"""What a fork cannot take over from its caller, and so must have in common with it."""

import os
import sys

import tuios_py

# Python, the C library or one of our imports reads these once, as it loads.
READ_ONCE = (
    "ANDROID_",
    "ESCDELAY",
    "GLIBC_",
    "HOME",
    "LANG",
    "LC_",
    "LD_",
    "LOCPATH",
    "MALLOC_",
    "PYTHON",
    "TEXTUAL",
    "TMPDIR",
    "TZ",
    "UNICODE_VERSION",
)
# A private daemon has one client, so none would gain. In a pane, `tuios attach` goes by its
# own session id.
_RULED_OUT_BY = ("TUIOS_NO_PRELOAD", "TUIOS_NO_DAEMON", "TUIOS_RUNTIME_DIR", "TUIOS_SOCKET")
_STATUS = (b"Uid", b"Gid", b"Groups", b"Cap", b"NoNewPrivs", b"Seccomp", b"SigBlk", b"SigIgn")


def own_context() -> bytes | None:
    """None if this process must be its own frontend, and leave no preloader."""
    try:
        return describe() if _is_usual() else None
    except OSError:
        return None


def describe() -> bytes:
    return repr((_installation(), _variables(), _rights())).encode()


def stamp(path: str) -> tuple[int, int, int] | None:
    """It changes with any write, even one that puts the old modification time back."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def _is_usual() -> bool:
    return (
        sys.platform == "linux"
        and not any(map(os.environ.get, _RULED_OUT_BY))
        and all(map(os.isatty, range(3)))
        # Job control would not keep a fork from reading the terminal.
        and os.tcgetpgrp(0) == os.getpgrp()
        and "" not in sys.path
        and not (sys.gettrace() or sys.getprofile())
    )


def _installation() -> object:
    interpreter = sys.executable, stamp("/proc/self/exe"), sys.version
    options = sys.flags, sys.warnoptions, sys._xoptions
    return interpreter, options, sys.path, tuios_py.__file__


def _variables() -> object:
    return sorted(each for each in os.environ.items() if each[0].startswith(READ_ONCE))


def _rights() -> object:
    status = [line for line in _read("status").splitlines() if line.startswith(_STATUS)]
    spaces = [os.readlink(f"/proc/self/ns/{name}") for name in os.listdir("/proc/self/ns")]
    processors = os.getpriority(os.PRIO_PROCESS, 0), sorted(os.sched_getaffinity(0))
    try:
        label = _read("attr/current")
    except OSError:  # neither SELinux nor AppArmor is there
        label = b""
    return status, spaces, os.stat("/").st_ino, _read("limits"), processors, label


def _read(name: str) -> bytes:
    with open(f"/proc/self/{name}", "rb", buffering=0) as file:
        return file.read()
