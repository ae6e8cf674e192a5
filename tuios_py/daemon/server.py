"""The daemon's life: claim the socket, serve it until told to stop, and leave nothing behind."""

import asyncio
import gc
import logging
import os
import shutil
import signal
import socket
from collections.abc import Callable

from tuios_py import __version__
from tuios_py.config import paths
from tuios_py.daemon.connection import Connection
from tuios_py.daemon.log import note_events, start_log
from tuios_py.daemon.sessions import Sessions
from tuios_py.errors import TuiosError
from tuios_py.protocol import rendezvous

log = logging.getLogger(__name__)


class AlreadyRunning(TuiosError):
    pass


def serve(on_ready: Callable[[], None] = lambda: None, lifeline: int | None = None) -> None:
    """Run until `kill-server`, SIGTERM or SIGINT, or until the `lifeline` pipe is closed."""
    start_log()
    os.chdir("/")  # so as not to keep a disk from being unmounted
    gc.freeze()  # a collection then never walks the modules while somebody types
    asyncio.run(_Server(lifeline).run(on_ready))


class _Server:
    def __init__(self, lifeline: int | None) -> None:
        self._lifeline = lifeline
        self._listening: asyncio.Task[asyncio.Server]

    async def run(self, on_ready: Callable[[], None]) -> None:
        self._sessions = Sessions()
        note_events(self._sessions.events)
        loop = asyncio.get_running_loop()
        stop = self._sessions.stop_requested.set
        # Before the claim, because from then on a client may send SIGUSR1.
        loop.add_signal_handler(signal.SIGUSR1, self._listen_again)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            loop.add_signal_handler(number, stop)
        if self._lifeline is not None:
            loop.add_reader(self._lifeline, stop)

        try:
            claimed = rendezvous.claim()
        except OSError as error:
            problem = f"Cannot listen on {paths.socket_path()}: {error.strerror}."
            raise TuiosError(problem, "Remove what is in the way.") from None
        if claimed is None:
            raise AlreadyRunning("A daemon is already running.", "Stop it with: tuios kill-server")
        self._lock, listener = claimed
        self._listen(listener)
        log.info("tuios %s is listening, pid %d", __version__, os.getpid())
        on_ready()

        await self._sessions.stop_requested.wait()
        (await self._listening).close()
        await self._sessions.shut_down()
        log.info("stopped")
        self._remove_files()

    def _listen(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        self._listening = loop.create_task(
            loop.create_unix_server(
                lambda: Connection(self._sessions), sock=listener, backlog=socket.SOMAXCONN
            )
        )

    def _listen_again(self) -> None:
        if self._listening.done() and not self._sessions.stop_requested.is_set():
            log.info("the socket is gone; binding it again")
            listener = rendezvous.listen()
            self._listening.result().close()
            self._listen(listener)

    def _remove_files(self) -> None:
        if self._lifeline is not None:
            shutil.rmtree(paths.runtime_folder(), ignore_errors=True)
        else:
            rendezvous.withdraw(self._lock)
