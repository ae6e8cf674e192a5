"""The image handler of a terminal."""

import time
from collections.abc import Callable
from functools import partial

from tuios_py.images import saved, sixel
from tuios_py.images.anchoring import is_alternate
from tuios_py.images.iterm2 import Iterm2
from tuios_py.images.jobs import Job, do_nothing
from tuios_py.images.kitty import Kitty
from tuios_py.images.patches import NOTHING, Finder, View
from tuios_py.images.store import Placement, Store
from tuios_py.vt import Frame, Terminal
from tuios_py.vt.state import State

# A few bytes can ask for much, so after this long a pane lets the others have a turn.
_TURN_SECONDS = 0.002


class Graphics:
    """Decodes each image where it is fed, unless its owner sets `defer`.

    That gets each slow job while the terminal is paused. The owner runs it, calls what it returns,
    clears `is_paused` and feeds the terminal again, if only with no bytes.
    """

    def __init__(self) -> None:
        self.store = Store()
        self.defer: Callable[[Job], None] | None = None
        self.expects_pictures = False  # from when the first is being decoded
        self.kitty_protocol = Kitty(self.store)
        self.iterm2_protocol = Iterm2(self.store)
        self._finder = Finder(self.store)
        self._held: tuple[Frame, View] | None = None
        self._spent = 0.0

    def kitty(self, vt: State, string: bytearray) -> None:
        if not self.kitty_protocol.take_chunk(string):
            self._run(vt, partial(self.kitty_protocol.take, vt, string))

    def sixel(self, vt: State, string: bytearray) -> None:
        self._run(vt, lambda: Job(partial(sixel.decode, self.store, string)))

    def iterm2(self, vt: State, string: bytearray) -> None:
        self._run(vt, partial(self.iterm2_protocol.take, vt, string))

    def report_sixel_limits(self, vt: State, item: int, action: int) -> None:
        sixel.report_limits(vt, item, action)

    def reset(self) -> None:
        self.store.clear()
        self.kitty_protocol.upload = self.iterm2_protocol.file = self._held = None

    def save(self, vt: State, hidden_too: bool) -> bytes:
        if not hidden_too:
            return saved.encode(self.store, self._reachable(vt))
        return saved.encode(self.store, None, self.kitty_protocol.upload, self.iterm2_protocol.file)

    def restore(self, record: bytes, read: Callable[[str], bytes | None]) -> None:
        unfinished = saved.decode(record, self.store, read)
        self.kitty_protocol.upload, self.iterm2_protocol.file = unfinished

    def pictures(self, vt: State, hidden_too: bool) -> dict[str, bytes]:
        """The data, by key, that `save` refers to."""
        images = self.store.images if hidden_too else [p.image for p in self._reachable(vt)]
        return {image.picture.key: image.picture.data for image in images}

    def view(self, frame: Frame, cols: int, is_alternate: bool) -> View:
        if self._held and self._held[0] is frame:
            return self._held[1]
        if not self.store.placements:
            return NOTHING
        return self._finder.view(frame.rows, cols, is_alternate)

    def collect(self, vt: State) -> bool:
        """Free the placements that no row shows any more, and say whether there were any."""
        if vt.held_frame:
            return False
        self._held = None
        reachable = self._finder.reachable(vt, hidden_too=True)
        lost = [p for p in self.store.placements.values() if not (p.is_virtual or p in reachable)]
        for placement in lost:
            self.store.remove_placement(placement)
        return bool(lost)

    def _reachable(self, vt: State) -> set[Placement]:
        return self._finder.reachable(vt, hidden_too=False) if self.store.placements else set()

    def _run(self, vt: State, take: Callable[[], Job | None]) -> None:
        started = time.perf_counter()
        if (frame := vt.held_frame) and not (self._held and self._held[0] is frame):
            # Synchronised output: the images of the frame on show stay until the next is whole.
            self._held = frame, self.view(frame, vt.cols, is_alternate(vt))
        job = take()
        self.expects_pictures |= bool(job and not job.is_query)
        if job and (job.is_quick or not self.defer):
            job.decode()(vt)
            job = None
        self._spent += time.perf_counter() - started
        if self.defer and (job or self._spent > _TURN_SECONDS):
            self._spent, vt.is_paused = 0, True
            self.defer(job or Job(lambda: do_nothing, is_quick=True))


def graphics_of(terminal: Terminal) -> Graphics:
    """From the first call on, the terminal takes images."""
    if not isinstance(graphics := terminal.state.images, Graphics):
        graphics = terminal.state.images = Graphics()
    return graphics


def view_of(terminal: Terminal, top: int | None = None) -> View:
    return graphics_of(terminal).view(terminal.frame(top), terminal.cols, terminal.alternate)
