"""The terminal that the user sits at: taking it over, talking to it, and giving it back."""

import asyncio
import os
import selectors
import termios
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tuios_py.errors import TuiosError
from tuios_py.input import (
    CellSizeReport,
    Decoder,
    DeviceAttributes,
    HostEvent,
    Key,
    KittyFlags,
    Mod,
    NamedKey,
)
from tuios_py.protocol.attach import LARGEST_SIDE
from tuios_py.timers import Timer
from tuios_py.tty_settings import WindowSize
from tuios_py.ui.host.abilities import Abilities
from tuios_py.ui.host.pacing import Pacer
from tuios_py.ui.host.status import HostStatus
from tuios_py.ui.host.widths import HostWidths
from tuios_py.ui.host.window import HostWindow

_IN, _OUT = 0, 1
_READ_BYTES = 1 << 16
_BACKLOG_LIMIT = 1 << 20
# How long to wait for the last answers of a host that has given some, and of one that has not.
_PARTING_SECONDS = 2.0
_MUTE_PARTING_SECONDS = 0.5

# Enough to tell every chord from every other. A pane may ask for more.
_BASE_KEYBOARD = KittyFlags.DISAMBIGUATE | KittyFlags.ALTERNATE_KEYS
# Drags, SGR mouse reports, focus, bracketed paste, colour scheme notices.
_MODES = (1002, 1006, 1004, 2004, 2031)
_MOTION, _DRAGS, _NO_MOUSE = b"\x1b[?1003h", b"\x1b[?1003l\x1b[?1002h", b"\x1b[?1003l\x1b[?1002l"

_ENTER = (
    "\x1b[?1049h\x1b[?7l"
    + "".join(f"\x1b[?{mode}h" for mode in _MODES)
    + f"\x1b[>4;2m\x1b[>{_BASE_KEYBOARD:d}u"
).encode()
# CAN first, in case a sequence was cut short. The keyboard stack belongs to the alternate screen.
# The screen is erased for hosts that have only one, such as the Linux console.
_LEAVE = (
    "\x18\x1b[?2026l\x1b]8;;\x1b\\\x1b[m\x1b[r\x1b[<u\x1b[>4m\x1b[?1003l\x1b>"
    + "".join(f"\x1b[?{mode}l" for mode in _MODES)
    + "\x1b[0 q\x1b[?25h\x1b[?7h\x1b[H\x1b[J\x1b[?1049l"
).encode()
_DEVICE_ATTRIBUTES = b"\x1b[c"


class Host:
    def __init__(self, on_hangup: Callable[[], None]) -> None:
        self.on_drained: Callable[[], None] = lambda: None
        # Called whenever the last byte that had to wait has been written.
        self.on_idle: Callable[[], None] = lambda: None
        # What is to be written last, to take images away.
        self.parting: Callable[[], bytes] | None = None
        self.abilities = Abilities.of(os.environ)
        self._on_hangup = on_hangup
        self._loop = asyncio.get_running_loop()
        self._decoder = Decoder()
        self._waiting_for_more = Timer()
        self._unwritten = bytearray()
        self._text_waits = False
        self._soon = b""
        self._awaits_room = False
        self._pacer = Pacer(on_room=lambda: self.on_drained())
        self._keyboard = int(_BASE_KEYBOARD)
        self._mouse = _DRAGS
        self._keypad = False
        self.window = HostWindow(self._write_soon)
        self.status = HostStatus(self.write)
        self.widths = HostWidths()
        self._reported_cell: tuple[int, int] | None = None
        self._is_ours = False

    @property
    def is_backed_up(self) -> bool:
        return self._text_waits or self._pacer.is_ahead

    @property
    def size(self) -> tuple[int, int]:
        return host_size()

    @property
    def is_phone(self) -> bool:
        return False

    @property
    def is_writing(self) -> bool:
        return bool(self._unwritten)

    @property
    def cell_size(self) -> tuple[int, int]:
        """The terminal's own answer is better than the kernel's, which may count padding."""
        return self._reported_cell or host_cell_size()

    @contextmanager
    def taken_over(self, typed: bytes = b"") -> Iterator[None]:
        self._typed = typed
        cooked = termios.tcgetattr(_IN)
        was_blocking = os.get_blocking(_OUT)
        try:
            # TCSANOW keeps what was typed ahead.
            tty.setraw(_IN, termios.TCSANOW)
            os.set_blocking(_OUT, False)
            self._is_ours = True
            self.write(_ENTER)
            yield
        finally:
            self._is_ours = False
            self._loop.remove_reader(_IN)
            self._loop.remove_writer(_OUT)
            self._awaits_room = False
            self._waiting_for_more.cancel()
            # After a hangup there is no terminal left to restore.
            with suppress(OSError, termios.error):
                if self.parting:
                    self._finish_writing(self.parting())
                self._swallow_late_replies()
                self._pacer.stop()
                os.set_blocking(_OUT, True)
                os.write(
                    _OUT,
                    _LEAVE
                    + self.status.restoring()
                    + self.window.restoring()
                    + self.widths.restoring(),
                )
                os.set_blocking(_OUT, was_blocking)
                termios.tcsetattr(_IN, termios.TCSANOW, cooked)

    def listen(self, on_event: Callable[[HostEvent], None]) -> None:
        self._on_event = on_event
        self._loop.add_reader(_IN, self._read)
        self._deliver(self._decoder.feed(self._typed))

    def ask(self, queries: bytes, on_answer: Callable[[], None] | None = None) -> None:
        """The replies come as events, and a `DeviceAttributes` after the last of them."""
        if self._is_ours:
            self._pacer.note_write(len(queries), True, on_answer)
            self._enqueue(queries + _DEVICE_ATTRIBUTES)

    def write_picture(self, data: bytes, on_taken: Callable[[], None] | None) -> bool:
        """It does not count as text that the host lags with. Says whether `on_taken` will come."""
        if self._is_ours:
            asks = on_taken and self._pacer.note_write(0, self._pacer.host_answers, on_taken)
            self._enqueue(data + _DEVICE_ATTRIBUTES if asks else data, is_text=False)
        return self._pacer.host_answers

    def report(self, kitty_flags: int, mouse: bool, motion: bool, keypad: bool) -> None:
        """Have the host tell us as much about keys and the mouse as somebody wants to know."""
        flags = kitty_flags & 0b11111 | _BASE_KEYBOARD
        if flags != self._keyboard:
            self.write(b"\x1b[=%d;1u" % flags)
        tracking = _NO_MOUSE if not mouse else _MOTION if motion else _DRAGS
        if tracking != self._mouse:
            self.write(tracking)
        if keypad != self._keypad:
            self.write(b"\x1b=" if keypad else b"\x1b>")
        self._keyboard, self._mouse, self._keypad = flags, tracking, keypad

    def offer(self, data: bytes) -> None:
        """Write something that a pane caused, unless the host has stopped reading."""
        if len(self._unwritten) < _BACKLOG_LIMIT:
            self.write(data)

    def _write_soon(self, data: bytes) -> None:
        """With the frame that is being painted, so that the host wakes once for both."""
        self._soon += data
        self._loop.call_soon(self.write, b"")

    def write(self, data: bytes) -> None:
        if self._soon:
            data, self._soon = self._soon + data, b""
        if data and self._is_ours:
            self._enqueue(data + _DEVICE_ATTRIBUTES if self._pacer.note_write(len(data)) else data)

    def _enqueue(self, data: bytes, is_text: bool = True) -> None:
        was_idle = not self._unwritten
        self._unwritten += data
        if was_idle:
            self._write_some()
            if self._unwritten and not self._awaits_room:
                self._awaits_room = True
                self._loop.add_writer(_OUT, self._write_more)
        if is_text and self._unwritten:
            self._text_waits = True

    def _write_some(self) -> None:
        try:
            del self._unwritten[: os.write(_OUT, self._unwritten)]
        except BlockingIOError:
            pass
        except OSError:
            self._unwritten.clear()
            self._on_hangup()

    def _write_more(self) -> None:
        self._write_some()
        if self._text_waits and not self._unwritten:
            self._text_waits = False
            self.on_drained()
        if not self._unwritten:
            self.on_idle()
        if not self._unwritten:
            self._awaits_room = False
            self._loop.remove_writer(_OUT)

    def _read(self) -> None:
        try:
            data = os.read(_IN, _READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._pacer.heard()
            self._deliver(self._decoder.feed(data))
        else:
            self._loop.remove_reader(_IN)
            self._on_hangup()

    def _give_up_waiting(self) -> None:
        # If we were busy, the rest of a sequence may have been there for a while.
        if _is_readable(0):
            self._read()
        else:
            self._deliver(self._decoder.flush())

    def _deliver(self, events: list[HostEvent]) -> None:
        self._waiting_for_more.cancel()
        if (timeout := self._decoder.timeout) is not None:
            self._waiting_for_more.start(timeout, self._give_up_waiting)
        for event in events:
            if not isinstance(event, Key):
                self._note_reply(event)
            is_backtab = self.abilities.font == "console" and _is_alt_tab(event)
            self._on_event(Key(NamedKey.TAB, Mod.SHIFT) if is_backtab else event)

    def _note_reply(self, event: HostEvent) -> None:
        self.widths.take(event)
        if isinstance(event, CellSizeReport) and event.width and event.height:
            self._reported_cell = event.width, event.height
        if isinstance(event, DeviceAttributes):
            self._pacer.answered()

    def _finish_writing(self, last: bytes) -> None:
        """A host may take all that follows half an image for the rest of it."""
        self._unwritten += last
        with selectors.DefaultSelector() as selector:
            selector.register(_OUT, selectors.EVENT_WRITE)
            while self._unwritten and selector.select(_PARTING_SECONDS):
                self._write_some()

    def _swallow_late_replies(self) -> None:
        """Otherwise they would be typed into the shell that gets the terminal after us."""
        pacer = self._pacer
        self.on_drained = lambda: None
        patience = _PARTING_SECONDS if pacer.host_answers else _MUTE_PARTING_SECONDS
        deadline = time.monotonic() + patience
        while pacer.open_queries and _is_readable(max(0, deadline - time.monotonic())):
            data = os.read(_IN, _READ_BYTES)
            for event in self._decoder.feed(data):
                self._note_reply(event)
            if not data or time.monotonic() > deadline:
                return


def _is_alt_tab(event: HostEvent) -> bool:
    """The Linux console sends this for Shift+Tab."""
    return isinstance(event, Key) and (event.code, event.mods) == (NamedKey.TAB, Mod.ALT)


def host_size() -> tuple[int, int]:
    with suppress(OSError):
        cols, rows = os.get_terminal_size(_OUT)
        return min(cols, LARGEST_SIDE), min(rows, LARGEST_SIDE)
    return 0, 0


def host_cell_size() -> tuple[int, int]:
    with suppress(OSError):
        return WindowSize.of(_OUT).cell
    return 0, 0


def make_watchable() -> None:
    """On macOS neither kqueue nor poll takes /dev/tty. kqueue takes the device behind it."""
    for stream in (_IN, _OUT):
        try:
            with selectors.DefaultSelector() as selector:
                selector.register(stream, selectors.EVENT_READ)
        except OSError:
            device = _open_controlling_terminal()
            os.dup2(device, stream)
            os.close(device)


def _open_controlling_terminal() -> int:
    import psutil  # since `ttyname` would only say /dev/tty

    try:
        return os.open(psutil.Process().terminal() or "", os.O_RDWR | os.O_NOCTTY)
    except OSError as error:
        raise TuiosError(
            f"This system cannot wait on /dev/tty, and its device did not open: {error.strerror}.",
            "Run tuios without redirecting it to /dev/tty.",
        ) from None


def _is_readable(timeout: float) -> bool:
    with selectors.DefaultSelector() as selector:
        try:
            selector.register(_IN, selectors.EVENT_READ)
        except OSError:  # it has hung up, which reading will show
            return True
        return bool(selector.select(timeout))
