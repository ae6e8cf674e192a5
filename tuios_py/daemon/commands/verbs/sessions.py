import asyncio
import re

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Ok
from tuios_py.commands.verbs.sessions import (
    KillSession,
    ListSessions,
    NewSession,
    Origin,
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
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.verbs.workspaces import layout_of
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.net import bridged, read_only
from tuios_py.daemon.persistence.restoration import restore_by_name
from tuios_py.errors import TuiosError, nearest
from tuios_py.protocol.attach import Attach, Attached, Bridge, Viewport

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_ACCENTS = [*_HUES, *(f"bright_{hue}" for hue in _HUES)]


@handle.register
def list_sessions(verb: ListSessions, caller: Caller) -> SessionList:
    sessions = caller.sessions
    return SessionList([_row(session) for session in sessions], sessions.warnings.warnings())


@handle.register
def new_session(verb: NewSession, caller: Caller) -> SessionCreated:
    client = caller.client
    origin, viewport = (client.origin, client.viewport) if client else (None, Viewport())
    session = caller.sessions.create(verb.session, verb.origin or origin, viewport)
    return SessionCreated(session.name)


@handle.register
def resurrect_session(verb: ResurrectSession, caller: Caller) -> Ok:
    _restore_if_saved(caller.sessions, verb.session, verb.origin)
    caller.sessions.find(verb.session)
    return Ok()


@handle.register
async def kill_session(verb: KillSession, caller: Caller) -> Ok:
    sessions = caller.sessions
    if verb.session not in sessions and (saved := sessions.saved_as(verb.session)):
        sessions.saver.forget(id := saved.model.id)
    else:
        id = (session := sessions.find(verb.session)).model.id
        sessions.kill(session)
    await asyncio.shield(sessions.saver.flush())
    if id in sessions.saver.ended:
        raise TuiosError("It has ended, but its files are still there.", sessions.warnings.trouble)
    return Ok()


@handle.register
def session_info(verb: SessionInfo, caller: Caller) -> SessionDetails:
    session = caller.session(verb)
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
        width=session.viewport.cols,
        height=session.viewport.rows,
        tui_attached=bool(session.clients),
        tiling_mode=layout.tiling_mode,
        layout_mode=layout.layout_mode,
        master_ratio=layout.master_ratio,
    )


@handle.register
def set_session_name(verb: SetSessionName, caller: Caller) -> SessionNameSet:
    with caller.changing(verb) as model:
        caller.sessions.rename(caller.session(verb), verb.name.strip())
    return SessionNameSet(model.name, model.display_name)


@handle.register
def set_session_accent(verb: SetSessionAccent, caller: Caller) -> SessionAccentSet:
    with caller.changing(verb) as model:
        model.accent = checked_accent(verb.accent)
    return SessionAccentSet(model.name, model.accent)


def checked_accent(given: str) -> str:
    accent = re.sub("^bright[-_ ]?", "bright_", given.strip().lower())
    accent = accent.replace("purple", "magenta")
    if accent not in ("", *_ACCENTS) and not re.fullmatch("#[0-9a-f]{6}", accent):
        hint = Hint(
            param="accent",
            accepted=[*_ACCENTS, "#rrggbb"],
            did_you_mean=nearest(accent, _ACCENTS),
            detail="Give a name such as cyan or bright_red, or #rrggbb.",
        )
        raise VerbError(ErrorCode.INVALID_PARAMS, f"{given!r} is not a colour.", hint)
    return accent


@handle.register
def attach(verb: Attach, caller: Caller) -> Attached:
    if caller.client:
        raise TuiosError("This connection is attached already.")
    if caller.bridge:
        verb = bridged.localize(verb, caller.bridge)
    session: LiveSession | None
    if viewing := verb.read_only or caller.is_read_only:
        may_guess = not verb.session and not caller.is_read_only
        sessions = caller.sessions
        session = sessions.find("") if may_guess else read_only.find_session(sessions, verb.session)
    else:
        if verb.how in ("attach", "create"):
            _restore_if_saved(caller.sessions, verb.session, verb.origin)
        session = _existing(verb, caller.sessions)
    if session:
        caller.sessions.refuse_mirror(verb.origin, session)
    else:
        session = caller.sessions.create(verb.session, verb.origin, verb.viewport, on_show=True)
    caller.client = Client(session, verb.origin, verb.viewport, viewing)
    caller.client.is_remote = caller.bridge is not None
    return Attached(session.name, viewing)


@handle.register
def bridge(verb: Bridge, caller: Caller) -> Ok:
    if caller.bridge or caller.client:
        raise TuiosError("Only a connection's first request can make it a bridge.")
    caller.bridge = verb
    return Ok()


def _restore_if_saved(sessions: Sessions, name: str, origin: Origin | None) -> None:
    if name and name not in sessions and (saved := sessions.saved_as(name)):
        restore_by_name(sessions, saved.model.name, origin)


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
        windows=[
            WindowSummary(w.id, w.label, w.model.workspace, w.agent.state) for w in session.listed()
        ],
        display_name=model.display_name,
        accent=model.accent,
        restored=session.restored,
    )
