"""What the user's known_hosts files say about one host."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from asyncssh import SSHKey, SSHKnownHosts

from tuios_py.config.paths import expanded
from tuios_py.errors import TuiosError

USER_FILES = ["~/.ssh/known_hosts", "~/.ssh/known_hosts2"]
SYSTEM_FILES = ["/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2"]


class KnownHost:
    """Goes by OpenSSH's rules where asyncssh has others: a bad line or a missing file is passed
    over, and the key of port 22 does not speak against another port's."""

    def __init__(self, name: str, port: int, own: Sequence[str], shared: Sequence[str]) -> None:
        self.name = (name if port == 22 else f"[{name}]:{port}").lower()
        self._file = expanded(own[0]) if own else None
        entries = _read([expanded(file) for file in (*own, *shared)])
        keys, authorities, revoked, *_ = entries.match(self.name, "", None)
        on_port_22, authorities_of_22, revoked_on_22, *_ = entries.match(name.lower(), "", None)
        self.keys = list(keys)
        self.authorities = list(authorities or authorities_of_22)
        self.revoked = [*revoked, *revoked_on_22]
        self._on_port_22 = on_port_22

    def is_known_on_port_22(self, key: SSHKey) -> bool:
        return not self.keys and key in self._on_port_22

    def changed(self) -> TuiosError:
        forget = ["ssh-keygen", "-f", str(self._file or SYSTEM_FILES[0]), "-R", self.name]
        return TuiosError(
            f"The host key of {self.name} has changed, so this may be another machine.",
            f"If you know why, forget the old key: {shlex.join(forget)}",
        )

    def remember(self, key: SSHKey) -> None:
        if not self._file:
            return
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._file.open("a+b") as file:
                file.seek(0)
                gap = b"" if file.read()[-1:] in (b"", b"\n") else b"\n"
                file.write(gap + self.name.encode() + b" " + key.export_public_key())
        except OSError as error:
            problem = f"Cannot add the key to {self._file}: {error.strerror}."
            raise TuiosError(problem, "Make it writable, or set UserKnownHostsFile.") from None


def _read(files: Sequence[Path]) -> SSHKnownHosts:
    entries = SSHKnownHosts()
    for file in files:
        with suppress(OSError):
            for line in file.read_text("utf-8-sig", errors="replace").splitlines():
                with suppress(ValueError):
                    entries.load(line)
    return entries
