"""The page and its files. They are the same for everybody, and say nothing of any session."""

from functools import cached_property
from hashlib import sha256
from importlib.resources import files

from aiohttp import hdrs, web

from tuios_py.config.watch import WatchedSettings
from tuios_py.web import tokens
from tuios_py.web.guards import cookie_name
from tuios_py.web.service import Service

_TYPES = {
    "css": "text/css",
    "js": "text/javascript",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webmanifest": "application/manifest+json",
}


class Files:
    def __init__(self, service: Service) -> None:
        self._service = service
        # Read now, so that an upgrade does not put new scripts in front of an old server.
        static = files("tuios_py.web").joinpath("static").iterdir()
        self._files = {each.name: each.read_bytes() for each in static if each.is_file()}

    async def page(self, request: web.Request) -> web.Response:
        """One for every path, whether or not a proxy has cut its own part off. A script routes."""
        site = self._service.site
        is_known = tokens.knows_cookie(request.cookies.get(cookie_name(site), ""))
        html = self._files["index.html"].replace(b'href="/"', b'href="%s"' % site.url.path.encode())
        return web.Response(body=html, status=200 if is_known else 401, content_type="text/html")

    async def file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        body = self._theme() if name == "theme.css" else self._files.get(name)
        if body is None or not (kind := _TYPES.get(name.rpartition(".")[2])):
            raise web.HTTPNotFound
        tag = sha256(body).hexdigest()[:16]
        headers = {hdrs.CACHE_CONTROL: "no-cache", hdrs.ETAG: f'"{tag}"'}
        if any(each.value == tag for each in request.if_none_match or ()):
            raise web.HTTPNotModified(headers=headers)
        response = web.Response(body=body, content_type=kind, headers=headers)
        response.enable_compression()
        return response

    @cached_property
    def _settings(self) -> WatchedSettings:
        return WatchedSettings(self._service.overrides)

    def _theme(self) -> bytes:
        self._settings.refresh()
        theme = self._settings.current.theme
        variables = theme.css_variables() if theme else {}
        return f":root {{{''.join(f'{k}: {v};' for k, v in variables.items())}}}".encode()
