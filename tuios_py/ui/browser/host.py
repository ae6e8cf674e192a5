"""A page in place of the host terminal. It takes messages, and a terminal's bytes go nowhere."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tuios_py.input import HostEvent, KittyFlags
from tuios_py.protocol import page
from tuios_py.ui.host.abilities import Abilities
from tuios_py.ui.host.terminal import Host
from tuios_py.ui.host.window import HostWindow
from tuios_py.wording import printable, shorten

_IN_FLIGHT = 2
_BACKLOG_LIMIT = 1 << 20


class PageWindow(HostWindow):
    title = ""
    cursor_color: int | None = None

    def set_title(self, title: str) -> None:
        self.title = printable(shorten(title), "")

    def set_cursor_color(self, rgb: int | None) -> None:
        self.cursor_color = rgb


class PageHost(Host):
    window: PageWindow

    def __init__(self, pipe: asyncio.WriteTransport, size: page.Size) -> None:
        super().__init__(on_hangup=lambda: None)
        self.abilities = Abilities()
        self.window = PageWindow(self.write)
        self.measures = size
        self.is_visible = False
        self.wants_mouse = self.wants_motion = self.wants_releases = False
        self.frames_sent = self.frames_drawn = 0
        self._pipe = pipe

    @property
    def is_backed_up(self) -> bool:
        return not self.is_visible or self.frames_sent - self.frames_drawn >= _IN_FLIGHT

    @property
    def size(self) -> tuple[int, int]:
        return self.measures.cols, self.measures.rows

    @property
    def cell_size(self) -> tuple[int, int]:
        return self.measures.cell

    @property
    def is_phone(self) -> bool:
        return self.measures.phone

    @contextmanager
    def taken_over(self, typed: bytes = b"") -> Iterator[None]:
        yield

    def listen(self, on_event: Callable[[HostEvent], None]) -> None:
        """`PageRouter` reads the page's messages itself."""

    def report(self, kitty_flags: int, mouse: bool, motion: bool, keypad: bool) -> None:
        self.wants_mouse, self.wants_motion = mouse, motion
        self.wants_releases = bool(kitty_flags & (KittyFlags.EVENT_TYPES | KittyFlags.ALL_KEYS))

    def write(self, data: bytes) -> None:
        pass

    def send(self, message: page.Message) -> None:
        if not self._pipe.is_closing():
            self._pipe.write(page.pack(message))

    def send_if_room(self, message: page.Message) -> None:
        """For what a pane caused."""
        if self._pipe.get_write_buffer_size() < _BACKLOG_LIMIT:
            self.send(message)
