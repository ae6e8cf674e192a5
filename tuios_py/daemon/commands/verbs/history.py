import asyncio
import os
import tempfile
from itertools import islice
from pathlib import Path

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param
from tuios_py.commands.verbs.history import (
    SEARCH_SECONDS,
    ClearHistory,
    EditHistory,
    Hits,
    ListCommands,
    Search,
    ShellCommand,
    ShellCommands,
)
from tuios_py.config import paths
from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.searching import Searcher
from tuios_py.daemon.core.editor import editor_command
from tuios_py.daemon.core.programs import open_window
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError, failing_as
from tuios_py.history import prompts
from tuios_py.history.search import Pattern
from tuios_py.history.text import Text
from tuios_py.vt.packing import joined_text
from tuios_py.vt.row import PROMPT
from tuios_py.vt.scrolling import roll_up
from tuios_py.wm import Popup

_COMMANDS = 500


@handle.register
async def search(verb: Search, caller: Caller) -> Hits:
    try:
        pattern = Pattern(verb.pattern, verb.literal, verb.ignore_case)
    except TuiosError as error:
        raise invalid_param("pattern", str(error), "For plain text, set literal.") from None
    try:
        async with asyncio.timeout(SEARCH_SECONDS):
            return await Searcher(pattern, verb.limit, verb.context).search(_scope(verb, caller))
    except TimeoutError:
        hint = Hint(param="pattern", detail="Simplify the pattern, or name a session or window.")
        problem = f"The search did not finish within {SEARCH_SECONDS} seconds."
        raise VerbError(ErrorCode.TIMEOUT, problem, hint) from None


def _scope(verb: Search, caller: Caller) -> list[LiveWindow]:
    """Nearest first: the session in use, and in each session the focused window."""
    sessions = sorted(caller.sessions.by_recency(), key=lambda s: caller.client not in s.clients)
    if verb.session:
        sessions = [caller.sessions.find(verb.session)]
    if verb.window:
        return [find_window(sessions[0] if sessions else caller.sessions.find(""), verb.window)]
    return [
        window
        for session in sessions
        for window in sorted(session.listed(), key=lambda each: each is not session.focused)
    ]


@handle.register
def list_commands(verb: ListCommands, window: LiveWindow) -> ShellCommands:
    text = Text(window.pane.terminal.state.main)
    commands = [
        ShellCommand(
            each.text,
            len(each.output),
            text.read_lines(each.output[: verb.output], tabs=True),
            each.row,
        )
        for each in islice(prompts.commands(text), _COMMANDS)
    ]
    return ShellCommands(window.session.model.name, window.id, commands)


@handle.register
def edit_history(
    verb: EditHistory, session: LiveSession, window: LiveWindow, client: Client | None
) -> None:
    view = client.feed.views.get(window.id) if client else None
    text = Text(window.pane.terminal.state.main)
    row = text.cursor.row
    if view and not view.is_live:
        text, row = view.text, view.cursor.row if view.cursor else view.top
    first = text.first
    start = min(text.rows_of_line(text.nearest(row)).start, text.last)
    before = joined_text(text.packed_rows(range(first, start)), True)
    rest = joined_text(text.packed_rows(range(start, text.last + 1)), True)
    with failing_as("Cannot write the history out"):
        fd, name = tempfile.mkstemp(".txt", "history-", paths.runtime_folder())
        try:
            with os.fdopen(fd, "wb") as stream:
                stream.writelines([before, rest])
            argv = editor_command(session.environment, Path(name), before.count(b"\n") + 1)
            title = f"history of {window.label}"[:80]
            popup = Popup("100%", "100%")
            editor = open_window(
                session, argv, cwd=window.pane.cwd(), name=title, popup=popup, hold="start"
            )
        except BaseException:
            Path(name).unlink()
            raise
    editor.files.append(name)


@handle.register
def clear_history(verb: ClearHistory, session: LiveSession, window: LiveWindow) -> None:
    terminal = window.pane.terminal
    screen = terminal.state.main
    if verb.screen:
        if terminal.alternate:
            raise TuiosError("A full-screen program has the screen.", "Leave out --screen.")
        for _ in range(_rows_above_prompt(Text(screen), is_at_prompt=not window.pane.running())):
            roll_up(terminal.state, 0, terminal.rows - 1, 0)
            screen.cursor.y -= 1
    screen.history.clear()
    window.pane.images.collect_soon()
    for client in clients_of(session):
        if (view := client.feed.views.get(window.id)) and not view.copy_mode:
            view.catch_up()
        client.feed.view_changed(window.id)
    session.shared.signals.pane_changed.emit(window)


def _rows_above_prompt(text: Text, is_at_prompt: bool) -> int:
    """A prompt may take several rows. Without marks, only the cursor's line is known to be it."""
    row = text.rows_of_line(text.cursor.row).start
    if is_at_prompt:
        row = next(text.marked(row, -1, PROMPT), row)
    return max(0, row - text.live)
