"""What a frontend takes from another machine's daemon, or on behalf of a viewer.

A kind of message that is not named here is dropped. Keys and options are left out on purpose:
either could set the clipboard command, which runs on this machine. The text in the others is
safe as it is, because no row or label gets to the host except through the painter.
"""

import time
from collections import deque
from typing import Any

from tuios_py.commands.verb import Trait, Verb
from tuios_py.input import Key, Mod, MouseAction
from tuios_py.protocol import frames
from tuios_py.protocol.frames import Copy, DaemonMessage, Frame, PaneUpdate
from tuios_py.protocol.framing import GarbledStream
from tuios_py.protocol.messages import ClientMessage, Pointer

_FOR_VIEWERS = (
    frames.Frame, frames.Notice, frames.Goodbye, frames.PicturePart, frames.PicturesDropped,
)  # fmt: skip
_FROM_AFAR = (
    *_FOR_VIEWERS, frames.Ring, frames.Notify, frames.Copy, frames.ConfirmPaste,
    frames.KeysTaken, frames.KeysReturned, frames.ConfigReloaded, frames.OpenUrl,
    frames.Happened,
)  # fmt: skip
# How long a copy may take to come back.
_COPY_SECONDS = 30

# A few bytes could otherwise have us draw without end.
_LONGEST_SIDE = 4000
_MOST_WINDOWS = 1000
_MOST_CELLS = 16_000_000


class Guard:
    def __init__(self) -> None:
        self._copies_due: deque[float] = deque(maxlen=4)
        self._in_copy_mode: set[str] = set()

    def note(self, sent: ClientMessage | Verb[Any]) -> None:
        """Each gesture of the user's lets the clipboard command run, or a link open, once."""
        match sent:
            case Verb():
                may_copy = Trait.COPIES in sent.traits
            case Pointer(mouse=mouse):
                may_copy = mouse.action is MouseAction.RELEASE or (
                    mouse.action is MouseAction.PRESS and Mod.CTRL in mouse.mods
                )
            case Key():
                may_copy = bool(self._in_copy_mode)
            case _:
                may_copy = False
        if may_copy:
            self._copies_due.append(time.monotonic() + _COPY_SECONDS)

    def admit(self, message: DaemonMessage, is_viewer: bool) -> DaemonMessage | None:
        if not isinstance(message, _FOR_VIEWERS if is_viewer else _FROM_AFAR):
            return None
        if isinstance(message, Frame):
            self._look_at(message)
        elif isinstance(message, frames.OpenUrl) and not self._take_due_copy():
            # Its question would take the next key, which may well be a y.
            return frames.Notice(f"The remote daemon offers a link: {message.url[:300]}", "warning")
        elif isinstance(message, Copy) and message.source is None and not self._take_due_copy():
            return Copy(message.data, "The remote daemon", message.target)
        return message

    def _look_at(self, frame: Frame) -> None:
        if not _is_sane(frame):
            raise GarbledStream("a frame that fits no screen")
        if frame.scene:
            self._in_copy_mode &= {each.window for each in frame.scene.placements}
        self._in_copy_mode -= {each.window for each in frame.panes}
        self._in_copy_mode |= {each.window for each in frame.panes if each.status.reading}

    def _take_due_copy(self) -> bool:
        return bool(self._copies_due) and self._copies_due.pop() > time.monotonic()


def _is_sane(frame: Frame) -> bool:
    placements = frame.scene.placements if frame.scene else []
    rects = [rect for each in placements for rect in (each.frame, each.content)]
    return (
        len(placements) <= _MOST_WINDOWS
        and all(0 <= side <= _LONGEST_SIDE for rect in rects for side in (rect.width, rect.height))
        and sum(rect.width * rect.height for rect in rects) <= _MOST_CELLS
        and all(map(_is_sane_update, frame.panes))
    )


def _is_sane_update(update: PaneUpdate) -> bool:
    height = update.status.height
    sides = (update.status.width, height)
    return all(0 <= side <= _LONGEST_SIDE for side in sides) and all(
        0 <= y < height for y in update.rows
    )
