"""The lines that a connection gets after `subscribe`."""

from enum import StrEnum

from msgspec import Struct


class EventType(StrEnum):
    SESSION_CREATED = "session-created"
    SESSION_CLOSED = "session-closed"
    WINDOW_CREATED = "window-created"
    WINDOW_CLOSED = "window-closed"
    WINDOW_EXIT = "window-exit"
    WINDOW_FOCUSED = "window-focused"
    WINDOW_MOVED = "window-moved"
    WINDOW_MINIMIZED = "window-minimized"
    WINDOW_RESTORED = "window-restored"
    WINDOW_RETITLED = "window-retitled"
    WORKSPACE_SWITCHED = "workspace-switched"
    OUTPUT = "output"
    BELL = "bell"
    MODE_CHANGED = "mode-changed"
    AGENT_STATE = "agent-state"
    COMMAND_END = "command-end"
    WINDOW_RESIZED = "window-resized"
    LAYOUT_CHANGED = "layout-changed"
    CLIENT_ATTACHED = "client-attached"
    CLIENT_DETACHED = "client-detached"
    SESSION_RENAMED = "session-renamed"


# A script written for the Go TUIOS expects none of these, so they must be asked for by name.
ON_REQUEST = frozenset(
    {
        EventType.COMMAND_END,
        EventType.WINDOW_RESIZED,
        EventType.LAYOUT_CHANGED,
        EventType.CLIENT_ATTACHED,
        EventType.CLIENT_DETACHED,
        EventType.SESSION_RENAMED,
    }
)


class Event(Struct, omit_defaults=True):
    seq: int
    type: EventType
    time: int
    session: str
    window: str = ""
    pty_id: str = ""
    title: str = ""
    workspace: int = 0
    state: str = ""
    bytes: int = 0
    mode: str = ""
    enabled: bool = False
    exit_code: int = 0
    width: int = 0
    height: int = 0
    layout: str = ""
    prev_workspace: int = 0


class Gap(Struct, tag_field="type", tag="gap"):
    """Stands for the events that a subscriber was too slow for."""

    dropped: int
