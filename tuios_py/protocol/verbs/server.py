"""Verbs about the daemon itself."""

from typing import Annotated

from msgspec import Meta

from tuios_py.protocol.envelope import PROTOCOL_VERSION
from tuios_py.protocol.verb import Ok, Result, Verb


class Greeting(Result, tag="hello"):
    protocol: int
    min_protocol: int
    daemon_version: str
    pid: int
    sessions: int
    frame_format: int


class Hello(Verb[Greeting], kw_only=True):
    """Ask for the daemon's version, and check that it speaks the caller's protocol."""

    verb = "hello"
    client: Annotated[str, Meta(description="The caller's name.")] = ""
    version: Annotated[str, Meta(description="The caller's version.")] = ""
    protocol: Annotated[int, Meta(description="The protocol that it speaks.")] = PROTOCOL_VERSION


class KillServer(Verb[Ok]):
    """End every session and stop the daemon."""

    verb = "kill-server"
