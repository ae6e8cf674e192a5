"""`tuios ssh`: who gets in, and which `tuios` process each channel gets.

asyncssh refuses passwords, forwarding and subsystems unless a server offers them, and this one
offers none.
"""

import asyncio
import getpass
import logging
import os
import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast
from weakref import WeakSet

import asyncssh
from asyncssh import SSHKey, SSHServerChannel, SSHServerConnection

from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import not_for_viewers
from tuios_py.ssh.channel import Channel
from tuios_py.ssh.keys import ADMISSION, Admission, Keyring
from tuios_py.ssh.requests import Request
from tuios_py.ssh.wording import reason_of

log = logging.getLogger(__name__)

LOGIN_SECONDS = 30.0
MOST_UNAUTHENTICATED = 32
# Each is a process of the owner's.
MOST_VIEWERS = 32
_FULL = f"There are {MOST_VIEWERS} viewers already. Try again later."
_MOST_KEYS_TRIED = 20
_KEEPALIVE_SECONDS = 30
_RECHECK_SECONDS = 1
_REVOKED = "This key was taken out, has expired or has other rights now."

# A client may say this much about its terminal and language, in values as plain as this.
_ACCEPTED = ("COLORTERM", "TERM_PROGRAM", "LANG", "LC_ALL", "LC_CTYPE")
_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+-]{0,63}")
# These describe the terminal and the login that the server was started from.
_NOT_INHERITED = {
    "COLORTERM", "TERM_PROGRAM", "SSH_TTY", "SSH_CLIENT", "TUIOS_PANE_ID", "TUIOS_WINDOW_ID",
    "TUIOS_SESSION", "TMUX", "DISPLAY", "WAYLAND_DISPLAY",
}  # fmt: skip


@dataclass(frozen=True)
class Service:
    host: str
    port: int
    host_key: SSHKey
    keyring: Keyring
    default_session: str = ""
    shared: Sequence[str] = ()  # what viewers may ask for
    ephemeral: bool = False
    flags: Sequence[str] = ()  # for every frontend, such as --theme


@dataclass
class _Logins:
    # A task for each channel that runs a process. One login may open several.
    owners: set[asyncio.Task[None]] = field(default_factory=set)
    viewers: set[asyncio.Task[None]] = field(default_factory=set)
    viewer_logins: set[SSHServerConnection] = field(default_factory=set)


async def serve(service: Service) -> None:
    """Until SIGINT, SIGTERM or SIGHUP. The sessions live on."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    logins = _Logins()
    try:
        listener = await asyncssh.listen(
            service.host,
            service.port,
            server_factory=lambda: _Login(service, logins),
            server_host_keys=[service.host_key],
            authorized_client_keys=service.keyring,
            login_timeout=LOGIN_SECONDS,
            max_startups=MOST_UNAUTHENTICATED,
            max_auth_tries=_MOST_KEYS_TRIED,
            keepalive_interval=_KEEPALIVE_SECONDS,
            accept_env=_ACCEPTED,
            agent_forwarding=False,
            gss_host=None,
            line_editor=False,
            encoding=None,
        )
    except (OSError, UnicodeError) as error:
        raise TuiosError(
            f"Cannot listen on {service.host}, port {service.port}: {reason_of(error)}.",
            "Choose another --host or --port.",
        ) from None
    log.info("Host key %s", service.host_key.get_fingerprint())
    log.info("Listening on %s, port %d", service.host, listener.get_port())
    await stop.wait()
    listener.close()
    channels = logins.owners | logins.viewers
    for task in channels:
        task.cancel()
    await asyncio.gather(*channels, return_exceptions=True)


class _Login(asyncssh.SSHServer):
    def __init__(self, service: Service, logins: _Logins) -> None:
        self._service, self._logins = service, logins
        self._channels: WeakSet[Channel] = WeakSet()
        self._rechecking: asyncio.Task[None] | None = None
        self._is_revoked = False

    def connection_made(self, conn: SSHServerConnection) -> None:
        self._connection = conn

    def connection_lost(self, exc: Exception | None) -> None:
        self._logins.viewer_logins.discard(self._connection)
        if self._rechecking:
            self._rechecking.cancel()

    def auth_completed(self) -> None:
        if not self._is_owner:
            self._logins.viewer_logins.add(self._connection)
            if len(self._logins.viewer_logins) > MOST_VIEWERS:
                self._connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, _FULL)
                return
        log.info("Admitted %s as %r", self._who, self._connection.get_extra_info("username"))
        self._rechecking = asyncio.create_task(self._end_when_revoked())

    def session_requested(self) -> Channel:
        running = self._logins.owners if self._is_owner else self._logins.viewers
        self._channels.add(channel := Channel(self._plan, running))
        return channel

    @property
    def _admission(self) -> Admission:
        return cast(Admission, self._connection.get_key_option(ADMISSION))

    @property
    def _is_owner(self) -> bool:
        return self._admission.is_owner

    @property
    def _who(self) -> str:
        return f"{'the owner' if self._is_owner else 'a viewer'} from {self._admission.address}"

    async def _end_when_revoked(self) -> None:
        # Twice in a row, since a file is empty or missing for a moment while it is being saved.
        misses = 0
        while misses < 2:
            await asyncio.sleep(_RECHECK_SECONDS)
            misses = 0 if self._service.keyring.still_grants(self._admission) else misses + 1
        log.info("Ending the connection of %s. %s", self._who, _REVOKED)
        self._is_revoked = True
        for channel in self._channels:
            channel.end(_REVOKED)
        await asyncio.sleep(_RECHECK_SECONDS)
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, _REVOKED)

    def _plan(self, channel: SSHServerChannel[bytes]) -> tuple[Sequence[str], Mapping[str, str]]:
        service = self._service
        if self._is_revoked:
            raise TuiosError(_REVOKED)
        # A key's command= has already taken the place of the client's.
        request = Request.parse(channel.get_command() or "attach")
        is_forced = self._admission.command is not None
        is_viewer = not self._is_owner or (is_forced and request.read_only)
        shared = [request.session] if is_forced and request.session else service.shared
        request = replace(
            request,
            session=request.session or self._session_of_user(),
            read_only=request.read_only or is_viewer,
        )
        if not self._admission.has_terminal and not (is_forced and request.is_bridge):
            raise TuiosError("This key may not have a terminal.", "Ask for pty in its options.")
        if request.is_bridge == (channel.get_terminal_type() is not None):
            if request.is_bridge:
                raise TuiosError("The bridge takes no terminal.", "Use: tuios attach ssh://HOST")
            raise TuiosError("This needs a terminal.", "Add -t to the ssh command.")
        if request.read_only and not request.is_bridge and not request.session:
            raise TuiosError("A viewer must name its session.", "Use: ssh SESSION@HOST")
        if not self._is_owner and len(self._logins.viewers) >= MOST_VIEWERS:
            raise TuiosError(_FULL)
        if service.ephemeral and (request.is_bridge or request.read_only):
            raise TuiosError("This server's sessions are not shared.", "Use a plain: ssh HOST")
        if is_viewer and not shared:
            raise TuiosError("No session is shared.", "Its owner can add --share to: tuios ssh")
        # Through a bridge the name comes later, and the daemon checks it.
        if is_viewer and not request.is_bridge and request.session not in shared:
            raise not_for_viewers(request.session)
        limits = shared if is_viewer else ()
        arguments = ["--standalone"] if service.ephemeral else request.arguments(limits)
        return [*service.flags, *arguments], _environment(channel)

    def _session_of_user(self) -> str:
        """ssh sends a login name when none is typed, and that names no session."""
        user: str = self._connection.get_extra_info("username")
        return self._service.default_session if user in ("tuios", getpass.getuser()) else user


def _environment(channel: SSHServerChannel[bytes]) -> dict[str, str]:
    sent = channel.get_environment_bytes()
    told = {name: sent.get(name.encode(), b"").decode("latin-1") for name in _ACCEPTED}
    told["TERM"] = channel.get_terminal_type() or ""
    ends = (*channel.get_extra_info("peername")[:2], *channel.get_extra_info("sockname")[:2])
    return {
        **{name: value for name, value in os.environ.items() if name not in _NOT_INHERITED},
        "TERM": "xterm-256color",
        **{name: value for name, value in told.items() if _PLAIN.fullmatch(value)},
        "SSH_CONNECTION": " ".join(map(str, ends)),
    }
