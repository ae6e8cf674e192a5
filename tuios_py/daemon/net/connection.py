"""One peer on the socket, speaking JSON lines until it asks to attach."""

import asyncio
import os
from typing import cast

from tuios_py.commands.envelope import LINE_LIMIT, ErrorCode, Hint, Reply, VerbError
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.net.attached import AttachedConnection
from tuios_py.daemon.net.dispatch import answer, encode, refusal
from tuios_py.daemon.net.peer import Peer
from tuios_py.daemon.net.subscriber import Subscriber

# How long the requests of a peer that has gone may take. A wait that nobody hears ends then.
_GRACE_SECONDS = 0.5
_PROBE_SECONDS = 2.0
_TOO_LONG = VerbError(
    ErrorCode.INVALID_REQUEST,
    f"A request may take at most {LINE_LIMIT >> 20} MiB.",
    Hint(detail="Send one JSON object a line, and split long text over several requests."),
)


class Connection(asyncio.Protocol):
    """Answers one line at a time, and reads no further ahead than that line.

    So a peer that floods us or never reads costs a bounded amount of memory and of each turn.
    """

    def __init__(self, daemon: Services) -> None:
        self._caller = Peer(daemon)
        self._buffer = bytearray()
        self._ended = False
        self._arrived = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._subscriber = self._caller.subscriber = Subscriber(self._transport)
        self._loop = asyncio.get_running_loop()
        self._task = asyncio.create_task(self._serve())

    def connection_lost(self, exc: Exception | None) -> None:
        self._subscriber.unsubscribe()
        self._subscriber.resume()
        self._ended = True
        self._arrived.set()
        if not self._task.done():
            self._loop.call_later(_GRACE_SECONDS, self._task.cancel)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if len(self._buffer) > LINE_LIMIT:
            self._transport.pause_reading()
        self._arrived.set()

    def eof_received(self) -> bool:
        self._ended = True
        self._arrived.set()
        self._probe()
        return True  # `echo ... | nc -U` still wants its replies

    def pause_writing(self) -> None:
        self._subscriber.pause()

    def resume_writing(self) -> None:
        self._subscriber.resume()

    def _probe(self) -> None:
        """A peer that writes no more may still read. Only a write of ours can tell."""
        if self._transport.is_closing():
            return
        try:
            os.write(self._transport.get_extra_info("socket").fileno(), b"")
        except ConnectionError:
            self._transport.abort()
            return
        except BlockingIOError:
            pass
        self._loop.call_later(_PROBE_SECONDS, self._probe)

    async def _serve(self) -> None:
        while (line := await self._next_line()) is not None:
            if line.strip():
                reply = answer(line, self._caller)
                self._subscriber.write(encode(reply if isinstance(reply, Reply) else await reply))
            if self._caller.handed_over:
                os._exit(0)
            if client := self._caller.client:
                self._subscriber.unsubscribe()
                self._caller.subscriber = None
                if self._transport.is_closing():
                    client.input_log.close()
                    return
                AttachedConnection(self._transport, client, self._caller, bytes(self._buffer))
                return
            await self._subscriber.writable.wait()
            await asyncio.sleep(0)
        if not self._subscriber.is_subscribed:
            self._transport.close()

    async def _next_line(self) -> bytes | None:
        """None at the end. A line that is too long is refused, and skipped as it streams."""
        buffer = self._buffer
        searched = 0
        skipping = False
        while (end := buffer.find(b"\n", searched)) < 0 and not self._ended:
            if len(buffer) > LINE_LIMIT and not skipping:
                self._subscriber.write(encode(refusal(None, _TOO_LONG)))
                skipping = True
            if skipping:
                buffer.clear()
            searched = len(buffer)
            self._arrived.clear()
            self._transport.resume_reading()
            await self._arrived.wait()
        if not buffer:
            return None
        end = len(buffer) if end < 0 else end
        line = bytes(buffer[:end])
        del buffer[: end + 1]
        if len(line) > LINE_LIMIT and not skipping:
            self._subscriber.write(encode(refusal(None, _TOO_LONG)))
            skipping = True
        return b"" if skipping else line
