"""From a request line to a reply line: parse, validate, call the handler, word the failure."""

import inspect
import logging

import msgspec

import tuios_py.daemon.commands.verbs  # noqa: F401  (registers the handlers)
from tuios_py.commands.envelope import ErrorCode, Hint, Reply, VerbError
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.net import read_only
from tuios_py.daemon.net.requests import open_envelope
from tuios_py.daemon.observers.log import note
from tuios_py.errors import TuiosError

_TRACED_BYTES = 1000

log = logging.getLogger(__name__)


async def answer(line: bytes, caller: Caller) -> bytes:
    request_id = None
    try:
        note("trace", "received %r", line[:_TRACED_BYTES])
        envelope = open_envelope(line)
        request_id = envelope.read_id()
        if caller.is_read_only:
            read_only.check_verb(envelope.read_name())
        verb = envelope.read_verb()
        note("messages", "verb %s", verb.verb)
        result = handle(verb, caller)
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
    note("errors", "refused with %s: %r", error.failure.code, error.failure.message)
    return _encode(Reply(request_id, error=error.failure))


def _encode(reply: Reply) -> bytes:
    return msgspec.json.encode(reply) + b"\n"
