"""The commands that only report."""

from collections.abc import Iterable

from tuios_py.tmux.call import SUPPORTED, Call, handles
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import Pane
from tuios_py.tmux.syntax import SIGNATURES, Command, full_name

_SESSION = "#S: #{session_windows} windows (created #{t:session_created})"
_SESSION += "#{?session_attached, (attached),}"
_WINDOW = "#I: #W#F (#{window_panes} panes) [#{window_width}x#{window_height}] "
_LAYOUT = "[layout #{window_layout}] #{window_id}#{?window_active, (active),}"
_PANE = "#P: [#{pane_width}x#{pane_height}] [history #{history_size}/#{history_limit}] #D"
_PANE += "#{?pane_active, (active),}#{?pane_dead, (dead),}"
_CLIENT = "#{client_name}: #S [#{client_width}x#{client_height}]"
_BUFFER = '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"'
_MESSAGE = "[#S] #I:#W, current pane #P - (%H:%M %d-%b-%y)"

Row = tuple[Pane | None, dict[str, str]]


def _print(call: Call, command: Command, default: str, rows: Iterable[Row]) -> None:
    template, condition = command.get("F"), command.get("f")
    for pane, extra in rows:
        if condition is None or call.expand(condition, pane, False, **extra) not in ("", "0"):
            call.print(call.expand(default if template is None else template, pane, False, **extra))


@handles("start-server")
def start_server(call: Call, command: Command) -> None:
    """It has been started by now."""


@handles("has-session")
def has_session(call: Call, command: Command) -> None:
    call.session(command)


@handles("list-sessions")
def list_sessions(call: Call, command: Command) -> None:
    _print(call, command, _SESSION, ((each.active.active, {}) for each in call.state.sessions))


@handles("list-windows")
def list_windows(call: Call, command: Command) -> None:
    session = call.session(command)
    windows = call.state.windows.values() if "a" in command else session.windows
    default = f"#S:{_WINDOW}" if "a" in command else _WINDOW + _LAYOUT
    _print(call, command, default, ((each.active, {}) for each in windows))


@handles("list-panes")
def list_panes(call: Call, command: Command) -> None:
    window = call.window(command)
    panes, prefix = {
        "a": (list(call.state.panes.values()), "#S:#I."),
        "s": (window.session.panes, "#I."),
        "": (window.panes, ""),
    }[command.first_of("as")]
    _print(call, command, prefix + _PANE, ((each, {}) for each in panes))


@handles("list-clients")
def list_clients(call: Call, command: Command) -> None:
    from tuios_py.tmux.variables import name_of

    wanted, rows = call.session(command), []
    for client in call.server.clients:
        session = call.session_of(client)
        if session and ("t" not in command or session is wanted):
            rows.append((session.active.active, {"client_name": name_of(client)}))
    _print(call, command, _CLIENT, rows)


@handles("list-buffers")
def list_buffers(call: Call, command: Command) -> None:
    from tuios_py.tmux.commands.buffers import buffer_variables

    _print(call, command, _BUFFER, ((None, each) for each in buffer_variables(call)))


@handles("list-commands")
def list_commands(call: Call, command: Command) -> None:
    """Only those that work here, since that is what scripts ask it to learn."""
    rows: list[Row] = []
    for name in sorted(
        SUPPORTED.keys() & (map(full_name, command.arguments) if command.arguments else SUPPORTED)
    ):
        alias, flags, *_ = (each.strip("-") for each in SIGNATURES[name])
        usage = flags and f"[-{flags.replace(':', '')}]"
        values = {"name": name, "alias": alias, "usage": usage}
        rows.append((None, {f"command_list_{key}": value for key, value in values.items()}))
    alias = "#{?command_list_alias, (#{command_list_alias}),}"
    _print(call, command, f"#{{command_list_name}}{alias} #{{command_list_usage}}", rows)


@handles("display-message", but="Iv")
def display_message(call: Call, command: Command) -> None:
    from tuios_py.tmux.variables import NAMES, Subject, name_of

    if command.arguments and "F" in command:
        raise TmuxError("only one of -F or argument must be given")
    pane = call.nearest_pane(command)
    extra = (
        {"client_name": name_of(call.require_client(command.get("c")))} if "c" in command else {}
    )
    if "a" in command:
        subject = Subject(call, pane, extra)
        for name in NAMES:
            if (value := subject.value(name)) is not None:
                call.print(f"{name}={value}")
        return
    template = [_MESSAGE, *command.flags.get("F", []), *command.arguments][-1]
    text = template if "l" in command else call.expand(template, pane, True, **extra)
    if "p" in command:
        call.print(text)
    elif client := call.client(command.get("c")):
        from tuios_py.commands.verbs.clients import ShowMessage

        call.do(ShowMessage(client=client.client_id, text=text))
