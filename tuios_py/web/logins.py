"""The requests with which a browser logs in and out, and learns what it may do."""

import logging
import math

import msgspec
from aiohttp import hdrs, web

from tuios_py.commands.verbs.sessions import ListSessions
from tuios_py.web import daemon, tokens
from tuios_py.web.guards import cookie_name, require_login
from tuios_py.web.limits import FailedLogins
from tuios_py.web.service import Service

log = logging.getLogger(__name__)


class Logins:
    def __init__(self, service: Service) -> None:
        self._service, self._site = service, service.site
        self._failures = FailedLogins()

    async def log_in(self, request: web.Request) -> web.Response:
        """The body is the token. It comes from a link's fragment, which no log or preview sees."""
        secret = (await request.read()).decode(errors="replace").strip()
        address = self._address(request)
        if seconds := math.ceil(self._failures.seconds_to_wait(address)):
            raise web.HTTPTooManyRequests(
                text=f"Too many failed logins. Try again in {seconds} seconds.",
                headers={hdrs.RETRY_AFTER: str(seconds)},
            )
        if tokens.is_for_viewers(secret) and self._is_owner(request):
            raise web.HTTPConflict(
                text="That link is a viewer's, and would take this browser's login away. "
                "Open it in a private window."
            )
        if not (made := tokens.log_in(secret)):
            self._failures.note(address)
            log.warning("Refused a login from %r", address)
            raise web.HTTPUnauthorized(text="That token is wrong, used up or too old.")
        log.info("A browser at %r logged in", address)
        return self._with_cookie({"key": made.key}, made.cookie)

    async def describe(self, request: web.Request) -> web.Response:
        """Each page asks this first."""
        service, access = self._service, require_login(request, self._site)
        tokens.note_visit(access)
        running: list[str] | None = None  # for a page that could start a session
        if not (service.only_watches(access) or service.ephemeral) and "start" in request.query:
            await daemon.start()
            rows = (await daemon.call(ListSessions())).sessions
            running = [name for row in rows for name in (row.name, row.label)]
        rights = {
            "running": running,
            "read_only": service.only_watches(access),
            "only_session": access.session,
            "default_session": service.default_session,
            "ephemeral": service.ephemeral,
            "touch": service.touch,
        }
        return self._with_cookie(rights, request.cookies[cookie_name(self._site)])

    async def log_out(self, request: web.Request) -> web.Response:
        tokens.log_out(require_login(request, self._site))
        return self._with_cookie({}, "")

    def _is_owner(self, request: web.Request) -> bool:
        try:
            return not require_login(request, self._site).session
        except web.HTTPUnauthorized:
            return False

    def _with_cookie(self, body: object, cookie: str) -> web.Response:
        response = web.json_response(body=msgspec.json.encode(body))
        response.set_cookie(
            cookie_name(self._site),
            cookie,
            max_age=tokens.LOGIN_SECONDS if cookie else 0,
            path=self._site.url.path,
            secure=self._site.url.scheme == "https",
            httponly=True,
            samesite="Strict",
        )
        return response

    def _address(self, request: web.Request) -> str:
        """A proxy adds its client's address last. Those before it are the client's own word."""
        forwarded = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, []))
        last = forwarded.rpartition(",")[2].strip()[:64] if self._site.is_proxied else ""
        return last or request.remote or ""
