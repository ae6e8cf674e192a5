"""The actions that read a pane's history, and the jumps to what a picker found there."""

from collections.abc import Callable
from functools import partial

from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.clients.pane_view import PaneView
from tuios_py.errors import TuiosError
from tuios_py.history import prompts
from tuios_py.history.bookmark import Bookmark
from tuios_py.history.search import PATTERN_LIMIT, Pattern
from tuios_py.history.text import Point, Text
from tuios_py.protocol.messages import CopyOutput, Visit


def visit(client: Client, place: Visit) -> None:
    """Go to a window of any session, and into copy mode at a place in its history."""
    session = client.session.sessions.find(place.session)
    if place.window not in session.model.windows:
        raise TuiosError("That window has closed.")
    state = session.windows[place.window].pane.terminal.state
    text = Text(state.screen if place.alternate else state.main)
    if not text.has(min(place.row, text.end - 1)):
        raise TuiosError("That line is no longer in the history.")
    # Going there may resize the pane.
    bookmark = Bookmark.at(text, Point(place.row, place.x))
    client.switch_to(session)
    session.model.focus(place.window)
    session.follow(client)
    session.settle()

    view = client.feed.view(place.window)
    mode = client.reader.enter_copy_mode(place.window)
    view.turn_to(text)
    if place.match:
        wanted = Pattern(place.match[:PATTERN_LIMIT], literal=True, ignore_case=True)
        mode.show_match(wanted, bookmark.find(text))
    else:
        mode.go_to(bookmark.find(text))
        view.scroll(view.top - mode.cursor.row)


def copy_output(client: Client, wanted: CopyOutput) -> None:
    text = Text(client.session.windows[wanted.window].pane.terminal.state.main)
    if not text.has(wanted.row):
        raise TuiosError("That command is no longer in the history.")
    client.reader.copy(prompts.output_at(text, wanted.row).read(text))


def _copy_mode(client: Client, window: str) -> None:
    client.session.model.focus(window)
    client.session.settle()
    client.reader.enter_copy_mode(window)


def _copy_selection(client: Client, window: str) -> None:
    view = client.feed.view(window)
    if not view.selection:
        raise TuiosError("Nothing is selected.", "Drag over some text first.")
    client.reader.copy(view.selection.read(view.text))


def _clear_selection(client: Client, window: str) -> None:
    client.feed.view(window).selection = None
    client.feed.view_changed(window)


def _copy_last_output(client: Client, window: str) -> None:
    """Or, in a view that is scrolled back, the output of the command that it shows."""
    view = client.feed.view(window)
    text = view.text
    if view.is_live:
        output = prompts.last_output(text, text.cursor.row)
    else:
        output = prompts.output_at(text, view.cursor.row if view.cursor else view.top)
    client.reader.copy(output.read(text))
    if not view.copy_mode:
        view.selection = output
        view.keep_selection()
        client.feed.view_changed(window)


def _to_prompt(step: int, client: Client, window: str) -> None:
    view = client.feed.view(window)
    if view.copy_mode:
        view.copy_mode.to_prompt(step, 1)
    else:
        _scroll_to_prompt(view, step)
    client.feed.view_changed(window)


def _scroll_to_prompt(view: PaneView, step: int) -> None:
    row = next(prompts.prompts(view.text, view.top, step), None)
    if row is None and (step < 0 or not view.offset):
        raise prompts.no_prompt(view.text, step)
    view.scroll_to(0 if row is None else view.text.live - row)


HANDLERS: dict[str, Callable[[Client, str], object]] = {
    "copy_mode": _copy_mode,
    "copy_hint": lambda client, window: client.reader.show_hints(window),
    "copy_selection": _copy_selection,
    "clear_selection": _clear_selection,
    "copy_last_output": _copy_last_output,
    "previous_prompt": partial(_to_prompt, -1),
    "next_prompt": partial(_to_prompt, 1),
}
