"""The user's private key files. As in ssh, one that is missing or unreadable is passed over."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path

import asyncssh
from asyncssh import SSHKey, SSHKeyPair

from tuios_py.config.paths import expanded

DEFAULT_FILES = [f"~/.ssh/id_{kind}" for kind in ("rsa", "ecdsa", "ed25519")]
_MOST_TRIES = 3


class Identities:
    def __init__(self, files: Sequence[str]) -> None:
        self.unlocked: list[SSHKeyPair] = []
        self.public: list[SSHKey] = []
        self._locked: list[Path] = []
        for file in map(expanded, files):
            for holder in (file, Path(f"{file}.pub")):
                with suppress(OSError, ValueError):
                    self.public.append(asyncssh.read_public_key(holder))
            try:
                self.unlocked += asyncssh.load_keypairs(file)
            except (OSError, ValueError) as error:
                if str(error).startswith("Passphrase"):
                    self._locked.append(file)

    async def unlock_next(self, ask: Callable[[str], Awaitable[str]]) -> Sequence[SSHKeyPair]:
        while self._locked:
            file = self._locked.pop(0)
            for _ in range(_MOST_TRIES):
                if not (passphrase := await ask(f"Passphrase for {file} (empty skips it):")):
                    break
                with suppress(OSError, ValueError):
                    keys = asyncssh.load_keypairs(file, passphrase)
                    self.unlocked += keys
                    return keys
        return []
