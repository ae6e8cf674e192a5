"""Logging in to a host as ssh would, and again without a question when the link has dropped."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, cast

import asyncssh
from asyncssh import SSHClientConnection, SSHClientConnectionOptions, SSHKey, SSHKeyPair

from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoDaemon
from tuios_py.ssh import known_hosts
from tuios_py.ssh.address import Address
from tuios_py.ssh.identities import DEFAULT_FILES, Identities
from tuios_py.ssh.known_hosts import KnownHost
from tuios_py.ssh.prompts import ask
from tuios_py.ssh.wording import plain, reason_of

_CONNECT_SECONDS = 20
# A link that is silent for three of these counts as dropped.
_KEEPALIVE_SECONDS = 3
_MOST_TRIES = 3
_MOST_JUMPS = 8


class Login(asyncssh.SSHClient):
    """What the user answered the first time stays in memory, and serves for later logins."""

    def __init__(self, address: Address, jumps: Sequence[str] = (), depth: int = 0) -> None:
        """`jumps` take the place of the host's own ProxyJump."""
        self._where: dict[str, Any] = {
            "host": address.host,
            "port": address.port or (),
            "username": address.user or (),
        }
        try:
            options = SSHClientConnectionOptions(**self._where, config=(), client_keys=None)
        except (OSError, ValueError) as error:
            raise TuiosError(f"Cannot use ~/.ssh/config: {reason_of(error)}.", "Fix it.") from None
        self._setting = cast(Callable[..., Any], options.config.get)
        self.name = f"{options.username}@{options.host}, port {options.port}"
        self._known = KnownHost(
            options.host_key_alias or options.host,
            22 if options.host_key_alias else options.port,
            self._setting("UserKnownHostsFile", known_hosts.USER_FILES),
            self._setting("GlobalKnownHostsFile", known_hosts.SYSTEM_FILES),
        )
        jumps = jumps or (options.tunnel.split(",") if isinstance(options.tunnel, str) else ())
        if depth > _MOST_JUMPS:
            raise TuiosError("ProxyJump goes round in a circle.", "Fix it in ~/.ssh/config.")
        self._jump = None
        if jumps:
            last = Address.parse(f"ssh://{jumps[-1].removeprefix('ssh://')}")
            self._jump = Login(last, jumps[:-1], depth + 1)
        self._identities = Identities(self._setting("IdentityFile", DEFAULT_FILES))
        self._password: str | None = None
        self._may_ask = True
        self._tries: Counter[str] = Counter()
        self._offered: SSHKey | None = None

    async def connect(self) -> SSHClientConnection:
        """Raises NoDaemon if another try may succeed."""
        while True:
            self._offered = None
            self._tries.clear()
            try:
                connection = await self._connect()
            except asyncssh.HostKeyNotVerifiable as error:
                await self._ask_about_host(error)
            except asyncssh.KeyExchangeFailed as error:
                if self._known.keys and "host key" in error.reason:
                    raise self._known.changed() from None
                raise TuiosError(f"Cannot talk to {self.name}: {reason_of(error)}.") from None
            except asyncssh.PermissionDenied:
                raise TuiosError(
                    f"The login as {self.name} was refused.",
                    "Add your key to its authorized keys, or to your agent with ssh-add.",
                ) from None
            except (OSError, ValueError, asyncssh.Error) as error:
                advice = "Check the address and ~/.ssh/config, and that a server runs there."
                problem = f"Cannot reach {self.name}: {reason_of(error)}."
                raise NoDaemon(problem, advice if self._may_ask else "") from None
            else:
                self._may_ask = False
                return connection

    async def _connect(self) -> SSHClientConnection:
        tunnel = await self._jump.connect() if self._jump else None
        only_these = self._setting("IdentitiesOnly")
        patience = self._setting("ConnectTimeout") or _CONNECT_SECONDS
        try:
            async with asyncio.timeout(patience) as self._deadline:
                connection = await asyncssh.connect(
                    **self._where,
                    tunnel=tunnel,
                    client_factory=lambda: self,
                    known_hosts=(self._known.keys, self._known.authorities, self._known.revoked),
                    # For an empty list asyncssh would read key files of its own choice.
                    client_keys=self._identities.unlocked or iter(()),
                    agent_identities=self._identities.public if only_these else None,
                    keepalive_interval=self._setting("ServerAliveInterval") or _KEEPALIVE_SECONDS,
                    connect_timeout=None,
                    x11_forwarding=False,
                )
        except BaseException:
            if tunnel:
                tunnel.close()
            raise
        connection.set_tunnel(tunnel)
        return connection

    async def _ask_about_host(self, refusal: Exception) -> None:
        known, key = self._known, self._offered
        if key is None:
            raise TuiosError(f"{reason_of(refusal)}.", "Ask its administrator.")
        if known.keys or not self._may_ask:
            raise known.changed()
        answer = await ask(
            f"The host {known.name} is not known yet.\n"
            f"Its {key.get_algorithm()} key is {key.get_fingerprint()}\n"
            "Trust it? (yes/no)"
        )
        if answer.strip().lower() not in ("y", "yes"):
            raise TuiosError(f"The host {known.name} is not trusted, so nothing was sent to it.")
        known.remember(key)
        known.keys.append(key)

    async def _ask(self, question: str, secret: bool = True) -> str:
        self._deadline.reschedule(None)
        return await ask(question, secret)

    # What follows is called by asyncssh.

    def validate_host_public_key(self, host: str, addr: str, port: int, key: SSHKey) -> bool:
        self._offered = key
        return self._known.is_known_on_port_22(key)

    async def public_key_auth_requested(self) -> Sequence[SSHKeyPair]:
        """The agent's keys and the unlocked ones have all been refused."""
        return await self._identities.unlock_next(self._ask) if self._may_ask else []

    async def password_auth_requested(self) -> str | None:
        return await self._get_password() if self._take_a_try("password") else None

    def kbdint_auth_requested(self) -> str | None:
        return "" if self._take_a_try("challenge") else None

    async def kbdint_challenge_received(
        self, name: str, instructions: str, lang: str, prompts: Sequence[tuple[str, bool]]
    ) -> list[str] | None:
        answers = []
        for question, echoed in prompts:
            if question.lower().startswith("password") and not echoed:
                answers.append(await self._get_password())
            elif self._may_ask:
                text = plain(f"({self.name}) {instructions} {question}")
                answers.append(await self._ask(text, not echoed))
            else:
                return None
        return answers

    async def _get_password(self) -> str:
        if self._may_ask:
            self._password = await self._ask(f"Password for {self.name}:")
        return self._password or ""

    def _take_a_try(self, method: str) -> bool:
        self._tries[method] += 1
        allowed = _MOST_TRIES if self._may_ask else int(self._password is not None)
        return self._tries[method] <= allowed
