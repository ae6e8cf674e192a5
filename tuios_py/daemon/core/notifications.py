"""Puts the parts of a pane's OSC 99 notifications together."""

import binascii
from contextlib import suppress

from msgspec import Struct

from tuios_py.vt.events import Notification, NotificationPart
from tuios_py.vt.titles import MAX_TEXT, displayable

# Past this many unfinished ones, the oldest is dropped.
_MOST_OPEN = 8
_MOST_BYTES = 4 * MAX_TEXT


class _Text(Struct):
    data: bytes = b""
    undecoded: bytes = b""  # base64 may be cut anywhere, and is read four digits at a time

    def add(self, part: NotificationPart) -> None:
        payload = part.payload
        if part.is_base64:
            digits = self.undecoded + payload
            whole = len(digits) - len(digits) % 4
            payload, self.undecoded = _decode(digits[:whole]), digits[whole:]
        self.data = (self.data + payload)[:_MOST_BYTES]

    def __str__(self) -> str:
        text = (self.data + _decode(self.undecoded + b"==")).decode(errors="replace")
        return displayable(text.replace("\n", " "))


class Notifications:
    def __init__(self) -> None:
        self._open: dict[str, dict[str, _Text]] = {}

    def take(self, part: NotificationPart) -> Notification | None:
        """The notification that this part completes, if it has any text."""
        texts = self._open.pop(part.id, None) or {"title": _Text(), "body": _Text()}
        if part.field in texts:
            texts[part.field].add(part)
        if not part.is_last:
            self._open[part.id] = texts
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
            return None
        title, body = str(texts["title"]), str(texts["body"])
        if title and body:
            return Notification(title, body)
        # Without a title, as with OSC 9, the notice is headed by the name of its pane.
        return Notification("", title or body) if title or body else None


def _decode(digits: bytes) -> bytes:
    with suppress(binascii.Error):
        return binascii.a2b_base64(digits)
    return b""
