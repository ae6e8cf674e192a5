"""The commands about clients, and popups."""

import os

from tuios_py.commands.verbs.clients import DetachClient, SwitchSession
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.syntax import Command
from tuios_py.tmux.targets import Kind, step


def _kind(command: Command) -> Kind:
    """A target that has no window or pane in it names a session."""
    return "pane" if set(command.get("t") or "") & set(":.%") else "session"


@handles("attach-session", but="cf")
def attach_session(call: Call, command: Command) -> None:
    from tuios_py.commands.verbs.windows import FocusWindow
    from tuios_py.tmux.commands.sessions import attach_afterwards

    if not call.state.sessions:
        raise TmuxError("no sessions")
    pane = call.find(command, _kind(command)).pane
    if pane is not pane.session.active.active:
        call.do(FocusWindow(**pane.address))
    is_alone = bool(command.first_of("dx"))
    attach_afterwards(call, pane.session.name, is_alone, read_only="r" in command)


@handles("switch-client", but="rT")
def switch_client(call: Call, command: Command) -> None:
    client = call.require_client(command.get("c"))
    pane, here = call.find(command, _kind(command)).pane, call.session_of(client)
    verb = SwitchSession(client=client.client_id)
    if "l" in command:
        verb.relative = "last"
    elif (way := command.first_of("np")) and here:
        if len(call.state.sessions) < 2:
            raise TmuxError(f"can't find {'next' if way == 'n' else 'previous'} session")
        verb.name = step(call.state.sessions, here, 1 if way == "n" else -1).name
    else:
        verb.name, verb.window = pane.session.name, pane.state.id
    call.do(verb)


@handles("detach-client", but="EP")
def detach_client(call: Call, command: Command) -> None:
    client = call.require_client(command.get("t"))
    leaving = [each for each in call.server.clients if (each is client) != ("a" in command)]
    if "s" in command:
        session = call.find(command, "session", "s").pane.session
        leaving = [each for each in call.server.clients if call.session_of(each) is session]
    for each in leaving:
        call.do(DetachClient(client=each.client_id))


@handles("refresh-client", but="ABCDfFlLrRU")
def refresh_client(call: Call, command: Command) -> None:
    """The screen is never stale, but a cell of the dock may be."""
    from tuios_py.commands.verbs.dock import RefreshDock

    call.do(RefreshDock(client=call.require_client(command.get("t")).client_id))


@handles("display-popup", but="CN")
def display_popup(call: Call, command: Command) -> None:
    from tuios_py.commands.verbs.floating import OpenPopup
    from tuios_py.tmux.commands import spawning
    from tuios_py.tmux.popups import shape

    client, pane = call.require_client(command.get("c")), call.pane(command)
    words = [] if command.arguments == [""] else command.arguments
    verb = OpenPopup(
        client=client.client_id,
        command=spawning.argv_of(words, pane.session.state.shell),
        cwd=spawning.folder(call, command.get("d"), pane),
        env=spawning.variables(call, command),
        name=spawning.checked_name(call, command.get("T") or "", pane).strip(),
        keep=("always", "never", "failed")[min(len(command.flags.get("E", [])), 2) if words else 1],
        wait=True,
        ticket=os.urandom(16).hex(),
        **shape(command, client.height, lambda text: call.expand(text, pane)),
    )
    call.streams.output.flush()
    call.status = call.do(verb).status()
