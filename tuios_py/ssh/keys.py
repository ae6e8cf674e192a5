"""Our server's own key, and the keys that it admits."""

import base64
import logging
import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import asyncssh
from asyncssh import SSHAuthorizedKeys, SSHKey

from tuios_py.errors import TuiosError
from tuios_py.ssh import key_files
from tuios_py.ssh.requests import Request

log = logging.getLogger(__name__)

# The option under which a connection finds its `Admission`.
ADMISSION = "tuios-admission"

_ENFORCED = {
    "command", "expiry-time", "from", "restrict", "pty", "no-pty",
    "touch-required", "no-touch-required", "verify-required", "no-verify-required",
}  # fmt: skip
# These are about things that no key gets here.
_MOOT = {
    "agent-forwarding", "no-agent-forwarding", "port-forwarding", "no-port-forwarding",
    "x11-forwarding", "no-x11-forwarding", "user-rc", "no-user-rc",
    "environment", "permitlisten", "permitopen", "tunnel",
}  # fmt: skip


def host_key(path: Path) -> SSHKey:
    """Made the first time."""
    try:
        if not os.path.lexists(path):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            made = asyncssh.generate_private_key("ssh-ed25519").export_private_key()
            with os.fdopen(
                os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb"
            ) as file:
                file.write(made)
        key = asyncssh.read_private_key(path)
    except (OSError, ValueError) as error:
        raise TuiosError(
            f"Cannot use {path} as the host key: {getattr(error, 'strerror', error)}.",
            "Give --key-path a private key without a passphrase, or a new file.",
        ) from None
    if path.stat().st_mode & 0o077:
        fix = f"Run: chmod 600 {shlex.quote(str(path))}"
        raise TuiosError(f"The host key {path} is open to other users.", fix)
    return key


@dataclass(frozen=True)
class Admission:
    """Who was let in, and with which rights."""

    key: SSHKey
    address: str
    is_owner: bool
    command: object
    has_terminal: bool


class Keyring(SSHAuthorizedKeys):
    """Reads its files each time that it is asked, so that an edit needs no restart."""

    def __init__(self, owners: Path, viewers: Path | None) -> None:
        super().__init__()
        self._owners, self._viewers = owners, viewers
        self._viewers_text = key_files.read(viewers) if viewers else ""
        if viewers and not key_files.parse(viewers, self._viewers_text):
            raise _no_keys(viewers)
        if not key_files.parse(owners, key_files.read(owners)) and not viewers:
            raise _no_keys(owners)

    def validate(
        self,
        key: SSHKey,
        client_host: str,
        client_addr: str,
        cert_principals: Sequence[str] | None = None,
        ca: bool = False,
    ) -> Mapping[str, object] | None:
        """Certificates are not taken."""
        try:
            return None if ca else self._options(key, client_addr)
        except TuiosError as error:
            log.warning("Refused the key %s from %s. %s", key.get_fingerprint(), client_addr, error)
            return None

    def still_grants(self, admission: Admission) -> bool:
        try:
            options = self._options(admission.key, admission.address)
        except TuiosError:
            return False
        return options is not None and options[ADMISSION] == admission

    def _options(self, key: SSHKey, address: str) -> Mapping[str, object] | None:
        viewers = self._viewers if self._is_a_viewers(key) else None
        path = viewers or self._owners
        for entry in key_files.parse(path, key_files.read(path)):
            if (options := entry.validate(key, address, address)) is not None:
                _check(options)
                command, has_terminal = options.get("command"), "no-pty" not in options
                admission = Admission(key, address, not viewers, command, has_terminal)
                return {**options, ADMISSION: admission}
        if viewers:
            raise TuiosError(f"Its line in {viewers} is expired, malformed or for another address.")
        return None

    def _is_a_viewers(self, key: SSHKey) -> bool:
        """Goes by the text, since a line that does not admit a viewer must not make them owner.

        For the same reason, a file that is gone or cannot be trusted counts as it last read.
        """
        if self._viewers and os.path.lexists(self._viewers):
            with suppress(TuiosError):
                self._viewers_text = key_files.read(self._viewers)
        lines = [line for line in self._viewers_text.splitlines() if line.lstrip()[:1] != "#"]
        # Joined, for a key that was wrapped when it was pasted.
        return base64.b64encode(key.public_data).decode().rstrip("=") in "".join(lines)


def _check(options: Mapping[str, object]) -> None:
    if unknown := sorted(options.keys() - _ENFORCED - _MOOT):
        raise TuiosError(f"Its option {unknown[0]!r} cannot be honoured here.")
    try:
        Request.parse(str(options.get("command", "attach")))
    except TuiosError:
        raise TuiosError("Its command= is neither tuios attach nor tuios bridge.") from None


def _no_keys(path: Path) -> TuiosError:
    return TuiosError(
        f"There is no public key in {path}, and nobody gets in without one.",
        f"Add the client's (ssh-keygen makes it): cat id_ed25519.pub >> {shlex.quote(str(path))}",
    )
