"""The windows of every session, as the sidebar, the dock's count and the host are told of them."""

from typing import Annotated

from msgspec import Meta, Struct


class RosterWindow(Struct, frozen=True, array_like=True):
    id: str
    title: str
    accent: str
    workspace: int
    workspace_name: str
    state: str
    is_unread: bool
    since: Annotated[float, Meta(ge=0, le=1e12)]
    harness: str
    message: str
    kind: str
    progress: int | None
    branch: str


class RosterSession(Struct, frozen=True, array_like=True):
    name: str
    label: str
    accent: str
    restored: bool
    windows: list[RosterWindow]
    """Without a sidebar, a client gets only those that have an agent state."""


def unread(roster: list[RosterSession], state: str) -> list[tuple[RosterSession, RosterWindow]]:
    """The oldest first."""
    found = [(s, w) for s in roster for w in s.windows if w.is_unread and w.state == state]
    return sorted(found, key=lambda each: each[1].since)
