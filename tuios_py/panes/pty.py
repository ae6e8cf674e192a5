"""The master side of a PTY on the event loop. Neither direction ever blocks."""

import asyncio
import os
import termios
import time
import tty
from collections.abc import Callable
from contextlib import suppress

from tuios_py.panes.children import foreground_group
from tuios_py.tty_settings import WindowSize

# How long one pane may be parsed before input and the other panes get their turn.
_TURN_SECONDS = 0.0002
_CHUNK = 4096
# Linux hands over 4 KB at a time and macOS 1 KB, so a shorter read means that nothing waits.
_FULL_READ = 1024
# More than any kernel buffers for a PTY.
_DRAIN_CHUNKS = 256
_GATHERED_BYTES, _GATHER_SECONDS = 64 << 10, 0.0003
# How long a reply waits for raw mode, and how often that is looked for.
_RAW_MODE_SECONDS = 1.0
_LOOK_SECONDS = 0.005


class Pty:
    def __init__(
        self, master: int, on_output: Callable[[bytes], None], on_hangup: Callable[[], None]
    ) -> None:
        self._master = master
        self._on_output = on_output
        self._on_hangup = on_hangup
        self._unwritten = bytearray()
        self._held_replies = bytearray()
        self._closed = False
        self._is_paused = False
        # Whether to take several reads at once. An image costs little to parse, and much to read.
        self.gathers = False
        self._loop = asyncio.get_running_loop()
        os.set_blocking(master, False)
        self._loop.add_reader(master, self._read)

    @property
    def backlog(self) -> int:
        """How many bytes the program has yet to take."""
        return len(self._unwritten) + len(self._held_replies)

    @property
    def unwritten(self) -> bytes:
        return bytes(self._unwritten + self._held_replies)

    @property
    def foreground_group(self) -> int | None:
        return None if self._closed else foreground_group(self._master)

    @property
    def reads_lines(self) -> bool:
        """Not so while an editor, or any other program that waits for single keys, is in front."""
        return bool(self._local_flags() & termios.ICANON)

    @property
    def echoes(self) -> bool:
        return bool(self._local_flags() & termios.ECHO)

    @property
    def hides_lines(self) -> bool:
        """Whether whole lines are read without an echo, as a password is."""
        return self._local_flags() & (termios.ICANON | termios.ECHO) == termios.ICANON

    def write(self, data: bytes) -> None:
        if self._closed or not data:
            return
        was_idle = not self._unwritten
        self._unwritten += data
        if was_idle:
            self._write_some()
            if self._unwritten:
                self._loop.add_writer(self._master, self._write_more)

    def reply(self, data: bytes, awaits_raw_mode: bool) -> None:
        """A program may ask first, and then discard its input as it leaves canonical mode."""
        if self._held_replies:
            self._held_replies += data
        elif awaits_raw_mode and self.reads_lines:
            self._held_replies += data
            self._release_replies(self._loop.time() + _RAW_MODE_SECONDS)
        else:
            self.write(data)

    def _release_replies(self, deadline: float) -> None:
        if self.reads_lines and self._loop.time() < deadline:
            self._loop.call_later(_LOOK_SECONDS, self._release_replies, deadline)
        else:
            held, self._held_replies = self._held_replies, bytearray()
            self.write(bytes(held))

    def queue(self, data: bytes) -> None:
        """Write, but not before the next turn of the loop."""
        if data:
            self._unwritten += data
            self._loop.add_writer(self._master, self._write_more)

    def resize(self, size: WindowSize) -> None:
        if not self._closed:
            size.apply(self._master)

    def pause(self, is_paused: bool) -> None:
        """Stop reading, which has the program wait, or go on."""
        if is_paused != self._is_paused and not self._closed:
            self._is_paused = is_paused
            if is_paused:
                self._loop.remove_reader(self._master)
            else:
                self._loop.add_reader(self._master, self._read)

    def drain(self) -> None:
        """Take what a program wrote just before it ended."""
        for _ in range(_DRAIN_CHUNKS):
            if not self._read_chunk():
                return

    def close(self) -> None:
        """Hang up: the kernel sends SIGHUP, as when a terminal's window is closed."""
        if not self._closed:
            self._closed = True
            self._loop.remove_reader(self._master)
            self._loop.remove_writer(self._master)
            self._unwritten.clear()
            os.close(self._master)

    def _local_flags(self) -> int:
        try:
            return 0 if self._closed else int(termios.tcgetattr(self._master)[tty.LFLAG])
        except termios.error:
            return 0

    def _read(self) -> None:
        deadline = time.monotonic() + _TURN_SECONDS
        while self._read_chunk() >= _FULL_READ and time.monotonic() < deadline:
            if self._is_paused:
                return

    def _read_chunk(self) -> int:
        if self._closed:
            return 0
        try:
            chunk = os.read(self._master, _CHUNK)
        except BlockingIOError:
            return 0
        except OSError:
            chunk = b""
        if chunk:
            self._on_output(self._gather(chunk) if self.gathers else chunk)
        else:
            # Nobody has the terminal open any more. Linux says so with EIO.
            self._loop.remove_reader(self._master)
            self._unwritten.clear()
            self._on_hangup()
        return len(chunk)

    def _gather(self, first: bytes) -> bytes:
        chunks, deadline = [first], time.monotonic() + _GATHER_SECONDS
        room = _GATHERED_BYTES
        with suppress(OSError):  # the next read meets it again
            while chunks[-1] and room > 0 and time.monotonic() < deadline:
                chunks.append(os.read(self._master, room))
                room -= len(chunks[-1])
        return b"".join(chunks)

    def _write_some(self) -> None:
        try:
            del self._unwritten[: os.write(self._master, self._unwritten[:_CHUNK])]
        except BlockingIOError:
            pass
        except OSError:
            self._unwritten.clear()

    def _write_more(self) -> None:
        self._write_some()
        if not self._unwritten:
            self._loop.remove_writer(self._master)
