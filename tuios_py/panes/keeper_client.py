"""The daemon's end of its talk with the keeper.

It remembers all that the keeper holds, so that either process can die and be replaced.
"""

import asyncio
import logging
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from msgspec import Struct

from tuios_py.errors import TuiosError
from tuios_py.panes import keeper
from tuios_py.processes import all_in_group
from tuios_py.timers import Timer

_PATIENCE = 10.0
_TRIES = 5
# Without a keeper, a crash would end every program, so the first tries come soon.
_FIRST_RETRY_SECONDS = 0.05
_LONGEST_RETRY_SECONDS = 3.0
# The keys of our own notes.
_FILE_LIMIT = "file-limit"
_FORMER_KEEPER = "former-keeper"

log = logging.getLogger(__name__)


class Held(Struct):
    note: bytes
    fd: int | None = None
    pid: int = 0
    is_child: bool = False
    """Whether this keeper started the program, and so can learn its status."""
    status: int | None = None

    @property
    def fds(self) -> list[int]:
        return [] if self.fd is None else [self.fd]


class KeeperClient:
    def __init__(self, path: Path, private: bool, file_limit: int) -> None:
        """A `private` keeper ends with its last daemon. `file_limit` is the user's own."""
        self.held: dict[str, Held] = {}
        self.keeper_pid = 0
        self.keeper_version = 1
        self.other_daemons: list[int] = []
        self.on_exit: Callable[[str], None] = lambda key: None
        self.on_new_keeper: list[Callable[[], None]] = []
        self._arguments = [str(path), "--private"] if private else [str(path)]
        self._file_limit = file_limit
        self._keeper: socket.socket | None = None
        self._identity = b""
        self._abandoned: set[bytes] = set()  # the identities of keepers that may still run
        self._retry = Timer()
        self._loop = asyncio.get_running_loop()

    def join(self, dial: Callable[[], socket.socket | None]) -> bool:
        """Learn what the running keeper holds, and change nothing. False if none runs.

        One that runs is never passed over, since that would strand its programs.
        """
        for _ in range(_TRIES):
            try:
                if not (running := dial()):
                    return False
                self._connect(running)
                self._greet()
                self._ask(("list",))
                return True
            except TimeoutError:
                raise TuiosError(
                    "The keeper of the panes' programs does not answer.",
                    "If keeper.py was stopped, continue it with: kill -CONT PID",
                ) from None
            except OSError as error:  # it may be on its way out
                reason = error.strerror
                self._disconnect()
                while self.held:
                    for fd in self.held.popitem()[1].fds:
                        os.close(fd)
        raise TuiosError(
            f"Cannot take the panes' programs from their keeper: {reason}.",
            "They are still running. Fix that, and try again.",
        )

    def take_over_keeper(self) -> None:
        """As the only daemon, see to it that a keeper of this version holds everything."""
        if not self._keeper:
            self._start()
        elif self.keeper_version < keeper.VERSION:
            self._upgrade()
        # A successor inherits our raised limit, so the first daemon's is the one to go by.
        if noted := self.held.get(_FILE_LIMIT):
            self._file_limit = int(noted.note)
        self.hold(_FILE_LIMIT, b"%d" % self._file_limit)

    def spawn(self, key: str, note: bytes, program: tuple[Any, ...], pty: Sequence[int]) -> int:
        """Returns the pid. `program` is the argv, folder and environment, as bytes, and umask."""
        _, pid, failure = self._request_or_restart(
            ("spawn", key, note, *program, self._file_limit), pty
        )
        if failure:
            raise OSError(failure, os.strerror(failure))
        self.held[key] = Held(note, pty[0], pid, is_child=True)
        return int(pid)

    def hold(self, key: str, note: bytes, fd: int | None = None) -> None:
        held = Held(note, fd)
        if self.held.get(key) != held:
            self.held[key] = held
            self._say(("hold", key, note, 0), held.fds)

    def drop(self, key: str) -> None:
        if self.held.pop(key, None):
            self._say(("drop", key))

    def flush(self) -> None:
        """Returns once a keeper has all that was said, and can be reached by another daemon."""
        try:
            self._request_or_restart(("ping", os.getpid()))
        except OSError as error:
            raise TuiosError(f"The keeper is out of reach: {error.strerror or error}.") from None

    def quit(self) -> None:
        """End the keeper, which first gives the programs a moment to go."""
        if self._keeper:
            with suppress(OSError):
                keeper.send(self._keeper, ("quit",))
                while self._keeper.recv(4096):
                    pass
            self._disconnect()
        self._retry.cancel()
        self.keeper_pid = 0
        self._end_abandoned()

    def _greet(self) -> None:
        self.keeper_version = 1
        assert self._keeper
        keeper.send(self._keeper, ("version",))
        self._ask(("ping", os.getpid()))
        self._identity = _identity(self.keeper_pid)

    def _start(self, former: socket.socket | None = None) -> None:
        starter = None
        try:
            ours, theirs = socket.socketpair()
            self._connect(ours)
            with theirs:
                starter = subprocess.Popen(
                    [sys.executable, "-S", "-I", keeper.__file__, *self._arguments],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
                starter.wait()
            for key, held in self.held.items():
                keeper.send(ours, ("hold", key, held.note, held.pid), held.fds)
            if former:
                statuses = {key: held.status for key, held in self.held.items() if held.is_child}
                keeper.send(ours, ("relay", statuses), [former.fileno()])
            self._greet()
        except OSError as error:
            self._disconnect()
            if starter:  # the keeper may be running all the same, and holding the programs
                with suppress(OSError):
                    self._abandoned.update(map(_identity, all_in_group(starter.pid)))
            raise TuiosError(
                f"Cannot start the keeper of the panes' programs: {error.strerror or error}.",
                "If tuios was upgraded, run: tuios restart-server",
            ) from None
        finally:
            self._announce_new_keeper()
        self._end_abandoned()

    def _announce_new_keeper(self) -> None:
        for notify in self.on_new_keeper:
            self._loop.call_soon(notify)

    def _upgrade(self) -> None:
        """The old keeper stays behind the new one, only to report how its children end."""
        assert self._keeper
        self._loop.remove_reader(self._keeper)
        former, self._keeper = self._keeper, None
        self.held[_FORMER_KEEPER] = Held(self._identity)
        former.setblocking(True)
        try:
            with former:
                self._start(former)
        except TuiosError as error:
            self._replace(error)

    def _replace(self, error: Exception) -> None:
        log.warning("lost the keeper (%s); starting another", error)
        self._disconnect()
        self._abandoned.add(self._identity)
        if former := self.held.pop(_FORMER_KEEPER, None):
            self._abandoned.add(former.note)
        for held in self.held.values():
            held.is_child = False
        self._try_to_start()

    def _try_to_start(self, pause: float = _FIRST_RETRY_SECONDS) -> None:
        self._retry.cancel()
        try:
            if not self._keeper:
                self._start()
        except TuiosError as failure:
            log.error("%s", failure)
            longer = min(2 * pause, _LONGEST_RETRY_SECONDS)
            self._retry.start(pause, self._try_to_start, longer)

    def _end_abandoned(self) -> None:
        """As long as one holds the masters, closing a window would hang up on nobody."""
        for identity in filter(None, self._abandoned):
            pid = int(identity.split()[0])
            if pid != self.keeper_pid and _identity(pid) == identity:
                with suppress(psutil.Error, OSError):
                    psutil.Process(pid).kill()
        self._abandoned.clear()

    def _connect(self, connection: socket.socket) -> None:
        connection.settimeout(_PATIENCE)
        self._keeper = connection
        self._loop.add_reader(connection, self._listen, connection)

    def _disconnect(self) -> None:
        if self._keeper:
            self._loop.remove_reader(self._keeper)
            self._keeper.close()
            self._keeper = None

    def _say(self, request: tuple[Any, ...], fds: Sequence[int] = ()) -> None:
        """For what `held` shows already, and any new keeper is therefore told."""
        if self._keeper:
            try:
                keeper.send(self._keeper, request, fds)
            except OSError as error:
                self._replace(error)

    def _request_or_restart(
        self, request: tuple[Any, ...], fds: Sequence[int] = ()
    ) -> tuple[Any, ...]:
        if self._keeper:
            try:
                return self._ask(request, fds)
            except OSError as error:
                self._replace(error)
        if not self._keeper:
            self._start()
        try:
            return self._ask(request, fds)
        except OSError as error:
            self._replace(error)  # or the answer might come as that to the next request
            raise

    def _ask(self, request: tuple[Any, ...], fds: Sequence[int] = ()) -> tuple[Any, ...]:
        assert self._keeper
        keeper.send(self._keeper, request, fds)
        while not (answer := self._hear(self._keeper)):
            pass
        return answer

    def _listen(self, connection: socket.socket) -> None:
        # A request earlier in this turn of the loop may have read the news already.
        connection.setblocking(False)
        try:
            connection.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return
        except OSError:
            pass
        finally:
            connection.settimeout(_PATIENCE)
        try:
            self._hear(connection)
        except OSError as error:
            self._replace(error)

    def _hear(self, connection: socket.socket) -> tuple[Any, ...] | None:
        """Read one message, and return it if it is the answer to a request."""
        message, fds = keeper.receive(connection)
        match message:
            case "held", key, note, pid, is_child, status:
                self.held[key] = Held(note, fds[0] if fds else None, pid, is_child, status)
                return None
            case "exited", key, status:
                if key in self.held:
                    self.held[key].status = status
                    self._loop.call_soon(self.on_exit, key)
                return None
            case "orphaned", keys:
                for key in self.held.keys() & keys:
                    self.held[key].is_child = False
                self._announce_new_keeper()
                return None
            case "version", number:
                self.keeper_version = number
                return None
            case "pong", pid, others:
                self.keeper_pid, self.other_daemons = pid, others
        return message


def _identity(pid: int) -> bytes:
    """Tells a keeper from a later process that has its pid. Empty if there is none."""
    try:
        return b"%d %s" % (pid, os.fsencode(" ".join(psutil.Process(pid).cmdline())))
    except (psutil.Error, OSError):
        return b""
