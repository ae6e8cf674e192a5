"""The threads that read and write a program's PTY in the background, and wait for its exit."""

import contextlib
import os
import subprocess
import threading
import time
from collections.abc import Callable
from selectors import EVENT_READ, EVENT_WRITE

from tuios_py.harness.emulators import Emulator
from tuios_py.harness.polling import Selector, any_readable
from tuios_py.harness.process import ExitStatus
from tuios_py.harness.transcript import Transcript

_READ_SIZE = 1 << 16
# Linux hands over 4 KB at a time and macOS 1 KB, so a shorter read means that nothing waits.
_FULL_READ = 1024
# More than the kernel buffers. Without a limit, a child that keeps writing would hide the exit.
_MOST_READ_AFTER_EXIT = 1 << 18
# The most bytes of replies that are queued for a program that sends queries and never reads.
_UNREAD_ANSWERS = 1 << 20


class Pump:
    """Moves output to the emulator, and answers and input to the program.

    `changed` guards all state here and in the emulator, and is notified after every step.
    """

    def __init__(
        self,
        master: int,
        process: subprocess.Popen[bytes],
        emulator: Emulator,
        transcript: Transcript,
        on_output: Callable[[bytes], object] | None,
    ) -> None:
        self.changed = threading.Condition()
        self.transcript = transcript
        self.unsent = bytearray()
        self.written = 0
        self.last_output = time.perf_counter()
        self.status: ExitStatus | None = None
        self.fault: Exception | None = None
        self._master, self._process, self._emulator = master, process, emulator
        self._on_output = on_output
        self._paused = self._stopped = False
        self._wakeups, self._waker = os.pipe()
        os.set_blocking(self._waker, False)
        self._mover = threading.Thread(target=self._move, daemon=True)
        self._reaper = threading.Thread(target=self._reap, daemon=True)
        self._mover.start()
        self._reaper.start()

    def write(self, data: bytes) -> None:
        """Send what the kernel takes now, and queue the rest. The caller holds the lock."""
        self.unsent += data
        self._flush()
        if self.unsent:
            self._wake()

    def is_behind(self) -> bool:
        """Whether output waits that will be read as soon as the caller lets go of the lock."""
        return not (self._paused or self._stopped) and any_readable([self._master], 0)

    def pause(self, paused: bool) -> None:
        with self.changed:
            self._paused = paused
            if not self._stopped:
                self._wake()

    def stop(self) -> None:
        """Stop reading and writing the PTY. The program's exit is still noticed."""
        with self.changed:
            self._stopped = True
            self._wake()
        self._mover.join()
        os.close(self._wakeups)
        os.close(self._waker)

    def join(self) -> None:
        self._reaper.join(5)

    def _wake(self) -> None:
        with contextlib.suppress(BlockingIOError):
            os.write(self._waker, b".")

    def _move(self) -> None:
        while not self._stopped:
            with Selector() as selector:
                selector.register(self._wakeups, EVENT_READ)
                events = (0 if self._paused else EVENT_READ) | (EVENT_WRITE if self.unsent else 0)
                if events:
                    selector.register(self._master, events)
                if any(key.fd == self._wakeups for key, _ in selector.select()):
                    os.read(self._wakeups, 4096)
            with self.changed:
                if not self._paused:
                    self._read()
                self._flush()
                self.changed.notify_all()

    def _reap(self) -> None:
        status = ExitStatus.from_returncode(self._process.wait())
        with self.changed:
            # Whoever sees the exit must also see all that the program wrote before it.
            enough = self.transcript.total + _MOST_READ_AFTER_EXIT
            while not self._stopped and self.transcript.total < enough and self._read():
                pass
            self.status = status
            self.changed.notify_all()

    def _read(self) -> bool:
        try:
            data = _read_waiting(self._master)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            # macOS revokes a terminal when its session ends; it would stay readable for ever.
            self._paused = True
            return False
        self.last_output = time.perf_counter()
        self.transcript.append(data)
        try:
            answers = self._emulator.feed(data)
            if self._on_output:
                self._on_output(data)
        except Exception as error:  # raised by the next wait, in the test's own thread
            self.fault = error
        else:
            if len(self.unsent) < _UNREAD_ANSWERS:
                self.unsent += answers
        return True

    def _flush(self) -> None:
        if self.unsent:
            with contextlib.suppress(OSError):
                count = os.write(self._master, self.unsent)
                del self.unsent[:count]
                self.written += count


def _read_waiting(master: int) -> bytes:
    """Several reads at once, since waking a test for each would hold a flood to 30 MB/s."""
    data = last = os.read(master, _READ_SIZE)
    with contextlib.suppress(OSError):  # the next call meets it again
        while len(last) >= _FULL_READ and len(data) < _READ_SIZE:
            data += (last := os.read(master, _READ_SIZE))
    return data
