"""Images for a page. Each picture is sent once, as a PNG, and then only placed."""

import asyncio
import io
from collections.abc import Hashable

from tuios_py.images.decoding import to_image
from tuios_py.images.flow import SendWindow, StandIns
from tuios_py.images.geometry import Patch
from tuios_py.images.limits import Refused
from tuios_py.images.picture import Picture
from tuios_py.protocol import page
from tuios_py.protocol.frames import Cursor, PicturePart, PicturesDropped
from tuios_py.protocol.messages import PartTaken
from tuios_py.ui.browser.display import PageDisplay
from tuios_py.ui.browser.host import PageHost
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.desktop import PaneInSight
from tuios_py.ui.images.channel import Worker
from tuios_py.ui.images.received import Received
from tuios_py.ui.images.visible import Visible, visible
from tuios_py.wm import Rect

# Pictures that are out of sight stay in the page up to this, since scrolling brings them back.
_SPARE_PIXELS = 16_000_000


class PageImages:
    def __init__(self, frontend: Frontend, host: PageHost, display: PageDisplay) -> None:
        self._frontend, self._host, self._display = frontend, host, display
        self._received = Received()
        self._wanted: list[Visible] = []
        self._has_changed = asyncio.Event()
        self._worker = Worker(self._send_all)
        self.forget_page()
        frontend.desktop.images = self

    def forget_page(self) -> None:
        self._worker.stop()
        self._worker = Worker(self._send_all)
        self._window = SendWindow()
        self._sent: dict[str, int] = {}  # their pixels; the one shown longest ago first
        self._stand_ins = StandIns[str](self._sent.__contains__)
        self._placed: list[page.Placed] | None = None

    def link_restored(self) -> None:
        """The daemon's new connection sends each picture again, whole."""
        self._received.forget()

    def from_daemon(self, message: PicturePart | PicturesDropped) -> None:
        if isinstance(message, PicturePart):
            self._received.take(message)
            self._frontend.link.send(PartTaken())
        else:
            self._received.drop(message.keys)
            self._frontend.desktop.paint()

    def part_taken(self) -> None:
        self._window.confirmed()
        self._has_changed.set()

    def arrange(self, panes: list[PaneInSight]) -> list[Rect]:
        self._wanted = visible(panes, Rect(0, 0, *self._host.size), yields_to_text=False)
        self._has_changed.set()
        if self._lacking():
            self._worker.start()
        return []

    def flush(self, cursor: Cursor) -> None:
        """In the frame of the text, so that an image keeps up with its window."""
        placed = []
        for patch, place in self._wanted:
            if key := self._stand_ins.choose(place, patch.picture):
                self._sent[key] = self._sent.pop(key)
                placed.append(_placed(patch, key))
        in_use = self._stand_ins.keep_only({each.place for each in self._wanted})
        dropped = self._drop_unused(in_use | {each.picture for each in placed})
        has_changed, self._placed = dropped or placed != self._placed, placed
        self._display.flush(cursor, page.Images(placed, dropped) if has_changed else None)

    def _drop_unused(self, in_use: set[str]) -> list[str]:
        dropped, pixels = [], 0
        for key in [each for each in reversed(self._sent) if each not in in_use]:
            is_gone = key not in self._received.pictures
            pixels += 0 if is_gone else self._sent[key]
            if is_gone or pixels > _SPARE_PIXELS:
                del self._sent[key]
                dropped.append(key)
        return dropped

    def _lacking(self) -> list[tuple[Hashable, Picture]]:
        pictures = self._received.pictures
        return [
            (place, pictures[patch.picture])
            for patch, place in self._wanted
            if patch.picture not in self._sent and patch.picture in pictures
        ]

    async def _send_all(self) -> None:
        # In rounds, so that a video keeps no other picture waiting.
        while lacking := self._lacking():
            for place, picture in lacking:
                if picture.key not in self._sent and await self._send(place, picture):
                    self._sent[picture.key] = picture.header.width * picture.header.height
                    self._stand_ins.arrived(place, picture.key)
                    self._frontend.desktop.paint()

    async def _send(self, place: Hashable, picture: Picture) -> bool:
        """A little at a time, so that an echo never waits long behind it."""
        data, start = await asyncio.to_thread(_as_png, picture), 0
        while start < len(data):
            while not (self._window.has_room and self._host.is_visible):
                self._has_changed.clear()
                await self._has_changed.wait()
            if not any(p == place or each.picture == picture.key for each, p in self._wanted):
                return False
            part = data[start : start + self._window.part_size]
            self._host.send(page.Part(picture.key, part, start, len(data)))
            self._window.sent(len(part))
            start += len(part)
        return True


def _as_png(picture: Picture) -> bytes:
    """Empty for one that is damaged."""
    if picture.header.format == "png":
        return picture.data
    try:
        to_image(picture).save(file := io.BytesIO(), "PNG", compress_level=1)
    except Refused:
        return b""
    return file.getvalue()


def _placed(patch: Patch, picture: str) -> page.Placed:
    (x, y, width, height), (across, down) = patch.fit.box, patch.fit.cell
    left, top = patch.x - patch.column + x / across, patch.y - patch.row + y / down
    box, clip = (
        (left, top, width / across, height / down),
        (patch.x, patch.y, patch.cols, patch.rows),
    )
    return page.Placed(picture, patch.fit.source, box, clip, patch.z < 0)
