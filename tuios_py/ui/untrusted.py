"""What a frontend takes from another machine's daemon, or on behalf of a viewer.

A kind of message that is not named here is dropped. Keys and options are left out on purpose:
either could set the clipboard command, which runs on this machine. The text in the others is
safe as it is, because no row or label gets to the host except through the painter.
"""

from tuios_py.protocol import frames
from tuios_py.protocol.frames import DaemonMessage, Frame, PaneUpdate
from tuios_py.protocol.framing import GarbledStream

_FOR_VIEWERS = (frames.Frame, frames.Notice, frames.Goodbye)
_FROM_AFAR = (
    *_FOR_VIEWERS,
    frames.Ring,
    frames.Notify,
    frames.Copy,
    frames.KeysTaken,
    frames.KeysReturned,
)

# A few bytes could otherwise have us draw without end.
_LONGEST_SIDE = 4000
_MOST_WINDOWS = 1000
_MOST_CELLS = 16_000_000


def admits(message: DaemonMessage, is_viewer: bool) -> bool:
    if isinstance(message, Frame) and not _is_sane(message):
        raise GarbledStream("a frame that fits no screen")
    return isinstance(message, _FOR_VIEWERS if is_viewer else _FROM_AFAR)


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
    return 0 <= height <= _LONGEST_SIDE and all(0 <= y < height for y in update.rows)
