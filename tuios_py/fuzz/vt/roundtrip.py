"""What the frontend paints from a frame must redraw, in a fresh emulator, the screen we hold."""

import re

from tuios_py.fuzz.vt.dump import EMPTY, PLAIN, SPACER, TAIL, Dump, spell_row, spelled_cells
from tuios_py.fuzz.vt.verdict import Outcome, Verdict, differing, field
from tuios_py.paint import ColorDepth, Painter
from tuios_py.vt import Frame, Mode, Row, Terminal
from tuios_py.vt.packing import unpack
from tuios_py.vt.unicode import clusters


def check_round_trip(terminal: Terminal) -> Verdict:
    """Checks the screen, then the view half a screen back. Ends synchronised output."""
    if terminal.synchronized:
        terminal.end_synchronized()
    for scrolled in (0, (terminal.rows + 1) // 2):
        top = terminal.nearest_line(terminal.screen_line - scrolled)
        if scrolled and top == terminal.screen_line:
            break
        frame = terminal.frame(top)
        held = _held_rows(terminal, frame, top)
        host = Terminal(terminal.cols, terminal.rows, 0)
        host.feed(b"\x1b[?7l" + _paint(frame, terminal.cols))
        shown = _picture(host.state.screen.rows, host.frame(), held)
        wanted = _picture(held, frame, held)
        for y, row in enumerate(held):
            shown[f"text {y}"] = terminal.text_at(top + y)
            wanted[f"text {y}"] = row.text().rstrip(" ")
        if names := differing(shown, wanted):
            return Verdict(Outcome.FAILED, f"round trip: {field(names[0])} differs", shown, wanted)
    return Verdict()


def _held_rows(terminal: Terminal, frame: Frame, top: int) -> list[Row]:
    """Where it can be, the emulator's own rows, so that packing them is under test too."""
    if terminal.state.colors.redefined or terminal.mode(Mode.REVERSE_VIDEO):
        return [unpack(packed, terminal.cols) for packed in frame.rows]
    old = [terminal.row_at(line) for line in range(top, terminal.screen_line)]
    return (old + terminal.state.screen.rows)[: terminal.rows]


def _paint(frame: Frame, cols: int) -> bytes:
    painter = Painter(cols, len(frame.rows), ColorDepth.TRUECOLOR)
    for y, packed in enumerate(frame.rows):
        painter.put_row(0, y, unpack(packed, cols), 0, cols)
    painter.set_cursor(frame.cursor_x, frame.cursor_y, frame.cursor_visible, frame.cursor_shape)
    # As through a tty with no output processing: an LF brings no CR.
    return painter.flush()


def _beyond_any_encoder(row: Row) -> set[int]:
    """The columns around each cluster that no bytes can put on a host with autowrap off.

    One kind was put together with mode 2027 off. One narrows only after a wide start, for which
    the last column has no room. One stands before a last column that would join it: that has to be
    drawn first, and then takes the cluster's marks.
    """
    columns: set[int] = set()
    for x in range(row.end if row.clusters else 0):
        text, width = row.cell(x)[:2]
        if len(text) > 1:
            host = Terminal(row.cols, 1, 0)
            last = row.text_of(row.cols - 1) if x + width == row.cols - 1 else ""
            if last and len(clusters(text + last[0])) == 1:
                host.feed(f"\x1b[{row.cols}G{last}".encode())
            host.feed(f"\x1b[?7l\x1b[{x + 1}G{text}".encode())
            if host.state.screen.rows[0].cell(x)[:2] != (text, width):
                columns.update(range(x, min(x + width + 2, row.cols)))
    return columns


def _picture(rows: list[Row], frame: Frame, held: list[Row]) -> Dump:
    """What there is to see. Protection, the kind of a blank and a right half's own look are not."""
    picture = {}
    for y, row in enumerate(rows):
        cells = spelled_cells(row) + [(EMPTY, PLAIN)] * (row.cols - row.end)
        exempt = _beyond_any_encoder(held[y])
        for x, (text, look) in enumerate(cells):
            if x in exempt:
                cells[x] = "?", ""
            elif text == TAIL:
                cells[x] = text, cells[x - 1][1]
            else:
                if "protected" in look:
                    look = re.sub(r" protected|protected ?", "", look)
                cells[x] = EMPTY if text in (" ", SPACER) else text, look
        picture[f"row {y}"] = spell_row(cells)
    if frame.cursor_visible:
        picture["cursor"] = f"{frame.cursor_x},{frame.cursor_y} shape {frame.cursor_shape}"
    return picture
