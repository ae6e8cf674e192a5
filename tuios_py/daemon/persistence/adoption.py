"""Carrying on with the programs of an earlier daemon, after a crash or for `restart-server`."""

import os
import signal
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.persistence import restoration, snapshots
from tuios_py.errors import TuiosError
from tuios_py.panes.children import Program
from tuios_py.protocol.attach import Viewport
from tuios_py.saved.format import SavedWindow, Unreadable, decode
from tuios_py.vt import Terminal
from tuios_py.vt.saving import restore
from tuios_py.wm.session import WORKSPACE_NUMBERS

# A pane as its daemon hands it over: the snapshot, the history, and the input yet to be written.
Handed = tuple[bytes, bytes, bytes]
_CANCEL = b"\x18"


def take_over(sessions: Sessions, panes: Mapping[str, Handed]) -> None:
    """Changes nothing outside this process, so that the other daemon can go on if this raises."""
    _remember_the_past(sessions)
    for note in _notes(sessions, strict=True):
        terminals = {id: restore(*panes[id][:2]) for id in note.windows}
        for id, window in _adopt(sessions, note, terminals).windows.items():
            window.pane.resume(panes[id][2])
    if panes.keys() != {id for session in sessions for id in session.windows}:
        raise TuiosError("The keeper does not have every pane.")


def recover(sessions: Sessions) -> int:
    """After a crash. Returns how many sessions it adopted.

    A screen is as it was last saved, and its program may have written since.
    """
    children, adopted = sessions.children, 0
    _remember_the_past(sessions)
    if snapshots.STOPPING in sessions.keeper_client.held:
        _finish_stopping(sessions)
    for note in _notes(sessions, strict=False):
        model = note.session.model
        # Just as the daemon died. One whose shell had ended may have been about to get another.
        gone = {id: kept for id, kept in note.windows.items() if id not in children}
        closed = [id for id, kept in gone.items() if id in note.closing or not _stayed(kept)]
        for id in closed:
            del note.windows[id]
            if not note.closing.pop(id, None):
                model.remove(id)
        if closed and not model.windows:
            sessions.saver.forget(model.id)
        elif _was_wiped_out(sessions, note):
            _start_over(sessions, note)
        else:
            adopted += 1
            terminals = {id: _last_saved(sessions, model.id, id) for id in note.windows}
            for window in _adopt(sessions, note, terminals).windows.values():
                _catch_up(window)
    _gather_strays(sessions)
    return adopted


def _stayed(window: snapshots.WindowNote) -> bool:
    return window.has_exited and window.is_shell


def _finish_stopping(sessions: Sessions) -> None:
    """The last daemon died halfway through ending its programs, whose windows nobody closed."""
    for key in [key for key in sessions.keeper_client.held if key.startswith(snapshots.SESSION)]:
        sessions.keeper_client.drop(key)
    for id in sessions.children.ids():
        sessions.children.discard(id)
    sessions.keeper_client.drop(snapshots.STOPPING)


def _remember_the_past(sessions: Sessions) -> None:
    with suppress(KeyError, Unreadable):
        note = decode(sessions.keeper_client.held[snapshots.DAEMON].note, snapshots.DaemonNote)
        sessions.events.seq = note.last_event
        for each in note.departures:
            sessions.departures.note(each.session, each.id, each.label, each.exit_code)


def _notes(sessions: Sessions, strict: bool) -> list[snapshots.SessionNote]:
    found = []
    for key, held in list(sessions.keeper_client.held.items()):
        if key.startswith(snapshots.SESSION):
            try:
                found.append(decode(held.note, snapshots.SessionNote))
            except Unreadable as error:
                if strict:
                    raise TuiosError(f"The layout of a running session {error}.") from None
                sessions.warnings.post(f"The layout of a running session {error}.")
                sessions.keeper_client.drop(key)
    return sorted(found, key=lambda note: note.session.created)


def _adopt(
    sessions: Sessions, note: snapshots.SessionNote, terminals: Mapping[str, Terminal | None]
) -> LiveSession:
    variables = [os.fsencode(f"{name}={value}") for name, value in note.environment.items()]
    session = restoration.without_windows(sessions, note.session, variables)
    session.colors, session.restored = note.colors, note.restored
    for id, kept in note.windows.items():
        terminal = terminals[id] or session.blank_terminal(id)
        if id not in sessions.children:
            session.windows[id] = _with_new_shell(session, id, SavedWindow(kept.cwd))
            continue
        window = LiveWindow(session, id, Program(kept.argv, kept.cwd, {}), terminal, kept.is_shell)
        window.pane.first_name, window.pane.was_written_to = kept.first_name, True
        for name, value in msgspec.structs.asdict(kept.marks).items():
            setattr(window, name, value)
        window.outlives_program |= bool(window.ticket)  # until `run` has come back for its output
        window.pane.has_exited = kept.has_exited and sessions.children.has_ended(id)
        window.agent.resume(kept.agent)
        window.commands.has_marks = kept.shell_has_marks
        window.commands.is_running = kept.command_is_running
        window.commands.unclaimed = kept.unclaimed_statuses
        session.windows[id] = window
    for id, removed in note.closing.items():
        session.await_undo(session.windows[id], removed)
    session.changes.take_as_known()
    sessions.add(session)
    return session


def _with_new_shell(session: LiveSession, id: str, saved: SavedWindow) -> LiveWindow:
    """A shell that cannot start must not keep the other programs from being adopted."""
    try:
        return restoration.reopen(session, id, saved, id)
    except OSError:
        return restoration.reopen(session, id, saved, id, shell="/bin/sh")


def _last_saved(sessions: Sessions, session: str, window: str) -> Terminal | None:
    if reopened := sessions.keeper_client.held.get(snapshots.REOPENED + window):
        old = restoration.saved_terminal(sessions, session, reopened.note.decode())
        return restoration.under_old_text(old) if old else None
    return restoration.saved_terminal(sessions, session, window)


def _catch_up(window: LiveWindow) -> None:
    pane, sessions = window.pane, window.session.sessions
    pane.terminal.feed(_CANCEL)  # the end of a sequence that was under way may be lost
    pane.resume(b"")
    window.commands.unclaimed = []  # those in the note may be of an earlier command
    if pane.has_exited:
        return
    if sessions.children.has_ended(window.id):
        sessions.warnings.post(
            f"While the daemon was down, {window.title} in {window.session.name} "
            f"{_ending(sessions.children.status(window.id))}."
        )
    elif pane.running() or pane.terminal.alternate:
        pane.ask_for_redraw()


def _ending(status: int | None) -> str:
    if status is None:
        return "ended"
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def _was_wiped_out(sessions: Sessions, note: snapshots.SessionNote) -> bool:
    """Not if the last daemon saw the programs end, and chose to keep their windows."""
    was_alive = not all(window.has_exited for window in note.windows.values())
    return was_alive and all(_was_killed(sessions, id) for id in note.windows)


def _was_killed(sessions: Sessions, id: str) -> bool:
    if id not in sessions.children:
        return False
    status = sessions.children.status(id)
    return sessions.children.has_ended(id) and (status is None or status < 0)


def _start_over(sessions: Sessions, note: snapshots.SessionNote) -> None:
    """Whatever killed the daemon took all of this session's programs too, much as a reboot does."""
    model = note.session.model
    restoration.plan(sessions, [model.id])
    for id in note.windows:  # so that none is taken for a stray, if we die in turn
        sessions.keeper_client.hold(snapshots.REOPENED + id, id.encode())
    sessions.keeper_client.drop(snapshots.SESSION + model.id)
    for id in note.windows:
        sessions.children.discard(id)
    sessions.warnings.post(f"While the daemon was down, every program in {model.name} was killed.")


def _gather_strays(sessions: Sessions) -> None:
    """Programs that no readable note places: the daemon died just as it had started one."""
    placed = {id for session in sessions for id in session.windows}
    session = None
    for id in sessions.children.ids():
        if id in placed:
            continue
        if snapshots.REOPENED + id in sessions.keeper_client.held:
            sessions.children.discard(id)  # nobody has seen it, and its session begins again
            continue
        if not session or len(session.windows) == len(WORKSPACE_NUMBERS):
            session = LiveSession(sessions, sessions.free_name("recovered"), None, Viewport())
            sessions.add(session)
        session.model.add(id, workspace=len(session.windows) + 1, focus=not session.windows)
        program = Program([session.environment.shell()], "/", {})
        session.windows[id] = LiveWindow(session, id, program, session.blank_terminal(id), True)
        session.settle()
        _catch_up(session.windows[id])
