"""The two things that a client may ask of our server, and the `tuios` command that each runs."""

import shlex
from dataclasses import dataclass
from pathlib import PurePath

from tuios_py.errors import TuiosError


@dataclass(frozen=True)
class Request:
    is_bridge: bool = False
    session: str = ""
    read_only: bool = False

    @classmethod
    def parse(cls, command: str) -> "Request":
        """The command is only matched. No shell ever sees it."""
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

    def arguments(self) -> list[str]:
        """The session's name is always spelled so that it cannot be taken for an option or URL."""
        if "/" in self.session or not self.session.isprintable():
            raise TuiosError(f"{self.session[:80]!r} cannot name a session.", "Choose another.")
        if self.is_bridge:
            mode = ["--read-only"] if self.read_only else []
            return ["bridge", *mode, f"--default-session={self.session}"]
        return ["attach", "--read-only" if self.read_only else "--create", "--", self.session]
