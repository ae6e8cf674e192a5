"""One run of `tmux`: its commands in turn, and where their output goes."""

import os
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import BinaryIO, NamedTuple

from tuios_py.errors import TuiosError
from tuios_py.tmux.context import Context
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.model import Pane
from tuios_py.tmux.server import Server
from tuios_py.tmux.syntax import Command

Handler = Callable[["Call", Command], None]
# Which module of `commands` has each. Only those that a call needs are loaded.
_MODULES = {
    "buffers": "delete-buffer load-buffer paste-buffer save-buffer set-buffer show-buffer",
    "clients": "attach-session detach-client display-popup refresh-client switch-client",
    "environment": "set-environment show-environment",
    "bindings": "bind-key unbind-key",
    "listing": "display-message has-session list-buffers list-clients list-commands list-panes "
    "list-sessions list-windows start-server",
    "options": "set-option set-window-option show-options show-window-options",
    "panes": "break-pane join-pane kill-pane last-pane move-pane respawn-pane select-pane "
    "split-window swap-pane",
    "scripts": "if-shell run-shell source-file wait-for",
    "sessions": "kill-server kill-session new-session rename-session",
    "sizes": "next-layout previous-layout resize-pane resize-window rotate-window select-layout",
    "text": "capture-pane clear-history copy-mode pipe-pane send-keys send-prefix",
    "windows": "kill-window last-window move-window new-window next-window previous-window "
    "rename-window respawn-window select-window swap-window",
}
SUPPORTED = {name: module for module, names in _MODULES.items() for name in names.split()}
_HANDLERS: dict[str, tuple[Handler, str]] = {}


def handles(*names: str, but: str = "") -> Callable[[Handler], Handler]:
    """`but` has the flags that cannot be honoured."""

    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(names, (handler, but)))
        return handler

    return register


def handler_for(command: Command) -> Handler:
    if command.name not in SUPPORTED:
        raise Unsupported(command.name)
    import_module(f"tuios_py.tmux.commands.{SUPPORTED[command.name]}")
    handler, refused = _HANDLERS[command.name]
    if flag := command.first_of(refused):
        raise Unsupported(f"{command.name} -{flag}")
    return handler


class Streams(NamedTuple):
    input: BinaryIO
    output: BinaryIO
    errors: BinaryIO


class Call(Context):
    def __init__(self, server: Server, environment: Mapping[str, str], streams: Streams) -> None:
        super().__init__(server, environment)
        self.streams = streams
        self.status = 0
        self.depth = 0  # of commands that run commands
        self.attach: list[str] = []
        """The arguments of a `tuios attach` that takes this process's place at the end."""
        self.rearranged: set[str] = set()
        """The ids of the sessions in which panes have another size now."""

    def run(self, chain: Iterable[Command]) -> None:
        """Up to the first that fails."""
        try:
            for command in chain:
                handler_for(command)(self, command)
                self._resize_hidden_panes()
        except (TmuxError, TuiosError) as error:
            self.complain(str(error))

    def _resize_hidden_panes(self) -> None:
        """tmux resizes a pane at once, and we would only when it comes into sight."""
        ids, self.rearranged = self.rearranged, set()
        for session in self.state.sessions if ids else []:
            hidden = (each for each in session.windows if each.index != session.state.recent[0])
            if session.id in ids and any(p.is_due_a_resize for w in hidden for p in w.panes):
                from tuios_py.commands.verbs.arranging import ResizeSession

                self.do(ResizeSession(session=session.name))

    def print(self, line: str) -> None:
        self.streams.output.write(os.fsencode(line) + b"\n")

    def complain(self, message: str) -> None:
        self.streams.output.flush()
        self.streams.errors.write(os.fsencode(message) + b"\n")
        self.status = 1

    def expand(self, text: str, pane: Pane | None, with_time: bool = False, **extra: str) -> str:
        if "#" not in text and not (with_time and "%" in text):
            return text
        from tuios_py.tmux.formats import expand
        from tuios_py.tmux.variables import Subject

        return expand(text, Subject(self, pane, extra), with_time)

    def print_if_asked(self, command: Command, pane: Pane, default: str) -> None:
        if "P" in command:
            template = command.get("F")
            pane = self.state.panes.get(pane.id, pane)
            self.print(self.expand(default if template is None else template, pane))
