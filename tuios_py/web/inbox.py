"""The requests of the inbox page. Each is one of the daemon's verbs, and needs no frontend."""

from typing import Any

import msgspec
from aiohttp import web

from tuios_py.commands.verb import Trait, Verb
from tuios_py.commands.verbs.inbox import AnswerAgent, DismissAgent, ListInbox
from tuios_py.web import daemon
from tuios_py.web.guards import require_login
from tuios_py.web.service import Service

_VERBS: dict[str, type[Verb[Any]]] = {
    each.verb: each for each in (ListInbox, AnswerAgent, DismissAgent)
}


async def run_verb(service: Service, request: web.Request) -> web.Response:
    """The body is the verb's parameters."""
    access = require_login(request, service.site)
    if not (kind := _VERBS.get(request.match_info["verb"])):
        raise web.HTTPNotFound
    is_beyond_rights = access.session or (service.read_only and Trait.QUERY not in kind.traits)
    if is_beyond_rights or service.ephemeral:
        raise web.HTTPForbidden(text="This browser may not do that.")
    try:
        verb = msgspec.json.decode(await request.read(), type=kind)
    except (ValueError, RecursionError) as error:
        raise web.HTTPBadRequest(text=f"That is no {kind.verb}: {error}.") from None
    return web.json_response(body=msgspec.json.encode(await daemon.call(verb)))
