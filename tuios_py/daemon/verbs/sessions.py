from tuios_py.daemon.caller import Caller, handle
from tuios_py.daemon.client import Client
from tuios_py.daemon.session import LiveSession
from tuios_py.daemon.sessions import Sessions
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Attach, Attached, Viewport
from tuios_py.protocol.verb import Ok
from tuios_py.protocol.verbs.sessions import (
    KillSession,
    ListSessions,
    NewSession,
    SessionCreated,
    SessionList,
    SessionRow,
    WindowSummary,
)


@handle.register
def list_sessions(verb: ListSessions, caller: Caller) -> SessionList:
    return SessionList([_row(session) for session in caller.sessions])


@handle.register
def new_session(verb: NewSession, caller: Caller) -> SessionCreated:
    return SessionCreated(caller.sessions.create(verb.session, verb.origin, Viewport()).name)


@handle.register
def kill_session(verb: KillSession, caller: Caller) -> Ok:
    caller.sessions.kill(caller.sessions.find(verb.session))
    return Ok()


@handle.register
def attach(verb: Attach, caller: Caller) -> Attached:
    if caller.client:
        raise TuiosError("This connection is attached already.")
    session = _existing(verb, caller.sessions)
    if session:
        caller.sessions.refuse_mirror(verb.origin, session)
    else:
        session = caller.sessions.create(verb.session, verb.origin, verb.viewport)
    caller.client = Client(session, verb.origin, verb.viewport)
    return Attached(session.name)


def _existing(verb: Attach, sessions: Sessions) -> LiveSession | None:
    match verb.how:
        case "attach":
            return sessions.find(verb.session)
        case "create" if verb.session in sessions or (len(sessions) and not verb.session):
            return sessions.find(verb.session)
        case "resume":
            for session in sessions.by_recency():
                if not session.clients and not sessions.would_mirror(verb.origin, session):
                    return session
    return None


def _row(session: LiveSession) -> SessionRow:
    model = session.model
    return SessionRow(
        name=model.name,
        id=model.id,
        created=int(session.created),
        last_active=int(session.last_active),
        window_count=len(model.windows),
        attached=bool(session.clients),
        width=session.viewport.cols,
        height=session.viewport.rows,
        current_workspace=model.current,
        windows=[WindowSummary(w.id, w.label, w.model.workspace) for w in session.listed()],
        display_name=model.display_name,
        accent=model.accent,
    )
