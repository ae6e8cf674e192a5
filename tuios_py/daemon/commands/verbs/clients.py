from tuios_py.commands.verbs.clients import (
    ClientList,
    ClientRow,
    DetachClient,
    FocusAlert,
    HoldSize,
    ListClients,
    SessionSwitched,
    ShowMessage,
    SwitchSession,
)
from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.checks import checked_folder
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.observers.alerts import next_in_need
from tuios_py.daemon.persistence.restoration import restore_by_name
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Goodbye, Notice
from tuios_py.wording import printable, shorten


@handle.register
def list_clients(verb: ListClients, caller: Caller) -> ClientList:
    sessions = [caller.sessions.find(verb.session)] if verb.session else caller.sessions
    return ClientList([_row(client) for client in clients_of(*sessions)])


@handle.register
def detach_client(verb: DetachClient, client: Client) -> None:
    if verb.all_other:
        detach_others(client)
    else:
        client.dismiss(Goodbye(f"[detached from {client.session.label}]"))


def detach_others(client: Client) -> None:
    for other in clients_of(client.session):
        if other is not client:
            other.dismiss(Goodbye(f"[detached from {client.session.label} by another client]"))


@handle.register
def hold_size(verb: HoldSize, client: Client) -> None:
    client.holds_size = not verb.release
    client.session.settle()


@handle.register
def switch_session(verb: SwitchSession, caller: Caller) -> SessionSwitched:
    sessions = caller.sessions
    # From outside, the session used last may be one that was just made and has no client.
    anywhere = [] if verb.session or verb.client or caller.client or caller.home else [*sessions]
    typists = (each for each in clients_of(*anywhere) if not each.read_only)
    client = max(typists, key=lambda each: each.used_at, default=None) or caller.require_client(
        verb
    )
    restore_by_name(caller.daemon.saver, verb.name, client.origin)
    is_new = verb.create and not verb.relative and verb.name not in sessions
    if verb.relative == "last":
        session = _last_session(client, sessions)
    elif verb.relative:
        ring = [each for each in sessions if not sessions.would_mirror(client.origin, each)]
        step = 1 if verb.relative == "next" else -1
        session = ring[(ring.index(client.session) + step) % len(ring)]
    elif is_new:
        cwd = checked_folder(verb.cwd)
        session = sessions.create(verb.name, client.origin, client.viewport, on_show=True, cwd=cwd)
    else:
        session = sessions.find(verb.name)
    window = find_window(session, verb.window) if verb.window else None
    result = SessionSwitched(session.name, client.id, is_new, session is client.session)
    client.switch_to(session, sessions)
    if window:
        session.focus_window(window.id)
    return result


def _last_session(client: Client, sessions: Sessions) -> LiveSession:
    """The one that the client showed before or, if that is gone, the one used last."""
    for session in sorted(sessions.by_recency(), key=lambda each: each.name != client.last_session):
        if session is not client.session and not sessions.would_mirror(client.origin, session):
            return session
    raise TuiosError("There is no other session.")


@handle.register
def focus_alert(verb: FocusAlert, client: Client, caller: Caller) -> None:
    sessions = caller.sessions
    window = next_in_need(sessions, client.session.focused_by(client), client.origin)
    client.switch_to(session := sessions.find(window.session.model.name), sessions)
    session.focus_window(window.id)


@handle.register
def show_message(verb: ShowMessage, caller: Caller) -> None:
    notice = Notice(printable(shorten(verb.text, 1000)), verb.level)
    if verb.client:
        caller.require_client(verb).offer(notice)
    else:
        caller.session(verb).tell(notice)


def _row(client: Client) -> ClientRow:
    session = client.session
    workspace = session.views.workspace_of(client)
    return ClientRow(
        client_id=client.id,
        session=session.label,
        tty=client.origin.tty,
        width=client.viewport.cols,
        height=client.viewport.rows,
        workspace=workspace.number,
        focused_window_id=workspace.focus or "",
        active=client is session.active_client,
        follows=client.follows,
        read_only=client.read_only,
        remote=client.is_remote,
        last_active=int(client.used_at),
    )
