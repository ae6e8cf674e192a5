"""A byte stream to the daemon of another machine, through `tuios bridge` there."""

import asyncio
import os
import socket
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import asyncssh
from asyncssh import SSHClientConnection, SSHClientProcess

from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoDaemon
from tuios_py.protocol.envelope import ErrorCode, VerbError
from tuios_py.protocol.verbs.sessions import Origin
from tuios_py.ssh.address import Address
from tuios_py.ssh.bridge import READY
from tuios_py.ssh.login import Login
from tuios_py.ssh.wording import plain, reason_of

# sshd gives a command a short PATH, without the folder that pipx and pip --user install into.
_PROGRAMS = ("tuios", "~/.local/bin/tuios")
_NOT_FOUND = 127
# After any other ending (no daemon, a signal, a cut) another try may succeed.
_FOR_GOOD = (0, 1, 2, 126)
_START_SECONDS = 30
_LONGEST_COMPLAINT = 4096


class Stream:
    def __init__(self, connection: SSHClientConnection, bridge: SSHClientProcess[bytes]) -> None:
        self._connection, self._bridge = connection, bridge

    async def read(self, n: int) -> bytes:
        with suppress(asyncssh.Error):
            return await self._bridge.stdout.read(n)
        return b""

    async def readline(self) -> bytes:
        with suppress(asyncssh.Error):
            return await self._bridge.stdout.readline()
        return b""

    def write(self, data: bytes) -> None:
        self._bridge.stdin.write(data)

    def close(self) -> None:
        self._connection.close()


class RemoteDial:
    def __init__(self, address: Address, read_only: bool) -> None:
        self._login = Login(address)
        self._arguments = "bridge --read-only" if read_only else "bridge"

    async def __call__(self) -> tuple[Stream, Stream]:
        connection = await self._login.connect()
        try:
            _drop_unsent_data_on_close(connection)
            async with asyncio.timeout(_START_SECONDS):
                stream = Stream(connection, await self._start_bridge(connection))
        except BaseException as error:
            connection.abort()
            if isinstance(error, OSError | asyncssh.Error):
                raise NoDaemon(f"Lost {self._login.name}: {reason_of(error)}.") from None
            raise
        return stream, stream

    async def _start_bridge(self, connection: SSHClientConnection) -> SSHClientProcess[bytes]:
        for program in _PROGRAMS:
            bridge: SSHClientProcess[bytes] = await connection.create_process(
                f"{program} {self._arguments}", encoding=None, request_pty=False
            )
            try:
                await bridge.stdout.readuntil(READY)
                return bridge
            except asyncio.IncompleteReadError as ended:
                said = ended.partial + await bridge.stderr.read(_LONGEST_COMPLAINT)
            await bridge.wait_closed()
            if bridge.exit_status != _NOT_FOUND:
                *_, last = ["It said nothing.", *said.decode(errors="replace").strip().splitlines()]
                failure = TuiosError if bridge.exit_status in _FOR_GOOD else NoDaemon
                reason = plain(last).removeprefix("tuios: ")
                raise failure(f"tuios bridge failed for {self._login.name}. {reason}")
        raise TuiosError(
            f"There is no tuios for {self._login.name}.",
            "Install it there, on the PATH that `ssh HOST command` has or in ~/.local/bin.",
        )


def origin_abroad(overrides: Mapping[str, Any]) -> Origin:
    """The other machine learns no folder or variable of ours, but for the pane that we are in."""
    pane = os.environb.get(b"TUIOS_PANE_ID")
    return Origin(b"", [b"TUIOS_PANE_ID=" + pane] if pane else [], overrides=dict(overrides))


@contextmanager
def quoting_refusals(address: Address) -> Iterator[None]:
    """The daemon's words are not to reach the terminal raw, nor its commands to pass for ours."""
    try:
        yield
    except VerbError as error:
        is_missing = error.failure.code is ErrorCode.SESSION_NOT_FOUND
        if is_missing and (hint := error.failure.hint) and hint.command:
            problem = plain(error.failure.message)
            raise TuiosError(f"{address.host}: {problem}", "To start it, add --create.") from None
        raise TuiosError(f"{address.host}: {plain(str(error))}") from None


def _drop_unsent_data_on_close(connection: SSHClientConnection) -> None:
    """Or the kernel would deliver keys typed into a dead link once the network is back."""
    if tcp := connection.get_extra_info("socket"):
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
