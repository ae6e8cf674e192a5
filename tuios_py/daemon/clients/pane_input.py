"""Which panes a client's keys, pastes and mouse go to, and when they move its view instead."""

from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.clients.links import file_of, open_hint, url_of
from tuios_py.daemon.core.programs import respawn
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.history.hints import hint_at
from tuios_py.history.text import Point
from tuios_py.input import Button, Key, Mod, MouseAction, NamedKey, command_chord
from tuios_py.protocol.frames import ConfirmPaste
from tuios_py.protocol.messages import Pointer
from tuios_py.vt import Mode
from tuios_py.wording import printable, shorten

_WHEEL = {Button.WHEEL_UP: (1, NamedKey.UP), Button.WHEEL_DOWN: (-1, NamedKey.DOWN)}
# In a window whose command has ended.
_CLOSING = {"q", "esc", "ctrl+c", "ctrl+d"}


def press(client: Client, key: Key) -> None:
    typed = not (key.is_release or key.is_modifier)
    if client.copier.may_take_keys:
        if typed and client.copier.in_copy_mode() and not client.copier.shows_hints:
            _use(client)
        if client.copier.press(key):
            return
    windows = _listeners(client, typed)
    if typed:
        client.session.shared.signals.typed.emit(client.session, key)
    for window in windows:
        if not window.awaits_respawn:
            window.pane.press(key)
        elif typed and key.code == NamedKey.ENTER:
            respawn(client.session, window)
        elif typed and not window.pane.is_shell and command_chord(key) in _CLOSING:
            client.session.close_with_undo(window)


def paste(client: Client, data: bytes) -> None:
    if client.copier.paste(data):
        return
    windows = _listeners(client, typed=True)
    is_bracketed = all(window.pane.terminal.mode(Mode.BRACKETED_PASTE) for window in windows)
    if not is_bracketed and client.session.shared.paste_buffers.could_run(data):
        client.unconfirmed_paste = (windows, data)
        client.send(ConfirmPaste(printable(shorten(data[:800].decode(errors="replace"), 200))))
    else:
        _paste_into(client, windows, data)


def confirm_paste(client: Client) -> None:
    if waiting := client.unconfirmed_paste:
        client.unconfirmed_paste = None
        _paste_into(client, *waiting)


def _paste_into(client: Client, windows: list[LiveWindow], data: bytes) -> None:
    client.session.shared.signals.typed.emit(client.session, data)
    for window in windows:
        window.pane.paste(data)


def point(client: Client, pointer: Pointer) -> None:
    session, mouse = client.session, pointer.mouse
    pane = session.windows[pointer.window].pane
    terminal = pane.terminal
    view = client.feed.view(pane.id)
    if mouse.action is MouseAction.PRESS and session.use(client):
        session.settle()

    for_program = bool(terminal.mouse_tracking) and view.is_live and Mod.SHIFT not in mouse.mods
    if _opens_link(client, pointer, for_program) or client.copier.point(pointer, for_program):
        return
    if for_program:
        client.feed.expect_echo(pane.id)
        pane.point(mouse)
    elif mouse.button in _WHEEL:
        direction, arrow = _WHEEL[mouse.button]
        lines = session.config.appearance.scroll_lines
        if not (terminal.alternate and view.is_live):
            scroll(client, pane.id, direction * lines)
        elif terminal.mode(Mode.ALTERNATE_SCROLL):
            client.feed.expect_echo(pane.id)
            for _ in range(lines):
                pane.press(Key(arrow))


def _opens_link(client: Client, pointer: Pointer, for_program: bool) -> bool:
    """Ctrl+click. A program that uses the mouse keeps it on a path, where Vim goes to a tag."""
    mouse = pointer.mouse
    if mouse.action is MouseAction.PRESS:
        client.is_opening_link = False
        if mouse.button is Button.LEFT and Mod.CTRL in mouse.mods:
            view = client.feed.view(pointer.window)
            hint = hint_at(view.text, view.rows, Point(view.top + mouse.y, mouse.x))
            window = client.session.windows[pointer.window]
            if hint and (url_of(hint) or (not for_program and file_of(hint.text, window))):
                client.is_opening_link = True
                open_hint(client, window, hint)
    return client.is_opening_link and mouse.button is Button.LEFT


def scroll(client: Client, window: str, lines_up: int) -> None:
    client.feed.view(window).scroll(lines_up)
    client.feed.view_changed(window)


def typing_together(session: LiveSession, window: LiveWindow) -> list[LiveWindow]:
    def is_in_reach(other: LiveWindow) -> bool:
        is_local = window.is_broadcast_local or other.is_broadcast_local
        return not is_local or other.model.workspace == window.model.workspace

    if not window.broadcast:
        return [window]
    return [each for each in session.listed() if each.broadcast and is_in_reach(each)]


def _use(client: Client, again: bool = False) -> None:
    """At once, so that the key finds its pane at this client's size."""
    was_holding, client.holds_size = client.holds_size, False
    if client.session.use(client, again=again or was_holding):
        client.session.settle()


def _listeners(client: Client, typed: bool) -> list[LiveWindow]:
    """The focused window or, if it is one of those that type together, all of them."""
    session = client.session
    focused = session.focused_by(client) if client.is_scripted else client.feed.focused()
    if focused is None:
        return []
    windows = typing_together(session, focused)
    if typed:
        before, client.typed_into = client.typed_into, focused.id
        _use(client, again=client.viewport.is_phone and before != focused.id)
        if not client.is_scripted:
            client.copier.end_drag()  # one whose release was lost would hold its pane still
        for window in windows:
            window.commands.typed(by_script=client.is_scripted)
            client.feed.expect_echo(window.id)
            view = client.feed.view(window.id)
            if not view.copy_mode and (view.selection or not view.is_live):
                view.catch_up()
                client.feed.view_changed(window.id)
    return windows
