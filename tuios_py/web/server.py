"""Puts the routes together, and serves them until told to stop."""

import asyncio
import logging
import signal
import socket
import ssl
from collections.abc import Callable, Sequence
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError

from tuios_py.web import guards, inbox
from tuios_py.web.files import Files
from tuios_py.web.limits import PlainConnections
from tuios_py.web.logins import Logins
from tuios_py.web.service import Service
from tuios_py.web.sockets import Sockets

REQUEST_LIMIT = 64 * 1024
_HANDSHAKE_SECONDS = 10
_PARTING_SECONDS = 1


async def serve(
    service: Service,
    listeners: Sequence[socket.socket],
    tls: ssl.SSLContext | None,
    on_ready: Callable[[], None],
) -> None:
    """Until SIGINT, SIGTERM or SIGHUP. The sessions live on."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            loop.add_signal_handler(number, stop.set)
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    connections = PlainConnections()
    sockets = Sockets(service, connections)
    runner = web.AppRunner(
        _application(service, connections, sockets),
        access_log=None,
        shutdown_timeout=_PARTING_SECONDS,
        auto_decompress=False,
    )
    await runner.setup()
    new_handler = runner.server
    assert new_handler
    servers = [
        await loop.create_server(
            lambda: connections.watch(new_handler()),
            sock=listener,
            ssl=tls,
            ssl_handshake_timeout=_HANDSHAKE_SECONDS if tls else None,
        )
        for listener in listeners
    ]
    on_ready()
    await stop.wait()
    for server in servers:
        server.close()
    await sockets.stop()
    await runner.cleanup()


def _application(
    service: Service, connections: PlainConnections, sockets: Sockets
) -> web.Application:
    app = web.Application(
        middlewares=[guards.checking(service.site, connections)], client_max_size=REQUEST_LIMIT
    )
    app.on_response_prepare.append(guards.add_headers)
    files, logins = Files(service), Logins(service)
    # No session's name has a slash, so nothing under -/ is one. A proxy may cut its path off.
    for base in {service.site.url.path, "/"}:
        app.add_routes(
            [
                web.post(f"{base}-/login", logins.log_in),
                web.post(f"{base}-/logout", logins.log_out),
                web.post(f"{base}-/me", logins.describe),
                web.post(f"{base}-/verb/{{verb}}", partial(inbox.run_verb, service)),
                web.get(f"{base}-/socket", sockets.serve),
                web.get(f"{base}-/{{name}}", files.file),
            ]
        )
    app.router.add_get("/{path:.*}", files.page)
    return app


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A malformed request or a lost link is not, and a stranger must not fill the log with them."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | ConnectionError)
