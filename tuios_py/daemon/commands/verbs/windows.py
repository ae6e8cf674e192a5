import shlex

import msgspec

from tuios_py.commands.envelope import invalid_param
from tuios_py.commands.verbs.windows import (
    Broadcast,
    CloseWindow,
    Focus,
    FocusWindow,
    ListWindows,
    MoveWindow,
    NewWindow,
    RespawnWindow,
    RestoreWindow,
    SetWindow,
    SplitWindow,
    UndoClose,
    WindowCreated,
    WindowList,
    WindowMoved,
    WindowRow,
    WindowSet,
    WindowSplit,
)
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.checks import checked_accent, checked_folder, checked_variables
from tuios_py.daemon.commands.moving import move_to_session
from tuios_py.daemon.core.programs import open_job, open_window, respawn
from tuios_py.daemon.core.session import UNDO_SECONDS, LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.panes.jobs import background_jobs
from tuios_py.protocol.frames import Notice
from tuios_py.wm import Direction, Layer, Share, Split
from tuios_py.wm.geometry import longer_side


@handle.register
def list_windows(verb: ListWindows, session: LiveSession) -> WindowList:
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
def new_window(verb: NewWindow, session: LiveSession) -> WindowCreated:
    _refuse_program_as_name(verb, session)
    window = (open_job if verb.stay else open_window)(
        session,
        verb.command,
        cwd=checked_folder(verb.cwd),
        name=verb.name,
        workspace=verb.workspace or None,
        focus=verb.focus,
        hold="unread" if verb.hold and not verb.stay else "",
        layer=Layer.FLOATING if verb.floating else Layer.BASE,
        keep=verb.keep,
        variables=checked_variables(verb.env),
    )
    focused = window is session.focused
    return WindowCreated(window.id, window.label, window.model.workspace, window.id, focused, False)


@handle.register
def split_window(verb: SplitWindow, session: LiveSession, caller: Caller) -> WindowSplit:
    beside = caller.window(verb) if verb.window or session.focused else None
    split, share = Split(verb.direction) if beside and verb.direction != "auto" else None, None
    if beside and (verb.size or verb.before or verb.full):
        side = (split or longer_side(session.model.placement_of(beside.id).frame)).forward
        share = Share(side.opposite if verb.before else side, verb.size or "", verb.full)
    window = open_window(
        session,
        verb.command,
        cwd=checked_folder(verb.cwd),
        name=verb.name,
        split=split,
        share=share,
        beside=beside,
        focus=verb.focus,
        keep=verb.keep,
        variables=checked_variables(verb.env),
    )
    return WindowSplit(window.id, verb.direction, verb.name)


@handle.register
def focus_window(verb: FocusWindow, session: LiveSession) -> Focus:
    model = session.model
    if verb.relative == "last":
        model.focus_last()
    elif verb.relative:
        model.focus_next(1 if verb.relative == "next" else -1)
    elif verb.direction:
        model.focus_toward(Direction(verb.direction))
    elif verb.window:
        model.focus(find_window(session, verb.window).id)
    else:
        for numbered in model.windows_in(model.current)[verb.number - 1 : verb.number]:
            model.focus(numbered.id)
    window = session.focused
    return Focus(window.id if window else "", model.current, window_row(window) if window else None)


@handle.register
def move_window(
    verb: MoveWindow, session: LiveSession, window: LiveWindow, caller: Caller
) -> WindowMoved:
    source = window.model.workspace
    target = caller.sessions.find(verb.to_session) if verb.to_session else session
    if target is session:
        session.model.move_to_workspace(window.id, verb.workspace or source, verb.follow)
    else:
        follower = caller.target(verb) if verb.follow else None
        move_to_session(caller.sessions, window, target, verb.workspace, follower)
    name = "" if target is session else target.label
    return WindowMoved(window.id, source, window.model.workspace, target.model.current, name)


@handle.register
def set_window(verb: SetWindow, session: LiveSession, window: LiveWindow) -> WindowSet:
    model = session.model
    if verb.accent is not None:
        window.model.accent = checked_accent(verb.accent)
    if verb.minimized not in (None, _is_out_of_sight(window)):
        (model.minimize if verb.minimized else model.restore)(window.id)
    if verb.name is not None:
        window.model.name = verb.name.strip()
    row = WindowSet(**msgspec.structs.asdict(window_row(window)))
    if verb.keep:
        was_kept, window.keep = window.is_kept, verb.keep
        if was_kept and not window.is_kept:
            session.close_window(window)
    return row


@handle.register
def close_window(verb: CloseWindow, session: LiveSession, window: LiveWindow) -> None:
    if not verb.undoable:
        session.close_window(window)
        return
    notice = Notice(f"Closed {window.label}. Undo within {UNDO_SECONDS} s:", action="undo_close")
    session.close_with_undo(window)
    if client := session.active_client:
        client.offer(notice)


@handle.register
def undo_close(verb: UndoClose, session: LiveSession) -> None:
    session.undo_close()


@handle.register
def restore_window(verb: RestoreWindow, session: LiveSession) -> None:
    model = session.model
    minimized = [window.id for window in model.windows_in(model.current) if window.minimized]
    if verb.all:
        model.restore_all()
    elif verb.window:
        if (window := find_window(session, verb.window)).model.minimized:
            model.restore(window.id)
    else:
        for id in minimized[verb.number - 1 : verb.number or None]:
            model.restore(id)


@handle.register
def respawn_window(verb: RespawnWindow, session: LiveSession, window: LiveWindow) -> None:
    if not (window.pane.has_exited or verb.kill):
        problem = f"The program of window {window.id[:8]} is still running."
        raise TuiosError(problem, "Add --kill to end it.")
    cwd, variables = checked_folder(verb.cwd), checked_variables(verb.env)
    respawn(session, window, verb.command, cwd, variables)


@handle.register
def broadcast(verb: Broadcast, session: LiveSession, caller: Caller) -> None:
    windows = session.listed() if verb.all else [caller.window(verb)]
    enabled = not any(each.broadcast for each in windows) if verb.enabled is None else verb.enabled
    shown = {placement.window for placement in session.model.placements()}
    for window in windows:
        window.broadcast = enabled and (window.id in shown or not verb.all)
        window.is_broadcast_local = verb.local


def _refuse_program_as_name(verb: NewWindow, session: LiveSession) -> None:
    """Unlike in other commands, the first word is the window's name even after `--`."""
    has_program = session.environment.has_program
    lacks_program = not has_program(verb.command[0]) if verb.command else verb.hold
    if lacks_program and verb.name and has_program(verb.name):
        meant = shlex.join(["tuios", "new-window", "", "--", verb.name, *verb.command])
        problem = f"{verb.name!r} is the window's name, and no program follows it."
        raise invalid_param("command", problem, command=meant)


def _is_out_of_sight(window: LiveWindow) -> bool:
    workspace = window.session.model.workspace_of(window.id)
    return window.id not in workspace.shown and window.id not in workspace.raised


def window_row(window: LiveWindow) -> WindowRow:
    model = window.session.model
    frame, popup = model.placement_of(window.id).frame, model.popup_of(window.id)
    layer = model.workspace_of(window.id).layer_of(window.id)
    return WindowRow(
        window_id=window.id,
        index=list(model.windows).index(window.id),
        title=window.title,
        display_name=window.label,
        custom_name=window.model.name,
        accent=window.model.accent,
        workspace=window.model.workspace,
        focused=window.id == model.workspace.focus,
        minimized=_is_out_of_sight(window),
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
        floating=layer in (Layer.FLOATING, Layer.PINNED),
        pinned=layer is Layer.PINNED,
        popup=popup is not None,
        scratch=bool(popup and popup.scratch),
        piped_to=window.piped_to,
    )
