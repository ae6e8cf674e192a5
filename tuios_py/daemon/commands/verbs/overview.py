import os
import uuid

from msgspec import Struct

from tuios_py.commands.verbs.options import GetOption
from tuios_py.commands.verbs.overview import (
    Area,
    DescribeSessions,
    SessionState,
    SessionStates,
    SetMetadata,
    WindowState,
    WorkspaceState,
)
from tuios_py.daemon.clients.client import clients_of
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.commands.verbs.options import get_option
from tuios_py.daemon.core.kept import Kept
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.wm import Rect, Workspace
from tuios_py.wording import as_utf8

# All of it is encoded again with each change of the layout.
_MOST_CHARACTERS = 256 * 1024


class _Note(Struct):
    metadata: dict[str, str] = {}


def _daemon_note(daemon: Services) -> Kept[_Note]:
    return Kept(daemon.sessions.shared.keeper_client, "metadata", _Note)


@handle.register
def describe_sessions(verb: DescribeSessions, caller: Caller) -> SessionStates:
    states = [_session(each, verb) for each in caller.sessions]
    serials = caller.sessions.shared.serials
    ids = {id for each in caller.sessions for id in (each.model.id, *each.windows)}
    serials.forget_all_but(ids | {w.id for each in caller.sessions for w in each.model.workspaces})
    serials.save()
    return SessionStates(states, os.getpid(), caller.daemon.feature(_daemon_note).value.metadata)


@handle.register
def set_metadata(verb: SetMetadata, caller: Caller) -> None:
    if verb.on == "daemon":
        kept = caller.daemon.feature(_daemon_note)
        _put(kept.value.metadata, verb)
        kept.save()
        return
    session = caller.session(verb)
    if verb.on == "session":
        _put(session.model.metadata, verb)
    elif verb.on == "workspace":
        _put(session.model.workspace_of(caller.window(verb).id).metadata, verb)
    else:
        _put(caller.window(verb).model.metadata, verb)
    session.scene_changed()


def _put(metadata: dict[str, str], verb: SetMetadata) -> None:
    if verb.value is None:
        metadata.pop(verb.key, None)
        return
    changed = metadata | {verb.key: verb.value}
    if sum(len(key) + len(value) for key, value in changed.items()) > _MOST_CHARACTERS:
        problem = f"The metadata of a {verb.on} may take at most {_MOST_CHARACTERS >> 10} KiB."
        raise TuiosError(problem, "Keep so much in a file.")
    metadata[verb.key] = verb.value


def _session(session: LiveSession, verb: DescribeSessions) -> SessionState:
    model = session.model
    options = {key: get_option(GetOption(key=key), session).value for key in verb.option}
    reading = (each.copier.in_copy_mode() for each in clients_of(session))
    in_copy_mode = {found[0].id for found in reading if found}
    return SessionState(
        id=model.id,
        serial=session.shared.serials.of("session", model.id),
        name=session.label,
        first_name=session.name,
        created=session.created,
        last_used=max(session.created, session.last_used),
        cwd=as_utf8(session.environment.cwd),
        shell=as_utf8(session.shell_argv[0]),
        leader=session.settings.current.keymap.leader,
        workspaces=[
            _workspace(session, model.workspace_at(number), in_copy_mode, verb.fresh)
            for number in sorted(model.occupied())
        ],
        recent=[model.current, *model.visited],
        options=options,
        metadata=model.metadata,
    )


def _workspace(
    session: LiveSession, space: Workspace, in_copy_mode: set[str], fresh: bool
) -> WorkspaceState:
    if not space.id:
        space.id = str(uuid.uuid4())
        session.scene_changed()
    desk = session.model.desk_of(space.number)
    whole, frames = desk.place("", desk.area).content, space.tile_frames(desk)
    windows = []
    for id in dict.fromkeys([*frames, *(w.id for w in session.model.windows_in(space.number))]):
        frame = frames.get(id)
        content = (desk.place(id, frame) if frame else space.placement(id, desk)).content
        content = Rect(content.x - whole.x, content.y - whole.y, content.width, content.height)
        tile = _area(desk.tile_of(frame)) if frame else None
        windows.append(_window(session, session.windows[id], _area(content), tile, fresh))
        if id == space.front and not (space.name or session.windows[id].pane.has_exited):
            windows[-1].program = session.windows[id].pane.foreground_name()  # it stands for a name
        windows[-1].modes += ["copy"] * (id in in_copy_mode)
    return WorkspaceState(
        serial=session.shared.serials.of("workspace", space.id),
        number=space.number,
        name=space.name,
        layout=space.mode.value if space.tiling else "floating",
        width=whole.width,
        height=whole.height,
        border=whole.x,
        windows=windows,
        recent=space.shown[::-1],
        zoomed=space.zoomed,
        temporary=space.is_temporary,
        arrangement=space.arrangement or "",
        metadata=space.metadata,
    )


def _window(
    session: LiveSession, window: LiveWindow, content: Area, tile: Area | None, fresh: bool
) -> WindowState:
    pane, terminal = window.pane, window.pane.terminal
    fresh &= not pane.has_exited
    modes = {
        "exited": pane.has_exited,
        "alternate": terminal.alternate,
        "broadcast": window.broadcast,
        "piped": window.piped_to,
        "bell": window.bell,
        "activity": window.activity,
    }
    return WindowState(
        id=window.id,
        serial=session.shared.serials.of("window", window.id),
        content=content,
        tile=tile,
        name=window.model.name,
        title=terminal.title,
        program=pane.foreground_name() if fresh else window.running or pane.first_name,
        cwd=as_utf8(pane.cwd() if fresh else window.cwd),
        command=[] if pane.is_shell else [*map(as_utf8, pane.program.argv)],
        start_cwd=as_utf8(pane.program.cwd),
        pid=pane.pid,
        tty=pane.tty,
        size=(terminal.cols, terminal.rows),
        cursor=(terminal.cursor_x, terminal.cursor_y),
        history=terminal.screen_line - terminal.first_line,
        history_limit=terminal.state.main.history.limit,
        modes=[name for name, applies in modes.items() if applies],
        exit_status=pane.exit_status if pane.has_exited else None,
        metadata=window.model.metadata,
    )


def _area(rect: Rect) -> Area:
    return Area(rect.x, rect.y, rect.width, rect.height)
