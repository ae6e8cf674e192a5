from tuios_py.commands.verbs.copying import (
    ClearSelection,
    CopyKeys,
    CopyOutput,
    CopySelection,
    EnterCopyMode,
    OpenLink,
    PasteBuffer,
    Scroll,
    ScrollToPrompt,
    ShowHints,
)
from tuios_py.daemon.clients import pane_input
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.clients.links import open_file, url_in
from tuios_py.daemon.clients.pane_view import PaneView
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.keystrokes import keys_of
from tuios_py.daemon.commands.verbs.panes import pane_to_type_in
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.history import prompts
from tuios_py.history.bookmark import Bookmark
from tuios_py.history.search import PATTERN_LIMIT, Pattern
from tuios_py.history.text import Point, Text
from tuios_py.protocol.frames import OpenUrl
from tuios_py.urls import require_openable
from tuios_py.vt import Mode


@handle.register
def scroll(verb: Scroll, client: Client, window: LiveWindow) -> None:
    view = _view(client, window)
    if verb.to is not None:
        view.scroll_to(round(verb.to * view.history))
    else:
        lines = verb.lines or client.session.config.appearance.scroll_lines
        view.scroll(lines if verb.direction == "up" else -lines)


@handle.register
def scroll_to_prompt(verb: ScrollToPrompt, client: Client, window: LiveWindow) -> None:
    view = _view(client, window)
    step = 1 if verb.relative == "next" else -1
    if view.copy_mode:
        view.copy_mode.to_prompt(step, 1)
        return
    row = next(prompts.prompts(view.text, view.top, step), None)
    if row is None and (step < 0 or not view.offset):
        raise prompts.no_prompt(view.text, step)
    view.scroll_to(0 if row is None else view.text.live - row)


@handle.register
def copy_mode(
    verb: EnterCopyMode, session: LiveSession, window: LiveWindow, caller: Caller
) -> None:
    # The sender goes there, even if another client shows that session.
    client = caller.client if caller.client and not verb.client else caller.require_client(verb)
    state = window.pane.terminal.state
    text = Text(state.screen if verb.alternate else state.main)
    if verb.row is not None and not text.has(min(verb.row, text.end - 1)):
        raise TuiosError("That line is no longer in the history.")
    # Going there may resize the pane, which numbers its rows anew.
    bookmark = None if verb.row is None else Bookmark.at(text, Point(verb.row, verb.column))
    client.switch_to(session, caller.sessions)
    session.focus_window(window.id)

    view, mode = client.feed.view(window.id), client.copier.enter_copy_mode(window.id)
    if bookmark:
        view.turn_to(text)
        if verb.match:
            wanted = Pattern(verb.match[:PATTERN_LIMIT], literal=True, ignore_case=True)
            mode.show_match(wanted, bookmark.find(text))
        else:
            mode.go_to(bookmark.find(text))
            view.scroll(view.top - mode.cursor.row)


@handle.register
def copy_keys(verb: CopyKeys, client: Client, window: LiveWindow) -> None:
    if (client.copier.in_copy_mode() or [None])[0] is not window:
        raise TuiosError("That window is not in copy mode.", "Enter it with: tuios copy-mode")
    for key in keys_of(verb.keys, client.session.settings.current.keymap.leader):
        client.copier.press(key)


@handle.register
def show_hints(verb: ShowHints, client: Client, window: LiveWindow) -> None:
    _view(client, window)  # checks the client, and has the pane drawn again
    client.copier.show_hints(window.id, verb.open)


@handle.register
def open_link(verb: OpenLink, caller: Caller) -> None:
    if url := url_in(verb.target):
        require_openable(url)
        caller.require_client(verb).send(OpenUrl(url))
    else:
        open_file(caller.session(verb), caller.window(verb), verb.target)


@handle.register
def copy_selection(verb: CopySelection, client: Client, window: LiveWindow) -> None:
    view = _view(client, window)
    if not view.selection:
        raise TuiosError("Nothing is selected.", "Drag over some text first.")
    client.copier.copy(view.selection.read(view.text))


@handle.register
def clear_selection(verb: ClearSelection, client: Client, window: LiveWindow) -> None:
    _view(client, window).selection = None


@handle.register
def copy_output(verb: CopyOutput, client: Client, window: LiveWindow) -> None:
    view = _view(client, window)
    if verb.row is not None:
        text = Text(view.terminal.state.main)
        if not text.has(verb.row):
            raise TuiosError("That command is no longer in the history.")
        client.copier.copy(prompts.output_at(text, verb.row).read(text))
        return
    text = view.text
    if view.is_live:
        output = prompts.last_output(text, text.cursor.row)
    else:
        output = prompts.output_at(text, view.cursor.row if view.cursor else view.top)
    client.copier.copy(output.read(text))
    if not view.copy_mode:
        view.selection = output
        view.keep_selection()


@handle.register
def paste_buffer(
    verb: PasteBuffer, session: LiveSession, client: Client | None, caller: Caller
) -> None:
    if verb.confirmed:
        pane_input.confirm_paste(caller.require_client(verb))
        return
    buffers = session.shared.paste_buffers
    data, window = buffers.find(verb.name).data, caller.window(verb)
    if client and window is session.focused_by(client):
        pane_input.paste(client, data)
    else:
        if buffers.could_run(data) and not window.pane.terminal.mode(Mode.BRACKETED_PASTE):
            problem = "A program put that text on the clipboard, and it could run."
            raise TuiosError(problem, "Paste it from a client, which asks first.")
        pane_to_type_in(session, window).paste(data)


def _view(client: Client, window: LiveWindow) -> PaneView:
    """The client's view of the window, which the caller may now change."""
    if client.session is not window.session:
        raise TuiosError("That client shows another session.", "See: tuios list-clients")
    client.feed.view_changed(window.id)
    return client.feed.view(window.id)
