"""The WebSocket of one page."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from tuios_py.protocol import page

MESSAGE_LIMIT = 256 * 1024
_HEARTBEAT_SECONDS = 30
_PARTING_SECONDS = 1
# Our own code, since a proxy or a sleeping browser may close with any of the usual ones.
_LEAVING = 4000
_decoder = msgspec.json.Decoder(page.FromPage)


class PageSocket:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        self.response = web.WebSocketResponse(
            protocols=["tuios"], max_msg_size=MESSAGE_LIMIT, heartbeat=_HEARTBEAT_SECONDS
        )
        self.was_left = False  # the tab was closed, or went to another page
        self._is_ending = False
        self._posted: dict[type, page.Message] = {}
        self._posting: asyncio.Task[None] | None = None

    @property
    def is_open(self) -> bool:
        return not (self._is_ending or self.response.closed)

    async def receive(self) -> page.FromPage | None:
        """None at the end. A message that is not ours is the end too."""
        message = await self.response.receive()
        if message.type is WSMsgType.CLOSE:
            self.was_left = message.data == _LEAVING
        if message.type is not WSMsgType.TEXT or self._is_ending:
            return None
        try:
            decoded: page.FromPage = _decoder.decode(message.data)
        except (ValueError, RecursionError):
            await self.close("The server could not read this page. Load it again.")
            return None
        return decoded

    def post(self, message: page.Message) -> None:
        """Without waiting. While the link is full, only the latest of each kind is kept."""
        self._posted[type(message)] = message
        self._posting = self._posting or asyncio.create_task(self._send_posted())

    async def send(self, json: bytes) -> None:
        with suppress(OSError):  # the reading side is about to notice
            await self.response.send_frame(json, WSMsgType.TEXT)

    async def close(self, farewell: str = "") -> None:
        """Without a farewell the page reconnects. No more of its messages count from now on."""
        self._is_ending = True
        try:
            async with asyncio.timeout(_PARTING_SECONDS):
                if farewell:
                    await self.send(msgspec.json.encode(page.End(farewell)))
                await self.response.close(code=WSCloseCode.GOING_AWAY)
        except TimeoutError:
            self.abort()

    def abort(self) -> None:
        self._is_ending = True
        if transport := self._request.transport:
            transport.abort()

    async def _send_posted(self) -> None:
        while self._posted:
            await self.send(msgspec.json.encode(self._posted.pop(next(iter(self._posted)))))
        self._posting = None
