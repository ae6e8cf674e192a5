"""What a client's keys and mouse do while they read and copy text instead of reaching a pane."""

import asyncio
from operator import attrgetter

from tuios_py.daemon.clients.channel import Channel
from tuios_py.daemon.clients.feed import Feed
from tuios_py.daemon.clients.hinting import Hinting
from tuios_py.daemon.clients.links import open_hint
from tuios_py.daemon.clients.pane_view import PaneView
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.history.copy_mode import CopyMode
from tuios_py.history.dragging import Drag
from tuios_py.input import Button, Key, Mod, MouseAction, command_chord
from tuios_py.protocol.frames import Copy, KeysReturned, KeysTaken, Notice
from tuios_py.protocol.messages import Pointer
from tuios_py.timers import Timer

_COPY_LIMIT = 16 * 1024 * 1024
# How often a drag that has left its pane scrolls it, by as many rows as it is away.
_SCROLL_SECONDS = 0.04
_QUOTED = 24
_COPY_MODE = attrgetter("copy_mode")
_END_HINTS = {"esc", "q", "ctrl+c", "ctrl+g", "enter"}


class CopyController:
    def __init__(self, client: Channel, feed: Feed) -> None:
        self._feed = feed
        self._client = client
        self._hinting: Hinting | None = None
        self._drag: Drag | None = None
        self._last_drag: Drag | None = None
        self._scrolling = Timer()
        self._rows_beyond = 0
        self._loop = asyncio.get_running_loop()

    @property
    def shows_hints(self) -> bool:
        return self._hinting is not None

    @property
    def may_take_keys(self) -> bool:
        return self._hinting is not None or any(map(_COPY_MODE, self._feed.views.values()))

    def stop(self) -> None:
        self.end_hints()
        self.end_drag()
        self._last_drag = None

    def copy(self, text: str) -> None:
        client, data = self._client, text.encode()
        if len(data) > _COPY_LIMIT:
            raise TuiosError(
                f"A copy may take at most {_COPY_LIMIT >> 20} MiB.",
                "For more, use: tuios capture-pane --scrollback",
            )
        if not text.strip():
            return  # a stray drag over blanks must not cost the clipboard its content
        client.session.shared.paste_buffers.add(data)
        client.send(Copy(data))
        client.offer(Notice(f"Copied {_summary(text)}"))

    def enter_copy_mode(self, window: str) -> CopyMode:
        view = self._feed.view(window)
        view.copy_mode = view.copy_mode or CopyMode(view)
        self._client.send(KeysTaken(window))
        self._feed.view_changed(window)
        return view.copy_mode

    def show_hints(self, window: str, opens: bool) -> None:
        self.end_hints()
        self._client.session.settle()  # a resize that is yet to come would end them
        arrangement = self._client.session.views.arrangement_for(self._client)
        self._hinting = Hinting(self._feed, arrangement, opens)
        self._client.send(KeysTaken(window))

    def end_hints(self) -> None:
        if self._hinting:
            self._hinting.end()
            self._hinting = None
            if not self.in_copy_mode():
                self._client.send(KeysReturned())

    def press(self, key: Key) -> bool:
        """Whether the key was for hints or copy mode."""
        reading = self.in_copy_mode()
        if not (key.is_release or key.is_modifier):
            if self._hinting:
                self._pick(self._hinting, key)
                return True
            if reading:
                self._press_in_copy_mode(*reading, key)
        return bool(reading or self._hinting)

    def paste(self, data: bytes) -> bool:
        """Whether it was for a search. Any other paste is typing, which ends copy mode."""
        self.end_hints()
        if reading := self.in_copy_mode():
            window, mode = reading
            self._feed.view_changed(window.id)
            if mode.is_asking:
                mode.paste(data.decode(errors="replace"))
                return True
            self._leave(window, mode, start_typing=True)
        return False

    def point(self, pointer: Pointer, for_program: bool) -> bool:
        """Whether it was part of selecting. A drag stays with whoever got its press."""
        mouse, window = pointer.mouse, pointer.window
        view = self._feed.view(window)
        if mouse.action is MouseAction.PRESS:
            self.end_hints()
        if mouse.button is not Button.LEFT:
            return False
        if mouse.action is MouseAction.PRESS:
            self.end_drag()
            self._clear_selections_but(view)
            if not for_program:
                self._begin_drag(view, pointer)
        drag = self._drag
        if drag is None or drag.view is not view:
            return False
        drag.move(mouse.x, mouse.y)
        self._feed.view_changed(window)
        if mouse.action is MouseAction.RELEASE:
            self._release(drag, view)
        self._rows_beyond = pointer.beyond[1]
        self._keep_scrolling(window)
        return True

    def end_drag(self) -> None:
        if drag := self._drag:
            self._drag = None
            self._scrolling.cancel()
            drag.end()
            for window, view in self._feed.views.items():
                if view is drag.view:
                    self._feed.view_changed(window)

    def in_copy_mode(self) -> tuple[LiveWindow, CopyMode] | None:
        window = self._feed.focused()
        mode = window and self._feed.view(window.id).copy_mode
        return (window, mode) if window and mode else None

    def _press_in_copy_mode(self, window: LiveWindow, mode: CopyMode, key: Key) -> None:
        self._client.session.use(self._client)
        self._feed.view_changed(window.id)
        outcome = mode.press(key)
        if outcome.copied is not None:
            self.copy(outcome.copied)
        if outcome.leave:
            self._leave(window, mode, outcome.start_typing)

    def _leave(self, window: LiveWindow, mode: CopyMode, start_typing: bool) -> None:
        mode.end()
        self._feed.view(window.id).copy_mode = None
        self._client.send(KeysReturned(start_typing))

    def _pick(self, hinting: Hinting, key: Key) -> None:
        chord = command_chord(key)
        if chord in _END_HINTS:
            self.end_hints()
        elif chord == "backspace":
            hinting.erase()
        elif chord == "tab":
            hinting.toggle_opening()
        elif len(chord) == 1 and (text := hinting.type(chord.lower())):
            self.end_hints()
            if hinting.opens:
                source, hint = hinting.source_of(text)
                if pane := self._client.session.windows.get(source):
                    open_hint(self._client, pane, hint)
                return
            self.copy(text)
            if chord.isupper() and (window := self._feed.focused()):
                window.pane.paste(text.encode())

    def _begin_drag(self, view: PaneView, pointer: Pointer) -> None:
        mouse = pointer.mouse
        words = self._client.session.config.appearance.word_characters
        drag = Drag(view, mouse.x, mouse.y, self._loop.time(), self._last_drag, words)
        self._drag = self._last_drag = drag
        # Over a program that wants the mouse, Shift only says that this is a selection.
        if Mod.SHIFT in mouse.mods and not view.terminal.mouse_tracking:
            drag.extend_earlier_selection()

    def _release(self, drag: Drag, view: PaneView) -> None:
        if view.copy_mode:
            view.copy_mode.go_to(drag.point)
        self.end_drag()
        if view.selection and self._client.session.config.appearance.copy_on_select:
            self.copy(view.selection.read(view.text))

    def _keep_scrolling(self, window: str) -> None:
        """While a drag is held above or below its pane. A pointer at rest reports nothing."""
        if self._drag and self._rows_beyond and not self._scrolling.is_set:
            self._scrolling.start(_SCROLL_SECONDS, self._scroll, self._drag, window)

    def _scroll(self, drag: Drag, window: str) -> None:
        top = drag.view.top
        drag.view.scroll(-self._rows_beyond)
        drag.follow()
        self._feed.view_changed(window)
        if drag.view.top != top:
            self._keep_scrolling(window)

    def _clear_selections_but(self, kept: PaneView) -> None:
        feed = self._feed
        for window, view in feed.views.items():
            if view.selection and view is not kept and not view.copy_mode:
                view.selection = None
                feed.view_changed(window)


def _summary(text: str) -> str:
    if breaks := text.count("\n"):
        return f"{breaks + 1} lines"
    return text if len(text) <= _QUOTED else f"{len(text)} characters"
