import os

import msgspec

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Ok
from tuios_py.commands.verbs.windows import (
    CloseWindow,
    Focus,
    FocusWindow,
    ListWindows,
    MoveWindow,
    NewWindow,
    Resize,
    SetWindow,
    SplitWindow,
    WindowCreated,
    WindowList,
    WindowMoved,
    WindowResized,
    WindowRow,
    WindowSet,
    WindowSplit,
)
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.verbs.sessions import checked_accent
from tuios_py.daemon.core.jobs import open_job
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.panes.jobs import background_jobs
from tuios_py.wm import Direction, Split


@handle.register
def list_windows(verb: ListWindows, caller: Caller) -> WindowList:
    session = caller.session(verb)
    model = session.model
    rows = [window_row(window) for window in session.listed()]
    jobs = background_jobs(window.pane for window in session.listed())
    for row in rows:
        row.jobs = jobs.get(row.window_id, [])
        row.running = row.running or next(iter(row.jobs), "")
    focused = next((row for row in rows if row.focused), None)
    return WindowList(
        windows=rows,
        total=len(rows),
        focused_index=focused.index if focused else -1,
        focused_window_id=focused.window_id if focused else "",
        current_workspace=model.current,
        workspace_windows=[len(model.windows_in(each.number)) for each in model.workspaces],
    )


@handle.register
def new_window(verb: NewWindow, caller: Caller) -> WindowCreated:
    session = caller.session(verb)
    window = (open_job if verb.stay else LiveSession.open_window)(
        session,
        verb.command,
        cwd=checked_folder(verb.cwd),
        name=verb.name,
        workspace=verb.workspace or None,
        focus=verb.focus,
    )
    focused = window is session.focused
    return WindowCreated(window.id, window.label, window.model.workspace, window.id, focused, False)


@handle.register
def split_window(verb: SplitWindow, caller: Caller) -> WindowSplit:
    beside = caller.window(verb)
    window = beside.session.open_window(
        verb.command,
        cwd=checked_folder(verb.cwd),
        name=verb.name,
        split=Split(verb.direction),
        beside=beside,
    )
    return WindowSplit(window.id, verb.direction, verb.name)


@handle.register
def focus_window(verb: FocusWindow, caller: Caller) -> Focus:
    if sum(map(bool, (verb.window, verb.relative, verb.direction))) != 1:
        hint = Hint(verb.verb, accepted=["window", "relative", "direction"])
        problem = "focus-window takes exactly one of window, relative and direction."
        raise VerbError(ErrorCode.INVALID_PARAMS, problem, hint)
    session = caller.session(verb)
    with caller.changing(verb) as model:
        if verb.relative:
            model.focus_next(1 if verb.relative == "next" else -1)
        elif verb.direction:
            model.focus_toward(Direction(verb.direction))
        else:
            model.focus(find_window(session, verb.window).id)
    window = find_window(session, "")
    return Focus(window.id, model.current, window_row(window))


@handle.register
def move_window(verb: MoveWindow, caller: Caller) -> WindowMoved:
    window = caller.window(verb)
    source = window.model.workspace
    with caller.changing(verb) as model:
        model.move_to_workspace(window.id, verb.workspace, verb.follow)
    return WindowMoved(window.id, source, verb.workspace, model.current)


@handle.register
def set_window(verb: SetWindow, caller: Caller) -> WindowSet:
    if (verb.name, verb.accent, verb.minimized) == (None, None, None):
        hint = Hint(verb.verb, accepted=["name", "accent", "minimized"])
        raise VerbError(
            ErrorCode.INVALID_PARAMS, "set-window needs name, accent or minimized.", hint
        )
    window = caller.window(verb)
    with caller.changing(verb) as model:
        if verb.accent is not None:
            window.model.accent = checked_accent(verb.accent)
        if verb.minimized not in (None, window.model.minimized):
            (model.minimize if verb.minimized else model.restore)(window.id)
        if verb.name is not None:
            window.model.name = verb.name.strip()
    return WindowSet(**msgspec.structs.asdict(window_row(window)))


@handle.register
def close_window(verb: CloseWindow, caller: Caller) -> Ok:
    window = caller.window(verb)
    window.session.close_window(window)
    return Ok()


@handle.register
def resize(verb: Resize, caller: Caller) -> WindowResized:
    window = caller.window(verb)
    session = window.session
    with caller.changing(verb) as model:
        if not session.clients:
            space, old = model.workspace_of(window.id), session.viewport
            cols, rows = verb.width, verb.height + old.dock_rows
            if not (space.tiling and space.shown == [window.id]):
                cols, rows = max(cols, old.cols), max(rows, old.rows)
            session.take_viewport(msgspec.structs.replace(old, cols=cols, rows=rows))
        model.resize(window.id, verb.width, verb.height)
    placement = model.placement_of(window.id)
    if not placement.content.is_empty:  # `settle` leaves out the panes that are not on show
        window.resize(placement.content.width, placement.content.height)
    return WindowResized(placement.frame.width, placement.frame.height)


def checked_folder(cwd: str) -> str:
    if cwd and (cwd[0] != "/" or "\0" in cwd or not os.access(f"{cwd}/.", os.X_OK)):
        hint = Hint(param="cwd", detail="Give the absolute path of one that you may enter.")
        raise VerbError(ErrorCode.INVALID_PARAMS, f"{cwd[:200]!r} is not a folder.", hint)
    return cwd


def window_row(window: LiveWindow) -> WindowRow:
    model = window.session.model
    frame = model.placement_of(window.id).frame
    return WindowRow(
        window_id=window.id,
        index=list(model.windows).index(window.id),
        title=window.title,
        display_name=window.label,
        custom_name=window.model.name,
        accent=window.model.accent,
        workspace=window.model.workspace,
        focused=window is window.session.focused,
        minimized=window.model.minimized,
        x=frame.x,
        y=frame.y,
        width=frame.width,
        height=frame.height,
        pty_id=window.id,
        agent_state=window.agent.state,
        agent_message=window.agent.message,
        agent_state_at=window.agent.since,
        pid=window.pane.pid,
        running=window.pane.running(),
    )
