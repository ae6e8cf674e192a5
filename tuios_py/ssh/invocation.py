"""The command line for the user's `ssh`. It overrides only what would break the bridge."""

import os
import re
import shutil
import subprocess
import tempfile

from tuios_py.errors import TuiosError
from tuios_py.ssh.address import Address
from tuios_py.ssh.bridge import HEARTBEAT_SECONDS
from tuios_py.ssh.wording import plain

_CONNECT_SECONDS = 20
# Passed only where the config says otherwise, since an older ssh does not know these.
_NEEDED = {"sessiontype": "default", "stdinnull": "no", "forkafterauthentication": "no"}


class Invocation:
    """ssh reads its own config. What we need to know of it, we ask with `ssh -G`."""

    def __init__(self, address: Address, command: str) -> None:
        program = shutil.which("ssh")
        if program is None:
            raise TuiosError("There is no ssh on the PATH.", "Install OpenSSH's client.")
        self._start = [program, "-T", "-oRemoteCommand=none"]
        if address.port:
            self._start += ["-p", str(address.port)]
        if address.user:
            self._start += ["-l", address.user]
        self._end = ["--", address.host, command]

        settings = self._read_settings()
        self.name = f"{settings['user']}@{settings['hostname']}, port {settings['port']}"
        self.has_master = settings.get("controlpath", "none") != "none"
        self.may_leave_master = self.has_master and settings["controlpersist"] != "no"

        options = {
            key: value for key, value in _NEEDED.items() if settings.get(key, value) != value
        }
        if not self.may_leave_master:
            # Or other logins would come to share our connection, and end when we detach.
            options["controlmaster"] = "no"
        if settings["loglevel"] != "INFO":
            # We need the cause of a failure, and no debugging lines after it.
            options["loglevel"] = "ERROR"
        timeout = settings["connecttimeout"]
        self.connect_seconds = int(timeout) if timeout.isdigit() else _CONNECT_SECONDS
        options["connecttimeout"] = str(self.connect_seconds)
        self._options = [f"-o{key}={value}" for key, value in options.items()]

        # We listen for the bridge's heartbeat instead of passing a ServerAliveInterval, which
        # would not reach a running master, and would also cut short a login that waits for a phone.
        self.longest_silence: int | None = None
        if settings["serveraliveinterval"] == "0" and not self._turns_keepalive_off():
            missed = max(int(settings["serveralivecountmax"]), 1)
            self.longest_silence = HEARTBEAT_SECONDS * (missed + 1)

    def argv(self, avoids_master: bool) -> list[str]:
        own_connection = ["-oControlPath=none"] if avoids_master else []
        return [*self._start, *self._options, *own_connection, *self._end]

    def _read_settings(self) -> dict[str, str]:
        # Under BatchMode, Debian's ssh makes up a ServerAliveInterval of five minutes.
        result = self._query("-oBatchMode=no")
        settings = dict(line.partition(" ")[::2] for line in result.stdout.splitlines())
        if result.returncode or "hostname" not in settings:
            problem = f"ssh cannot use its config: {plain(result.stderr).rstrip('.')}."
            raise TuiosError(problem, "Fix it, and check that ssh is OpenSSH's.")
        return settings

    def _turns_keepalive_off(self) -> bool:
        """`ssh -G` prints 0 for "off" and "not set" alike, but only "not set" takes a default."""
        config = re.search(r"Reading configuration data (.*\S)", self._query("-v").stderr)
        if not config:
            return False
        with tempfile.NamedTemporaryFile() as probe:
            lines = f'Include "{config[1]}"\nMatch final all\nServerAliveInterval 1\n'
            probe.write(os.fsencode(lines))
            probe.flush()
            return "\nserveraliveinterval 0\n" in self._query("-F", probe.name).stdout

    def _query(self, *options: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [*self._start, "-G", *options, *self._end],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="surrogateescape",
            )
        except OSError as error:
            problem = f"Cannot run {self._start[0]}: {error.strerror}."
            raise TuiosError(problem, "Install OpenSSH's client.") from None
