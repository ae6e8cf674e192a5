"""The checks that every request passes, and the headers that every answer has."""

from collections.abc import Awaitable, Callable

from aiohttp import hdrs, web
from aiohttp.typedefs import Middleware

from tuios_py.errors import TuiosError
from tuios_py.web import tokens
from tuios_py.web.limits import PlainConnections
from tuios_py.web.site import Site
from tuios_py.web.tokens import Access

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Server": "tuios",
}

Next = Callable[[web.Request], Awaitable[web.StreamResponse]]


def checking(site: Site, connections: PlainConnections) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Next) -> web.StreamResponse:
        connections.watch(request.protocol)
        host, origin = request.headers.get(hdrs.HOST, ""), request.headers.get(hdrs.ORIGIN)
        if not site.has_host(host):
            raise web.HTTPMisdirectedRequest(
                text="This server does not go by that name. If it should, add --allow-host."
            )
        only_reads = request.method in ("GET", "HEAD") and hdrs.UPGRADE not in request.headers
        if not ((origin is None and only_reads) or site.has_origin(origin or "", host)):
            raise web.HTTPForbidden(
                text="That came from another site. If it is a proxy's, add --behind-proxy."
            )
        try:
            return await handler(request)
        except TuiosError as error:
            raise web.HTTPConflict(text=str(error)) from None

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault(hdrs.CACHE_CONTROL, "no-store")


def cookie_name(site: Site) -> str:
    """Cookies know no ports, and two servers on one host must not log each other out."""
    return f"tuios-{site.url.port}"


def require_login(request: web.Request, site: Site) -> Access:
    """A WebSocket can set no header of its own, so its key comes as a second protocol."""
    offered = request.headers.get(hdrs.SEC_WEBSOCKET_PROTOCOL, "").rpartition(",")[2].strip()
    key = request.headers.get("Tuios-Key", offered)
    given = tokens.Secrets(request.cookies.get(cookie_name(site), ""), key)
    if access := tokens.access_of(given):
        return access
    raise web.HTTPUnauthorized(text="This browser is not logged in.")
