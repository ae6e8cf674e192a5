"""Verbs that make, list, join and end sessions."""

from typing import Annotated

from msgspec import Meta, Struct

from tuios_py.protocol.verb import Ok, Result, Verb


class WindowSummary(Struct):
    id: str
    title: str
    workspace: int


class SessionRow(Struct, omit_defaults=True):
    name: str
    id: str
    created: int
    last_active: int
    window_count: int
    attached: bool
    width: int
    height: int
    current_workspace: int
    windows: list[WindowSummary]
    display_name: str = ""
    accent: str = ""


class SessionList(Result, tag="session_list"):
    sessions: list[SessionRow]


class ListSessions(Verb[SessionList]):
    """List the sessions, oldest first."""

    verb = "list-sessions"


class Origin(Struct, frozen=True):
    """Where a command was typed. Bytes, because neither paths nor variables need be UTF-8."""

    cwd: bytes
    environment: list[bytes]
    tty: str = ""
    overrides: dict[str, str | int | bool] = {}


class SessionCreated(Result, tag="session_created"):
    session: str


class NewSession(Verb[SessionCreated], kw_only=True):
    """Start a session with one shell in it."""

    verb = "new-session"
    session: Annotated[str, Meta(description="Default: the first free session-N.")] = ""
    origin: Annotated[
        Origin | None, Meta(description="Its folder and environment. Default: the daemon's.")
    ] = None


class KillSession(Verb[Ok], kw_only=True):
    """End a session and every program in it."""

    verb = "kill-session"
    session: Annotated[str, Meta(description="Its name.", min_length=1)]
