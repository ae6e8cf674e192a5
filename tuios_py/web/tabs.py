"""A browser's tab, and the frontend process that serves it. Both outlast a lost link."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from subprocess import PIPE

from tuios_py.errors import TuiosError
from tuios_py.protocol import page
from tuios_py.protocol.attach import not_for_viewers
from tuios_py.timers import Timer
from tuios_py.web.page_socket import PageSocket
from tuios_py.web.service import Service
from tuios_py.web.tokens import Access

LINGER_SECONDS = 300.0
# Its session ends with its frontend, so it must outlast a night's sleep.
_EPHEMERAL_LINGER_SECONDS = 24 * 3600.0
_PARTING_SECONDS = 3.0
_MOST_RECORDS = 1024
# These describe the terminal that the server was started in.
_NOT_INHERITED = {"SSH_TTY", "TUIOS_PANE_ID", "TUIOS_WINDOW_ID", "TUIOS_SESSION", "TMUX"}
_FAILED = "This tab's frontend failed. The session is unharmed."


class Tab:
    def __init__(self, service: Service, access: Access, received: int) -> None:
        self._service, self.access = service, access
        self._id = os.urandom(8).hex()
        self._received = received
        self.socket: PageSocket | None = None
        self._process: asyncio.subprocess.Process | None = None
        self.running: set[asyncio.Task[None]] = set()
        self._lingering = Timer()
        self._joining = asyncio.Lock()

    @property
    def is_lingering(self) -> bool:
        return self._process is not None and self.socket is None

    async def serve(self, socket: PageSocket, hello: page.Hello) -> None:
        """Until this link ends, or the page makes another."""
        try:
            async with self._joining:
                await self._join(socket, hello)
            while (message := await socket.receive()) and self.socket is socket and self._process:
                await self._take(message, socket)
        finally:
            if self.socket is socket:
                self.socket = None
                self._tell(page.Presence(visible=False, focused=False))
                self._linger(socket.was_left)

    def stop(self) -> None:
        """The frontend works off the input that it has, and leaves."""
        self._lingering.cancel()
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            asyncio.get_running_loop().call_later(_PARTING_SECONDS, _kill, process)

    async def _join(self, socket: PageSocket, hello: page.Hello) -> None:
        self._lingering.cancel()
        # A link that fell silent may yet deliver what is about to be sent again.
        if self.socket:
            self.socket.abort()
        self.socket = socket
        socket.post(page.Welcome(self._id, self._received))
        if self._process:
            self._tell(hello)
            return
        try:
            self._process = await asyncio.create_subprocess_exec(
                # -P: a folder named like one of our imports must not be imported in its place.
                *(sys.executable, "-P", "-m", "tuios_py", *self._service.flags, "web", "frontend"),
                env={name: os.environ[name] for name in os.environ.keys() - _NOT_INHERITED},
                stdin=PIPE,
                stdout=PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise TuiosError(f"Cannot start tuios: {error.strerror}.", "Try again later.") from None
        service = self._service
        self._tell(page.Start(hello, service.only_watches(self.access), service.ephemeral))
        self.running.add(task := asyncio.create_task(self._relay(self._process)))
        task.add_done_callback(self.running.discard)

    async def _take(self, message: page.FromPage, socket: PageSocket) -> None:
        if not isinstance(message, page.Ping | page.Hello):
            self._tell(message)
        self._received += isinstance(message, page.Input)
        if isinstance(message, page.Input | page.Ping):
            socket.post(page.Received(self._received))
        if self._process and self._process.stdin:
            with suppress(OSError):
                await self._process.stdin.drain()

    def _tell(self, message: page.Message) -> None:
        if self._process and (pipe := self._process.stdin) and not pipe.is_closing():
            pipe.write(page.pack(message))

    async def _relay(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout
        while (data := await page.read(process.stdout)) is not None:
            if self.socket and process is self._process:
                await self.socket.send(data)
        has_failed = await process.wait() != 0
        if process is self._process:
            self._process = None
            if self.socket:
                await self.socket.close(_FAILED if has_failed else "")

    def _linger(self, was_left: bool) -> None:
        seconds = _EPHEMERAL_LINGER_SECONDS if self._service.ephemeral else LINGER_SECONDS
        self._lingering.start(0 if was_left else seconds, self.stop)


class Tabs:
    """A tab's record stays after its frontend has gone, since it says which keys had arrived."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._tabs: dict[tuple[str, str], Tab] = {}  # the one that connected last comes last

    def find(self, access: Access, hello: page.Hello) -> Tab:
        if access.session and (self._service.ephemeral or hello.session != access.session):
            raise not_for_viewers(hello.session)
        key = access.login, hello.tab
        tab = self._tabs.get(key) or Tab(self._service, access, hello.confirmed)
        self._make_room(tab)
        self._tabs.pop(key, None)
        self._tabs[key] = tab
        return tab

    def stop_all_but(self, logins: set[str]) -> None:
        for tab in self._tabs.values():
            if tab.access.login not in logins:
                tab.stop()

    async def stop(self) -> None:
        self.stop_all_but(set())
        await asyncio.gather(*(task for tab in self._tabs.values() for task in tab.running))

    def _make_room(self, newcomer: Tab) -> None:
        """Frontends whose pages are away count against the limit too, and the oldest gives way."""
        most, is_viewer = self._service.max_connections, bool(newcomer.access.session)
        others = (tab for tab in self._tabs.values() if tab is not newcomer)
        alike = [tab for tab in others if bool(tab.access.session) == is_viewer]
        # Those that are still leaving, as when tabs come and go faster than processes do.
        if 0 < 2 * most <= sum(len(tab.running) for tab in (newcomer, *alike)):
            raise TuiosError("Too many tabs were opened just now.", "Try again in a moment.")
        lingering = [tab for tab in alike if tab.is_lingering]
        in_use = len(lingering) + sum(tab.socket is not None for tab in alike)
        if lingering and 0 < most <= in_use:
            lingering[0].stop()
        if len(self._tabs) >= _MOST_RECORDS:
            idle = [key for key, tab in self._tabs.items() if not (tab.socket or tab.running)]
            for key in idle[:1]:
                del self._tabs[key]


def _kill(process: asyncio.subprocess.Process) -> None:
    # Not `process.kill`, which may reap it behind asyncio's back.
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.kill(process.pid, signal.SIGKILL)
