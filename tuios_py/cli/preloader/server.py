"""The preloader: a process that has done a frontend's imports, and forks later frontends."""

import fcntl
import gc
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from tuios_py.cli.preloader import channel, forked
from tuios_py.cli.preloader.context import describe, stamp
from tuios_py.errors import TuiosError
from tuios_py.protocol import discovery


def start_preloader() -> None:
    """For a frontend that has run, and so is no longer fit to be copied."""
    with suppress(OSError, TuiosError):  # the goodbye and the exit status matter more
        if not _one_listens() and (daemon := discovery.dial()):
            daemon.close()
            program = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
            subprocess.Popen(
                [sys.executable, *program, "--become-preloader"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )


def become_preloader(command: Callable[[], None], load: Callable[[], None]) -> NoReturn:
    context = describe()
    load()
    leave_preloader(context, command)
    os._exit(0)


def leave_preloader(context: bytes, command: Callable[[], None]) -> None:
    """Unless there is one. The daemon must be up, and no thread or event loop started."""
    with suppress(OSError):
        if _one_listens() or len(os.listdir("/proc/self/task")) > 1:
            return
        started = _start_time()
        gc.freeze()  # a collection would write to every page, and so end their sharing
        if child := os.fork():
            os.waitpid(child, 0)
            return
        try:
            os.setsid()
            if not os.fork():  # so that it is no child of a frontend, and can get no terminal
                _Preloader(context, command, started).serve()
        finally:
            os._exit(0)  # here and in its forks, the first frontend's code must never go on


class _Preloader:
    def __init__(self, context: bytes, command: Callable[[], None], started: float) -> None:
        self._context, self._command = context, command
        _let_go_of_descriptors()
        self._stamps = _stamps_of_loaded_code(started)
        if not (daemon := discovery.dial()):
            os._exit(0)
        self._daemon = daemon
        self._folder = channel.open_runtime_folder()
        self._listener = self._listen()
        os.chdir("/")
        os.environ.clear()
        forked.name_process("tuios-preloader")

    def _listen(self) -> socket.socket:
        fcntl.flock(self._folder, fcntl.LOCK_EX)  # several terminals may open at once
        if _one_listens():
            os._exit(0)
        self._unlink()
        listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        listener.bind(channel.address_in(self._folder))
        os.chmod(channel.NAME, 0o600, dir_fd=self._folder)
        listener.listen()
        fcntl.flock(self._folder, fcntl.LOCK_UN)
        return listener

    def serve(self) -> None:
        """Until the daemon, which never writes to us, hangs up, or a caller finds us outdated."""
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel reaps them
        events = select.poll()
        events.register(self._daemon, select.POLLIN)
        events.register(self._listener, select.POLLIN)
        while self._daemon.fileno() not in dict(events.poll()):
            with self._listener.accept()[0] as caller:
                if not (context := _context_of(caller)):
                    continue
                if context != self._context or not self._is_current():
                    break
                if not os.fork():
                    self._become_frontend(caller)
        self._unlink()

    def _is_current(self) -> bool:
        return all(stamp(path) == known for path, known in self._stamps.items())

    def _become_frontend(self, caller: socket.socket) -> NoReturn:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self._listener.close()
        self._daemon.close()
        os.close(self._folder)
        forked.serve(caller, self._command)

    def _unlink(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(channel.NAME, dir_fd=self._folder)


def _one_listens() -> bool:
    try:
        channel.dial().close()
    except OSError:
        return False
    return True


def _context_of(caller: socket.socket) -> bytes:
    """Empty if it only looked whether we are here."""
    try:
        channel.require_own_user(caller)
        caller.settimeout(channel.PATIENCE)
        return caller.recv(channel.LARGEST_PACKET)
    except OSError:
        return b""


def _let_go_of_descriptors() -> None:
    """The objects that own some are on a stack that never unwinds, so none is closed twice."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in range(3):
        os.dup2(nothing, number)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)


def _stamps_of_loaded_code(started: float) -> dict[str, object]:
    """Of every module, and of the folders in which a new file could take the place of one."""
    modules = [vars(each) for each in list(sys.modules.values()) if hasattr(each, "__dict__")]
    # mypyc gives its modules a wrong path, but their code is in one file whose path is right.
    files = {file: stamp(file) for each in modules if (file := each.get("__file__"))}
    if any(known and known[2] / 1e9 >= started for known in files.values()):
        os._exit(0)  # it has changed since we started, perhaps after we read it
    folders = {*sys.path, *map(os.path.dirname, files)}
    return {**files, **{folder: stamp(folder) for folder in folders}}


def _start_time() -> float:
    """When this process began, rounded down."""
    with open("/proc/self/stat", "rb") as file:
        ticks = int(file.read().rpartition(b")")[2].split()[19])
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - (ticks - 1) / os.sysconf("SC_CLK_TCK")
    return time.time() - age
