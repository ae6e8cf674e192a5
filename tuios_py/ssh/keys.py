"""Our server's own key, and the keys that it admits."""

import logging
import os
import shlex
import stat
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import asyncssh
from asyncssh import SSHAuthorizedKeys, SSHKey

from tuios_py.errors import TuiosError
from tuios_py.ssh.requests import Request

log = logging.getLogger(__name__)

# Added to the options of an owner's key. Without it a connection is a viewer's.
OWNER = "tuios-owner"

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


class Keyring(SSHAuthorizedKeys):
    """Reads its files at each login, so that a key which was taken out is refused at once."""

    def __init__(self, owners: Path, viewers: Path | None) -> None:
        super().__init__()
        self._owners, self._viewers = owners, viewers
        if viewers and not _entries(viewers):
            raise _no_keys(viewers)
        if not _entries(owners) and not viewers:
            raise _no_keys(owners)

    def validate(
        self,
        key: SSHKey,
        client_host: str,
        client_addr: str,
        cert_principals: Sequence[str] | None = None,
        ca: bool = False,
    ) -> Mapping[str, object] | None:
        """A key that is in both files is a viewer's. Certificates are not taken."""
        try:
            for path, role in ((self._viewers, {}), (self._owners, {OWNER: True})):
                for entry in _entries(path) if path and not ca else []:
                    if (options := entry.validate(key, client_host, client_addr)) is not None:
                        _check(options)
                        return {**options, **role}
        except TuiosError as error:
            log.warning("Refused the key %s from %s. %s", key.get_fingerprint(), client_addr, error)
        return None


def _check(options: Mapping[str, object]) -> None:
    if unknown := sorted(options.keys() - _ENFORCED - _MOOT):
        raise TuiosError(f"Its option {unknown[0]!r} cannot be honoured here.")
    try:
        Request.parse(str(options.get("command", "attach")))
    except TuiosError:
        raise TuiosError("Its command= is neither tuios attach nor tuios bridge.") from None


def _entries(path: Path) -> list[SSHAuthorizedKeys]:
    try:
        mode, text = path.stat().st_mode, path.read_text("utf-8-sig", errors="replace")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise TuiosError(f"Cannot read {path}: {error.strerror}.", "Name a file of keys.") from None
    if stat.S_ISREG(mode) and mode & stat.S_IWOTH:
        fix = f"Run: chmod 600 {shlex.quote(str(path))}"
        raise TuiosError(f"Any user can add a key to {path}.", fix)
    return _parse(path, text)


@lru_cache(maxsize=2)
def _parse(path: Path, text: str) -> list[SSHAuthorizedKeys]:
    """Line by line, since asyncssh would drop a bad line in silence or all lines with it."""
    entries = []
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if line and not line.startswith("#"):
            try:
                entries.append(asyncssh.import_authorized_keys(line))
            except ValueError:
                log.warning("Skipped line %d of %s: not a public key in UTF-8.", number, path)
    return entries


def _no_keys(path: Path) -> TuiosError:
    return TuiosError(
        f"There is no public key in {path}, and nobody gets in without one.",
        f"Add the client's (ssh-keygen makes it): cat id_ed25519.pub >> {shlex.quote(str(path))}",
    )
