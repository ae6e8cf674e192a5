import asyncio
from collections.abc import Awaitable

from tuios_py.commands.verbs.sessions import (
    KillSession,
    ListSessions,
    NewSession,
    ResurrectSession,
    SessionAccentSet,
    SessionCreated,
    SessionDetails,
    SessionInfo,
    SessionList,
    SessionNameSet,
    SessionRow,
    SetSessionAccent,
    SetSessionName,
    WindowSummary,
)
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.checks import checked_accent, checked_folder
from tuios_py.daemon.commands.verbs.layouts import layout_of
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.persistence.restoration import restore_by_name
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.frames import Goodbye
from tuios_py.wm import Session
from tuios_py.wording import REPLACEMENT, printable


@handle.register
def list_sessions(verb: ListSessions, caller: Caller) -> SessionList:
    return SessionList([_row(each) for each in caller.sessions], caller.daemon.warnings.current())


@handle.register
def new_session(verb: NewSession, caller: Caller) -> SessionCreated:
    client = caller.client
    if verb.switch:
        client = caller.require_client(SessionInfo())
    origin, viewport = (client.origin, client.viewport) if client else (None, Viewport())
    origin, cwd = verb.origin or origin, checked_folder(verb.cwd)
    session = caller.sessions.create(
        verb.session,
        origin,
        viewport,
        verb.switch,
        cwd,
        verb.command,
        (verb.width, verb.height),
        verb.keep,
    )
    if verb.switch and client:
        client.switch_to(session, caller.sessions)
    return SessionCreated(session.name)


@handle.register
def resurrect_session(verb: ResurrectSession, caller: Caller) -> None:
    restore_by_name(caller.daemon.saver, verb.session, verb.origin)
    caller.sessions.find(verb.session)


@handle.register
def kill_session(verb: KillSession, caller: Caller) -> Awaitable[None]:
    sessions, client = caller.sessions, caller.client
    if verb.session not in sessions and (saved := sessions.saved_as(verb.session)):
        caller.daemon.saver.forget(saved.model.id)
        return _deleted(saved.model.id, caller)
    session = sessions.find(verb.session)
    if client and client.session is session:
        client.dismiss(Goodbye(f"[session {session.label} ended]"))
    session.end(Goodbye(f"[session {session.label} was killed]", 1))
    return _deleted(session.model.id, caller)


async def _deleted(session: str, caller: Caller) -> None:
    daemon = caller.daemon
    await asyncio.shield(daemon.saver.flush())
    if session in daemon.saver.ended:
        raise TuiosError("It has ended, but its files are still there.", daemon.warnings.trouble)


@handle.register
def session_info(verb: SessionInfo, session: LiveSession) -> SessionDetails:
    model = session.model
    layout = layout_of(model.workspace)
    return SessionDetails(
        session_name=model.name,
        session_id=model.id,
        display_name=model.display_name,
        accent=model.accent,
        mode="unknown",  # each client has its own
        current_workspace=model.current,
        num_workspaces=len(model.workspaces),
        workspace_names={each.number: each.name for each in model.workspaces if each.name},
        workspace_order=model.workspace_order,
        window_count=len(model.windows),
        width=session.latest_viewport.cols,
        height=session.latest_viewport.rows,
        tui_attached=bool(session.clients),
        tiling_mode=layout.tiling_mode,
        layout_mode=layout.layout_mode,
        master_ratio=layout.master_ratio,
    )


@handle.register
def set_session_name(verb: SetSessionName, session: LiveSession, caller: Caller) -> SessionNameSet:
    model = session.model
    caller.sessions.rename(session, verb.name.strip())
    return SessionNameSet(model.name, model.display_name)


@handle.register
def set_session_accent(verb: SetSessionAccent, model: Session) -> SessionAccentSet:
    model.accent = checked_accent(verb.accent)
    return SessionAccentSet(model.name, model.accent)


def _row(session: LiveSession) -> SessionRow:
    model = session.model
    return SessionRow(
        name=model.name,
        id=model.id,
        created=int(session.created),
        last_active=int(session.last_active),
        window_count=len(model.windows),
        attached=bool(session.clients),
        width=session.latest_viewport.cols,
        height=session.latest_viewport.rows,
        current_workspace=model.current,
        windows=[
            WindowSummary(w.id, w.label, w.model.workspace, w.agent.state) for w in session.listed()
        ],
        display_name=model.display_name,
        accent=model.accent,
        restored=session.restored,
        cwd=printable(session.environment.cwd, REPLACEMENT),
        waiting=sum(window.agent.is_waiting for window in session.listed()),
    )
