"""How a pane's shell is started, so that it marks its prompts without a line in the user's files.

Each shell is pointed at a start-up file of ours, which reads just the files that the shell would
have read and then the integration. Where that cannot be made sure of, the shell starts plain.
"""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
INTEGRATIONS = {name: FOLDER / f"integration.{name}" for name in ("bash", "zsh", "fish")}

_LOGIN_FLAGS = {"-l", "--login", "-il", "-li"}
_HAVE_A_LOGIN_FLAG = {"bash", "csh", "dash", "fish", "ksh", "nu", "sh", "tcsh", "xonsh", "zsh"}
_SYSTEM_ZSHENV = ("/etc/zshenv", "/etc/zsh/zshenv")


class Shell(NamedTuple):
    argv: Sequence[str]
    variables: Mapping[str, str] = {}
    """To add to its environment."""

    def with_variables(self, variables: Mapping[str, str]) -> "Shell":
        return Shell(self.argv, {**variables, **self.variables})

    def command_line(self) -> str:
        """For `sh`."""
        assignments = (f"{name}={shlex.quote(value)}" for name, value in self.variables.items())
        exports = (f"export {each};" for each in assignments)
        return " ".join([*exports, "exec", shlex.join(self.argv)])


def with_default_arguments(argv: Sequence[str]) -> Sequence[str]:
    """On macOS a terminal starts login shells, and people's files count on that."""
    is_bare = len(argv) == 1 and Path(argv[0]).name in _HAVE_A_LOGIN_FLAG
    return [*argv, "-l"] if is_bare and sys.platform == "darwin" else argv


def integrated(argv: Sequence[str], environment: Mapping[str, str]) -> Shell:
    program, *arguments = argv
    name, is_login = Path(program).name, bool(_LOGIN_FLAGS & set(arguments))
    # Any other argument may change which files are read. An upgrade may have removed ours.
    if set(arguments) <= {*_LOGIN_FLAGS, "-i"} and os.access(INTEGRATIONS["bash"], os.R_OK):
        if name == "bash" and not is_login:
            return Shell([program, "--rcfile", str(FOLDER / "start.bash"), *arguments])
        if name == "bash" and _bash_obeys_env(program, environment):
            # A login shell ignores --rcfile. In POSIX mode it reads $ENV, and nothing else.
            ours = {"ENV": _escaped(FOLDER / "start.bash")} | _kept("ENV", environment)
            ours |= _kept("HISTFILE", environment)
            return Shell([program, "--posix", *arguments], ours)
        if name == "zsh" and not _system_sets_zdotdir():
            return Shell(argv, {"ZDOTDIR": str(FOLDER)} | _kept("ZDOTDIR", environment))
        if name == "fish":
            script = str(INTEGRATIONS["fish"]).replace("\\", "\\\\").replace("'", "\\'")
            return Shell([*argv, "--init-command", f"source '{script}'"])
    return Shell(argv)


def _kept(name: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The user's value, for our start-up file to put back."""
    return {f"TUIOS_USER_{name}": environment[name]} if name in environment else {}


def _escaped(path: Path) -> str:
    """bash expands $ENV as if it stood in double quotes."""
    return "".join(f"\\{each}" if each in '\\$`"' else each for each in str(path))


def _bash_obeys_env(program: str, environment: Mapping[str, str]) -> bool:
    """Apple's bash does not, and a bare name on macOS may be that one."""
    is_apples = sys.platform == "darwin" and program in ("/bin/bash", "bash")
    return not is_apples and "POSIXLY_CORRECT" not in environment


def _system_sets_zdotdir() -> bool:
    """That file is read before ours, and would take our folder for the user's choice."""
    for file in _SYSTEM_ZSHENV:
        with suppress(OSError):
            lines = Path(file).read_bytes().splitlines()
            if any(b"ZDOTDIR" in line.partition(b"#")[0] for line in lines):
                return True
    return False
