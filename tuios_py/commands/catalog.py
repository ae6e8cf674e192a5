"""The protocol's description of itself, from which come `list-verbs` and the reference page."""

from collections.abc import Iterable
from functools import cache
from inspect import cleandoc
from typing import Any

import msgspec

from tuios_py import __version__
from tuios_py.commands.envelope import (
    ERROR_MEANINGS,
    PROTOCOL_VERSION,
    ErrorCode,
    Hint,
    Request,
    VerbError,
)
from tuios_py.commands.parameters import Parameter, parameters_of
from tuios_py.commands.verb import VERBS, Verb
from tuios_py.commands.verbs.server import ErrorRow, VerbList, VerbRow
from tuios_py.errors import nearest

_ENVELOPE = {
    "transport": "One JSON object a line, answered in order.",
    "request": '{"id":1,"verb":"...","params":{}}',
    "success": '{"id":1,"result":{"type":"..."}}',
    "error": '{"id":1,"error":{"code":"...","message":"...","hint":{}}}',
}


def find_verb(name: str) -> type[Verb[Any]]:
    if name in VERBS:
        return VERBS[name]
    hint = Hint("list-verbs", did_you_mean=nearest(name, VERBS), available=sorted(VERBS))
    raise VerbError(ErrorCode.UNKNOWN_VERB, f"There is no verb {name[:80]!r}.", hint)


def verb_list(verbs: Iterable[type[Verb[Any]]]) -> VerbList:
    return VerbList(
        version=PROTOCOL_VERSION,
        min_version=PROTOCOL_VERSION,
        daemon_version=__version__,
        envelope=_ENVELOPE,
        error_codes=[ErrorRow(code, ERROR_MEANINGS[code]) for code in ErrorCode],
        verbs=sorted(map(describe, verbs), key=lambda row: row.verb),
    )


@cache
def describe(verb: type[Verb[Any]]) -> VerbRow:
    tag = Parameter("type", "string", accepted=[str(verb.returns.__struct_config__.tag)])
    requests = (Request(verb.verb, params) for params in verb.examples)
    return VerbRow(
        verb=verb.verb,
        description=cleandoc(verb.__doc__ or ""),
        params=parameters_of(verb),
        returns=[tag, *parameters_of(verb.returns)],
        command=f"tuios {verb.cli.name or verb.verb}" if verb.cli else "",
        examples=[msgspec.json.encode(request).decode() for request in requests],
    )
