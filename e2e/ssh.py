"""SSH servers on loopback for a sandbox, with throwaway keys."""

import getpass
import os
import re
import shlex
import shutil
import socket
from pathlib import Path
from typing import Any

import asyncssh

from tuios_py.harness import Terminal

from .sandbox import Sandbox

HOST = "127.0.0.1"


class Machine:
    """A sandbox with a ~/.ssh. It admits its own key, and knows its own host key."""

    def __init__(self, box: Sandbox) -> None:
        self.box = box
        self.folder = box.home / ".ssh"
        self.folder.mkdir(mode=0o700)
        self.authorized_keys = self.folder / "authorized_keys"
        self.known_hosts = self.folder / "known_hosts"
        self.config = self.folder / "config"
        self.public_key = self.make_key("id_ed25519")
        self.host_key = self.make_key("tuios_host_key")
        self.authorized_keys.write_text(self.public_key)
        self.known_hosts.write_text(f"* {self.host_key}")
        self.config.write_text(f"UserKnownHostsFile {self.known_hosts}\n")
        self._ssh = shutil.which("ssh", path=box.env["PATH"])
        if self._ssh:
            self._put_ssh_on_path(self._ssh)

    def _put_ssh_on_path(self, real: str) -> None:
        """OpenSSH finds ~/.ssh by the account rather than by HOME, so it has to be told."""
        box = self.box
        lines = f'Include "{self.config}"\nIdentityFile "{self.folder}/id_ed25519"\n'
        command = shlex.join([real, "-F", str(box.write(box.root / "ssh_config", lines))])
        script = box.write(box.root / "bin" / "ssh", f'#!/bin/sh\nexec {command} "$@"\n')
        script.chmod(0o700)
        box.env["PATH"] = f"{script.parent}{os.pathsep}{box.env['PATH']}"

    def make_key(self, name: str, passphrase: str | None = None) -> str:
        """Write a private key into ~/.ssh, and return its line for authorized_keys."""
        key = asyncssh.generate_private_key("ssh-ed25519")
        (self.folder / name).touch(0o600)
        key.write_private_key(
            self.folder / name, passphrase=passphrase, rounds=1, ignore_few_rounds=True
        )
        return key.export_public_key().decode()

    def admit(self, visitor: "Machine") -> None:
        self.authorized_keys.write_text(self.authorized_keys.read_text() + visitor.public_key)
        visitor.known_hosts.write_text(f"* {self.host_key}")

    def serve(self, *args: str) -> int:
        """Start `tuios ssh`, and return its port."""
        self.server = self.box.client("ssh", "--host", HOST, "--port", "0", *args, size=(200, 50))
        return int(self.server.wait_for_regex(r"Listening on .*, port \d+").split()[-1])

    def start_sshd(self, *settings: str) -> int:
        """Start OpenSSH's server, whose logins land in the sandbox, and return its port."""
        box = self.box
        program = box.require("/usr/sbin/sshd")
        if os.getuid() == 0:
            # Its service would make this folder, without which it does not start as root.
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        with socket.create_server((HOST, 0)) as probe:
            port: int = probe.getsockname()[1]
        lines = [
            *settings,
            f"ListenAddress {HOST}:{port}",
            f"HostKey {self.folder / 'tuios_host_key'}",
            f"AuthorizedKeysFile {self.authorized_keys}",
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in box.env.items()),
            "AuthenticationMethods publickey",
            "PermitUserRC no",
            "PidFile none",
            "StrictModes no",
        ]
        config = box.write(box.root / f"sshd-{port}", "\n".join(lines))
        self.server = box.spawn([program, "-D", "-e", "-f", config], size=(200, 50))
        self.server.wait_for_regex(re.escape(f"Server listening on {HOST} port {port}"))
        return port

    def ssh_command(self, port: int, *args: str, user: str = "", key: str = "") -> list[str]:
        """OpenSSH's client. `args` are its options, then the remote command."""
        return [
            *(self._ssh or self.box.require("ssh"), "-F", str(self.config), "-p", str(port)),
            *("-i", str(self.folder / (key or "id_ed25519")), "-o", "BatchMode=yes"),
            *("-l", user or getpass.getuser(), HOST, *args),
        ]

    def ssh(self, port: int, *args: str, user: str = "", key: str = "", **options: Any) -> Terminal:
        return self.box.spawn(self.ssh_command(port, *args, user=user, key=key), **options)

    def attach(self, port: int, session: str = "", *args: str, **options: Any) -> Terminal:
        self.box.require("ssh")
        return self.box.client("attach", f"ssh://{HOST}:{port}/{session}", *args, **options)
