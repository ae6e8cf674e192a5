"""Carrying on with the programs of an earlier daemon, after a crash or for `restart-server`."""

import os
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.piping import adopt_pipe
from tuios_py.daemon.persistence import restoration, snapshots
from tuios_py.daemon.persistence.saver import Saver
from tuios_py.errors import TuiosError
from tuios_py.images.on_demand import restore_with_images
from tuios_py.panes.children import Program
from tuios_py.protocol.attach import Viewport
from tuios_py.saved.format import SavedWindow, Unreadable, unpack
from tuios_py.vt import Terminal
from tuios_py.wm.session import FIRST_WORKSPACES
from tuios_py.wording import ending

# A pane as its daemon hands it over: the snapshot, the history, the input yet to be written and,
# if it has a pipe, what that is yet to take.
Handed = tuple[bytes, ...]
_CANCEL = b"\x18"


def take_over(saver: Saver, panes: Mapping[str, Handed], pictures: Mapping[str, bytes]) -> None:
    """Changes nothing outside this process, so that the other daemon can go on if this raises."""
    _remember_the_past(saver)
    for note in _notes(saver, strict=True):
        terminals = {
            id: restore_with_images(panes[id][0], panes[id][1], pictures.get) for id in note.windows
        }
        for id, window in _adopt(saver, note, terminals).windows.items():
            window.pane.resume(panes[id][2])
            if window.pipe:
                window.pipe.write(b"".join(panes[id][3:4]))
    if panes.keys() != {id for session in saver.sessions for id in session.windows}:
        raise TuiosError("The keeper does not have every pane.")


def recover(saver: Saver) -> int:
    """After a crash. Returns how many sessions it adopted.

    A screen is as it was last saved, and its program may have written since.
    """
    children, adopted = saver.children, 0
    _remember_the_past(saver)
    if snapshots.STOPPING in saver.keeper_client.held:
        _finish_stopping(saver)
    for note in _notes(saver, strict=False):
        model = note.session.model
        # Just as the daemon died. One whose shell had ended may have been about to get another.
        gone = {id: kept for id, kept in note.windows.items() if id not in children}
        closed = [id for id, kept in gone.items() if id in note.closing or not _stayed(kept)]
        # It was moving a window, which is in the notes of both sessions.
        closed += [id for session in saver.sessions for id in note.windows if id in session.windows]
        for id in dict.fromkeys(closed):
            del note.windows[id]
            if not note.closing.pop(id, None):
                model.remove(id)
        if closed and not model.windows:
            saver.forget(model.id)
        elif _was_wiped_out(saver, note):
            _start_over(saver, note)
        else:
            adopted += 1
            terminals = {id: _last_saved(saver, model.id, id) for id in note.windows}
            for window in _adopt(saver, note, terminals).windows.values():
                _catch_up(saver, window)
    _gather_strays(saver)
    return adopted


def _stayed(window: snapshots.WindowNote) -> bool:
    return window.has_exited and (window.is_shell or bool(window.marks.hold))


def _finish_stopping(saver: Saver) -> None:
    """The last daemon died halfway through ending its programs, whose windows nobody closed."""
    for key in [key for key in saver.keeper_client.held if key.startswith(snapshots.SESSION)]:
        saver.keeper_client.drop(key)
    for id in saver.children.ids():
        saver.children.discard(id)
    saver.keeper_client.drop(snapshots.STOPPING)


def _remember_the_past(saver: Saver) -> None:
    with suppress(KeyError, Unreadable):
        note = unpack(saver.keeper_client.held[snapshots.DAEMON].note, snapshots.DaemonNote)
        saver.sessions.events.seq = note.last_event
        for each in note.closed_windows:
            saver.closed_windows.note(each.session, each.id, each.label, each.exit_code)


def _notes(saver: Saver, strict: bool) -> list[snapshots.SessionNote]:
    found = []
    for key, held in list(saver.keeper_client.held.items()):
        if key.startswith(snapshots.SESSION):
            try:
                found.append(unpack(held.note, snapshots.SessionNote))
            except Unreadable as error:
                if strict:
                    raise TuiosError(f"The layout of a running session {error}.") from None
                saver.warnings.post(f"The layout of a running session {error}.")
                saver.keeper_client.drop(key)
    return sorted(found, key=lambda note: note.session.created)


def _adopt(
    saver: Saver, note: snapshots.SessionNote, terminals: Mapping[str, Terminal | None]
) -> LiveSession:
    variables = [os.fsencode(f"{name}={value}") for name, value in note.environment.items()]
    session = restoration.without_windows(saver, note.session, variables)
    session.colors, session.restored = note.colors, note.restored
    for id, kept in note.windows.items():
        terminal = terminals[id] or session.blank_terminal(id)
        if id not in saver.children:
            session.windows[id] = _with_new_shell(saver, session, id, SavedWindow(kept.cwd))
            adopt_pipe(session, session.windows[id])
            continue
        window = LiveWindow(session, id, Program(kept.argv, kept.cwd, {}), terminal, kept.is_shell)
        window.pane.first_name, window.pane.was_written_to = kept.first_name, True
        for name, value in msgspec.structs.asdict(kept.marks).items():
            setattr(window, name, value)
        window.outlives_program |= bool(window.ticket)  # until `run` has come back for its output
        window.pane.has_exited = kept.has_exited and saver.children.has_ended(id)
        window.agent.resume(kept.agent)
        window.watch.resume(kept.watch)
        window.commands.has_marks = kept.shell_has_marks
        window.commands.is_running = kept.command_is_running
        window.commands.unclaimed = kept.unclaimed_statuses
        session.windows[id] = window
        adopt_pipe(session, window)
    for id, removed in note.closing.items():
        session.await_undo(session.windows[id], removed)
    session.changes.take_as_known()
    saver.sessions.add(session)
    return session


def _with_new_shell(saver: Saver, session: LiveSession, id: str, saved: SavedWindow) -> LiveWindow:
    """A shell that cannot start must not keep the other programs from being adopted."""
    try:
        return restoration.reopen(saver, session, id, saved, id)
    except OSError:
        return restoration.reopen(saver, session, id, saved, id, shell=["/bin/sh"])


def _last_saved(saver: Saver, session: str, window: str) -> Terminal | None:
    if reopened := saver.keeper_client.held.get(snapshots.REOPENED + window):
        old = restoration.saved_terminal(saver, session, reopened.note.decode())
        return restoration.under_old_text(old) if old else None
    return restoration.saved_terminal(saver, session, window)


def _catch_up(saver: Saver, window: LiveWindow) -> None:
    pane = window.pane
    pane.terminal.feed(_CANCEL)  # the end of a sequence that was under way may be lost
    pane.resume(b"")
    window.commands.unclaimed = []  # those in the note may be of an earlier command
    if pane.has_exited:
        return
    if saver.children.has_ended(window.id):
        saver.warnings.post(
            f"While the daemon was down, {window.title} in {window.session.model.name} "
            f"{ending(saver.children.status(window.id))}."
        )
    elif pane.running() or pane.terminal.alternate:
        pane.ask_for_redraw()


def _was_wiped_out(saver: Saver, note: snapshots.SessionNote) -> bool:
    """Not if the last daemon saw the programs end, and chose to keep their windows."""
    was_alive = not all(window.has_exited for window in note.windows.values())
    return was_alive and all(_was_killed(saver, id) for id in note.windows)


def _was_killed(saver: Saver, id: str) -> bool:
    if id not in saver.children:
        return False
    status = saver.children.status(id)
    return saver.children.has_ended(id) and (status is None or status < 0)


def _start_over(saver: Saver, note: snapshots.SessionNote) -> None:
    """Whatever killed the daemon took all of this session's programs too, much as a reboot does."""
    model = note.session.model
    restoration.plan(saver, [model.id])
    for id in note.windows:  # so that none is taken for a stray, if we die in turn
        saver.keeper_client.hold(snapshots.REOPENED + id, id.encode())
    saver.keeper_client.drop(snapshots.SESSION + model.id)
    for id in note.windows:
        saver.children.discard(id)
    saver.warnings.post(f"While the daemon was down, every program in {model.name} was killed.")


def _gather_strays(saver: Saver) -> None:
    """Programs that no readable note places: the daemon died just as it had started one."""
    placed = {id for session in saver.sessions for id in session.windows}
    session = None
    for id in saver.children.ids():
        if id in placed:
            continue
        if snapshots.REOPENED + id in saver.keeper_client.held:
            saver.children.discard(id)  # nobody has seen it, and its session begins again
            continue
        if not session or len(session.windows) == len(FIRST_WORKSPACES):
            session = LiveSession(
                saver.sessions.shared, saver.sessions.free_name("recovered"), None, Viewport()
            )
            saver.sessions.add(session)
        session.model.add(id, workspace=len(session.windows) + 1, focus=not session.windows)
        program = Program([session.environment.shell()], "/", {})
        session.windows[id] = LiveWindow(session, id, program, session.blank_terminal(id), True)
        session.settle()
        _catch_up(saver, session.windows[id])
