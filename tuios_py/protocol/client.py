"""A blocking connection to the daemon, light enough for commands that scripts run in a loop."""

import socket
import time
from typing import Self

import msgspec

from tuios_py.commands.verb import R, Verb
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol import discovery, ownership

PATIENCE = 10.0
_CHUNK = 1 << 16


class NoDaemon(TuiosError):
    exit_code = 3


class NoneRunning(NoDaemon):
    def __init__(self) -> None:
        super().__init__("No tuios daemon is running.", "Start a session with: tuios")


class HungUp(NoDaemon):
    exit_code = 1  # it was there, so the request may have had its effect

    def __init__(self) -> None:
        super().__init__("The daemon hung up.", f"Its log is {paths.log_path()}")


class DaemonSocket:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.unread = bytearray()

    @classmethod
    def if_running(cls) -> Self | None:
        connection = discovery.dial() or _ask_to_listen_again() or _wake_owner()
        return cls(connection) if connection else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def call(self, verb: Verb[R], timeout: float | None = PATIENCE) -> R:
        self.connection.settimeout(timeout)
        try:
            self.connection.sendall(verb.to_line())
            return verb.read_reply(self.read_line())
        except TimeoutError:
            raise _not_answering() from None
        except OSError:
            raise HungUp from None
        except UnicodeEncodeError:
            raise TuiosError("An argument is not valid UTF-8.", "Retype it.") from None
        except msgspec.DecodeError:
            raise NoDaemon(
                f"What listens on {paths.socket_path()} is not this version of tuios.",
                "Stop it, or set XDG_RUNTIME_DIR to another folder.",
            ) from None

    def wait_for_hangup(self) -> None:
        try:
            while self.connection.recv(_CHUNK):
                pass
        except TimeoutError:
            raise _not_answering() from None
        except ConnectionError:
            pass

    def read_line(self) -> bytes:
        searched = 0
        while (end := self.unread.find(b"\n", searched)) < 0:
            searched = len(self.unread)
            data = self.connection.recv(_CHUNK)
            if not data:
                raise ConnectionResetError
            self.unread += data
        line = bytes(self.unread[:end])
        del self.unread[: end + 1]
        return line


def _ask_to_listen_again() -> socket.socket | None:
    """A daemon outlives its socket when something tidies /tmp. SIGUSR1 makes it bind anew."""
    deadline = time.monotonic() + PATIENCE
    while pid := discovery.running_pid():
        if connection := discovery.dial():
            return connection
        if time.monotonic() > deadline:
            raise _not_answering()
        ownership.wake(pid, paths.pid_path())
        time.sleep(0.02)
    return None


def _wake_owner() -> socket.socket | None:
    """A logout may delete the whole runtime folder, pid file and all."""
    if not paths.is_private() and not keeper_runs() and ownership.wake_owner():
        deadline = time.monotonic() + PATIENCE
        while not keeper_runs() and time.monotonic() < deadline:
            time.sleep(0.02)
        return _ask_to_listen_again()
    return None


def keeper_runs() -> bool:
    if connection := discovery.dial(paths.keeper_path()):
        connection.close()
    return connection is not None


def _not_answering() -> NoDaemon:
    pid = discovery.running_pid()
    return NoDaemon(
        f"The daemon did not answer within {PATIENCE:.0f} seconds.",
        f"If it was stopped, try: kill -CONT {pid}" if pid else f"Remove {paths.socket_path()}",
    )
