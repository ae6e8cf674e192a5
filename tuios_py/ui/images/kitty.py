"""Images on a host with kitty graphics. Each picture is sent once, and then only placed."""

import asyncio
import itertools
from collections.abc import Hashable, Iterator
from functools import partial
from typing import NamedTuple

from tuios_py.images.flow import StandIns
from tuios_py.images.geometry import Size
from tuios_py.images.limits import Refused
from tuios_py.images.picture import Picture
from tuios_py.ui.images import kitty_commands as commands
from tuios_py.ui.images.channel import Worker
from tuios_py.ui.images.kitty_commands import Source
from tuios_py.ui.images.output import Context, Output, move_to
from tuios_py.ui.images.probe import Probe
from tuios_py.ui.images.shared_memory import SharedMemory
from tuios_py.ui.images.visible import Visible
from tuios_py.wm import Rect

# The host drops images once it has too many, and does not say so. kitty's quota is 320 MB.
_SPARE_PIXELS = 16_000_000
# Less is not worth it, and copying more would hold up the event loop.
_SHARED_SIZES = range(16 << 10, 16 << 20)


class _Sent(NamedTuple):
    id: int
    """0 for a picture that is damaged."""
    pixels: int


class KittyOutput(Output):
    HAS_LAYERS = True

    def __init__(self, context: Context, probe: Probe) -> None:
        self._context = context
        self._probe = probe
        self._memory = SharedMemory()
        self._cell = (0, 0)
        self._wanted: list[tuple[Visible, Source]] = []
        self._sent: dict[Source, _Sent] = {}  # the one shown longest ago first
        self._stand_ins = StandIns[Source](self._sent.__contains__)
        self._placed: dict[tuple[int, int, int, bytes], int] = {}
        self._ids = itertools.count(1)
        self._sending = 0  # the id of an image whose chunks no other command may come between
        self._is_stale = False
        self._is_placed = asyncio.Event()
        self._clears = context.painter.clears
        self._worker = Worker(self._send_all)
        context.painter.keeps_images = True

    def arrange(self, patches: list[Visible], host: Rect, cell: Size) -> list[Rect]:
        self._cell, self._is_stale = cell, True
        self._wanted = [(each, commands.source_of(each.patch, cell)) for each in patches]
        if self._lacking():
            self._worker.start()
        return []

    def before_text(self) -> bytes:
        self._context.painter.scrolls = not (self._placed or self._wanted)
        return b""

    def after_text(self) -> bytes:
        was_cleared = self._clears != self._context.painter.clears
        if self._sending or not (self._is_stale or was_cleared):
            return b""
        self._is_stale, self._clears = False, self._context.painter.clears
        self._is_placed.set()
        old, self._placed, out, in_use = self._placed, {}, [], set()
        for order, ((patch, place), wanted) in enumerate(self._wanted):
            source = self._stand_ins.choose(place, wanted)
            if not source:
                continue
            in_use.add(source)
            sent = self._sent[source] = self._sent.pop(source)
            if sent.id and (keys := commands.placement_keys(patch, source, self._cell)):
                # The host orders equal z by id, so each patch has its own.
                z = order - len(self._wanted) if patch.z < 0 else order
                spot = sent.id, patch.x, patch.y, b"%b,z=%d" % (keys, z)
                if spot in self._placed:
                    continue
                number = self._placed[spot] = old.get(spot) or next(self._ids)
                if old.pop(spot, None) is None or was_cleared:
                    out += [move_to(patch.x, patch.y), commands.place(sent.id, number, spot[3])]
        out += [commands.unplace(spot[0], number) for spot, number in old.items()]
        in_use |= self._stand_ins.keep_only({each.place for each, _ in self._wanted})
        return b"".join(out) + self._free(in_use)

    def close(self) -> bytes:
        self._worker.stop()
        self._memory.withdraw_all()
        painter = self._context.painter
        painter.keeps_images, painter.scrolls = False, True
        ids = [self._sending, *(sent.id for sent in self._sent.values())]
        deletes = b"".join(map(commands.delete, filter(None, ids)))
        self._context.channel.stop_pouring()
        return commands.ABORT + deletes if self._sending else deletes

    def _free(self, in_use: set[Source]) -> bytes:
        out, pixels = [], 0
        for source in [each for each in reversed(self._sent) if each not in in_use]:
            is_gone = source.key not in self._context.pictures
            pixels += 0 if is_gone else self._sent[source].pixels
            if (is_gone or pixels > _SPARE_PIXELS) and (id := self._sent.pop(source).id):
                out.append(commands.delete(id))
        return b"".join(out)

    def _lacking(self) -> list[tuple[Hashable, Source, Picture]]:
        pictures = self._context.pictures
        return [
            (each.place, source, pictures[source.key])
            for each, source in self._wanted
            if source not in self._sent and source.key in pictures
        ]

    def _is_wanted(self, place: Hashable, source: Source) -> bool:
        return any(each.place == place or other == source for each, other in self._wanted)

    async def _send_all(self) -> None:
        # In rounds, so that a video keeps no other picture waiting.
        while lacking := self._lacking():
            for place, source, picture in lacking:
                if source not in self._sent and self._is_wanted(place, source):
                    await self._send(place, source, picture)
                    self._is_stale = True
                    self._is_placed.clear()
                    self._context.repaint()
                    await self._is_placed.wait()  # which the next one's chunks would put off

    async def _send(self, place: Hashable, source: Source, picture: Picture) -> None:
        try:
            if source.fit or not self._context.is_trusted:
                picture = await asyncio.to_thread(commands.prepare, picture, source)
        except (Refused, ImportError):
            self._sent[source] = _Sent(0, 0)
            return
        id = next(self._ids)
        if await self._share(id, picture) or await self._write(id, picture, place, source):
            self._sent[source] = _Sent(id, picture.header.width * picture.header.height)
            self._stand_ins.arrived(place, source)

    async def _share(self, id: int, picture: Picture) -> bool:
        # Hosts differ on the size of compressed data there, and such a picture is small anyway.
        if not self._probe.has_shared_memory or picture.header.is_deflated:
            return False
        channel = self._context.channel
        await channel.room()
        if len(picture.data) not in _SHARED_SIZES or not (name := self._memory.offer(picture.data)):
            return False
        command = commands.transmit_shared(id, picture, name)
        channel.write(command, len(picture.data), then=partial(self._memory.withdraw, name))
        return True

    async def _write(self, id: int, picture: Picture, place: Hashable, source: Source) -> bool:
        """Gives up once nothing would show it."""
        is_whole = False

        def chunks() -> Iterator[bytes]:
            nonlocal is_whole
            checked = None
            for chunk in commands.transmit(id, picture):
                if checked is not self._wanted and not self._is_wanted(place, source):
                    if self._sending == id:
                        self._sending = 0
                        yield commands.ABORT + commands.delete(id)
                    return
                checked, self._sending = self._wanted, id
                yield chunk
            is_whole = True

        await self._context.channel.pour(chunks())
        self._sending = 0
        return is_whole
