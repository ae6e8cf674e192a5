"""From a request line to a reply line: parse, validate, call the handler, word the failure."""

import inspect
import logging
import re
from typing import Any

import msgspec

import tuios_py.daemon.verbs  # noqa: F401  (registers the handlers)
from tuios_py.daemon import read_only
from tuios_py.daemon.caller import Caller, handle
from tuios_py.errors import TuiosError, nearest
from tuios_py.protocol.envelope import ErrorCode, Hint, Reply, Request, VerbError
from tuios_py.protocol.verb import VERBS, Verb

log = logging.getLogger(__name__)


async def answer(line: bytes, caller: Caller) -> bytes:
    request_id = None
    try:
        request = _parse(line)
        request_id = request.id
        if caller.is_read_only:
            read_only.check_verb(request.verb)
        result = handle(_validate(request), caller)
        if inspect.isawaitable(result):
            result = await result
        return _encode(Reply(request_id, msgspec.Raw(msgspec.json.encode(result))))
    except VerbError as error:
        return refusal(request_id, error)
    except TuiosError as error:
        return refusal(request_id, VerbError(ErrorCode.COMMAND_FAILED, str(error)))
    except Exception as error:
        log.exception("a verb failed")
        hint = Hint(detail="This is a fault in tuios; the daemon's log has the details.")
        return refusal(request_id, VerbError(ErrorCode.INTERNAL, f"{error!r}.", hint))


def refusal(request_id: object, error: VerbError) -> bytes:
    return _encode(Reply(request_id, error=error.failure))


def _encode(reply: Reply) -> bytes:
    return msgspec.json.encode(reply) + b"\n"


def _parse(line: bytes) -> Request:
    try:
        return msgspec.json.decode(line, type=Request)
    except (ValueError, RecursionError) as error:
        raise VerbError(
            ErrorCode.INVALID_REQUEST,
            f"That is not a request: {error}.",
            Hint(detail='Send one JSON object a line, such as {"verb":"hello"}.'),
        ) from None


def _validate(request: Request) -> Verb[Any]:
    if not request.verb:
        hint = Hint(available=sorted(VERBS))
        raise VerbError(ErrorCode.INVALID_REQUEST, "The request names no verb.", hint)
    verb = VERBS.get(request.verb)
    if verb is None:
        hint = Hint(did_you_mean=nearest(request.verb, VERBS), available=sorted(VERBS))
        raise VerbError(ErrorCode.UNKNOWN_VERB, f"There is no verb {request.verb[:80]!r}.", hint)

    params = request.params
    accepted = list(verb.__struct_fields__)
    if params is None:
        params = {}
    elif not isinstance(params, dict):
        hint = Hint(verb=verb.verb, accepted=accepted)
        raise VerbError(ErrorCode.INVALID_PARAMS, "params must be a JSON object.", hint)
    for name in params:
        if name not in accepted:
            hint = Hint(
                verb.verb, param=name[:80], accepted=accepted, did_you_mean=nearest(name, accepted)
            )
            message = f"{verb.verb} has no parameter {name[:80]!r}."
            raise VerbError(ErrorCode.INVALID_PARAMS, message, hint)
    try:
        given = {name: value for name, value in params.items() if value is not None}
        valid: Verb[Any] = msgspec.convert(given, verb)
    except msgspec.ValidationError as error:
        named = re.search(r"(?:at `\$\.|field `)(\w+)[^`]*`$", str(error))
        hint = Hint(verb.verb, param=named[1] if named else None)
        raise VerbError(ErrorCode.INVALID_PARAMS, f"{verb.verb}: {error}.", hint) from None
    return valid
