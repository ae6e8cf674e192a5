"""The JSON lines that carry a verb to the daemon and its result or error back."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any

from msgspec import Raw, Struct

from tuios_py.errors import TuiosError, nearest

PROTOCOL_VERSION = 1
LINE_LIMIT = 16 * 1024 * 1024
# How long a verb waits for an attached client to do its part.
CLIENT_SECONDS = 10


class ErrorCode(StrEnum):
    INVALID_REQUEST = "invalid_request"
    UNKNOWN_VERB = "unknown_verb"
    INVALID_PARAMS = "invalid_params"
    SESSION_NOT_FOUND = "session_not_found"
    WINDOW_NOT_FOUND = "window_not_found"
    NO_WINDOWS = "no_windows"
    PTY_NOT_FOUND = "pty_not_found"
    NEEDS_CLIENT = "needs_client"
    OPTION_NOT_FOUND = "option_not_found"
    COMMAND_FAILED = "command_failed"
    QUESTION_CHANGED = "question_changed"
    FORBIDDEN = "forbidden"
    TIMEOUT = "timeout"
    PROTOCOL_MISMATCH = "protocol_mismatch"
    INTERNAL = "internal"


ERROR_MEANINGS = {
    ErrorCode.INVALID_REQUEST: "Not JSON, no verb, too long, or a second subscribe.",
    ErrorCode.UNKNOWN_VERB: "There is no such verb.",
    ErrorCode.INVALID_PARAMS: "A parameter is unknown, missing, or has a value that cannot be.",
    ErrorCode.SESSION_NOT_FOUND: "There is no such session.",
    ErrorCode.WINDOW_NOT_FOUND: "No window matches, or several do, or it closed during a wait.",
    ErrorCode.NO_WINDOWS: "No window was named, and none has the focus.",
    ErrorCode.PTY_NOT_FOUND: "The window is open, but its program has ended.",
    ErrorCode.NEEDS_CLIENT: "Only an attached client can do that.",
    ErrorCode.OPTION_NOT_FOUND: "There is no such option or theme.",
    ErrorCode.COMMAND_FAILED: "The request was understood, and could not be done.",
    ErrorCode.QUESTION_CHANGED: "The pane no longer shows the question that was answered.",
    ErrorCode.FORBIDDEN: "The connection was restricted, and that is out of its reach.",
    ErrorCode.TIMEOUT: "What was waited for did not happen in time.",
    ErrorCode.PROTOCOL_MISMATCH: "The daemon does not speak the protocol that hello named.",
    ErrorCode.INTERNAL: "A fault in tuios. The log has the details.",
}


class Hint(Struct, omit_defaults=True):
    """The next step, in a form that a program can act on."""

    verb: str | None = None
    command: str | None = None
    param: str | None = None
    accepted: list[str] | None = None
    did_you_mean: str | None = None
    available: list[str] | None = None
    detail: str | None = None


class Failure(Struct, omit_defaults=True):
    code: ErrorCode
    message: str
    hint: Hint | None = None


class Request(Struct, omit_defaults=True):
    verb: str = ""
    params: Any = None
    id: Any = None


class Reply(Struct, omit_defaults=True):
    id: Any = None
    result: Raw = Raw()
    error: Failure | None = None


class VerbError(TuiosError):
    """A refusal: raised in a handler, sent as a `Failure`, and raised again in the client."""

    def __init__(self, code: ErrorCode, message: str, hint: Hint | None = None) -> None:
        self.failure = Failure(code, message, hint)
        steps = []
        if hint and hint.did_you_mean:
            steps.append(f"Did you mean {hint.did_you_mean!r}?")
        if hint and hint.detail:
            steps.append(hint.detail)
        if hint and hint.command:
            steps.append(f"Try: {hint.command}")
        super().__init__(message, " ".join(steps))


def invalid_param(param: str, problem: str, advice: str | None = None, **hint: Any) -> VerbError:
    """`hint` are further fields of its `Hint`."""
    return VerbError(ErrorCode.INVALID_PARAMS, problem, Hint(param=param, detail=advice, **hint))


def unknown_choice(
    param: str, given: str, known: Collection[str], problem: str, advice: str | None = None
) -> VerbError:
    return invalid_param(
        param, problem, advice, accepted=list(known), did_you_mean=nearest(given, known)
    )
