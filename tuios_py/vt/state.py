"""Everything that a terminal remembers, except where its parser stands.

This is plain data. The other modules are functions that act on it, and call it `vt`.
"""

from typing import Final, Protocol, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from tuios_py.vt.colors import Colors
from tuios_py.vt.events import Event, Reply
from tuios_py.vt.frame import Frame, Recolorer
from tuios_py.vt.modes import DEFAULTS, Mode
from tuios_py.vt.packing import pack
from tuios_py.vt.screen import Screen

MAX_UNHANDLED: Final = 32
TAB_WIDTH: Final = 8


def default_tab_stops(cols: i64) -> vec[u8]:
    stops = vec[u8](bytes(cols))
    for x in range(i64(TAB_WIDTH), cols - 1, TAB_WIDTH):
        stops[x] = 1
    return stops


class ImageHandler(Protocol):
    """Acts on the strings of the image protocols. Each is its to keep, and may hold controls."""

    def kitty(self, vt: "State", string: bytearray) -> None: ...
    def sixel(self, vt: "State", string: bytearray) -> None: ...
    def iterm2(self, vt: "State", string: bytearray) -> None: ...
    def report_sixel_limits(self, vt: "State", item: int, action: int) -> None: ...
    def reset(self) -> None: ...
    def save(self, vt: "State", hidden_too: bool) -> bytes: ...


@final
class State:
    def __init__(self, cols: i64, rows: i64, history: i64, checksums: bool) -> None:
        self.cols = cols
        self.rows = rows
        self.cell_width: i64 = 0
        self.cell_height: i64 = 0
        self.answers_checksums = checksums

        self.main = Screen(cols, rows, history)
        # Made when it is first used.
        self.alternate: Screen | None = None
        self.screen = self.main

        # The margins. All four lie inside the scrolling region.
        self.top: i64 = 0
        self.bottom = rows - 1
        self.left: i64 = 0
        self.right = cols - 1
        self.tab_stops = default_tab_stops(cols)

        self.modes = vec[u8](DEFAULTS)
        self.saved_modes: dict[Mode, bool] = {}
        self.mouse_tracking: i64 = 0
        self.mouse_format: i64 = 0
        self.modify_other_keys: i64 = 0
        # DECSACE: whether DECCARA and DECRARA change a rectangle, or a stream of text.
        self.changes_rectangles = False

        # The user has pressed Ctrl+L, and the screen has not been cleared since.
        self.expects_clear = False
        # The user's terminal gives each code point its own cells, so a long cluster is split to
        # fit, unless the program itself has set mode 2027.
        self.host_splits_clusters = False
        self.asked_for_clusters = False

        # What REP repeats.
        self.last_printed: i64 = 0
        # The state of a cluster that found no room, plus one, while more of it may follow.
        self.refused: i64 = 0

        self.title = ""
        self.saved_titles: list[str] = []
        self.directory_url = ""
        self.colors = Colors()
        self.recolorer = Recolorer({}, False, cols)
        # What is shown while output is synchronised.
        self.held_frame: Frame | None = None

        # Without a handler, images are skipped and no reply claims them.
        self.images: ImageHandler | None = None
        # The handler is decoding an image elsewhere. What follows that waits in the parser.
        self.is_paused = False

        self.events: list[Event] = []
        self.unhandled: list[str] = []

    def has(self, mode: i64) -> bool:
        return self.modes[mode] != 0

    def remember(self, mode: i64, on: bool) -> None:
        """Record a mode, with none of the effects of setting it."""
        self.modes[mode] = 1 if on else 0

    def splits_clusters(self) -> bool:
        return self.host_splits_clusters and not self.asked_for_clusters

    def reset_margins(self) -> None:
        self.top = self.left = 0
        self.bottom = self.rows - 1
        self.right = self.cols - 1

    def has_side_margins(self) -> bool:
        return self.left > 0 or self.right < self.cols - 1

    def cursor_is_between_sides(self) -> bool:
        return self.left <= self.screen.cursor.x <= self.right

    def cursor_is_in_region(self) -> bool:
        return self.top <= self.screen.cursor.y <= self.bottom and self.cursor_is_between_sides()

    def reply(self, text: str) -> None:
        self.events.append(Reply(text.encode()))

    def note_unhandled(self, sequence: str) -> None:
        if len(self.unhandled) < MAX_UNHANDLED:
            self.unhandled.append(sequence[:80])

    def frame(self, scrolled: i64) -> Frame:
        """The screen as it is now, seen from `scrolled` rows further up."""
        screen = self.screen
        top = screen.history.end - scrolled
        rows = [screen.history.get(top + y) for y in range(min(scrolled, self.rows))]
        rows.extend([pack(screen.rows[y]) for y in range(self.rows - scrolled)])
        reverse = self.has(Mode.REVERSE_VIDEO)
        if not self.recolorer.is_for(self.colors.redefined, reverse, self.cols):
            self.recolorer = Recolorer(self.colors.redefined, reverse, self.cols)
        y = screen.cursor.y + scrolled
        return Frame(
            self.recolorer.recolor(rows),
            screen.cursor.x,
            min(y, self.rows - 1),
            self.has(Mode.CURSOR_VISIBLE) and y < self.rows,
            screen.cursor.shape,
        )
