"""What must hold on the host's screen whenever tuios has caught up with its input."""

from functools import cached_property, lru_cache
from itertools import product

from msgspec.structs import replace

from tuios_py.commands.verbs.clients import ClientRow, ListClients
from tuios_py.commands.verbs.inbox import ListAgents
from tuios_py.commands.verbs.overview import DescribeSessions
from tuios_py.commands.verbs.panes import CapturePane
from tuios_py.commands.verbs.windows import ListWindows
from tuios_py.errors import TuiosError
from tuios_py.harness import Cell, Style, Terminal
from tuios_py.harness.emulators import create_emulator
from tuios_py.images.geometry import Patch
from tuios_py.images.placeholders import PLACEHOLDER
from tuios_py.wm import Borders, Layer, Placement, Rect

from . import pictures
from .claims import FILE
from .page import Page
from .world import World

# As the manual gives them.
_NARROW_COLUMNS = 60
_SMALLEST_DESK = (20, 4)
# In the other forms an image takes the place of text.
_LAYERED_FORMS = ("kitty", "page")


def looks(cell: Cell) -> Cell:
    """Without what cannot be seen: a plain blank shows only its background."""
    style = cell.style
    is_inked = style.underline or style.reverse or style.strike or style.overline
    return cell if cell.text != " " or is_inked else cell._replace(style=Style(bg=style.bg))


def describe(cell: Cell) -> str:
    facts = {**cell.style._asdict(), "link": cell.link}.items()
    return " ".join([repr(cell.text), *(f"{k}={v}" for k, v in facts if v not in (None, False))])


@lru_cache(4096)
def _cells(styled_line: str, width: int) -> list[Cell]:
    reader = create_emulator("tuios", width, 1)
    reader.feed(styled_line.encode())
    return [
        Cell(style=Style(bg=cell.style.bg)) if cell.text.startswith(PLACEHOLDER) else cell
        for cell in reader.row(0)
    ]


def agents_of(world: World) -> set[tuple[str, str, bool]]:
    """As `Claims.agents`, but in the daemon's words."""
    try:
        rows = world.call(ListAgents()).agents
    except (TuiosError, OSError) as error:
        raise AssertionError(f"the daemon says: {error}") from None
    return {(row.window_id, row.state, row.unread) for row in rows}


class Sight:
    """The host's screen at one moment, in the host's cells. Each public method is an oracle."""

    def __init__(self, world: World, terminal: Terminal | Page, claims_file: str = FILE) -> None:
        self._world, self._terminal = world, terminal
        self.claims = claims = world.claims(claims_file)
        assert claims.size == terminal.size, f"the last paint was for a size of {claims.size}"
        self._screen = Rect(0, 0, *claims.size)
        self._windows = [
            replace(each, frame=claims.on_host(each.frame), content=claims.on_host(each.content))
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
        claims = self.claims
        shared = claims.scene.desk.borders is Borders.SHARED and claims.scene.tiling
        for window in (each for each in self._windows if each.frame != each.content):
            meetings = claims.outline + claims.junctions if shared and not window.layer else ""
            if claims.borders_rest:
                self._check_no_outline(window.frame, self._in_front(window))
            else:
                # Titles, buttons and scrollbars lie on the lines, even on a neighbour's.
                bars = any(status.scrollback for status in claims.panes.values())
                self._check_outline(window.frame, self._in_front(window), meetings, sides=not bars)
        for index, box in enumerate(claims.covers):
            others = claims.covers[:index] + claims.covers[index + 1 :]
            if box.height > 2 and box.width > 4 and self._is_box(box, others):
                self._check_outline(box, others, claims.junctions, sides=True)

    def the_cursor_is_in_the_focused_pane(self) -> None:
        claims, (x, y, visible, _) = self.claims, self._terminal.cursor
        shown = (x, y) if visible else None
        if claims.overlays:
            homes = [*claims.covers, claims.dock, *(w.content for w in self._focused)]
            inside = any(home.contains(x, y) for home in homes)
            assert inside or not shown, f"it is at {shown}, outside any overlay"
            return
        wanted = None
        for window in self._focused:
            cursor, content = claims.panes[window.window].cursor, window.content
            at = self._cursor_of(window)
            if cursor.visible and content.contains(*at) and self._sees(*at, self._in_front(window)):
                wanted = at
        assert shown == wanted, f"it is at {shown}, and belongs at {wanted}"

    def the_client_in_use_sets_the_size(self) -> None:
        claims, desk = self.claims, self.claims.scene.desk
        if claims.holds_still or not self._client.active:
            return
        due = tuple(map(max, (self._room.width, self._room.height), _SMALLEST_DESK))
        assert (desk.width, desk.height) == due, f"the desk is {desk.width}x{desk.height}"
        for window in (each for each in self._windows if not each.content.is_empty):
            pane, content = claims.panes[window.window], window.content
            size = pane.width, pane.height
            assert size == (content.width, content.height), f"a pane of {size} is in {content}"

    def a_cropped_client_follows_the_cursor(self) -> None:
        claims, room, desk = self.claims, self._room, self.claims.scene.desk
        is_cropped = desk.width > room.width or desk.height > room.height
        for window in (each for each in self._focused if not each.content.is_empty):
            pane, content = claims.panes[window.window], window.content
            is_cropped |= pane.width > content.width or pane.height > content.height
            at = self._cursor_of(window)
            # A floating window or a column may hang over the edge of the desk itself.
            is_due = claims.on_host(desk.area).contains(*at) and not room.is_empty
            if pane.cursor.visible and not claims.holds_still:
                assert content.contains(*at), f"it is at {at}, outside {content}"
                assert room.contains(*at) or not is_due, f"it is at {at}, off the screen"
        if self._dock_row_is_in_sight and not claims.dock_is_lively:
            says_so = "CROPPED" in self._terminal.line(claims.dock.y)
            assert says_so == is_cropped, f"the dock does {'' if says_so else 'not '}say CROPPED"

    def images_show_where_their_panes_have_them(self) -> None:
        due, form = self._image_cells, self.claims.image_form
        host = self._terminal
        shown = host.colors() if isinstance(host, Page) else pictures.colors_on(host)
        for (x, y), color in shown.items():
            assert (x, y) in due, f"{x},{y} shows an image of {color}, and none belongs there"
        for (x, y), patch in due.items():
            is_block = form == "blocks" or (form not in _LAYERED_FORMS and y == host.size[1] - 1)
            seen = pictures.block_color(self._cell(x, y)) if is_block else shown.get((x, y))
            assert seen, f"{x},{y} lacks its image, in the form {form!r}"
            column, row = patch.column + x - patch.x, patch.row + y - patch.y
            is_right = pictures.is_color_of(seen, patch, column, row)
            assert is_right, f"{x},{y} shows {seen}, which is not cell {column},{row} of its image"
            self._world.reached.add(f"image:{form}")

    def agents_have_the_states_that_the_daemon_lists(self) -> None:
        claims, known, listed = self.claims, self.claims.agents, agents_of(self._world)
        assert known == listed, f"it has {sorted(known - listed)}, not {sorted(listed - known)}"
        states = {window: state for window, state, _ in listed}
        for label in claims.scene.windows + claims.scene.popups:
            due = states.get(label.id, "none")
            assert label.agent_state == due, f"a title is marked {label.agent_state}, not {due}"
        asking = sum(state == "needs_input" and is_unread for _, state, is_unread in listed)
        if (
            asking
            and claims.asking_mark
            and self._dock_row_is_in_sight
            and not claims.dock.is_empty
        ):
            count = f"{claims.asking_mark}{asking}"
            assert count in self._terminal.line(claims.dock.y), f"the dock does not say {count}"

    def replies_reach_the_panes_that_asked(self) -> None:
        if not self.claims.replies:
            return
        try:
            sessions = self._world.call(DescribeSessions()).sessions
        except (TuiosError, OSError) as error:
            raise AssertionError(f"the daemon says: {error}") from None
        windows = (w for each in sessions for space in each.workspaces for w in space.windows)
        for window, (token, text) in product(windows, self.claims.replies):
            if window.id.startswith(token.partition("-")[0]) and "exited" not in window.modes:
                read = self._world.input_of(window.id)
                assert text.encode() in read, f"the pane never read the reply {text!r}"
                self._world.reached.add("reply in its pane")

    def a_follower_shows_the_view_that_it_follows(self) -> None:
        own, scene = self._client, self.claims.scene
        here = [row for row in self._clients if row.session == own.session]
        others = [row for row in here if row is not own and not row.follows]
        # Once the follower has been used, only whole seconds tell who was used before it.
        latest = max(((row.active, row.last_active) for row in others), default=None)
        leaders = [row for row in others if (row.active, row.last_active) == latest]
        if due := [(row.workspace, row.focused_window_id) for row in leaders]:
            shown = scene.workspace, scene.focus or ""
            assert shown in due, f"its workspace and focus are {shown}, not {due[0]}"
            self._world.reached.add("follower")

    @cached_property
    def _dock_row_is_in_sight(self) -> bool:
        is_covered = any(each.y <= self.claims.dock.y < each.bottom for each in self.claims.covers)
        return not is_covered and self._room.width >= _NARROW_COLUMNS

    @cached_property
    def _image_cells(self) -> dict[tuple[int, int], Patch]:
        """Each of the host's cells that should show an image, with the one in front there."""
        due = {}
        for window in self._windows:
            content, pan = window.content, self.claims.pans[window.window]
            left, top, covers = content.x - pan[0], content.y - pan[1], self._in_front(window)
            for patch in self.claims.panes[window.window].images:
                moved = replace(patch, x=patch.x + left, y=patch.y + top)
                yields = patch.z < 0 and self.claims.image_form not in _LAYERED_FORMS
                held = self._capture(window) if yields else []
                part = Rect(*moved.cells).intersection(content)
                for x, y in product(range(part.x, part.right), range(part.y, part.bottom)):
                    is_text = yields and held[y - content.y][x - content.x].text != " "
                    if self._sees(x, y, covers) and not is_text:
                        due[x, y] = moved
        return due

    def _cursor_of(self, window: Placement) -> tuple[int, int]:
        cursor, (left, top) = (
            self.claims.panes[window.window].cursor,
            self.claims.pans[window.window],
        )
        return window.content.x + cursor.x - left, window.content.y + cursor.y - top

    @cached_property
    def _room(self) -> Rect:
        """The screen without the dock and the sidebar."""
        dock, bar, screen = self.claims.dock, self.claims.sidebar, self._screen
        corner = bar.width if bar.x == 0 else 0, dock.height if dock.y == 0 else 0
        return Rect(*corner, screen.width - bar.width, screen.height - dock.height)

    @cached_property
    def _clients(self) -> list[ClientRow]:
        try:
            return self._world.call(ListClients()).clients
        except (TuiosError, OSError) as error:
            raise AssertionError(f"the daemon says: {error}") from None

    @cached_property
    def _client(self) -> ClientRow:
        found = [each for each in self._clients if each.tty == self.claims.tty]
        assert found, "the daemon does not list this client"
        return found[0]

    @cached_property
    def _focused(self) -> list[Placement]:
        return [each for each in self._windows if each.window == self.claims.scene.focus]

    def _check_layout(self) -> None:
        scene = self.claims.scene
        listing = self._world.call(ListWindows(client=self._client.client_id))
        assert (scene.focus or "") == listing.focused_window_id, "another window has the focus"
        # Under a popup, only the frontend says which window is in front.
        front = (
            scene.placements[0].window
            if self._focused and self._focused[0].layer is Layer.POPUP
            else scene.focus
        )
        due = {
            row.window_id: Rect(row.x, row.y, row.width, row.height)
            for row in listing.windows
            if row.workspace == listing.current_workspace
            and not row.minimized
            and (row.window_id == front or row.pinned or row.popup or not scene.zoomed)
            and -row.width < row.x < scene.desk.width
        }
        if self._screen.width < _NARROW_COLUMNS:
            here = [row for row in listing.windows if row.workspace == listing.current_workspace]
            strip = int(sum(not (row.minimized or row.popup) for row in here) > 1)
            width, height = map(max, (self._room.width, self._room.height), _SMALLEST_DESK)
            frame = Rect(0, strip, width, height - strip)
            due = {row.window_id: frame for row in here if row.window_id == front}
            due |= {r.window_id: Rect(0, 0, width, height) for r in here if r.focused and r.popup}
        drawn = {each.window: each.frame for each in scene.placements}
        assert drawn == due, f"the frames are {[*drawn.values()]}, not {[*due.values()]}"

    def _check_pane(self, window: Placement) -> None:
        content, status = window.content, self.claims.panes[window.window]
        # Hints keep the picture that they label, whatever the program draws meanwhile.
        is_frozen = status.reading and status.reading.is_hints
        # And a reader may be on the one of two screens that capture-pane is not.
        is_apart = (status.reading or status.scrollback) and self._world.has_two_screens(
            window.window
        )
        if is_frozen or is_apart or content.intersection(self._screen).is_empty:
            return
        in_front, pan = self._in_front(window), self.claims.pans[window.window]
        left, top = content.x - pan[0], content.y - pan[1]
        for y, held in enumerate(self._capture(window), content.y):
            span = Rect(content.x, y, content.width, 1)
            if span.intersection(self._screen).is_empty:
                continue
            if self._row(y)[max(span.x, 0) : span.right] != held:
                marks = [each for each in status.highlights if top + each.y == y]
                marked = {left + x for mark in marks for x in range(mark.start, mark.stop)}
                covers = [each for each in in_front if each.y <= y < each.bottom]
                if self.claims.image_form not in _LAYERED_FORMS:
                    covers += [Rect(x, y, 1, 1) for x, row in self._image_cells if row == y]
                self._check_row(span, held, covers, marked)

    def _check_row(self, span: Rect, row: list[Cell], covers: list[Rect], marked: set[int]) -> None:
        y = span.y
        for x, held in enumerate(row, span.x):
            if not (held.width and self._sees(x, y, covers)):
                continue
            shown = self._cell(x, y)
            if held.width == 2 and not (x + 1 < span.right and self._sees(x + 1, y, covers)):
                same = shown.text == " "
            elif self._screen.width == 1:  # where Ghostty builds no clusters
                same = shown.text[0] == held.text[0]
            elif self.claims.themed or x in marked:  # either gives a cell other colours
                same = shown[:2] == held[:2]
            else:
                same = looks(shown) == looks(held)
            assert same, f"{x},{y} shows {describe(shown)}; the pane holds {describe(held)}"

    def _capture(self, window: Placement) -> list[list[Cell]]:
        """The cells that belong in its frame. The pane may have another client's size."""
        pane, content = self.claims.panes[window.window], window.content
        scrollback, (left, top) = pane.scrollback, self.claims.pans[window.window]
        verb = CapturePane(
            session=self.claims.scene.session,
            window=window.window,
            styled=True,
            scrollback=scrollback is not None,
        )
        try:
            lines = self._world.call(verb).content.split("\n")
        except (TuiosError, OSError) as error:
            raise AssertionError(f"the daemon says: {error}") from None
        if scrollback:
            lines = lines[-pane.height - scrollback.offset :][: pane.height]
        assert len(lines) == pane.height, f"{len(lines)} rows are shown as {pane.height}"
        lines = (lines + [""] * content.height)[top : top + content.height]
        width = max(pane.width, content.width)
        return [_cells(line, width)[left : left + content.width] for line in lines]

    def _is_box(self, box: Rect, covers: list[Rect]) -> bool:
        corner = self.claims.outline[0]
        return self._sees(box.x, box.y, covers) and self._cell(box.x, box.y).text == corner

    def _check_outline(self, box: Rect, covers: list[Rect], also: str, sides: bool) -> None:
        outline, left, right = self.claims.outline, box.x, box.right - 1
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

    def _check_no_outline(self, box: Rect, covers: list[Rect]) -> None:
        for x, y in product((box.x, box.right - 1), (box.y, box.bottom - 1)):
            if box.width > 1 and box.height > 1 and self._sees(x, y, covers):
                shown = self._cell(x, y).text
                assert shown == " ", f"{shown!r} is at {x},{y} of {box}, whose border is hidden"

    def _in_front(self, window: Placement) -> list[Rect]:
        later = self._windows[self._windows.index(window) + 1 :]
        return [
            *(each.frame for each in later),
            self.claims.dock,
            self.claims.sidebar,
            *self.claims.covers,
        ]

    def _sees(self, x: int, y: int, covers: list[Rect]) -> bool:
        return self._screen.contains(x, y) and not any(each.contains(x, y) for each in covers)

    def _row(self, y: int) -> list[Cell]:
        if y not in self._rows:
            self._rows[y] = self._terminal.row(y)
        return self._rows[y]

    def _cell(self, x: int, y: int) -> Cell:
        return self._row(y)[x]


SCREEN_ORACLES = [
    Sight.panes_show_what_capture_pane_holds,
    Sight.borders_close,
    Sight.the_cursor_is_in_the_focused_pane,
    Sight.the_client_in_use_sets_the_size,
    Sight.a_cropped_client_follows_the_cursor,
    Sight.images_show_where_their_panes_have_them,
    Sight.agents_have_the_states_that_the_daemon_lists,
    Sight.replies_reach_the_panes_that_asked,
]
# A viewer is sent neither the session's options nor its agents, and sets no size.
VIEWER_ORACLES = [
    Sight.panes_show_what_capture_pane_holds,
    Sight.images_show_where_their_panes_have_them,
]
