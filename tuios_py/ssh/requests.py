"""The two things that a client may ask of our server, and the `tuios` command that each runs."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from tuios_py.errors import TuiosError
from tuios_py.wording import printable


def bridge_command(read_only: bool) -> str:
    """What our client asks any server to run, in words that every login shell reads alike.

    sshd gives a command a short PATH, without the folder that pipx and pip --user install into.
    """
    bridge = "tuios bridge --read-only" if read_only else "tuios bridge"
    return f"/bin/sh -c 'command -v tuios >/dev/null && exec {bridge}; ~/.local/bin/{bridge}'"


@dataclass(frozen=True)
class Request:
    is_bridge: bool = False
    session: str = ""
    read_only: bool = False

    @classmethod
    def parse(cls, command: str) -> "Request":
        """The command is only matched. No shell ever sees it."""
        for read_only in (False, True):
            if command == bridge_command(read_only):
                return cls(True, "", read_only)
        try:
            words = shlex.split(command)
        except ValueError:
            words = []
        if words and PurePath(words[0]).name == "tuios":
            words = words[1:] or ["attach"]
        read_only = "--read-only" in words
        match [word for word in words if word != "--read-only"]:
            case ["bridge"]:
                return cls(True, "", read_only)
            case ["attach"]:
                return cls(False, "", read_only)
            case ["attach", name] if not name.startswith("-"):
                return cls(False, name, read_only)
        raise TuiosError(
            "This server runs no commands.", "Use: ssh -t HOST attach [--read-only] [SESSION]"
        )

    def arguments(self, shared: Sequence[str] = ()) -> list[str]:
        """The session's name is always spelled so that it cannot be taken for an option or URL."""
        if "://" in self.session or printable(self.session) != self.session:
            raise TuiosError(f"{self.session[:80]!r} cannot name a session.", "Choose another.")
        if self.is_bridge:
            mode = ["--read-only"] if self.read_only else []
            limits = [f"--share={name}" for name in shared]
            return ["bridge", *mode, *limits, f"--default-session={self.session}"]
        return ["attach", "--read-only" if self.read_only else "--create", "--", self.session]
