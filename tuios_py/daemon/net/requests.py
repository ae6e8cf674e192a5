"""From a request line to a valid verb, or to a refusal that says what to change.

Nothing is decoded before its type is known, so 16 MiB of brackets never become objects.
"""

from functools import cache
from typing import Any, cast

import msgspec
from msgspec import Raw, Struct

from tuios_py.commands.catalog import find_verb
from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param
from tuios_py.commands.validation import bad_params
from tuios_py.commands.verb import VERBS, Verb

_ID_LIMIT = 4096
# Room for any argv or environment that a system takes.
_LIST_LIMIT = 4 << 20
_NULL = Raw(b"null")


class Envelope(Struct):
    """Loose on purpose: a request with a bad verb or bad params still gets its id back."""

    verb: Raw = _NULL
    params: Raw = _NULL
    id: Raw = _NULL

    def read_id(self) -> object:
        if len(self.id) > _ID_LIMIT:
            raise _not_a_request(f"its id is longer than {_ID_LIMIT} bytes")
        return _decode(self.id, object)

    def read_name(self) -> str:
        name: str | None = _decode(self.verb, str | None)
        if not name:
            hint = Hint("list-verbs", available=sorted(VERBS))
            raise VerbError(ErrorCode.INVALID_REQUEST, "The request names no verb.", hint)
        return name

    def read_verb(self) -> Verb[Any]:
        verb = find_verb(self.read_name())
        try:
            shallow = msgspec.json.decode(self.params, type=_shallow(verb))
            given = msgspec.json.encode(shallow or {})
            return cast("Verb[Any]", msgspec.json.decode(given, type=verb))
        except msgspec.ValidationError as error:
            raise bad_params(verb, str(error)) from None
        except (ValueError, RecursionError) as error:
            raise _not_a_request(error) from None


def open_envelope(line: bytes) -> Envelope:
    return cast(Envelope, _decode(line, Envelope))


class _Shallow(Struct, forbid_unknown_fields=True, omit_defaults=True):
    def __post_init__(self) -> None:
        """A parameter that is null counts as left out, and only text may be huge."""
        for name in self.__struct_fields__:
            value = getattr(self, name)
            if value == _NULL:
                setattr(self, name, _NULL)
            elif len(value) > _LIST_LIMIT and memoryview(value)[0] != ord('"'):
                problem = f"{name} may take at most {_LIST_LIMIT >> 20} MiB."
                raise invalid_param(name, problem)


@cache
def _shallow(verb: type[Verb[Any]]) -> Any:
    fields = [(name, Raw, _NULL) for name in verb.__struct_encode_fields__]
    return msgspec.defstruct("params", fields, bases=(_Shallow,)) | None


def _decode(data: bytes | Raw, kind: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError) as error:
        raise _not_a_request(error) from None


def _not_a_request(reason: object) -> VerbError:
    hint = Hint(detail='Send one JSON object a line, such as {"verb":"hello"}.')
    return VerbError(ErrorCode.INVALID_REQUEST, f"That is not a request: {reason}.", hint)
