"""What must hold on the host's screen whenever tuios has caught up with its input."""

from collections.abc import Iterator
from functools import cached_property

from tuios_py.errors import TuiosError
from tuios_py.harness import Cell, Terminal
from tuios_py.harness.emulators import create_emulator
from tuios_py.protocol.verbs.panes import CapturePane
from tuios_py.protocol.verbs.windows import ListWindows
from tuios_py.wm import Borders, Placement, Rect

from .world import World


def describe(cell: Cell) -> str:
    looks = {**cell.style._asdict(), "link": cell.link}
    marks = [f"{name}={value}" for name, value in looks.items() if value not in (None, False)]
    return " ".join([repr(cell.text), *marks])


class Sight:
    """The host's screen at one moment, in the host's cells. Each public method is an oracle."""

    def __init__(self, world: World, terminal: Terminal) -> None:
        self._world, self._terminal = world, terminal
        self._claims = claims = world.claims()
        assert claims.size == terminal.size, f"the last paint was for a size of {claims.size}"
        self._screen = Rect(0, 0, *claims.size)
        self._windows = [
            Placement(each.window, self._on_host(each.frame), self._on_host(each.content))
            for each in claims.scene.placements
        ]
        self._rows: dict[int, list[Cell]] = {}

    def panes_show_what_capture_pane_holds(self) -> None:
        try:
            self._check_layout()
            for window in self._windows:
                self._check_pane(window)
        except (TuiosError, OSError) as error:
            raise AssertionError(f"the daemon says: {error}") from None

    def borders_close(self) -> None:
        claims = self._claims
        shared = claims.scene.desk.borders is Borders.SHARED and claims.scene.tiling
        meetings = claims.outline + claims.junctions if shared else ""
        for window in [] if claims.borders_rest else self._windows:
            if window.frame != window.content:
                # Titles, buttons and scrollbars lie on the lines, even on a neighbour's.
                bars = any(status.scrollback for status in claims.panes.values())
                self._check_outline(window.frame, self._in_front(window), meetings, sides=not bars)
        for index, box in enumerate(claims.covers):
            others = claims.covers[:index] + claims.covers[index + 1 :]
            if box.height > 2 and box.width > 4 and self._is_box(box, others):
                self._check_outline(box, others, claims.junctions, sides=True)

    def the_cursor_is_in_the_focused_pane(self) -> None:
        claims, (x, y, visible, _) = self._claims, self._terminal.cursor
        shown = (x, y) if visible else None
        if claims.overlays:
            homes = [*claims.covers, claims.dock, *(w.content for w in self._focused)]
            inside = any(home.contains(x, y) for home in homes)
            assert inside or not shown, f"it is at {shown}, outside any overlay"
            return
        wanted = None
        for window in self._focused:
            cursor, content = claims.panes[window.window].cursor, window.content
            at = content.x + cursor.x, content.y + cursor.y
            if cursor.visible and content.contains(*at) and self._sees(*at, self._in_front(window)):
                wanted = at
        assert shown == wanted, f"it is at {shown}, and belongs at {wanted}"

    @cached_property
    def _focused(self) -> list[Placement]:
        return [each for each in self._windows if each.window == self._claims.scene.focus]

    def _check_layout(self) -> None:
        scene = self._claims.scene
        listing = self._world.call(ListWindows(session=scene.session))
        assert (scene.focus or "") == listing.focused_window_id, "another window has the focus"
        due = {
            row.window_id: Rect(row.x, row.y, row.width, row.height)
            for row in listing.windows
            if row.workspace == listing.current_workspace
            and not row.minimized
            and (row.focused or not scene.zoomed)
            and -row.width < row.x < scene.desk.width
        }
        drawn = {each.window: each.frame for each in scene.placements}
        assert drawn == due, f"the frames are {[*drawn.values()]}, not {[*due.values()]}"

    def _check_pane(self, window: Placement) -> None:
        content, covers = window.content, self._in_front(window)
        if content.intersection(self._screen).is_empty:
            return
        # A theme gives colours other values, and a selection has its own.
        styled = not self._claims.themed
        for y, row in enumerate(self._capture(window), content.y):
            for x, held in enumerate(row, content.x):
                if not (held.width and self._sees(x, y, covers)):
                    continue
                shown = self._cell(x, y)
                if held.width == 2 and not self._sees(x + 1, y, covers):
                    assert shown.text == " ", (
                        f"half of {held.text} shows as {shown.text!r} at {x},{y}"
                    )
                    continue
                same = shown == held if styled else shown[:2] == held[:2]
                assert same, f"{x},{y} shows {describe(shown)}; the pane holds {describe(held)}"

    def _capture(self, window: Placement) -> Iterator[list[Cell]]:
        scrollback, content = self._claims.panes[window.window].scrollback, window.content
        verb = CapturePane(
            session=self._claims.scene.session,
            window=window.window,
            styled=True,
            scrollback=scrollback is not None,
        )
        lines = self._world.call(verb).content.split("\n")
        if scrollback:
            lines = lines[-content.height - scrollback.offset :][: content.height]
        assert len(lines) == content.height, f"{len(lines)} rows are shown in {content}"
        reader = create_emulator("tuios", content.width, content.height)
        reader.feed("".join(f"\x1b[{y}H{line}" for y, line in enumerate(lines, 1)).encode())
        return map(reader.row, range(content.height))

    def _is_box(self, box: Rect, covers: list[Rect]) -> bool:
        corner = self._claims.outline[0]
        return self._sees(box.x, box.y, covers) and self._cell(box.x, box.y).text == corner

    def _check_outline(self, box: Rect, covers: list[Rect], also: str, sides: bool) -> None:
        outline, left, right = self._claims.outline, box.x, box.right - 1
        top, bottom = box.y, box.bottom - 1
        if right <= left or bottom <= top:
            return
        due = {(left, top): 0, (right, top): 2, (right, bottom): 4, (left, bottom): 6}
        for y in range(top + 1, bottom) if sides else ():
            due |= {(left, y): 7, (right, y): 3}
        for x in (left + 1, right - 1) if right - left > 1 and not also else ():
            due |= {(x, top): 1, (x, bottom): 5}
        rails = {y for each in self._windows for y in (each.frame.y, each.frame.bottom - 1)}
        for (x, y), part in due.items():
            is_trimmed = len(also) > len(outline) and y in rails and 0 < x < self._screen.width - 1
            if self._sees(x, y, covers) and not is_trimmed:
                shown = self._cell(x, y).text
                assert shown and shown in outline[part] + also, f"{shown!r} is at {x},{y} of {box}"

    def _in_front(self, window: Placement) -> list[Rect]:
        later = self._windows[self._windows.index(window) + 1 :]
        return [*(each.frame for each in later), self._claims.dock, *self._claims.covers]

    def _sees(self, x: int, y: int, covers: list[Rect]) -> bool:
        return self._screen.contains(x, y) and not any(each.contains(x, y) for each in covers)

    def _cell(self, x: int, y: int) -> Cell:
        if y not in self._rows:
            self._rows[y] = self._terminal.row(y)
        return self._rows[y][x]

    def _on_host(self, rect: Rect) -> Rect:
        return Rect(rect.x, rect.y + self._claims.top, rect.width, rect.height)


SCREEN_ORACLES = [
    Sight.panes_show_what_capture_pane_holds,
    Sight.borders_close,
    Sight.the_cursor_is_in_the_focused_pane,
]
