"""Posting an alert to ntfy and to a webhook.

The daemon runs this as a program, so that it neither loads nor waits for the network.
"""

import os
import sys
from email.header import Header
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec

from tuios_py.agents.alert import VARIABLE, Alert
from tuios_py.config import paths
from tuios_py.config.files import read_text
from tuios_py.config.notify import Notify, Provider
from tuios_py.errors import TuiosError

_TIMEOUT_SECONDS = 10


class _Redirects(HTTPRedirectHandler):
    """urllib's own would turn the POST into a GET, and report success."""

    def __init__(self, allowed: bool) -> None:
        self._allowed = allowed

    def redirect_request(self, req: Request, *details: Any, **_: Any) -> Request | None:
        url = details[-1]
        if not (self._allowed and url.startswith(("http://", "https://"))):
            return None
        return Request(url, req.data, dict(req.headers))


def deliver(options: Notify, alert: Alert) -> dict[str, str]:
    """For each provider that is set up, why it failed, or ""."""
    ntfy = {"Title": Header(alert.title, "utf-8").encode(maxlinelen=0)}
    ntfy = {"Title": alert.title} if alert.title.isascii() else ntfy
    ntfy |= {"Priority": str(options.ntfy.priority), "Content-Type": "text/plain; charset=utf-8"}
    link = _inbox_link(options.web_url, alert.window_id) if options.web_url else ""
    ntfy |= {"Click": link} if link else {}
    fields = msgspec.to_builtins(alert) | {"url": link}
    posts = {
        "ntfy": (options.ntfy, ntfy, (alert.message or alert.title).encode()),
        "webhook": (
            options.webhook,
            {"Content-Type": "application/json"},
            msgspec.json.encode(fields),
        ),
    }
    return {
        name: _post(provider, headers, body, options.allow_http_redirects)
        for name, (provider, headers, body) in posts.items()
        if provider.url
    }


def _inbox_link(address: str, window: str) -> str:
    """The address may be the link that `tuios web` printed, whose token must not be sent."""
    page = address.partition("#")[0].partition("?")[0].rstrip("/").removesuffix("/inbox")
    return f"{page}/inbox?item={window}" if window else f"{page}/inbox"


def _post(provider: Provider, headers: dict[str, str], body: bytes, may_redirect: bool) -> str:
    """The reason never quotes the address or the token, which are both secrets."""
    try:
        request = Request(provider.url, body, headers)
        if token := _token(provider):
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        build_opener(_Redirects(may_redirect)).open(request, timeout=_TIMEOUT_SECONDS).close()
    except HTTPError as error:
        advice = " Put the new address in the config." if 300 <= error.code < 400 else ""
        return f"the server answered {error.code}.{advice}"
    except (OSError, TuiosError) as error:
        return str(getattr(error, "reason", error))
    except (HTTPException, ValueError):
        return "the url, the token or the server's answer is not valid HTTP."
    return ""


def _token(provider: Provider) -> str:
    if provider.token_file:
        return read_text(paths.expanded(provider.token_file)).strip()
    if provider.token_env and provider.token_env not in os.environ:
        raise TuiosError(f"the variable {provider.token_env} is not set.")
    return os.environ[provider.token_env].strip() if provider.token_env else provider.token


if __name__ == "__main__":
    outcomes = deliver(*msgspec.json.decode(os.environ[VARIABLE], type=tuple[Notify, Alert]))
    sys.exit("; ".join(f"{name}: {why}" for name, why in outcomes.items() if why) or None)
