"""A fork of the preloader, becoming the frontend that its caller would have been."""

import fcntl
import marshal
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from tuios_py.cli.preloader import channel

_caller: socket.socket | None = None


def serve(caller: socket.socket, command: Callable[[], None]) -> NoReturn:
    global _caller
    _caller = caller
    os.setsid()
    name_process("tuios-frontend")
    channel.send(caller, os.getpid())
    _take_over(caller)
    _die_with(caller)
    channel.send(caller, channel.STARTED)
    code = _exit_code(command)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # the terminal may be what went away
            stream.flush()
    channel.send(caller, code)
    os._exit(code)


def replace_process(argv: list[str]) -> NoReturn:
    """Exec in the process that the shell started, whether or not that is this one."""
    if not _caller:
        os.execv(argv[0], argv)
    channel.send(_caller, (argv, dict(os.environb)))
    os._exit(0)


def name_process(name: str) -> None:
    """For `ps` and `top`. The command line stays that of the first frontend."""
    with suppress(OSError):
        Path("/proc/self/comm").write_text(name)


def _take_over(caller: socket.socket) -> None:
    packet, (*streams, folder), _, _ = socket.recv_fds(caller, channel.LARGEST_PACKET, 4)
    sys.argv, environment, umask = marshal.loads(packet)
    for number, stream in zip(range(3), streams, strict=True):
        os.dup2(stream, number)
        os.close(stream)
    os.fchdir(folder)
    os.close(folder)
    os.umask(umask)
    os.environb.update(environment)
    time.tzset()  # the machine's zone may have changed


def _die_with(caller: socket.socket) -> None:
    """The caller sends no more, so the next event is its end. The kernel then kills us.

    That works even while we are stuck, as `kill -9` of the caller is meant to.
    """
    fcntl.fcntl(caller, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(caller, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(caller, fcntl.F_SETFL, fcntl.fcntl(caller, fcntl.F_GETFL) | os.O_ASYNC)
    events = select.poll()
    events.register(caller, select.POLLIN)
    if events.poll(0):
        os._exit(1)


def _exit_code(command: Callable[[], None]) -> int:
    try:
        command()
    except SystemExit as end:
        if isinstance(end.code, int | None):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    except Exception:
        sys.excepthook(*sys.exc_info())
        return 1
    return 0
