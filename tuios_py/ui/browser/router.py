"""Turns a page's messages into a host's events, and sends the page what is not cells."""

import asyncio
import os
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.verbs.windows import FocusWindow
from tuios_py.config.keymap import Table, display
from tuios_py.errors import TuiosError
from tuios_py.input import (
    BACKGROUND,
    FOREGROUND,
    PASTE_LIMIT,
    ColorReport,
    Focus,
    Mouse,
    Paste,
    PasteRefused,
)
from tuios_py.input.chords import key_for
from tuios_py.protocol import frames, page
from tuios_py.ui.browser.display import PageDisplay
from tuios_py.ui.browser.host import PageHost
from tuios_py.ui.browser.keys import key_of, keys_of
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.ui.router import Router
from tuios_py.wording import counted, printable, shorten

if TYPE_CHECKING:
    from tuios_py.ui.browser.images import PageImages

_decoder = msgspec.json.Decoder(page.FromPage)


class PageRouter(Router):
    def __init__(self, frontend: Frontend, pipe: asyncio.StreamReader, window: str) -> None:
        """`window` is the one that had the focus in this page's last frontend."""
        super().__init__(frontend)
        assert isinstance(frontend.host, PageHost) and isinstance(frontend.display, PageDisplay)
        self._host, self._display = frontend.host, frontend.display
        self._pipe, self._window = pipe, window
        self._id = os.urandom(8).hex()
        self._moved = False
        self._about: page.About | None = None
        self._paste = bytearray()
        self._pictures: PageImages | None = None

    async def start(self) -> None:
        await super().start()
        if self._window and not self._frontend.state.read_only:
            self._frontend.attempt(self._go_back)
        self._greet()
        self._reading = asyncio.create_task(self._read())

    def from_daemon(self, message: frames.DaemonMessage) -> None:
        match message:
            case frames.Ring():
                self._host.send_if_room(page.Alert())
            case frames.Notify(title, body, to_host=True):
                text = f"{title}: {body}" if body else title
                self._host.send_if_room(page.Alert(printable(text, "")))
                super().from_daemon(message)
            case frames.Copy():
                self._copy(message)
            case _:
                super().from_daemon(message)

    def link_restored(self) -> None:
        super().link_restored()
        if self._pictures:
            self._pictures.link_restored()

    def _take_picture(self, message: frames.PicturePart | frames.PicturesDropped) -> None:
        if not self._pictures:
            with self._frontend.showing_errors():
                from tuios_py.ui.browser.images import PageImages

                self._pictures = PageImages(self._frontend, self._host, self._display)
        if self._pictures:
            self._pictures.from_daemon(message)

    async def _go_back(self) -> None:
        try:
            await self._frontend.link.call(FocusWindow(window=self._window))
        except TuiosError:
            self._moved = True

    def _greet(self) -> None:
        self._host.frames_drawn = self._host.frames_sent
        self._display.forget_page()
        if self._pictures:
            self._pictures.forget_page()
        self._about = None
        self._frontend.inbox.handle(lambda: self._host.send(page.Ready(self._id, self._moved)))
        self._frontend.desktop.redraw()

    async def _read(self) -> None:
        frontend = self._frontend
        try:
            while (data := await page.read(self._pipe)) is not None:
                self._from_page(_decoder.decode(data))
                await asyncio.sleep(0)  # so that a flood of input does not keep frames waiting
        except Exception as error:
            frontend.fail(error)
        frontend.inbox.handle(partial(frontend.finish, frames.Goodbye("")))

    def _from_page(self, message: page.FromPage) -> None:
        frontend, host = self._frontend, self._host
        match message:
            case page.Drawn(frame):
                host.frames_drawn = max(host.frames_drawn, min(frame, host.frames_sent))
                host.on_drained()
            case page.Taken() if self._pictures:
                self._pictures.part_taken()
            case page.Keystroke("Leader"):
                self.from_host(key_for(frontend.state.keymap.leader))
            case page.Keystroke() if key := key_of(message):
                self.from_host(key)
            case page.Typed(text, line):
                if line:
                    frontend.inbox.handle(self._leave_window_mode)
                for key in keys_of(text):
                    self.from_host(key)
            case page.Pasted():
                self._take_paste(message)
            case page.Pointed(action, button, x, y, mods):
                self.from_host(Mouse(action, button, x, y, mods))
            case page.Chosen(action):
                frontend.inbox.handle(partial(self._choose, action))
            case page.Hello(size=size):
                self._from_page(size)
                self._greet()
            case page.Size() if message != host.measures:
                host.measures = message
                self._resized()
            case page.Presence(visible, focused):
                host.is_visible = visible
                self.from_host(Focus(focused))
                host.on_drained()
            case page.Colors(foreground, background, palette):
                slots = {FOREGROUND: foreground, BACKGROUND: background, **dict(enumerate(palette))}
                for slot, rgb in slots.items():
                    self.from_host(ColorReport(slot, rgb))

    def _leave_window_mode(self) -> None:
        """There, each letter of a composed line would be a command."""
        self._frontend.set_mode(Table.TERMINAL)

    def _choose(self, action: str) -> None:
        if not self._frontend.overlays:
            self._frontend.run(ACTIONS[action])

    def _take_paste(self, piece: page.Pasted) -> None:
        if len(self._paste) <= PASTE_LIMIT:
            self._paste += piece.text.encode()
        if not piece.more:
            # A terminal sends a line's end as Enter does.
            data = bytes(self._paste).replace(b"\r\n", b"\r").replace(b"\n", b"\r")
            self.from_host(Paste(data) if len(self._paste) <= PASTE_LIMIT else PasteRefused())
            self._paste.clear()

    def _copy(self, copy: frames.Copy) -> None:
        """The server's own clipboard is never touched, and a page has no primary selection."""
        message = page.Copy(copy.data.decode(errors="replace"))
        if copy.source is None:
            self._host.send(message)
        elif "c" in copy.target and self._frontend.state.config.clipboard.pane_writes:
            self._host.send_if_room(message)
            size = counted(len(copy.data), "byte")
            self._frontend.notices.say(f"{shorten(copy.source, 24)} set the clipboard ({size})")

    def _open_url(self, request: frames.OpenUrl) -> None:
        """In the page, which checks the scheme. Never on the server."""
        open_it = partial(self._host.send_if_room, page.Open(request.url))
        if request.is_disguised:
            self._frontend.open(Confirm(self._frontend, "Open this link?", request.url, open_it))
        else:
            open_it()

    def _tune_host(self) -> None:
        super()._tune_host()
        host, state = self._host, self._frontend.state
        assert state.scene
        about = page.About(
            session=state.scene.display_name or state.scene.session,
            window=state.focus or "",
            title=host.window.title,
            cursor_color=host.window.cursor_color,
            leader=display(state.keymap.leader),
            is_after_leader=state.menu is not None,
            scroll_lines=state.appearance.scroll_lines,
            wants_mouse=host.wants_mouse and not state.read_only,
            wants_motion=host.wants_motion,
            wants_releases=host.wants_releases,
        )
        if about != self._about:
            self._about = about
            host.send(about)
