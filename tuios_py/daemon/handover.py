"""`restart-server`: one daemon hands everything to its successor, or else loses nothing.

The successor starts and loads its code while the old daemon still serves. Then the old one stands
still, so that no byte is read twice or never, and sends the panes, its lock and its socket.
Only once the successor has built every session does the old one end, and the new one begin.
Clients that dial meanwhile wait in the socket's queue.

The successor is a later release, so these messages only ever gain fields at their ends.
"""

import asyncio
import socket
import subprocess
import time
from contextlib import suppress

import psutil

from tuios_py import __version__
from tuios_py.commands.verbs.server import RESTART_SECONDS
from tuios_py.config import paths
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.persistence.adoption import Handed
from tuios_py.daemon.tapes.tape_state import tapes_of
from tuios_py.errors import TuiosError
from tuios_py.images.on_demand import pictures_of
from tuios_py.panes.keeper import receive, send
from tuios_py.protocol.starting import daemon_command
from tuios_py.vt.saving import HistoryLog, snapshot

_PATIENCE = RESTART_SECONDS / 3
# With about this many panes, a keeper of version 1 has no descriptor left that select() can take.
_CROWDED = 1000


class Successor:
    """The next daemon, as the old one sees it. Raises TuiosError when that fails."""

    def __init__(self, python: str, lifeline: int | None) -> None:
        try:
            self._channel, theirs = socket.socketpair()
        except OSError as error:
            raise _failure(str(error)) from None
        inherited = [theirs.fileno(), *([] if lifeline is None else [lifeline])]
        try:
            self._process = subprocess.Popen(
                [*daemon_command(python, lifeline), f"--succeed={theirs.fileno()}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=inherited,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            self._channel.close()
            raise _failure(str(error)) from None
        finally:
            theirs.close()
        self.pid = self._process.pid

    async def loaded(self) -> None:
        self._channel.setblocking(False)
        try:
            async with asyncio.timeout(_PATIENCE):
                if not await asyncio.get_running_loop().sock_recv(self._channel, 1):
                    raise ConnectionResetError
        except OSError as error:
            raise self._gave_up(error) from None

    def hand_over(self, daemon: Services, lock: int, listener: socket.socket) -> str:
        """Blocks the loop, as it must. Returns the new version, which begins when we end."""
        sessions, saver = daemon.sessions, daemon.saver
        for session in sessions:
            try:
                tapes_of(daemon, session).save_recording()
            except TuiosError as error:
                raise TuiosError(f"A recording would be lost: {error}") from None
        for pane in [window.pane for session in sessions for window in session.windows.values()]:
            pane.images.finish()
        saver.update_notes(sessions)
        saver.keeper_client.flush()
        panes = {id: _pack(w) for session in sessions for id, w in session.windows.items()}
        pictures: dict[str, bytes] = {}
        for terminal in (w.pane.terminal for session in sessions for w in session.windows.values()):
            pictures |= pictures_of(terminal, hidden_too=True)
        self._channel.settimeout(_PATIENCE)
        try:
            send(
                self._channel,
                (panes, saver.keeper_client.keeper_version, pictures),
                [lock, listener.fileno()],
            )
            return str(receive(self._channel)[0][0])
        except OSError as error:
            raise self._gave_up(error) from None

    def dismiss(self) -> bytes:
        """End it, and return what it wrote on its standard error."""
        self._process.kill()
        self._channel.close()
        with suppress(subprocess.TimeoutExpired, ValueError, OSError):
            return self._process.communicate(timeout=1)[1]
        return b""

    def _gave_up(self, error: OSError) -> TuiosError:
        if isinstance(error, TimeoutError):
            return _failure(f"It did not answer within {_PATIENCE:.0f} seconds.")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)  # its last words may follow the end of the channel
        complaint = self.dismiss().decode(errors="replace").strip().splitlines()
        return _failure(complaint[-1] if complaint else f"Its status: {self._process.returncode}.")


class Predecessor:
    """The old daemon, as its successor sees it."""

    def __init__(self, channel: int) -> None:
        self._channel = socket.socket(fileno=channel)
        self._channel.set_inheritable(False)
        self._channel.sendall(b"\0")
        message, fds = receive(self._channel)
        self.panes: dict[str, Handed] = message[0]
        self._keeper_version = message[1] if len(message) > 1 else 1
        self.pictures: dict[str, bytes] = message[2] if len(message) > 2 else {}
        self.lock, self.listener = fds[0], socket.socket(fileno=fds[1])

    def make_room_in_keeper(self) -> None:
        """A crowded keeper of version 1 dies of a second connection, so end the first one early."""
        if self._keeper_version > 1 or len(self.panes) < _CROWDED:
            return
        address = str(paths.keeper_path())
        keepers = {
            process: process.info["num_fds"]
            for process in psutil.process_iter(["cmdline", "num_fds"])
            if address in (process.info["cmdline"] or ()) and process.info["num_fds"]
        }
        self.stop_predecessor()
        deadline = time.monotonic() + _PATIENCE
        for process, before in keepers.items():
            with suppress(psutil.Error):
                while process.num_fds() >= before and time.monotonic() < deadline:
                    time.sleep(0.01)

    def stop_predecessor(self) -> None:
        """Returns once it has ended. Any other error is raised, or both of us would serve."""
        if self._channel.fileno() >= 0:
            with self._channel, suppress(ConnectionError):
                send(self._channel, (__version__,))
                self._channel.recv(1)


def _pack(window: LiveWindow) -> Handed:
    pane, history = window.pane, HistoryLog(window.pane.terminal).take()
    piped = [window.pipe.unwritten] if window.pipe else []
    return snapshot(pane.terminal), history.encode() if history else b"", pane.unwritten, *piped


def _failure(reason: str) -> TuiosError:
    return TuiosError(
        f"The new daemon did not start: {reason.rstrip('.')}.",
        "The old one goes on, and nothing was lost.",
    )
