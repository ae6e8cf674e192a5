"""The commands that make, rename and end sessions."""

import os
import re
import shutil
from itertools import count

from msgspec.structs import replace

from tuios_py.client.defaults import origin_here
from tuios_py.commands.verbs.environment import SetEnvironment
from tuios_py.commands.verbs.options import SetOption
from tuios_py.commands.verbs.sessions import KillSession, NewSession, SetSessionName
from tuios_py.tmux import options
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.commands import spawning
from tuios_py.tmux.commands.options import place_dock
from tuios_py.tmux.commands.windows import set_name
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import GLOBAL_VARIABLE, MADE_HERE, Pane, Session
from tuios_py.tmux.syntax import Command, number

_AS_IN_TMUX = {
    "tmux.shim": "true",
    "startup.tiled": "true",
    "startup.layout": "bsp",
    "appearance.close_empty_workspaces": "true",
}


def start_afresh(call: Call) -> None:
    """tmux's global options and variables would have ended with its last session."""
    for key in [key for key in call.state.metadata if key.startswith("tmux.")]:
        if key.startswith(GLOBAL_VARIABLE):
            call.do(SetEnvironment(every_session=True, name=key.removeprefix(GLOBAL_VARIABLE)))
        call.server.keep(None, key, None)


def _name(call: Call, given: str, near: Pane | None) -> str:
    name = re.sub("[:.]", "_", spawning.checked_name(call, given, near))
    if not name:
        raise TmuxError("invalid session: ")
    return name


def _named(call: Call, name: str) -> Session | None:
    return next((each for each in call.state.sessions if each.name == name), None)


@handles("new-session", but="tfX")
def new_session(call: Call, command: Command) -> None:
    given = command.get("s")
    if given is not None:
        name = _name(call, given, None)
    elif "A" in command and call.state.sessions:
        name = call.current.session.name
    else:
        taken = {name for s in call.state.sessions for name in (s.name, s.state.first_name)}
        name = next(str(each) for each in count() if str(each) not in taken)
    existing = _named(call, name)
    if existing and "A" not in command:
        raise TmuxError(f"duplicate session: {name}")
    if existing or "d" not in command:
        attach_afterwards(call, name, detach_others="D" in command)
    if not existing:
        _create(call, command, name)


def _create(call: Call, command: Command, name: str) -> None:
    def setting(option: str) -> str:
        return options.in_force(call, option, None) or ""

    width, height = setting("default-size").split("x")
    if "d" not in command:
        width = height = "-"
    terminal = shutil.get_terminal_size()
    width, height = command.get("x") or width, command.get("y") or height
    size = (
        terminal.columns if width == "-" else number(width, "width", 1, 0xFFFF),
        terminal.lines if height == "-" else number(height, "height", 1, 0xFFFF),
    )
    window_name = spawning.checked_name(call, command.get("n") or "", None)
    given = dict(each.split("=", 1) for each in command.flags.get("e", []) if "=" in each[1:])
    variables = {**call.environment, **given}
    inherited = {
        ours.path: ours.to_ours(value)
        for option, ours in options.OURS.items()
        if option not in options.OF_THE_DOCK and (value := call.stored(option, None))
    }
    origin = replace(
        origin_here(_AS_IN_TMUX | inherited),
        cwd=os.fsencode(spawning.folder(call, command.get("c"), None)),
        environment=[os.fsencode(f"{key}={value}") for key, value in variables.items()],
    )
    shell = setting("default-shell") or variables.get("SHELL") or "/bin/sh"
    words = command.arguments or list(filter(None, [setting("default-command")]))
    verb = NewSession(
        session=name,
        origin=origin,
        command=spawning.argv_of(words, shell),
        width=min(size[0], 10_000),
        height=min(size[1], 10_000),
        keep="always",
    )
    call.do(verb)
    session = _named(call, name)
    with spawning.opened(call, session.active.active if session else None) as pane:
        call.server.keep(pane.session, MADE_HERE, "1")
        for key, value in inherited.items():  # so that clients follow them too
            call.do(SetOption(session=name, key=key, value=value))
        if any(call.stored(option, None) for option in options.OF_THE_DOCK):
            place_dock(call, pane)
        for key, value in given.items():
            call.do(SetEnvironment(session=name, name=key, value=value))
        if window_name:
            set_name(call, pane.session, pane.window.index, window_name)
        if "d" not in command:
            call.make_current(pane)
        call.print_if_asked(command, pane, "#S:")


def attach_afterwards(
    call: Call, name: str, detach_others: bool = False, read_only: bool = False
) -> None:
    if not call.streams.input.isatty():
        raise TmuxError("open terminal failed: not a terminal")
    call.attach = [*["--read-only"] * read_only, *["--detach-others"] * detach_others, "--", name]


@handles("rename-session")
def rename_session(call: Call, command: Command) -> None:
    pane = call.find(command, "session").pane
    name = _name(call, command.arguments[0], pane)
    if _named(call, name) not in (None, pane.session):
        raise TmuxError(f"duplicate session: {name}")
    call.do(SetSessionName(session=pane.session.name, name=name))


@handles("kill-session", but="C")
def kill_session(call: Call, command: Command) -> None:
    session = call.session(command)
    others = [each for each in _made_here(call) if each is not session]
    _kill(call, others if "a" in command else [session])


@handles("kill-server")
def kill_server(call: Call, command: Command) -> None:
    sessions = _made_here(call)
    start_afresh(call)
    _kill(call, sessions)


def _made_here(call: Call) -> list[Session]:
    """A script that clears its server away must not take the user's own sessions along."""
    return [each for each in call.state.sessions if MADE_HERE in each.metadata]


def _kill(call: Call, sessions: list[Session]) -> None:
    """The caller's own goes last, since that may end the caller."""
    own = call.own_pane
    for session in sorted(sessions, key=lambda each: bool(own and each.id == own.session.id)):
        call.do(KillSession(session=session.name))
