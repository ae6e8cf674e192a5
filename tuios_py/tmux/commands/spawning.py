"""What the commands that start a pane have in common."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tuios_py.commands.verbs.windows import Keep, RespawnWindow, SetWindow
from tuios_py.config import paths
from tuios_py.tmux.call import Call
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.model import Pane
from tuios_py.tmux.syntax import Command

PANE_FORMAT = "#S:#I.#P"
KEEP: dict[str, Keep] = {"off": "never", "on": "always", "failed": "failed"}


def launch(call: Call, command: Command, near: Pane) -> dict[str, Any]:
    """The parameters for a verb that starts a program in the session of `near`."""
    words = command.arguments or list(filter(None, [call.stored("default-command", near)]))
    return {
        "command": argv_of(words, near.session.state.shell),
        "cwd": folder(call, command.get("c"), near),
        "env": variables(call, command),
    }


def argv_of(words: Sequence[str], shell: str) -> list[str]:
    """One word is for the shell, and several are a program with its arguments."""
    if list(words) == [""]:
        raise Unsupported("a pane without a program")
    return [shell, "-c", *words] if len(words) == 1 else list(words)


def folder(call: Call, given: str | None, near: Pane | None) -> str:
    """From the caller's own. In place of one that is not there it is the home folder."""
    try:
        here = Path(call.environment.get("PWD", "."))
        here = here if here.is_absolute() and here.samefile(".") else Path.cwd()
    except OSError:
        here = Path(near.session.state.cwd if near else "/")
    wanted = here / call.expand(given or "", near)
    folders = (wanted, call.environment.get("HOME", "/"), "/")
    return next(str(each) for each in folders if os.access(f"{each}/.", os.X_OK))


def variables(call: Call, command: Command) -> list[str]:
    """As in tmux, a pane gets the caller's PATH. `TMUX` has the daemon set up the link for it."""
    path = [f"PATH={call.environment['PATH']}"] if "PATH" in call.environment else []
    given = [each for each in command.flags.get("e", []) if "=" in each[1:]]
    return [*path, *given, f"TMUX={paths.tmux_socket_path()}"]


@contextmanager
def opened(call: Call, pane: Pane | None) -> Iterator[Pane]:
    """For one that was opened with `keep="always"`, since its program may end at once."""
    if not pane:
        raise TmuxError("the new pane was closed")
    call.rearranged.add(pane.session.id)
    try:
        yield pane
    finally:
        pane = call.now(pane)
        keep = KEEP[call.stored("remain-on-exit", pane) or "off"]
        call.do(SetWindow(**pane.address, keep=keep))


def checked_name(call: Call, name: str, near: Pane | None) -> str:
    from tuios_py.tmux.quoting import visible

    name = call.expand(name, near)
    if len(name) > 256:
        raise TmuxError("name is too long")
    return "".join(char if char.isprintable() else visible(char) for char in name)


def respawn(call: Call, command: Command, pane: Pane) -> None:
    given = launch(call, command, pane)
    if not command.arguments:
        given["command"] = pane.state.command
    if "c" not in command:
        given["cwd"] = folder(call, pane.state.start_cwd.replace("#", "##"), pane)
    keep = KEEP[call.stored("remain-on-exit", pane) or "off"]
    call.do(SetWindow(**pane.address, keep=keep))
    call.do(RespawnWindow(**pane.address, kill=True, **given))
