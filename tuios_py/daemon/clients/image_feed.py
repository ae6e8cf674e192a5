"""The pictures for one client. Each is sent once, in parts that frames overtake."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass

from msgspec.structs import replace

from tuios_py.daemon.clients.channel import Channel
from tuios_py.images.flow import SendWindow, StandIns
from tuios_py.images.geometry import Patch
from tuios_py.images.patches import View
from tuios_py.images.picture import Picture
from tuios_py.images.store import BUDGET
from tuios_py.protocol.frames import PicturePart, PicturesDropped
from tuios_py.timers import Timer

# What a client keeps of pictures that are out of view, so that they need not be sent again.
_SPARE_BYTES = 64 << 20
_SPARE_PICTURES = 1024
# After a key, nothing is sent until the next frame, or for this long.
_ECHO_SECONDS = 0.005

Place = tuple[str, Hashable]


@dataclass
class _Transfer:
    picture: Picture
    place: Place
    sent: int = 0


class ImageFeed:
    def __init__(self, client: Channel, on_arrived: Callable[[str], None]) -> None:
        self._client = client
        self._on_arrived = on_arrived
        self._window = SendWindow()
        self._views: dict[str, View] = {}
        self._shown: dict[str, set[str]] = {}
        self._has: dict[str, int] = {}  # the size of each, the one shown longest ago first
        self._stand_ins = StandIns[str](self._has.__contains__)
        self._transfer: _Transfer | None = None
        self._awaiting_echo = Timer()
        self._has_announced = False

    def patches(self, window: str, view: View) -> list[Patch]:
        """What the client can show of a view, with the pictures that it has."""
        if not view.patches:
            self._views.pop(window, None)
            self._shown.pop(window, None)
            return []
        patches = []
        for patch in view.patches:
            if key := self._stand_ins.choose((window, patch.place), patch.picture):
                patches.append(replace(patch, picture=key))
                self._has[key] = self._has.pop(key)
        self._views[window], self._shown[window] = view, {patch.picture for patch in patches}
        return patches

    def announce(self) -> None:
        """The client then loads its code and asks its host, while the first picture is decoded."""
        if not self._has_announced:
            self._has_announced = True
            self._client.send(PicturesDropped([]))

    def frame_sent(self, visible: Collection[str]) -> None:
        if not (self._views or self._has or self._transfer):
            return
        for window in self._views.keys() - visible:
            del self._views[window], self._shown[window]
        views = self._views.items()
        places = {(window, patch.place) for window, view in views for patch in view.patches}
        wanted = {key for _, view in views for key in view.pictures}
        dropped = self._spare(
            self._stand_ins.keep_only(places).union(wanted, *self._shown.values())
        )
        transfer = self._transfer
        if transfer and transfer.place not in places and transfer.picture.key not in wanted:
            dropped.append(transfer.picture.key)
            self._transfer = None
        if dropped:
            self._client.send(PicturesDropped(dropped))
        self._resume()

    def part_taken(self) -> None:
        self._window.confirmed()
        self._send()

    def expect_echo(self) -> None:
        if self._transfer and not self._awaiting_echo.is_set:
            self._awaiting_echo.start(_ECHO_SECONDS, self._resume)

    def _resume(self) -> None:
        self._awaiting_echo.cancel()
        self._send()

    def _spare(self, in_use: set[str]) -> list[str]:
        """Forget, and return, the pictures that the client is to let go of."""
        dropped, size, count = [], 0, 0
        for key in [key for key in reversed(self._has) if key not in in_use]:
            if BUDGET.holds(key):
                size, count = size + self._has[key], count + 1
            if not BUDGET.holds(key) or size > _SPARE_BYTES or count > _SPARE_PICTURES:
                dropped.append(key)
                del self._has[key]
        return dropped

    def _send(self) -> None:
        while self._window.has_room and not self._awaiting_echo.is_set and self._client.is_reading:
            if not (transfer := self._transfer or self._next_transfer()):
                return
            picture, start = transfer.picture, transfer.sent
            data = picture.data[start : start + self._window.part_size]
            transfer.sent += len(data)
            is_last = transfer.sent == len(picture.data)
            self._client.send(PicturePart(picture.header, data, is_last))
            self._window.sent(len(data))
            self._transfer = None if is_last else transfer
            if is_last:
                self._arrived(transfer)

    def _next_transfer(self) -> _Transfer | None:
        for window, view in self._views.items():
            for patch in view.patches:
                if patch.picture not in self._has:
                    # Its window goes to the back, so that a video keeps no other one waiting.
                    self._views[window] = self._views.pop(window)
                    return _Transfer(view.pictures[patch.picture], (window, patch.place))
        return None

    def _arrived(self, transfer: _Transfer) -> None:
        key = transfer.picture.key
        self._has[key] = len(transfer.picture.data)
        self._stand_ins.arrived(transfer.place, key)
        for window, view in self._views.items():
            if key in view.pictures or window == transfer.place[0]:
                self._on_arrived(window)
