"""A byte stream to the daemon of another machine: the user's `ssh`, and `tuios bridge` there."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tuios_py.commands.envelope import ErrorCode, VerbError
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoDaemon
from tuios_py.ssh.address import Address
from tuios_py.ssh.askpass import Askpass
from tuios_py.ssh.failures import explain
from tuios_py.ssh.invocation import Invocation
from tuios_py.ssh.requests import bridge_command
from tuios_py.ssh.transport import Transport
from tuios_py.ssh.wording import plain
from tuios_py.tty_settings import control_characters

# How long a login may take, the first time and later. The clock stops at a question.
_FIRST_SECONDS = 120
_AGAIN_SECONDS = 30


class RemoteDial:
    """The first dial may use the terminal. A later one may not, since the frontend has it."""

    def __init__(self, address: Address, read_only: bool) -> None:
        self._invocation = Invocation(address, bridge_command(read_only))
        self._askpass = Askpass()
        self._last: Transport | None = None

    async def __call__(self) -> tuple[Transport, Transport]:
        # A ControlMaster may take many minutes to notice that its link is dead.
        avoids_master = bool(self._last and self._last.fell_silent and self._invocation.has_master)
        try:
            self._last = await self._log_in(avoids_master)
        except NoDaemon:
            raise
        except TuiosError as error:
            if not (avoids_master and self._last):
                raise
            # The master may be the only way in, and its link may yet come back.
            self._last.fell_silent = False
            raise NoDaemon(str(error)) from None
        return self._last, self._last

    async def _log_in(self, avoids_master: bool) -> Transport:
        invocation, is_first = self._invocation, self._last is None
        ssh = Transport(invocation, is_shown=is_first)
        seconds = invocation.connect_seconds + (_FIRST_SECONDS if is_first else _AGAIN_SECONDS)
        try:
            async with (
                asyncio.timeout(seconds) as deadline,
                self._askpass.serving(ssh, deadline if is_first else None) as environment,
            ):
                await ssh.start(environment, avoids_master)
                if await ssh.wait_for_bridge():
                    return ssh
                status = await ssh.wait_for_exit()
            raise self._askpass.failure or explain(invocation.name, status, ssh.said, is_first)
        except BaseException as error:
            ssh.close()
            if isinstance(error, TimeoutError):
                raise NoDaemon(f"{invocation.name} did not answer in {seconds} seconds.") from None
            raise


def remote_origin(overrides: Mapping[str, Any]) -> Origin:
    """The other machine learns no folder or variable of ours."""
    return Origin(b"", [], overrides=dict(overrides), control_characters=control_characters(0))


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
