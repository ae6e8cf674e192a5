"""From a request line to a reply line: parse, validate, execute, word the failure."""

import inspect
import logging
from collections.abc import Awaitable

import msgspec

import tuios_py.daemon.tapes.verbs  # noqa: F401  (registers the handlers)
from tuios_py.commands.envelope import ErrorCode, Hint, Reply, VerbError
from tuios_py.commands.verb import VERBS, Result
from tuios_py.daemon.commands.execute import execute, require_for_viewers
from tuios_py.daemon.net.peer import Peer
from tuios_py.daemon.net.requests import open_envelope
from tuios_py.daemon.observers.log import note
from tuios_py.errors import TuiosError

_TRACED_BYTES = 1000

log = logging.getLogger(__name__)


def answer(line: bytes, peer: Peer) -> Reply | Awaitable[Reply]:
    """At once, unless the command waits."""
    request_id = None
    try:
        note("trace", "received %r", line[:_TRACED_BYTES])
        envelope = open_envelope(line)
        request_id = envelope.read_id()
        if peer.is_read_only:  # before its parameters are read, which takes time
            require_for_viewers(VERBS.get(envelope.read_name()))
        verb = envelope.read_verb()
        note("messages", "verb %s", verb.verb)
        result = execute(verb, peer)
        if inspect.isawaitable(result):
            return _answer_later(request_id, result)
        return Reply(request_id, msgspec.Raw(msgspec.json.encode(result)))
    except Exception as error:
        return refusal(request_id, error)


async def _answer_later(request_id: object, result: Awaitable[Result]) -> Reply:
    try:
        return Reply(request_id, msgspec.Raw(msgspec.json.encode(await result)))
    except Exception as error:
        return refusal(request_id, error)


def refusal(request_id: object, error: Exception) -> Reply:
    if not isinstance(error, TuiosError):
        log.error("a verb failed", exc_info=error)
        hint = Hint(detail="This is a fault in tuios; the daemon's log has the details.")
        error = VerbError(ErrorCode.INTERNAL, f"{error!r}.", hint)
    if not isinstance(error, VerbError):
        error = VerbError(ErrorCode.COMMAND_FAILED, str(error))
    note("errors", "refused with %s: %r", error.failure.code, error.failure.message)
    return Reply(request_id, error=error.failure)


def encode(reply: Reply) -> bytes:
    return msgspec.json.encode(reply) + b"\n"
