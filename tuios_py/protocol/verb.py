"""What a verb is. Its class is its whole declaration: name, parameters, result and help."""

from typing import Annotated, Any, ClassVar, Generic, TypeVar, cast, get_args

import msgspec
from msgspec import Meta, Struct

from tuios_py.protocol.envelope import Reply, Request, VerbError


class Result(Struct, tag_field="type", omit_defaults=True):
    """A field without a default is always sent; one at its default is left out."""


class Ok(Result, tag="ok"):
    pass


R = TypeVar("R", bound=Result)
VERBS: dict[str, type["Verb[Any]"]] = {}


class Verb(Struct, Generic[R], forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A request whose result is an `R`. A subclass that sets `verb` joins `VERBS`."""

    verb: ClassVar[str]
    returns: ClassVar[type[Result]]

    def __init_subclass__(cls) -> None:
        if "verb" in vars(cls):
            (cls.returns,) = get_args(vars(cls)["__orig_bases__"][0])
            VERBS[cls.verb] = cls

    def to_line(self) -> bytes:
        return msgspec.json.encode(Request(self.verb, msgspec.to_builtins(self))) + b"\n"

    def read_reply(self, line: bytes) -> R:
        reply = msgspec.json.decode(line, type=Reply)
        if reply.error:
            raise VerbError(reply.error.code, reply.error.message, reply.error.hint)
        return cast(R, msgspec.json.decode(reply.result, type=self.returns))


class SessionVerb(Verb[R], kw_only=True):
    session: Annotated[str, Meta(description="Default: the most recently active.")] = ""


class WindowVerb(SessionVerb[R], kw_only=True):
    window: Annotated[
        str, Meta(description="An id, index, id prefix, name or title. Default: the focused one.")
    ] = ""
