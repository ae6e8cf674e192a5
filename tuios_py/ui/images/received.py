"""The pictures that the daemon has sent."""

from tuios_py.images.limits import MAX_BYTES, TOTAL_BYTES
from tuios_py.images.picture import Header, Picture
from tuios_py.protocol.frames import PicturePart

# A daemon has no more than its own total, and the frames of videos that it has let go of.
_MOST_BYTES = 2 * TOTAL_BYTES
_LEAST_COST = 4096


class Received:
    def __init__(self) -> None:
        self.pictures: dict[str, Picture] = {}
        self._header: Header | None = None
        self._data = bytearray()
        self._size = 0

    def take(self, part: PicturePart) -> None:
        """Raises ValueError for more than any daemon sends."""
        if part.header != self._header:
            self._header, self._data = part.header, bytearray()
        self._data += part.data
        if len(self._data) > 2 * MAX_BYTES or self._size > _MOST_BYTES:
            raise ValueError("more pictures than any pane holds")
        if part.is_last:
            picture = Picture(part.header, bytes(self._data))
            self.drop([picture.key])
            self.pictures[picture.key] = picture
            self._size += _cost(picture)

    def forget(self) -> None:
        self.drop(list(self.pictures))
        self._header = None

    def drop(self, keys: list[str]) -> None:
        for key in keys:
            if self._header and self._header.key == key:
                self._header, self._data = None, bytearray()
            if picture := self.pictures.pop(key, None):
                self._size -= _cost(picture)


def _cost(picture: Picture) -> int:
    return max(len(picture.data), _LEAST_COST)
