"""The daemon's end of its talk with the keeper.

It remembers all that the keeper holds, so that either process can die and be replaced.
"""

import asyncio
import logging
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tuios_py.errors import TuiosError
from tuios_py.panes import keeper

_PATIENCE = 10.0

log = logging.getLogger(__name__)


@dataclass
class Held:
    note: bytes
    fd: int | None = None
    pid: int = 0
    is_child: bool = False
    """Whether this keeper started the program, and so can learn its status."""
    status: int | None = None

    @property
    def fds(self) -> list[int]:
        return [] if self.fd is None else [self.fd]


class Custody:
    def __init__(self, path: Path, private: bool) -> None:
        """A `private` keeper ends with its last daemon."""
        self.held: dict[str, Held] = {}
        self.keeper_pid = 0
        self.other_daemons: list[int] = []
        self.on_exit: Callable[[str], None] = lambda key: None
        self.on_new_keeper: list[Callable[[], None]] = []
        self._arguments = [str(path), *["--private"] * private]
        self._keeper: socket.socket | None = None
        self._loop = asyncio.get_running_loop()

    def join(self, running: socket.socket | None) -> None:
        """Take over from a keeper that is running, or else start one."""
        if running:
            self._connect(running)
            try:
                self._ask(("ping", os.getpid()))
                self._ask(("list",))
                return
            except TimeoutError:
                raise TuiosError(
                    "The keeper of the panes' programs does not answer.",
                    "If keeper.py was stopped, continue it with: kill -CONT PID",
                ) from None
            except OSError:
                self._disconnect()  # it was on its way out
        self._start()

    def spawn(self, key: str, note: bytes, program: tuple[Any, ...], pty: Sequence[int]) -> int:
        """Returns the pid. `program` is the argv, folder and environment, as bytes."""
        _, pid, failure = self._insist(("spawn", key, note, *program), pty)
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
        self._insist(("ping", os.getpid()))

    def quit(self) -> None:
        """End the keeper, which first gives the programs a moment to go."""
        if self._keeper:
            with suppress(OSError):
                keeper.send(self._keeper, ("quit",))
                while self._keeper.recv(4096):
                    pass
            self._disconnect()

    def _start(self) -> None:
        ours, theirs = socket.socketpair()
        self._connect(ours)
        try:
            with theirs:
                subprocess.run(
                    [sys.executable, "-S", "-I", keeper.__file__, *self._arguments],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            for key, held in self.held.items():
                held.is_child = False
                keeper.send(ours, ("hold", key, held.note, held.pid), held.fds)
            self._ask(("ping", os.getpid()))
        except OSError as error:
            self._disconnect()
            raise TuiosError(
                f"Cannot start the keeper of the panes' programs: {error.strerror or error}.",
                "If tuios was upgraded, run: tuios restart-server",
            ) from None
        finally:
            for notify in self.on_new_keeper:
                self._loop.call_soon(notify)

    def _replace(self, error: OSError) -> None:
        log.warning("lost the keeper (%s); starting another", error)
        if isinstance(error, TimeoutError):
            # As long as it holds the masters, closing a window would hang up on nobody.
            with suppress(ProcessLookupError):
                os.kill(self.keeper_pid, signal.SIGKILL)
        self._disconnect()
        for held in self.held.values():
            held.is_child = False
        try:
            self._start()
        except TuiosError as failure:
            log.error("%s", failure)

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

    def _insist(self, request: tuple[Any, ...], fds: Sequence[int] = ()) -> tuple[Any, ...]:
        if self._keeper:
            try:
                return self._ask(request, fds)
            except OSError as error:
                self._replace(error)
        if not self._keeper:
            self._start()
        return self._ask(request, fds)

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
            case "pong", pid, others:
                self.keeper_pid, self.other_daemons = pid, others
        return message
