"""The daemon's life: claim the socket, find the sessions, serve them, and stop or hand over."""

import asyncio
import gc
import logging
import os
import shutil
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from tuios_py import __version__
from tuios_py.commands.verbs.server import Restarted
from tuios_py.config import paths
from tuios_py.daemon.commands.caller import Caller
from tuios_py.daemon.commands.execute import run_lines
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.session import Shared
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.handover import Predecessor, Successor
from tuios_py.daemon.net.connection import Connection
from tuios_py.daemon.observers.alerts import Alerts
from tuios_py.daemon.observers.away import AwayAlerts
from tuios_py.daemon.observers.closed_windows import ClosedWindows
from tuios_py.daemon.observers.hooks import Hooks
from tuios_py.daemon.observers.log import note_events, start_log
from tuios_py.daemon.observers.moved_windows import MovedWindows
from tuios_py.daemon.observers.rosters import Rosters
from tuios_py.daemon.observers.warnings import Warnings
from tuios_py.daemon.persistence import adoption, restoration
from tuios_py.daemon.persistence.saver import Saver
from tuios_py.daemon.tapes.projects import Projects
from tuios_py.errors import TuiosError
from tuios_py.installation import guard_late_imports
from tuios_py.panes.keeper import raise_file_limit
from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.protocol import discovery
from tuios_py.protocol.client import PATIENCE
from tuios_py.protocol.frames import Goodbye

# For requests that were on their way when we stopped accepting connections.
_LAST_CALL_SECONDS = 0.05

log = logging.getLogger(__name__)


class AlreadyRunning(TuiosError):
    def __init__(self) -> None:
        super().__init__("A daemon is already running.", "Stop it with: tuios kill-server")


def serve(
    on_ready: Callable[[], None] = lambda: None,
    lifeline: int | None = None,
    restore: bool = True,
    predecessor: Predecessor | None = None,
) -> None:
    """Run until `kill-server`, SIGTERM or SIGINT, or until the `lifeline` pipe is closed."""
    paths.make_absolute()
    server = _Server(lifeline)
    os.chdir("/")  # so as not to keep a disk from being unmounted
    guard_late_imports()
    gc.freeze()  # a collection then never walks the modules while somebody types
    gc.enable()
    asyncio.run(server.run(on_ready, restore, predecessor))


class _Server:
    def __init__(self, lifeline: int | None) -> None:
        self._lifeline = lifeline
        self._log_file = start_log()
        self._file_limit = raise_file_limit()
        self._restarting = False
        self._signalled = False
        self._listening: asyncio.Task[asyncio.Server]

    async def run(
        self, on_ready: Callable[[], None], restore: bool, predecessor: Predecessor | None
    ) -> None:
        loop = asyncio.get_running_loop()
        # Before the claim, because from then on a client may send SIGUSR1.
        loop.add_signal_handler(signal.SIGUSR1, self._listen_again)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            loop.add_signal_handler(number, self._stop)
        if self._lifeline is not None:
            os.set_inheritable(self._lifeline, False)
            loop.add_reader(self._lifeline, self._stop)

        self._lock, listener = (predecessor.lock, predecessor.listener) if predecessor else _claim()
        keeper_client = KeeperClient(
            paths.keeper_path(), self._lifeline is not None, self._file_limit
        )
        if predecessor:
            predecessor.make_room_in_keeper()
        if not keeper_client.join(lambda: discovery.connect(paths.keeper_path())) and predecessor:
            raise TuiosError("The keeper is out of reach.")
        if keeper_client.other_daemons and not predecessor:
            self._give_way(keeper_client.other_daemons[0])
        daemon = self._daemon = self._assemble(keeper_client)
        saver = daemon.saver
        if predecessor:
            adoption.take_over(saver, predecessor.panes, predecessor.pictures)
            predecessor.pictures.clear()
            predecessor.panes.clear()
            predecessor.stop_predecessor()
            discovery.sign(self._lock, os.getpid())
        keeper_client.take_over_keeper()
        saver.start()
        if not predecessor:
            self._find_sessions(restore)
        self._listen(listener)
        await self._listening
        log.info("tuios %s is listening, pid %d", __version__, os.getpid())
        on_ready()

        await daemon.stop_requested.wait()
        (await self._listening).close()
        if self._signalled and await saver.last_round():
            log.warning("stopped, but left the programs running, since not all could be saved")
            return
        await saver.finish()
        for session in daemon.sessions:
            session.end(Goodbye("The daemon was stopped. Start it again with: tuios", 1))
        keeper_client.quit()
        log.info("stopped")
        with suppress(OSError):  # stale files mislead nobody
            self._remove_files()
        # Connections end with the process. Python 3.14 logs an error if it collects two of them.
        gc.freeze()

    def _assemble(self, keeper_client: KeeperClient) -> Services:
        """The core, and all that subscribes to it."""
        sessions = Sessions(Shared(keeper_client))
        warnings, closed_windows = Warnings(sessions), ClosedWindows(sessions.shared)
        saver = Saver(sessions, keeper_client, warnings, closed_windows)
        daemon = Services(sessions, saver, warnings, closed_windows, self._restart)
        note_events(sessions.events)
        Alerts(sessions)
        MovedWindows(sessions)
        AwayAlerts(sessions, warnings)
        Rosters(sessions)
        Hooks(
            sessions,
            lambda lines, home, window: run_lines(lines, Caller(daemon, home=home), window),
        )
        daemon.feature(Projects)
        return daemon

    def _find_sessions(self, restore: bool) -> None:
        saver = self._daemon.saver
        saver.claim_folder(patiently=True)
        if adopted := adoption.recover(saver):
            log.warning("the last daemon died; adopted %d of its sessions", adopted)
        if restore and not adopted:
            restoration.restore_all(saver)
        else:
            restoration.resume(saver)
        saver.drop_stale_notes()

    def _give_way(self, daemon: int) -> NoReturn:
        """The programs have a daemon already, which only lost its socket and its pid file."""
        discovery.release_lock(self._lock)
        os.kill(daemon, signal.SIGUSR1)
        deadline = time.monotonic() + PATIENCE
        while not discovery.running_pid() and time.monotonic() < deadline:
            time.sleep(0.01)
        raise AlreadyRunning

    def _stop(self) -> None:
        self._signalled |= not self._daemon.stop_requested.is_set()
        self._daemon.stop_requested.set()

    async def _restart(self, python: str) -> Restarted:
        """If this returns, the process must end before the loop runs anything else."""
        if self._restarting:
            raise TuiosError("The daemon is being restarted already.", "Wait for that.")
        self._listen_again(if_gone=True)
        successor = Successor(python or sys.executable, self._lifeline)
        self._restarting = True
        saver, paused = self._daemon.saver, False
        try:
            await successor.loaded()
            await saver.flush()
            await self._listening
            paused = asyncio.get_running_loop().remove_reader(self._listener)
            await asyncio.sleep(_LAST_CALL_SECONDS)
            async with saver.between_rounds:
                if self._daemon.stop_requested.is_set():
                    raise TuiosError("The daemon is stopping.")
                version = successor.hand_over(self._daemon, self._lock, self._listener)
        except BaseException:
            successor.dismiss()
            self._restarting = False
            if paused and not self._daemon.stop_requested.is_set():
                self._listen(self._listener)
            raise
        discovery.sign(self._lock, successor.pid)
        log.info("handed over to tuios %s, pid %d", version, successor.pid)
        return Restarted(version, successor.pid, len(self._daemon.sessions))

    def _listen(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        self._listener = listener
        self._listening = loop.create_task(
            loop.create_unix_server(
                lambda: Connection(self._daemon), sock=listener, backlog=socket.SOMAXCONN
            )
        )

    def _listen_again(self, if_gone: bool = False) -> None:
        if self._restarting or self._daemon.stop_requested.is_set():
            return
        if not self._listening.done() or (if_gone and paths.socket_path().exists()):
            return
        if discovery.is_ours(self._lock):
            listener = discovery.listen()
        elif claimed := discovery.claim():  # the pid file had gone too
            os.close(self._lock)
            self._lock, listener = claimed
            self._log_file.close()  # the next line opens it anew
            self._daemon.saver.keeper_client.flush()
        else:
            return
        log.info("the socket was gone; bound it again")
        self._listening.result().close()
        self._listen(listener)

    def _remove_files(self) -> None:
        if self._lifeline is not None:
            shutil.rmtree(paths.runtime_folder(), ignore_errors=True)
        elif discovery.is_ours(self._lock):
            paths.keeper_path().unlink(missing_ok=True)
            discovery.release_lock(self._lock)


def _claim() -> tuple[int, socket.socket]:
    try:
        claimed = discovery.claim()
    except OSError as error:
        problem = f"Cannot listen on {paths.socket_path()}: {error.strerror}."
        raise TuiosError(problem, "Remove what is in the way.") from None
    if claimed is None:
        raise AlreadyRunning
    return claimed
