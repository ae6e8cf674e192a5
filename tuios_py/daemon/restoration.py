"""Bringing saved sessions back once their programs are gone: the old text, above a fresh shell."""

import logging
import os
import shlex
from collections.abc import Sequence

from tuios_py.daemon.session import LiveSession
from tuios_py.daemon.sessions import Sessions
from tuios_py.daemon.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.panes.children import Program
from tuios_py.protocol.verbs.sessions import OFFERED_COMMAND, Origin, own_environment
from tuios_py.saved.format import SavedSession, SavedWindow, Unreadable
from tuios_py.vt import Terminal
from tuios_py.vt.saving import DamagedState, NewerState, for_a_new_program, restore
from tuios_py.wording import REPLACEMENT, printable, shorten

# A variable can hold 128 KB, and a shell that gets a longer one does not start.
_COMMAND_LIMIT = 16 * 1024
_SHOWN_LIMIT = 300

log = logging.getLogger(__name__)


def restore_all(sessions: Sessions) -> None:
    if sessions.saver.claim_folder():
        ids = set(sessions.saver.store.ids()) - sessions.not_dormant()
        found = filter(None, [_read(sessions, id) for id in sorted(ids)])
        # Of two with one name, the newer keeps it.
        for saved in sorted(found, key=lambda saved: saved.created, reverse=True):
            _try_to_restore(sessions, saved)


def restore_by_id(sessions: Sessions, id: str) -> None:
    if sessions.saver.claim_folder() and (saved := _read(sessions, id)):
        _try_to_restore(sessions, saved)


def restore_by_name(sessions: Sessions, name: str, origin: Origin | None) -> None:
    """Does nothing if a session of that name runs, or none is saved."""
    if name not in sessions and (found := [s for s in sessions.dormant() if s.model.name == name]):
        _restore(sessions, found[-1], origin.environment if origin else own_environment())


def without_windows(
    sessions: Sessions, saved: SavedSession, environment: Sequence[bytes]
) -> LiveSession:
    origin = Origin(os.fsencode(saved.cwd), list(environment), overrides=saved.overrides)
    session = LiveSession(sessions, saved.model.name, origin, saved.viewport, saved.model)
    session.options = saved.options
    session.created, session.last_active = saved.created, saved.last_active
    return session


def saved_terminal(sessions: Sessions, session: str, window: str) -> Terminal | None:
    store = sessions.saver.store
    try:
        files = store.read_screen(session, window) if sessions.saver.lock.is_held else None
        return restore(*files) if files else None
    except (DamagedState, OSError) as error:
        fault = "from a newer tuios" if isinstance(error, NewerState) else "damaged"
        store.set_screen_aside(session, window)
        sessions.bulletin.post(
            f"The saved screen of window {window[:8]} is {fault} ({error}). "
            f"It was set aside in {store.folder / session}."
        )
        return None


def _read(sessions: Sessions, id: str) -> SavedSession | None:
    store = sessions.saver.store
    try:
        if saved := store.read(id):
            return saved
        sessions.saver.forget(id)
    except Unreadable as fault:
        try:
            outcome = f"It was set aside as {store.set_aside(id)}."
        except OSError as error:
            outcome = f"{store.folder / id} cannot be set aside: {error.strerror}."
        sessions.bulletin.post(f"A saved session {fault}. {outcome}")
    return None


def _try_to_restore(sessions: Sessions, saved: SavedSession) -> None:
    try:
        _restore(sessions, saved, own_environment())
    except TuiosError as error:
        sessions.bulletin.post(str(error))
    except Exception as error:  # or one session would keep the daemon from ever starting
        log.exception("restoring failed")
        sessions.bulletin.post(f"Cannot restore {saved.model.name!r}: {error!r}. See: tuios logs")


def _restore(sessions: Sessions, saved: SavedSession, environment: Sequence[bytes]) -> None:
    name = saved.model.name
    saved.model.name = sessions.free_name(name)
    session = without_windows(sessions, saved, environment)
    session.restored = True
    try:
        for id, window in saved.windows.items():
            session.windows[id] = _reopen(session, id, window)
    except (OSError, ValueError, TuiosError) as error:
        session.close_windows()
        reason = f"{session.shell!r}: {error.strerror}" if isinstance(error, OSError) else error
        raise TuiosError(
            f"Cannot restore {name!r}: {reason}.",
            f"It is still saved. Fix that, then run: {shlex.join(['tuios', 'resurrect', name])}",
        ) from None
    sessions.add(session)


def _reopen(session: LiveSession, id: str, saved: SavedWindow) -> LiveWindow:
    old = saved_terminal(session.sessions, session.model.id, id)
    terminal = for_a_new_program(old) if old else session.blank_terminal(id)
    variables, lines = {"TUIOS_RESTORED": "1"}, ["[restored]"]
    if command := shlex.join(saved.command):
        shown = printable(shorten(command, _SHOWN_LIMIT), REPLACEMENT)
        lines = [f"[restored] This was running: {shown}"]
        if len(command) <= _COMMAND_LIMIT:
            variables[OFFERED_COMMAND] = command
            lines.append("To run it again: tuios rerun")
    terminal.feed("".join(f"\x1b[2m{line}\x1b[m\r\n" for line in lines).encode())
    shell = session.environment.program(id, [session.shell], saved.cwd)
    program = Program(shell.argv, shell.cwd, {**shell.environment, **variables})
    window = LiveWindow(session, id, program, terminal, shell=True)
    window.is_unused_restore = True
    return window
