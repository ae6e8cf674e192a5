import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from tuios_py.commands.verbs.finding import (
    Everything,
    ListPrograms,
    LogTail,
    Overview,
    Picture,
    Preview,
    PreviewPane,
    ProgramList,
    ReadLog,
    SessionOverview,
    WindowOverview,
)
from tuios_py.config import paths
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.vt.packing import packed_text
from tuios_py.wm import Rect

T = TypeVar("T")

_LOG_BYTES = 128 * 1024


@handle.register
def overview(verb: Overview, caller: Caller) -> Everything:
    own = caller.client.session if caller.client else None
    sessions = sorted(caller.sessions.by_recency(), key=lambda session: session is not own)
    return Everything([_overview_of(session) for session in sessions])


@handle.register
def preview(verb: Preview, session: LiveSession, caller: Caller) -> Picture:
    model, desk = session.model, session.model.desk_of(verb.workspace)
    if verb.window:
        panes = [_pane(caller.window(verb), desk.area, focused=True)]
    else:
        workspace = model.workspace_at(verb.workspace or None)
        panes = [
            _pane(session.windows[each.window], each.frame, each.window == workspace.focus)
            for each in model.placements(workspace.number)
        ]
    return Picture(desk.width, desk.height, panes)


@handle.register
async def list_programs(verb: ListPrograms, caller: Caller) -> ProgramList:
    folders = caller.session(verb).environment.search_path()
    return ProgramList(await in_own_thread(lambda: _programs_in(folders)))


@handle.register
def read_log(verb: ReadLog, caller: Caller) -> LogTail:
    with suppress(FileNotFoundError), paths.log_path().open("rb") as log:
        if log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES)):
            log.readline()
        return LogTail(log.read().decode(errors="replace").splitlines())
    return LogTail([])


def _overview_of(session: LiveSession) -> SessionOverview:
    model = session.model
    return SessionOverview(
        name=model.name,
        display_name=model.display_name,
        accent=model.accent,
        clients=len(session.clients),
        current_workspace=model.current,
        workspace_names={n: model.workspace_at(n).name for n in model.workspace_order},
        windows=[
            WindowOverview(
                id=window.id,
                name=window.model.name,
                title=window.title,
                cwd=window.cwd,
                workspace=window.model.workspace,
                focused=window is session.focused,
                minimized=window.model.minimized,
                bell=window.bell,
                activity=window.activity,
                agent_state=window.agent.state,
            )
            for window in session.listed()
        ],
    )


def _pane(window: LiveWindow, place: Rect, focused: bool) -> PreviewPane:
    terminal = window.pane.terminal
    rows = list(terminal.frame(None).rows)
    while rows and not terminal.alternate and not packed_text(rows[-1]).strip():
        rows.pop()
    frame = (place.x, place.y, place.width, place.height)
    return PreviewPane(window.label, frame, focused, terminal.alternate, rows)


def _programs_in(folders: list[str]) -> dict[str, list[str]]:
    """A relative folder is left out: what it holds depends on where the window opens."""
    found: dict[str, list[str]] = {}
    seen: set[str] = set()
    for folder in dict.fromkeys(folders):
        if not (folder.startswith("/") and folder.isprintable()):
            continue
        with suppress(OSError):
            names = [
                entry.name
                for entry in list(os.scandir(folder))
                if entry.name not in seen
                and entry.name.isprintable()
                and os.access(entry, os.X_OK)
                and entry.is_file()
            ]
            found[folder] = sorted(names)
            seen.update(names)
    return found


def in_own_thread(work: Callable[[], T]) -> Awaitable[T]:
    """For reading folders, which may be on a slow mount. The thread ends with its work."""
    pool = ThreadPoolExecutor(1)
    result = asyncio.wrap_future(pool.submit(work))
    pool.shutdown(wait=False)
    return result
