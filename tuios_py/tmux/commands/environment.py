"""`set-environment` and `show-environment`."""

import re

from tuios_py.commands.verbs.environment import SetEnvironment
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.environment import hidden_in, listed
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import GLOBAL_VARIABLE, HIDDEN, Session
from tuios_py.tmux.syntax import Command
from tuios_py.tmux.targets import NotFound


def _session(call: Call, command: Command, is_needed: bool) -> Session | None:
    """None for the global environment."""
    if "g" in command and not is_needed:
        return None
    try:
        session = call.session(command)
    except TmuxError as error:
        if not (isinstance(error, NotFound) and error.nearest):
            target = command.get("t")
            raise TmuxError(
                f"no such session: {target}" if target else "no current session"
            ) from None
        session = error.nearest.session
    return None if "g" in command else session


@handles("set-environment")
def set_environment(call: Call, command: Command) -> None:
    name, *values = command.arguments
    if not name or "=" in name:
        raise TmuxError("variable name contains =" if name else "empty variable name")
    session, flag = _session(call, command, False), command.first_of("ur")
    if bool(flag) == bool(values):
        raise TmuxError(f"can't specify a value with -{flag}" if flag else "no value specified")
    value = values[0] if values else None
    if value and "F" in command:
        value = call.expand(value, call.nearest_pane(command))
    hidden = value if "h" in command else None
    if hidden is not None or name in hidden_in(call, session):
        call.server.keep(session, HIDDEN + name, hidden)
    if not session:
        call.server.keep(None, GLOBAL_VARIABLE + name, "")
    verb = SetEnvironment(
        session=session.name if session else "",
        every_session=not session,
        name=name,
        value=value if hidden is None else None,
        remove=flag == "r",
    )
    call.do(verb)
    if flag == "u" and not session and name in listed(call, None, inherited=True):
        call.do(SetEnvironment(every_session=True, name=name, remove=True))


@handles("show-environment")
def show_environment(call: Call, command: Command) -> None:
    session = _session(call, command, "t" in command)
    shown, hidden = listed(call, session, inherited=not session), hidden_in(call, session)
    if command.arguments and command.arguments[0] not in shown | hidden:
        raise TmuxError(f"unknown variable: {command.arguments[0]}")
    for name, value in sorted((hidden if "h" in command else shown).items()):
        if command.arguments not in ([], [name]):
            continue
        if value is None:
            call.print(f"unset {name};" if "s" in command else f"-{name}")
        elif "s" in command:
            escaped = re.sub(r'[$`"\\]', r"\\\g<0>", value)
            call.print(f'{name}="{escaped}"; export {name};')
        else:
            call.print(f"{name}={value}")
