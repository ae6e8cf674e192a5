"""One run of `ssh`, as a byte stream."""

import asyncio
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

from tuios_py.ssh.bridge import HEARTBEAT, READY
from tuios_py.ssh.invocation import Invocation
from tuios_py.ssh.pipe import Pipe
from tuios_py.timers import Timer
from tuios_py.wording import printable

_KEPT_LINES = 100
_LONGEST_LINE = 4096
_SHOW_AFTER_SECONDS = 1
_PARTING_SECONDS = 0.5


class Transport:
    """ssh runs in a session of its own, so neither it nor a ProxyCommand can open the terminal."""

    def __init__(self, invocation: Invocation, is_shown: bool) -> None:
        """If `is_shown`, a banner or a warning that comes during the login is passed on."""
        self.fell_silent = False
        self._invocation, self._is_shown = invocation, is_shown
        self._loop = asyncio.get_running_loop()
        self._reader = asyncio.StreamReader()
        self._process: subprocess.Popen[bytes] | None = None
        self._pipes: list[asyncio.ReadTransport] = []
        self._input: asyncio.WriteTransport | None = None
        self._is_ready = self._has_heartbeat = self._is_closed = False
        self._watchdog = Timer()
        self._lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self._unshown: deque[str] = deque(maxlen=_KEPT_LINES)
        self._partial_line = b""
        self._errors_ended = asyncio.Event()

    @property
    def said(self) -> list[str]:
        """The last lines of ssh and of the remote command. They are not fit to print."""
        return list(self._lines)

    async def start(self, environment: Mapping[str, str], avoids_master: bool) -> None:
        # Not asyncio's subprocesses, which cannot be ended and reaped without the event loop.
        process = self._process = subprocess.Popen(
            self._invocation.argv(avoids_master),
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        output = Pipe(self._take_output, self._reader.feed_eof)
        pipe, _ = await self._loop.connect_read_pipe(lambda: output, process.stdout)
        self._reader.set_transport(pipe)
        self._pipes.append(pipe)
        errors = Pipe(self._take_errors, self._errors_ended.set)
        pipe, _ = await self._loop.connect_read_pipe(lambda: errors, process.stderr)
        self._pipes.append(pipe)
        self._input, _ = await self._loop.connect_write_pipe(asyncio.Protocol, process.stdin)

    async def wait_for_bridge(self) -> bool:
        """False if the output ends first."""
        while not self._reader.at_eof():
            with suppress(ValueError):  # a start-up file has printed a very long line
                if await self._reader.readline() == READY.lstrip():
                    self.show_messages()
                    self._is_shown, self._is_ready = False, True
                    self._reset_watchdog()
                    return True
        return False

    async def wait_for_exit(self) -> int:
        assert self._process
        self._is_shown = False
        status = await asyncio.to_thread(self._process.wait)
        # A ProxyCommand may keep the pipe open.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._errors_ended.wait(), _PARTING_SECONDS)
        self._take_errors(b"\n")
        return status

    def show_messages(self) -> None:
        while self._is_shown and self._unshown:
            print(printable(self._unshown.popleft().expandtabs(), ""), file=sys.stderr)

    async def read(self, n: int) -> bytes:
        return await self._reader.read(n)

    async def readline(self) -> bytes:
        return await self._reader.readline()

    def write(self, data: bytes) -> None:
        if self._input and not self._input.is_closing():
            self._input.write(data)

    def close(self) -> None:
        """Returns when ssh is gone."""
        if self._is_closed:
            return
        self._is_closed, self._is_shown = True, False
        self._watchdog.cancel()
        if self._process:
            self._end(self._process)
        for pipe in self._pipes:
            pipe.close()
        if self._input and not self._input.is_closing():
            self._input.abort()

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        # A ProxyCommand is in ssh's process group, and a master that persists still needs it.
        spares_proxy = self._invocation.may_leave_master and self._is_ready
        kill = os.kill if spares_proxy else os.killpg
        for number in (signal.SIGTERM, signal.SIGKILL):
            # macOS gives EPERM for a group of zombies.
            with suppress(ProcessLookupError, PermissionError):
                kill(process.pid, number)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_PARTING_SECONDS)
                return

    def _take_output(self, data: bytes) -> None:
        self._reader.feed_data(data)
        self._reset_watchdog()

    def _take_errors(self, data: bytes) -> None:
        self._has_heartbeat |= HEARTBEAT in data
        self._reset_watchdog()
        *lines, rest = (self._partial_line + data.replace(HEARTBEAT, b"")).split(b"\n")
        self._partial_line = rest[:_LONGEST_LINE]
        for line in lines:
            if text := line[:_LONGEST_LINE].decode(errors="replace").rstrip():
                self._lines.append(text)
                self._unshown.append(text)
        if self._is_shown and lines:
            # Not at once: if these are ssh's last words, our own message says it better.
            self._loop.call_later(_SHOW_AFTER_SECONDS, self.show_messages)

    def _reset_watchdog(self) -> None:
        self._watchdog.cancel()
        seconds = self._invocation.longest_silence
        # A start-up file there may have sent standard error, and so the heartbeat, elsewhere.
        if seconds and self._is_ready and self._has_heartbeat:
            self._watchdog.start(seconds, self._give_up)

    def _give_up(self) -> None:
        self.fell_silent = True
        self.close()
