"""The host's screen: what it can show, and the painter that keeps it current."""

from collections.abc import Iterable

from tuios_py.config.themes import Theme
from tuios_py.paint import Painter
from tuios_py.protocol.frames import Cursor
from tuios_py.ui.drawing.internals import Piece
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.ui.host.terminal import Host


class Display:
    def __init__(self, host: Host, cols: int, rows: int) -> None:
        self._host = host
        self.painter = Painter(cols, rows, host.abilities.depth)
        self.painter.spreads = True

    @property
    def is_busy(self) -> bool:
        """While the host lags nothing more is painted. It gets the newest screen afterwards."""
        return self._host.is_backed_up

    def resize(self, cols: int, rows: int) -> None:
        self.painter.resize(cols, rows)

    def use_theme(self, theme: Theme | None) -> None:
        if theme:
            self.painter.set_theme(theme.foreground, theme.background, list(theme.palette))
        else:
            self.painter.clear_theme()

    def use_host_widths(self) -> None:
        """Splitting loses nothing on any host, so it is right for one that has not answered."""
        self.painter.splits_clusters = self._host.widths.splits_clusters is not False
        self.painter.splits_flags = self._host.widths.splits_flags
        self.painter.splits_new_marks = self._host.widths.splits_new_marks

    def draw(self, pieces: Iterable[Piece]) -> None:
        put_row = self.painter.put_row
        for x, y, strip in pieces:
            assert isinstance(strip, RowStrip)
            put_row(x, y, strip.row, strip.start, strip.stop)

    def flush(self, cursor: Cursor) -> None:
        self.painter.set_cursor(cursor.x, cursor.y, cursor.visible, cursor.shape)
        self._host.write(self.painter.flush())
