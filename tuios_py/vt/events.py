"""What a terminal asks of its owner. Text in an event is bounded and free of control characters."""

from msgspec import Struct


class Reply(Struct, frozen=True):
    """Bytes to write to the program. They never hold text that the program chose."""

    payload: bytes


class Bell(Struct, frozen=True):
    pass


class TitleChanged(Struct, frozen=True):
    title: str


class ClipboardWrite(Struct, frozen=True):
    selection: str
    """As in OSC 52: "c" for the clipboard, "p" for the primary selection, or several."""
    data: bytes


class Notification(Struct, frozen=True):
    title: str
    body: str


class NotificationPart(Struct, frozen=True):
    """OSC 99 sends a notification in parts, which may end in the middle of a character."""

    id: str
    field: str
    """The title, the body, or another kind of payload, such as an icon."""
    payload: bytes
    is_base64: bool
    is_last: bool


class Progress(Struct, frozen=True):
    state: int
    """As in OSC 9;4: 0 none, 1 running, 2 failed, 3 indeterminate, 4 paused."""
    percent: int


class ProgramStatus(Struct, frozen=True):
    report: str
    """As in OSC 7501: key=value pairs, between colons."""


class PromptMark(Struct, frozen=True):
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
