"""Bringing saved sessions back once their programs are gone: the old text, above a fresh shell.

The daemon may die at any point of this. Its notes tell the next one which sessions are yet to come,
and which shells nobody has seen, so that it can begin those sessions again.
"""

import logging
import os
import shlex
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tuios_py.commands.verbs.sessions import OFFERED_COMMAND, Origin, own_environment, own_umask
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.piping import pipe_to_file
from tuios_py.daemon.persistence import snapshots
from tuios_py.daemon.persistence.saver import Saver
from tuios_py.errors import TuiosError
from tuios_py.images.on_demand import restore_with_images
from tuios_py.saved.format import SavedSession, SavedWindow, Unreadable
from tuios_py.saved.store import Inaccessible, is_shortage
from tuios_py.vt import Terminal
from tuios_py.vt.saving import DamagedState, NewerState, for_a_new_program
from tuios_py.wording import REPLACEMENT, printable, shorten

# A variable can hold 128 KB, and a shell that gets a longer one does not start.
_COMMAND_LIMIT = 16 * 1024
_SHOWN_LIMIT = 300
_HEADING = "[restored]"

log = logging.getLogger(__name__)


def restore_all(saver: Saver) -> None:
    if saver.claim_folder():
        plan(saver, saver.store.ids())
    resume(saver)


def plan(saver: Saver, ids: Iterable[str]) -> None:
    """Have `resume` restore these too, in this daemon or the next."""
    saver.keeper_client.hold(snapshots.RESTORING, " ".join({*_planned(saver), *ids}).encode())


def resume(saver: Saver) -> None:
    ids = _planned(saver) - saver.active_ids()
    if ids and saver.claim_folder():
        found = filter(None, [_read(saver, id) for id in sorted(ids)])
        # Of two with one name, the newer keeps it.
        for saved in sorted(found, key=lambda saved: saved.created, reverse=True):
            _try_to_restore(saver, saved)
    saver.keeper_client.drop(snapshots.RESTORING)


def restore_by_name(saver: Saver, name: str, origin: Origin | None) -> None:
    """Does nothing if a session of that name runs, or none is saved."""
    if name and name not in saver.sessions and (saved := saver.sessions.saved_as(name)):
        plan(saver, [saved.model.id])
        try:
            _restore(saver, saved, origin)
        finally:
            saver.keeper_client.drop(snapshots.RESTORING)


def without_windows(saver: Saver, saved: SavedSession, environment: Sequence[bytes]) -> LiveSession:
    origin = Origin(
        os.fsencode(saved.cwd),
        list(environment),
        overrides=saved.overrides,
        umask=saved.umask,
        control_characters=saved.control_characters,
    )
    session = LiveSession(
        saver.sessions.shared, saved.model.name, origin, saved.viewport, saved.model
    )
    session.options = saved.options
    session.created, session.last_active = saved.created, saved.last_active
    return session


def saved_terminal(saver: Saver, session: str, window: str) -> Terminal | None:
    """The keeper's copy, which is the newer, or else the disk's. Raises TuiosError."""
    store = saver.store
    if window in saver.kept:
        with suppress(DamagedState):
            read = partial(saver.kept.read_picture, window)
            return restore_with_images(*saver.kept.read(window), read)
    try:
        files = store.read_screen(session, window)
        read = partial(store.read_picture, session, window)
        return restore_with_images(*files, read) if files else None
    except (DamagedState, OSError) as error:
        if isinstance(error, OSError) and is_shortage(error):
            raise TuiosError(f"Cannot read a saved screen: {error.strerror}") from None
        if saver.claim_folder():
            fault = "from a newer tuios" if isinstance(error, NewerState) else "damaged"
            store.set_screen_aside(session, window)
            saver.warnings.post(
                f"The saved screen of window {window[:8]} is {fault} ({error}). "
                f"It was set aside in {store.folder / session}."
            )
        return None


def _planned(saver: Saver) -> set[str]:
    held = saver.keeper_client.held.get(snapshots.RESTORING)
    return set(held.note.decode().split()) if held else set()


def _read(saver: Saver, id: str) -> SavedSession | None:
    store = saver.store
    try:
        if saved := store.read(id):
            return saved
        saver.forget(id)
    except Inaccessible as fault:
        saver.warnings.post(f"The saved session in {store.folder / id} {fault}.")
    except Unreadable as fault:
        try:
            outcome = f"It was set aside as {store.set_aside(id)}."
        except OSError as error:
            outcome = f"{store.folder / id} cannot be set aside: {error.strerror}."
        saver.warnings.post(f"A saved session {fault}. {outcome}")
    return None


def _try_to_restore(saver: Saver, saved: SavedSession) -> None:
    try:
        _restore(saver, saved, None)
    except TuiosError as error:
        saver.warnings.post(str(error))
    except Exception as error:  # or one session would keep the daemon from ever starting
        log.exception("restoring failed")
        saver.warnings.post(f"Cannot restore {saved.model.name!r}: {error!r}. See: tuios logs")


def _restore(saver: Saver, saved: SavedSession, origin: Origin | None) -> None:
    _drop_popups(saved)
    # A program that was recovered without its layout has the id that its window was saved under.
    new_ids = {id: str(uuid.uuid4()) for id in saved.windows if id in saver.children}
    saved_ids = {new: old for old, new in new_ids.items()}
    if new_ids:
        saved = saved.with_window_ids(new_ids)
    name = saved.model.name
    saved.model.name = saver.sessions.free_name(name)
    # What either the session or the new login keeps private stays so.
    umask = origin.umask if origin and origin.umask is not None else own_umask()
    saved.umask = umask | (saved.umask or 0)
    session = without_windows(saver, saved, origin.environment if origin else own_environment())
    session.restored = True
    try:
        for id, window in saved.windows.items():
            session.windows[id] = reopen(saver, session, id, window, saved_ids.get(id, id))
    except (OSError, ValueError, TuiosError) as error:
        session.close_windows()
        reason = (
            f"{session.shell.argv[0]!r}: {error.strerror}" if isinstance(error, OSError) else error
        )
        raise TuiosError(
            f"Cannot restore {name!r}: {str(reason).rstrip('.')}.",
            f"It is still saved. Fix that, then run: {shlex.join(['tuios', 'resurrect', name])}",
        ) from None
    for id, window in saved.windows.items():
        try:
            if window.log_file:
                pipe_to_file(session, session.windows[id], window.log_file)
        except TuiosError as error:
            saver.warnings.post(f"A pane of {name} is no longer logged. {error}")
    saver.sessions.add(session)


def _drop_popups(saved: SavedSession) -> None:
    """A popup is its command's, and that is gone. A scratch terminal comes back."""
    for id, popup in saved.model.popups().items():
        if not popup.scratch and len(saved.windows) > 1:
            saved.model.remove(id)
            del saved.windows[id]


def reopen(
    saver: Saver,
    session: LiveSession,
    id: str,
    saved: SavedWindow,
    saved_id: str,
    shell: Sequence[str] = (),
) -> LiveWindow:
    old = saved_terminal(saver, session.model.id, saved_id)
    variables, advice = {"TUIOS_RESTORED": "1"}, []
    command = shlex.join(saved.command)
    if saved.program and not command:
        advice = ["Its arguments were not saved."]
    elif 0 < len(command) <= _COMMAND_LIMIT:
        variables[OFFERED_COMMAND] = command
        advice = ["To run it again: tuios rerun"]
    last = saved.conversation
    if is_offered := bool(last and last.is_open and last.command):
        advice = ["To resume its conversation: tuios resume-agent"]
        command = command or (last.harness if last else "")
    shown = printable(shorten(command or saved.program, _SHOWN_LIMIT), REPLACEMENT)
    heading = f"[restored] This was running: {shown}" if shown else _HEADING
    terminal = under_old_text(old or session.blank_terminal(id), [heading, *advice])
    program = session.environment.program(id, shell or session.shell, saved.cwd)
    program = replace(program, environment={**program.environment, **variables})
    saver.keeper_client.hold(snapshots.REOPENED + id, saved_id.encode())
    window = LiveWindow(session, id, program, terminal, shell=True)
    window.is_unused_restore = True
    window.watch.foreground.resume(last, is_offered)
    return window


def under_old_text(old: Terminal, lines: Sequence[str] = (_HEADING,)) -> Terminal:
    """A terminal for a fresh shell, with `lines` between that and the old one's text."""
    terminal = for_a_new_program(old)
    terminal.feed("".join(f"\x1b[2m{line}\x1b[m\r\n" for line in lines).encode())
    return terminal
