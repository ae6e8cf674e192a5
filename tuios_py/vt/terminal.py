"""The emulator as its owner sees it."""

from typing import Final, final
from urllib.parse import unquote

from tuios_py.vt import resizing
from tuios_py.vt.colors import CURSOR_SLOT, XTERM_PALETTE
from tuios_py.vt.events import Event
from tuios_py.vt.frame import Frame
from tuios_py.vt.modes import ANSI, Mode, find_mode
from tuios_py.vt.packing import pack, packed_text, unpack
from tuios_py.vt.parser import Parser
from tuios_py.vt.reports import report_color_scheme, report_size_in_band
from tuios_py.vt.row import MAX_COLUMNS, Row
from tuios_py.vt.state import State
from tuios_py.vt.switching import set_mode
from tuios_py.vt.titles import CONTROLS

MAX_ROWS: Final = 4000


def _check_size(cols: int, rows: int) -> None:
    if not (1 <= cols <= MAX_COLUMNS and 1 <= rows <= MAX_ROWS):
        raise ValueError(f"a terminal is 1x1 to {MAX_COLUMNS}x{MAX_ROWS} cells, not {cols}x{rows}")


@final
class Terminal:
    """Feed it a program's output; read its screen, and act on the events that it returns.

    Lines are numbered from the first that the terminal ever had, so a number stays with its line
    as that scrolls. A change of width numbers them anew.

    `checksums` answers DECRQCRA, with which a program can read the screen.
    """

    def __init__(self, cols: int, rows: int, history: int = 10_000, checksums: bool = False):
        _check_size(cols, rows)
        if history < 0:
            raise ValueError(f"history is a number of lines, not {history}")
        self.state = State(cols, rows, history, checksums)
        self.parser = Parser()

    def feed(self, data: bytes) -> list[Event]:
        self.parser.feed(self.state, data)
        return self._take_events()

    def resize(self, cols: int, rows: int) -> list[Event]:
        _check_size(cols, rows)
        self.end_synchronized()
        if (cols, rows) != (self.cols, self.rows):
            resizing.resize(self.state, cols, rows)
            report_size_in_band(self.state)
        return self._take_events()

    def set_default_colors(
        self, foreground: int, background: int, palette: list[int]
    ) -> list[Event]:
        """Say, as 0xRRGGBB, what the host shows for colours that the program has not redefined."""
        defaults = [*palette[:256], *XTERM_PALETTE[len(palette) :], foreground, background]
        changed = defaults != self.state.colors.defaults
        self.state.colors.defaults = defaults
        if changed and self.state.has(Mode.COLOR_SCHEME_REPORTS):
            report_color_scheme(self.state)
        return self._take_events()

    def set_cell_size(self, width_px: int, height_px: int) -> list[Event]:
        if (width_px, height_px) != self.cell_size:
            self.state.cell_width = width_px
            self.state.cell_height = height_px
            report_size_in_band(self.state)
        return self._take_events()

    def set_host_splits_clusters(self, splits: bool) -> None:
        """Say whether the host gives each code point of a cluster its own cells."""
        self.state.host_splits_clusters = splits

    def expect_clear(self) -> None:
        """The user has pressed Ctrl+L: what that clears off the main screen goes to history."""
        self.state.expects_clear = not self.alternate

    def end_synchronized(self) -> None:
        """Stop waiting for a program to finish its frame."""
        set_mode(self.state, Mode.SYNCHRONIZED_OUTPUT, False)

    def _take_events(self) -> list[Event]:
        events = self.state.events
        self.state.events = []
        return events

    @property
    def cols(self) -> int:
        return self.state.cols

    @property
    def rows(self) -> int:
        return self.state.rows

    @property
    def cursor_x(self) -> int:
        return self.state.screen.cursor.x

    @property
    def cursor_y(self) -> int:
        return self.state.screen.cursor.y

    @property
    def cell_size(self) -> tuple[int, int]:
        """In pixels. Both are 0 while it is unknown."""
        return self.state.cell_width, self.state.cell_height

    @property
    def cursor_color(self) -> int | None:
        """The one that the program chose, if any."""
        return self.state.colors.redefined.get(CURSOR_SLOT)

    @property
    def title(self) -> str:
        return self.state.title

    @property
    def cwd(self) -> str:
        """The path that the program last gave with OSC 7, or ""."""
        scheme, _, rest = self.state.directory_url.partition("://")
        _, slash, path = rest.partition("/")
        if scheme == "file":
            path = unquote(path)
        elif scheme != "kitty-shell-cwd":
            return ""
        return "" if CONTROLS.search(path) else slash + path

    @property
    def alternate(self) -> bool:
        return self.state.screen is not self.state.main

    @property
    def unhandled(self) -> list[str]:
        """The first few sequences that meant nothing to the emulator."""
        return self.state.unhandled

    def mode(self, number: int, ansi: bool = False) -> bool:
        """Whether a `Mode`, or the mode of that number, is set."""
        mode = find_mode(number - ANSI, True) if number > ANSI else find_mode(number, ansi)
        return mode is not None and self.state.has(mode)

    @property
    def mouse_tracking(self) -> int:
        return self.state.mouse_tracking

    @property
    def mouse_format(self) -> int:
        return self.state.mouse_format

    @property
    def kitty_flags(self) -> int:
        return self.state.screen.keyboard[-1]

    @property
    def modify_other_keys(self) -> int:
        return self.state.modify_other_keys

    @property
    def synchronized(self) -> bool:
        return self.state.held_frame is not None

    def frame(self, top: int | None = None) -> Frame:
        """What to show: the screen, or the view whose first line is as near to `top` as can be."""
        if top is None or top >= self.screen_line:
            return self.state.held_frame or self.state.frame(0)
        return self.state.frame(self.screen_line - self.nearest_line(top))

    @property
    def screen_line(self) -> int:
        """The number of the screen's top row."""
        return self.state.screen.history.end

    @property
    def first_line(self) -> int:
        """The number of the oldest line. After a resize, this waits for `rewrap_some` to finish."""
        return self.state.screen.history.first()

    def nearest_line(self, line: int) -> int:
        """`max(line, first_line)`, without rewrapping any history that is older than `line`."""
        return line if self.state.screen.history.reaches(line) else self.first_line

    def rewrap_some(self) -> bool:
        """Do a little of the work that a resize put off. Returns whether more is left."""
        history = self.state.main.history
        if history.stale:
            history.rewrap_batch()
        return bool(history.stale)

    def packed_at(self, line: int) -> bytes:
        """Raises IndexError for a line that is neither in history nor on the screen."""
        screen = self.state.screen
        y = line - screen.history.end
        return pack(screen.rows[y]) if y >= 0 else screen.history.get(line)

    def row_at(self, line: int) -> Row:
        """A copy of a row."""
        return unpack(self.packed_at(line), self.state.cols)

    def text_at(self, line: int) -> str:
        return packed_text(self.packed_at(line))

    def lines(self) -> list[str]:
        """The text of the screen's rows, without trailing blanks."""
        return [packed_text(pack(row)) for row in self.state.screen.rows]
