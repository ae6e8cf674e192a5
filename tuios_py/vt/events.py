"""What a terminal asks of its owner. Text in an event is bounded and free of control characters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reply:
    """Bytes to write to the program. They never hold text that the program chose."""

    payload: bytes


@dataclass(frozen=True)
class Bell:
    pass


@dataclass(frozen=True)
class TitleChanged:
    title: str


@dataclass(frozen=True)
class ClipboardWrite:
    selection: str
    """As in OSC 52: "c" for the clipboard, "p" for the primary selection, or several."""
    data: bytes


@dataclass(frozen=True)
class Notification:
    title: str
    body: str


@dataclass(frozen=True)
class NotificationPart:
    """OSC 99 sends a notification in parts, which may end in the middle of a character."""

    id: str
    field: str
    """The title, the body, or another kind of payload, such as an icon."""
    payload: bytes
    is_base64: bool
    is_last: bool


@dataclass(frozen=True)
class Progress:
    state: int
    """As in OSC 9;4: 0 none, 1 running, 2 failed, 3 indeterminate, 4 paused."""
    percent: int


@dataclass(frozen=True)
class ProgramStatus:
    report: str
    """As in OSC 7501: key=value pairs, between colons."""


@dataclass(frozen=True)
class PromptMark:
    kind: str
    """As in OSC 133: "A" prompt, "B" command line, "C" output, "D" finished."""
    exit_code: int | None


Event = (
    Reply
    | Bell
    | TitleChanged
    | ClipboardWrite
    | Notification
    | NotificationPart
    | Progress
    | ProgramStatus
    | PromptMark
)
