"""One client's view of one pane: where it is scrolled to, and which rows it already has."""

from tuios_py.protocol.frames import Cursor, PaneStatus, PaneUpdate, Scrollback
from tuios_py.vt import Mode, Terminal


class PaneView:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        # A line's number, not a distance, so that the view stays still while output arrives.
        self._top: int | None = None
        self._numbering = (terminal.cols, terminal.alternate)
        self.forget()

    @property
    def offset(self) -> int:
        """How many lines above the live screen the view starts."""
        terminal = self._terminal
        if self._top is None or self._numbering != (terminal.cols, terminal.alternate):
            return 0
        return max(0, terminal.screen_line - terminal.nearest_line(self._top))

    @property
    def history(self) -> int:
        return self._terminal.screen_line - self._terminal.first_line

    def scroll_to(self, offset: int) -> None:
        terminal = self._terminal
        top = terminal.nearest_line(terminal.screen_line - offset) if offset > 0 else None
        self._top = top if top != terminal.screen_line else None
        # Another width or the other screen has other line numbers.
        self._numbering = (terminal.cols, terminal.alternate)

    def forget(self) -> None:
        """The client no longer has this pane's rows."""
        self._rows: list[bytes] = []
        self._status: PaneStatus | None = None

    def update(self, window: str) -> PaneUpdate | None:
        terminal = self._terminal
        offset = self.offset
        self.scroll_to(offset)
        frame = terminal.frame(self._top)
        had = self._rows[: len(frame.rows)] + [b""] * (len(frame.rows) - len(self._rows))
        rows = {y: row for y, row in enumerate(frame.rows) if row != had[y]}
        status = PaneStatus(
            height=len(frame.rows),
            cursor=Cursor(
                frame.cursor_x,
                frame.cursor_y,
                frame.cursor_visible and not offset,
                frame.cursor_shape,
            ),
            scrollback=Scrollback(offset, self.history) if offset else None,
            alternate=terminal.alternate,
            mouse_tracking=terminal.mouse_tracking,
            kitty_flags=terminal.kitty_flags,
            application_keypad=terminal.mode(Mode.APPLICATION_KEYPAD),
        )
        if not rows and status == self._status:
            return None
        self._rows, self._status = frame.rows, status
        return PaneUpdate(window, status, rows)
