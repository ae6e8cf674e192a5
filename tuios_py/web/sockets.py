"""The open WebSockets: letting them in, serving them, and ending those whose login is gone."""

import asyncio
from contextlib import ExitStack

from aiohttp import web

from tuios_py.errors import TuiosError
from tuios_py.protocol import page
from tuios_py.web import tokens
from tuios_py.web.guards import require_login
from tuios_py.web.limits import PlainConnections
from tuios_py.web.overview import Overview, Sessions
from tuios_py.web.page_socket import PageSocket
from tuios_py.web.service import Service
from tuios_py.web.tabs import Tabs
from tuios_py.web.tokens import Access

_RECHECK_SECONDS = 1
_REVOKED = "This browser was logged out, or its token was revoked."


class Sockets:
    def __init__(self, service: Service, connections: PlainConnections) -> None:
        self._service, self._connections = service, connections
        self._tabs, self._overview = Tabs(service), Overview()
        self._open: dict[PageSocket, tuple[Access, str]] = {}  # with its tab
        self._rechecking: asyncio.Task[None] | None = None

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        """A page that starts with `Hello` gets a session. Every page gets the overview."""
        access, socket = require_login(request, self._service.site), PageSocket(request)
        await socket.response.prepare(request)
        if first := await socket.receive():
            hello = first if isinstance(first, page.Hello) else None
            try:
                self._admit(socket, access, hello.tab if hello else "")
                self._connections.spare(request.protocol)
                await self._serve(socket, access, hello)
            except TuiosError as error:
                await socket.close(str(error))
            finally:
                self._open.pop(socket, None)
        return socket.response

    async def stop(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self._open))
        await self._tabs.stop()

    def _admit(self, socket: PageSocket, access: Access, tab: str) -> None:
        """Viewers are counted apart, so that they cannot keep the owner out."""
        if access.login not in tokens.logged_in():
            raise TuiosError(_REVOKED)
        others = [
            other
            for each, (other, its_tab) in self._open.items()
            if bool(other.session) == bool(access.session)
            and each.is_open
            and not (tab and (other, its_tab) == (access, tab))  # its own link, which it replaces
        ]
        if 0 < (most := self._service.max_connections) <= len(others):
            raise TuiosError(
                f"The server takes no more than {most} at once.",
                "Close another tab, or raise --max-connections.",
            )
        self._open[socket] = access, tab
        self._rechecking = self._rechecking or asyncio.create_task(self._end_revoked())

    async def _serve(self, socket: PageSocket, access: Access, hello: page.Hello | None) -> None:
        def tell(sessions: Sessions) -> None:
            socket.post(sessions.only(access.session) if access.session else sessions)

        tab = self._tabs.find(access, hello) if hello else None
        with ExitStack() as stack:
            if not self._service.ephemeral:
                stack.enter_context(self._overview.telling(tell))
            if tab and hello:
                await tab.serve(socket, hello)
                return
            socket.post(page.Received(0))
            while await socket.receive():
                socket.post(page.Received(0))

    async def _end_revoked(self) -> None:
        """Polled, since `tuios web token revoke` is another process and only writes the file."""
        while self._open:
            await asyncio.sleep(_RECHECK_SECONDS)
            try:
                valid = tokens.logged_in()
            except TuiosError:
                valid = set()
            revoked = [s for s, (access, _) in self._open.items() if access.login not in valid]
            self._tabs.stop_all_but(valid)
            await asyncio.gather(*(socket.close(_REVOKED) for socket in revoked))
        self._rechecking = None
