"""What a session's new panes start with: folder, variables, umask, control characters, shell."""

import logging
import os
import pwd
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tuios_py import __version__
from tuios_py.commands.verbs.sessions import OFFERED_COMMAND, Origin, own_umask
from tuios_py.config import paths
from tuios_py.daemon.core.variables import VariableChanges
from tuios_py.panes.children import Program
from tuios_py.protocol.tmux_link import without_link
from tuios_py.shells import Shell

# For a command of the user's: the window that it was started from, and that window's folder.
ACTIVE_PANE = ("TUIOS_ACTIVE_PANE_ID", "TUIOS_ACTIVE_PANE_CWD")
# These describe the terminal outside, and would mislead a program about the one it runs in.
_HOST_PREFIXES = (
    "ALACRITTY_", "GHOSTTY_", "ITERM_", "KITTY_", "KONSOLE_", "LC_TERMINAL", "VTE_", "WEZTERM_",
    "ZELLIJ",
)  # fmt: skip
_HOST_NAMES = {
    "COLUMNS", "LINES", "STY", "TERMCAP", "TERM_SESSION_ID", "TMUX", "TMUX_PANE", "WT_SESSION",
    "TUIOS_RESTORED", OFFERED_COMMAND, "SSH_AUTH_SOCK", "TUIOS_AUTH_SOCK", *ACTIVE_PANE,
}  # fmt: skip
# These belong to a login, so new panes take them from the client that is in use.
_LOGIN_NAMES = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "SSH_CONNECTION", "SSH_CLIENT")

log = logging.getLogger(__name__)


class Environment:
    def __init__(
        self,
        session_id: str,
        session_name: str,
        origin: Origin | None,
        changes: VariableChanges,
        for_tmux: Callable[[str, Mapping[str, str]], Mapping[str, str]],
    ) -> None:
        """`for_tmux` gives what the shim adds to the variables of a window's program."""
        self._id, self._changes, self._for_tmux = session_id, changes, for_tmux
        inherited = without_link(_variables(origin) if origin else os.environ)
        self.cwd = os.fsdecode(origin.cwd) if origin else ""
        self.umask = origin.umask if origin and origin.umask is not None else own_umask()
        self.control_characters = origin.control_characters if origin else {}
        self.agent_link = paths.runtime_folder() / f"agent-{session_id[:8]}"
        self.variables = {
            name: value
            for name, value in inherited.items()
            if name not in _HOST_NAMES and not name.startswith(_HOST_PREFIXES)
        } | {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "TERM_PROGRAM": "TUIOS",
            "TERM_PROGRAM_VERSION": __version__,
            "TUIOS_ENV": "1",
            "TUIOS_SESSION": session_name,
            "TUIOS_SOCKET": str(paths.socket_path()),
        }
        self._point_agent_at(inherited.get("SSH_AUTH_SOCK"))

    def follow(self, origin: Origin) -> None:
        self.control_characters = origin.control_characters or self.control_characters
        variables = _variables(origin)
        for name in _LOGIN_NAMES:
            if name in variables:
                self.variables[name] = variables[name]
            else:
                self.variables.pop(name, None)
        self._point_agent_at(variables.get("SSH_AUTH_SOCK"))

    def current(self) -> dict[str, str]:
        """`variables`, as `set-environment` has changed them."""
        return self._changes.applied(self._id, self.variables)

    def shell(self) -> str:
        if shell := self.current().get("SHELL"):
            return shell
        try:
            return pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
        except KeyError:
            return "/bin/sh"

    def search_path(self) -> list[str]:
        return os.get_exec_path(self.current())

    def has_program(self, name: str) -> bool:
        """A path is taken on trust, since it may start from a folder that is not known yet."""
        path = os.pathsep.join(self.search_path())
        return "/" in name or ("\0" not in name and shutil.which(name, path=path) is not None)

    def program(self, window_id: str, command: Sequence[str] | Shell, cwd: str) -> Program:
        """In place of a folder that is gone it takes the session's, then the home folder."""
        folders = (cwd, self.cwd, self.variables.get("HOME", ""), "/")
        cwd = next(folder for folder in folders if folder and os.access(f"{folder}/.", os.X_OK))
        argv, variables = command if isinstance(command, Shell) else Shell(command)
        # Without an agent, start-up files must see that. The shell integration waits for one.
        agent = "SSH_AUTH_SOCK" if os.access(self.agent_link, os.F_OK) else "TUIOS_AUTH_SOCK"
        own = {"TUIOS_WINDOW_ID": window_id, "TUIOS_PANE_ID": window_id, "PWD": cwd}
        own |= {agent: str(self.agent_link), **variables}
        environment = self.current() | own
        environment |= self._for_tmux(window_id, environment)
        return Program(argv, cwd, environment, self.umask, self.control_characters)

    def close(self) -> None:
        with suppress(OSError):
            self.agent_link.unlink()

    def _point_agent_at(self, agent: str | None) -> None:
        """Panes know only the link, so that old ones reach the agent of a new login."""
        # Resolved, since a client inside a pane names one of these links.
        target = Path(os.path.realpath(agent)) if agent else self.agent_link
        if target.name != self.agent_link.name:
            point_link(self.agent_link, target)


def point_link(link: Path, target: Path | str) -> None:
    """In one step, so that the link is never missing. A failure is only logged."""
    draft = link.with_name("link-draft")
    try:
        draft.unlink(missing_ok=True)
        draft.symlink_to(target)
        draft.replace(link)
    except OSError as error:
        log.warning("cannot make %s: %s", link, error)


def _variables(origin: Origin) -> dict[str, str]:
    pairs = (os.fsdecode(entry).partition("=") for entry in origin.environment)
    return {name: value for name, _, value in pairs if name}
