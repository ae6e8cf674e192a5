"""One SSH channel, joined to the `tuios` process that serves it."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from asyncssh import SSHServerChannel, SSHServerSession

from tuios_py.errors import TuiosError
from tuios_py.ssh.pipe import Pipe
from tuios_py.tty_settings import WindowSize, set_control_characters

# The arguments and the environment of the process for a channel's request.
Plan = Callable[[SSHServerChannel[bytes]], tuple[Sequence[str], Mapping[str, str]]]

_PARTING_SECONDS = 3.0
# RFC 4254, section 8.
_MODE_CODES = {
    "INTR": 1, "QUIT": 2, "ERASE": 3, "KILL": 4, "EOF": 5, "EOL": 6, "EOL2": 7, "START": 8,
    "STOP": 9, "SUSP": 10, "DSUSP": 11, "REPRINT": 12, "WERASE": 13, "LNEXT": 14, "STATUS": 17,
    "DISCARD": 18,
}  # fmt: skip


class Channel(SSHServerSession[bytes]):
    """Each direction stops reading while the other end is full."""

    def __init__(self, plan: Plan, running: set[asyncio.Task[None]]) -> None:
        self._plan = plan
        self._running = running
        self._process: asyncio.subprocess.Process | None = None
        self._terminal: int | None = None
        self._input: asyncio.WriteTransport | None = None
        self._output: asyncio.ReadTransport | None = None
        self._errors: asyncio.ReadTransport | None = None
        self._end_reason = ""
        self._early = bytearray()
        self._input_ended = False
        self._over = asyncio.Event()

    def end(self, reason: str) -> None:
        """Ask the process to leave, which lets a frontend restore the client's terminal."""
        self._end_reason = reason
        self._signal(signal.SIGTERM)

    def connection_made(self, chan: SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        try:
            arguments, environment = self._plan(self._channel)
        except TuiosError as error:
            self._refuse(error)
            return
        task = asyncio.create_task(self._run(arguments, environment))
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._input is None:
            self._early += data
            self._channel.pause_reading()
        elif not self._input.is_closing():
            self._input.write(data)

    def eof_received(self) -> bool:
        self._input_ended = True
        if self._input:
            self._input.close()
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._terminal is not None:
            self._set_size(self._terminal)
            self._signal(signal.SIGWINCH)

    def pause_writing(self) -> None:
        if self._output:
            self._output.pause_reading()

    def resume_writing(self) -> None:
        if self._output:
            self._output.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._over.set()

    async def _run(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        try:
            await self._start(arguments, environment)
            await self._over.wait()
        except OSError as error:
            self._refuse(TuiosError(f"Cannot start tuios: {error.strerror}.", "Try again later."))
        except asyncio.CancelledError:
            # The server is stopping, and a frontend has yet to restore the client's terminal.
            self._signal(signal.SIGTERM)
            await _briefly(self._over.wait())
            raise
        finally:
            await self._finish()

    async def _start(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        loop = asyncio.get_running_loop()
        on_terminal = self._channel.get_terminal_type() is not None
        if on_terminal:
            self._terminal, its_input = os.openpty()
            self._set_size(self._terminal)
            set_control_characters(its_input, self._control_characters())
            reading, writing = os.dup(self._terminal), os.dup(self._terminal)
            its_output, its_errors = os.dup(its_input), os.dup(its_input)
        else:
            (its_input, writing), (reading, its_output) = os.pipe(), os.pipe()
            errors, its_errors = os.pipe()
        try:
            if not on_terminal:
                self._errors, _ = await loop.connect_read_pipe(
                    lambda: Pipe(self._write_errors), os.fdopen(errors, "rb", 0)
                )
            self._output, _ = await loop.connect_read_pipe(
                lambda: Pipe(self._write, self._over.set), os.fdopen(reading, "rb", 0)
            )
            self._input, _ = await loop.connect_write_pipe(
                lambda: _Input(self._channel), os.fdopen(writing, "wb", 0)
            )
            self._input.write(self._early)
            if self._input_ended:
                self._input.close()
            self._channel.resume_reading()
            self._process = await asyncio.create_subprocess_exec(
                # -P: a folder named like one of our imports must not be imported in its place.
                *(sys.executable, "-P", "-m", "tuios_py", *arguments),
                env=environment,
                stdin=its_input,
                stdout=its_output,
                stderr=its_errors,
                start_new_session=True,
            )
        finally:
            for end in (its_input, its_output, its_errors):
                os.close(end)

    async def _finish(self) -> None:
        """Hang up, as a closed terminal does. A process that was leaving anyway keeps its code."""
        has_left = self._output is not None and self._output.is_closing()
        for transport in (self._output, self._errors):
            if transport:
                transport.close()
        if self._input and (self._input.get_write_buffer_size() or not self._input.is_closing()):
            self._input.abort()
        if self._terminal is not None:
            os.close(self._terminal)
            self._terminal = None
        if self._process:
            if not has_left:
                self._signal(signal.SIGHUP)
            overdue = asyncio.get_running_loop().call_later(
                _PARTING_SECONDS, self._signal, signal.SIGKILL
            )
            code = await self._process.wait()
            overdue.cancel()
            if self._end_reason:
                self._say(self._end_reason)
            self._channel.exit(code if code >= 0 else 128 - code)
            await _briefly(self._channel.wait_closed())

    def _signal(self, number: int) -> None:
        # Not send_signal, which may reap the process behind asyncio's back.
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, number)

    def _set_size(self, terminal: int) -> None:
        cols, rows, width, height = self._channel.get_terminal_size()
        WindowSize(rows, cols, width, height).apply(terminal)

    def _control_characters(self) -> dict[str, int]:
        modes = self._channel.get_terminal_modes()
        return {name: modes[code] for name, code in _MODE_CODES.items() if code in modes}

    def _refuse(self, error: TuiosError) -> None:
        self._say(str(error))
        self._channel.exit(1)

    def _say(self, text: str) -> None:
        self._write_errors(f"tuios: {text}\r\n".encode())

    def _write(self, data: bytes) -> None:
        with suppress(OSError):  # the channel has just closed, and is about to say so
            self._channel.write(data)

    def _write_errors(self, data: bytes) -> None:
        with suppress(OSError):
            self._channel.write_stderr(data)


async def _briefly(waiting: Awaitable[object]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(waiting, _PARTING_SECONDS)


class _Input(asyncio.BaseProtocol):
    def __init__(self, channel: SSHServerChannel[bytes]) -> None:
        self._channel = channel

    def pause_writing(self) -> None:
        self._channel.pause_reading()

    def resume_writing(self) -> None:
        self._channel.resume_reading()
