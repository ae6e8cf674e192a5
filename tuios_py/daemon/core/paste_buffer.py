"""The recent copies. The keeper holds them, so they outlive the daemon and never reach a disk."""

import re
from typing import Literal, NamedTuple

from tuios_py.errors import TuiosError
from tuios_py.panes.keeper_client import KeeperClient

# A key is this, the source and the name, with colons between. The keeper has them oldest first.
_KEY = "paste-buffer"
# Each source has its own limits, so that no program can push out what the user copied.
_MOST = 50
_MOST_BYTES = 64 << 20
_NUMBERED = re.compile(r"buffer(\d{1,18})")
# Besides a line break, Ctrl+O and the like make a shell run its line.
_ACTS_AS_A_KEY = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")

Source = Literal["user", "named", "pane"]


class Buffer(NamedTuple):
    key: str
    source: str
    name: str
    data: bytes

    @property
    def from_pane(self) -> bool:
        return self.source not in ("user", "named")


class PasteBuffers:
    def __init__(self, keeper_client: KeeperClient) -> None:
        self._keeper_client = keeper_client

    def newest_first(self) -> list[Buffer]:
        buffers = []
        for key, held in reversed(self._keeper_client.held.items()):
            if key.startswith(_KEY) and held.note:
                source, _, name = key.partition(":")[2].partition(":")
                buffers.append(Buffer(key, source, name or "buffer", held.note))
        return buffers

    def find(self, name: str = "") -> Buffer:
        for buffer in self.newest_first():
            if name in ("", buffer.name):
                return buffer
        if name:
            raise TuiosError(f"There is no copy named {name[:80]!r}.", "See: tuios list-buffers")
        raise TuiosError("Nothing has been copied yet.")

    def add(self, data: bytes, source: Source = "user", name: str = "") -> None:
        """It takes the place of one with that name or, if it has none, with that text."""
        buffers = self.newest_first()
        stale = [
            b for b in buffers if (b.name == name if name else (b.source, b.data) == (source, data))
        ]
        peers = [each for each in buffers if each.source == source and each not in stale]
        while peers and (
            len(peers) >= _MOST or len(data) + sum(len(b.data) for b in peers) > _MOST_BYTES
        ):
            if name:
                problem = f"There may be {_MOST} named copies, of {_MOST_BYTES >> 20} MiB in all."
                raise TuiosError(problem, "Make room with: tuios delete-buffer NAME")
            stale.append(peers.pop())
        for buffer in stale:
            self.delete(buffer)
        numbers = (int(found[1]) for each in buffers if (found := _NUMBERED.fullmatch(each.name)))
        name = name or f"buffer{max(numbers, default=-1) + 1}"
        self._keeper_client.hold(f"{_KEY}:{source}:{name}", data)

    def delete(self, buffer: Buffer) -> None:
        self._keeper_client.drop(buffer.key)

    def could_run(self, pasted: bytes) -> bool:
        """Whether this is text that a program put on the clipboard, and more than plain words.

        It may come back through the host terminal, which changes line breaks and drops controls.
        """
        if not _ACTS_AS_A_KEY.search(pasted):
            return False
        words = _words(pasted)
        return next((b.from_pane for b in self.newest_first() if _words(b.data) == words), False)


def _words(data: bytes) -> bytes:
    return _ACTS_AS_A_KEY.sub(b"", data).strip()
