"""The clipboard of the machine that the user sits at: OSC 52, and a command if there is one."""

import asyncio
import base64
import os
import shlex
import shutil
import signal
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Copy
from tuios_py.ui.core.frontend import Frontend
from tuios_py.wording import counted, shorten

_SECONDS = 3


class _Tool(NamedTuple):
    variable: str  # which shows it to be of use
    copy: str
    paste: str = ""
    copy_primary: str = ""


_TOOLS = (
    _Tool("WAYLAND_DISPLAY", "wl-copy", "wl-paste --no-newline --type text", "wl-copy --primary"),
    _Tool(
        "DISPLAY",
        "xclip -selection clipboard",
        "xclip -selection clipboard -out",
        "xclip -selection primary",
    ),
    _Tool(
        "DISPLAY", "xsel --clipboard --input", "xsel --clipboard --output", "xsel --primary --input"
    ),
    _Tool("TERMUX_VERSION", "termux-clipboard-set", "termux-clipboard-get"),
)


class Clipboard:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._waiting: dict[str, bytes] = {}  # by the command that is to get it
        self._copying: asyncio.Task[None] | None = None

    def take(self, copy: Copy) -> None:
        from_pane = copy.source is not None
        if from_pane and not self._frontend.state.config.clipboard.pane_writes:
            return  # another machine's daemon goes by its own config
        host = self._frontend.host
        write = host.offer if from_pane else host.write
        write(osc_52(copy.target, copy.data))
        if from_pane:
            size = counted(len(copy.data), "byte")
            what = "clipboard" if "c" in copy.target else "selection"
            self._frontend.notices.say(f"{shorten(copy.source or '', 24)} set the {what} ({size})")
        if from_pane and self._frontend.link.is_remote:
            return  # another machine starts no command here unasked
        tool = _tool(self._frontend)
        for letter, command in (("c", tool.copy), ("p", tool.copy_primary)):
            if command and letter in copy.target:
                self._waiting[command] = copy.data
        self._copying = self._copying or asyncio.create_task(self._run_command())

    async def _run_command(self) -> None:
        """One at a time, so that the last copy wins and a pane cannot start a thousand."""
        while self._waiting:
            with self._frontend.notices.showing_errors():
                await _run(*self._waiting.popitem())
        self._copying = None


def osc_52(target: str, data: bytes) -> bytes:
    return b"\x1b]52;%s;%s\x1b\\" % (target.encode(), base64.b64encode(data))


async def read_clipboard(frontend: Frontend) -> bytes | None:
    """None if no command can read it."""
    command = _tool(frontend).paste
    return await _run(command, None) if command else None


def _tool(frontend: Frontend) -> _Tool:
    """Any of its commands may be empty."""
    if chosen := frontend.state.config.clipboard.command.strip():
        return _Tool("", "" if chosen == "none" else chosen)
    if sys.platform == "darwin" and "SSH_CONNECTION" not in os.environ:
        return _Tool("", "pbcopy", "pbpaste")
    for tool in _TOOLS:
        if os.environ.get(tool.variable) and shutil.which(tool.copy.split()[0]):
            return tool
    return _Tool("", "")


async def _run(command: str, data: bytes | None) -> bytes:
    # A tool that copies may stay on to serve the clipboard, so it gets no pipe to hold open,
    # and a session that outlasts the terminal's.
    stdin, stdout = (DEVNULL, PIPE) if data is None else (PIPE, DEVNULL)
    name = f"The clipboard command {shlex.quote(command)}"
    advice = "Check clipboard.command in config.toml."
    try:
        process = await asyncio.create_subprocess_shell(
            command, stdin=stdin, stdout=stdout, stderr=DEVNULL, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise TuiosError(f"{name} cannot start: {error}.", advice) from None
    try:
        output, _ = await asyncio.wait_for(process.communicate(data), _SECONDS)
    except TimeoutError:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        raise TuiosError(f"{name} did not finish in {_SECONDS} seconds.", advice) from None
    if process.returncode:
        raise TuiosError(f"{name} exited with {process.returncode}.", advice)
    return output or b""
