"""The questions before a key closes a window that is at work, or ends a session.

Unlike other overlays this is imported at the start, so it works even after our files are deleted.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from tuios_py.commands.verb import Verb
from tuios_py.commands.verbs.clients import DetachClient, OpenOverlay
from tuios_py.commands.verbs.sessions import KillSession, SessionInfo
from tuios_py.commands.verbs.windows import CloseWindow, ListWindows, SetWindow, WindowRow
from tuios_py.commands.verbs.workspaces import CloseWorkspace
from tuios_py.config import paths
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.wording import counted, shorten


async def close_window(frontend: Frontend, verb: OpenOverlay) -> None:
    listing = await frontend.link.call(ListWindows())
    target = verb.window or listing.focused_window_id
    close = partial(frontend.execute, CloseWindow(window=target, undoable=True))
    running = _running([row for row in listing.windows if row.window_id == target])
    if target and listing.total == 1:
        _end_session(frontend, running, close)
    elif running:
        frontend.open(Confirm(frontend, "Close window?", running, close))
    else:
        close()


async def dismiss_popup(frontend: Frontend) -> None:
    """Esc in window mode. A scratch terminal is only hidden."""
    for row in (await frontend.link.call(ListWindows())).windows:
        if row.focused and row.scratch:
            frontend.execute(SetWindow(window=row.window_id, minimized=True))
        elif row.focused and row.popup:
            await close_window(frontend, OpenOverlay(overlay="close-window", window=row.window_id))


async def close_workspace(frontend: Frontend, verb: OpenOverlay) -> None:
    listing = await frontend.link.call(ListWindows())
    number = listing.current_workspace
    rows = [row for row in listing.windows if row.workspace == number and not row.scratch]
    close = partial(frontend.execute, CloseWorkspace(workspace=number, undoable=True))
    if rows and len(rows) == listing.total:
        _end_session(frontend, _running(rows), close)
    elif rows:
        question = f"{_running(rows)} It has {counted(len(rows), 'window')}.".lstrip()
        frontend.open(Confirm(frontend, f"Close workspace {number}?", question, close))
    else:
        close()


async def end_session(frontend: Frontend, verb: OpenOverlay) -> None:
    name = (await frontend.link.call(SessionInfo())).session_name
    listing = await frontend.link.call(ListWindows())
    end = partial(frontend.execute, KillSession(session=name))
    _end_session(frontend, _running(listing.windows), end, verb.overlay == "kill-session")


async def ask_if_it_ends_a_session(frontend: Frontend, verb: Verb[Any]) -> bool:
    """For a command that is bound to a key. Says whether the question has taken it over."""
    if not isinstance(verb, CloseWindow | CloseWorkspace | KillSession):
        return False
    listing = await frontend.link.call(ListWindows(session=verb.session))
    if isinstance(verb, CloseWindow) and listing.total != 1:
        return False
    if isinstance(verb, CloseWorkspace):
        number = verb.workspace or listing.current_workspace
        if any(row.workspace != number or row.scratch for row in listing.windows):
            return False
    _end_session(frontend, _running(listing.windows), partial(frontend.execute, verb))
    return True


def _running(rows: list[WindowRow]) -> str:
    names = sorted({name for row in rows for name in [row.running, *row.jobs] if name})
    listed, verb = shorten(", ".join(names), 200), "is" if len(names) == 1 else "are"
    return f"{listed} {verb} still running." if names else ""


def _end_session(
    frontend: Frontend, running: str, end: Callable[[], None], always_ask: bool = False
) -> None:
    if running or always_ask or frontend.state.appearance.confirm_quit:
        lost = f"{running} Its windows close, and their history is deleted.".lstrip()
        leave = partial(frontend.execute, DetachClient())
        safely = None if paths.is_private() else ("Detach", leave)
        frontend.open(Confirm(frontend, "End this session?", lost, end, safely, is_grave=True))
    else:
        end()
