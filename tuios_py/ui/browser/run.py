"""The life of a page's frontend, which talks to `tuios web` on standard input and output."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from tuios_py.commands.verbs.clients import PasteClipboard
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config.sidebar import Choices
from tuios_py.config.watch import WatchedSettings
from tuios_py.errors import TuiosError
from tuios_py.protocol import page
from tuios_py.protocol.attach import Attach, How
from tuios_py.protocol.frames import Goodbye
from tuios_py.ui import run
from tuios_py.ui.browser.display import PageDisplay
from tuios_py.ui.browser.host import PageHost
from tuios_py.ui.browser.router import PageRouter
from tuios_py.ui.core.frontend import Frontend, handle
from tuios_py.ui.drawing.state import viewport_of
from tuios_py.ui.link.link import Dial, Link, OtherVersion

_PARTING_SECONDS = 2


def serve_page(dial_for: Callable[[page.Start], Dial], origin: Origin) -> None:
    asyncio.run(_serve(dial_for, origin))


@handle.register
def paste_clipboard(verb: PasteClipboard, frontend: Frontend) -> None:
    """In place of the usual handler, which would read the server's clipboard."""
    assert isinstance(frontend.host, PageHost)
    frontend.host.send(page.AskPaste())


async def _serve(dial_for: Callable[[page.Start], Dial], origin: Origin) -> None:
    reader, writer = await _take_pipes()
    if (first := await page.read(reader)) is None:
        return
    start = msgspec.json.decode(first, type=page.Start)
    host = PageHost(writer.transport, start.hello.size)
    try:
        with run.explaining_failures():
            farewell = (await _show(start, dial_for(start), origin, host, reader)).text
    except TuiosError as error:
        farewell = str(error)
    if farewell:
        host.send(page.End(farewell))
    writer.transport.set_write_buffer_limits(0)
    with suppress(OSError):
        await asyncio.wait_for(writer.drain(), _PARTING_SECONDS)


async def _show(
    start: page.Start, dial: Dial, origin: Origin, host: PageHost, pipe: asyncio.StreamReader
) -> Goodbye:
    hello, settings = start.hello, WatchedSettings(origin.overrides)
    config, (cols, rows) = settings.current.config, host.size
    sidebar_cols = Choices.load().columns(config.appearance.sidebar, cols)
    viewport = viewport_of(config, cols, rows, host.cell_size, sidebar_cols)
    how: How = "create" if hello.create else "attach"
    request = Attach(
        session=hello.session,
        how=how,
        origin=origin,
        viewport=replace(viewport, is_phone=host.is_phone),
        read_only=start.read_only,
    )
    link = Link(dial, request)
    await link.attach()
    frontend = Frontend(link, settings, host, PageDisplay(host))
    try:
        return await run.show(frontend, partial(PageRouter, pipe=pipe, window=hello.window))
    except OtherVersion:
        return Goodbye("")  # the page reconnects, and gets a frontend of the installed version


async def _take_pipes() -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Moved off the standard descriptors, so that no stray print or child can garble them."""
    loop = asyncio.get_running_loop()
    reading, writing = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    reader = asyncio.StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), reading)
    transport, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), writing
    )
    return reader, asyncio.StreamWriter(transport, protocol, None, loop)
