"""A session: its windows, and which workspace each is on. Arranging them is the workspace's job.

A method that names a window acts on that window's workspace, and any other on the current one.
What needs nothing of the session, such as rotating a split or a drag, is called on the workspace.
"""

from bisect import bisect_left
from collections.abc import Collection, Sequence

from msgspec import Struct

from tuios_py.errors import TuiosError
from tuios_py.wm.geometry import (
    Desk,
    Direction,
    Layer,
    LayoutMode,
    Placement,
    Rect,
    Share,
    Snap,
    Split,
)
from tuios_py.wm.layouts.floating import Float
from tuios_py.wm.layouts.popup import Popup
from tuios_py.wm.workspace import Vacancy, Workspace

WORKSPACE_NUMBERS = range(1, 100)
# These always exist, and have keys. The others are made on demand.
FIRST_WORKSPACES = range(1, 10)

# A split tree can be as deep as it has windows, and is walked by recursion.
MAX_WINDOWS = 256


class Window(Struct):
    """Only `name`, `accent` and `metadata` may be assigned: the rest is for the session to do."""

    id: str
    name: str = ""
    workspace: int = 1
    minimized: bool = False
    accent: str = ""
    metadata: dict[str, str] = {}


class Removed(Struct, frozen=True):
    """What `Session.put_back` needs to undo a removal."""

    window: Window
    index: int
    vacancy: Vacancy


class Session(Struct):
    id: str
    name: str
    desk: Desk
    tiling: bool = True
    """How workspaces start out."""
    display_name: str = ""
    accent: str = ""
    windows: dict[str, Window] = {}
    """In order of creation."""
    workspaces: list[Workspace] = []
    """In order of number. `workspace_at` finds one."""
    workspace_order: list[int] = []
    """The order in which they are listed to the user."""
    current: int = 1
    visited: list[int] = []
    """The other workspaces that have been current, the latest first."""
    desks: dict[int, Desk] = {}
    """For each workspace that has another size than `desk`, by its number."""
    mode: LayoutMode = LayoutMode.BSP
    """That of a workspace which is made on demand."""
    metadata: dict[str, str] = {}

    def __post_init__(self) -> None:
        if not self.workspaces:
            self.workspaces = [Workspace(n, tiling=self.tiling) for n in FIRST_WORKSPACES]
            self.workspace_order = list(FIRST_WORKSPACES)

    # Looking

    @property
    def workspace(self) -> Workspace:
        return self.workspace_at(self.current)

    @property
    def previous(self) -> int:
        return self.visited[0] if self.visited else self.current

    @property
    def focused(self) -> Window | None:
        focus = self.workspace.focus
        return None if focus is None else self.windows[focus]

    def workspace_at(self, number: int | None) -> Workspace:
        """None stands for the current one. It may make one, so call it after what may refuse."""
        if number is None:
            return self.workspace
        if number not in WORKSPACE_NUMBERS:
            raise TuiosError(f"There is no workspace {number}.", "Choose one from 1 to 99.")
        if number in FIRST_WORKSPACES:
            return self.workspaces[number - 1]
        index = bisect_left(self.workspaces, number, key=lambda each: each.number)
        if number not in self.workspace_order:
            self.workspaces.insert(index, Workspace(number, tiling=self.tiling, mode=self.mode))
            before = [n for n in self.workspace_order if n < number]
            self.workspace_order.insert(self.workspace_order.index(before[-1]) + 1, number)
        return self.workspaces[index]

    def occupied(self) -> set[int]:
        """The numbers of the workspaces that have a window other than a popup."""
        spaces = self.workspaces
        return {w.number for w in spaces if not all(f.popup for f in w.floating.floats.values())}

    def workspace_of(self, window: str) -> Workspace:
        if window not in self.windows:
            raise TuiosError(f"There is no window {window!r}.", "See: tuios list-windows")
        return self.workspace_at(self.windows[window].workspace)

    def desk_of(self, number: int | None = None) -> Desk:
        return self.desks.get(number or self.current, self.desk)

    def _desk_under(self, window: str) -> Desk:
        return self.desk_of(self.workspace_of(window).number)

    def windows_in(self, number: int) -> list[Window]:
        """In order of creation, with the minimised ones and without popups."""
        return [
            w for w in self.windows.values() if w.workspace == number and not self.popup_of(w.id)
        ]

    def popup_of(self, window: str) -> Popup | None:
        return self.workspace_of(window).popup_of(window)

    def popups(self) -> dict[str, Popup]:
        spots = (spot for each in self.workspaces for spot in each.floating.floats.items())
        found = {window: spot.popup for window, spot in spots if spot.popup}
        return {window: found[window] for window in self.windows if window in found}

    def placements(self, number: int | None = None) -> list[Placement]:
        """The windows that a workspace shows, from back to front."""
        return self.workspace_at(number).placements(self.desk_of(number))

    def placement_of(self, window: str) -> Placement:
        """Where a window is or, if minimised or behind a zoom, where it will be once it shows."""
        return self.workspace_of(window).placement(window, self._desk_under(window))

    # Opening and closing

    def add(
        self,
        window_id: str,
        *,
        name: str = "",
        workspace: int | None = None,
        split: Split | None = None,
        beside: str | None = None,
        focus: bool = True,
        layer: Layer = Layer.BASE,
        popup: Popup | None = None,
        share: Share | None = None,
    ) -> Window:
        """Open a window next to `beside`, or else next to the workspace's focused tile."""
        self._require_unused(window_id)
        if len(self.windows) >= MAX_WINDOWS:
            raise TuiosError(
                f"A session holds at most {MAX_WINDOWS} windows.", "Close one, or run: tuios new"
            )
        space = self._showing(beside) if beside else self.workspace_at(workspace)
        if workspace not in (None, space.number):
            raise TuiosError(
                f"The window to split is on workspace {space.number}, not {workspace}.",
                "Name only one of the two.",
            )
        desk = self.desk_of(space.number)
        if popup:
            space.insert_popup(window_id, Float(0, layer=Layer.POPUP, popup=popup), desk)
        elif layer:
            space.insert(window_id, desk)
            space.lift(window_id, layer, desk)
        elif share:
            space.require_share(beside, share, desk)
            space.insert_share(window_id, beside, share, desk)
        else:
            side = space.preselection if beside in (None, space.focus) else None
            if split:
                space.require_tiling("Splitting")
                side = side if side and side.axis == split else split.forward
            space.require_room(beside, side, desk)
            space.insert(window_id, desk, beside, side)
            space.preselection = None
        space.show(window_id, desk, focus=False)
        window = self.windows[window_id] = Window(window_id, name, space.number)
        if focus:
            self.focus(window_id)
        return window

    def remove(self, window: str) -> Removed:
        vacancy = self.workspace_of(window).remove(window, self._desk_under(window))
        index = list(self.windows).index(window)
        return Removed(self.windows.pop(window), index, vacancy)

    def put_back(self, removed: Removed) -> None:
        """Undo a removal, and go to the window's workspace. There is always room for it."""
        window = removed.window
        self._require_unused(window.id)
        windows = list(self.windows.values())
        windows.insert(removed.index, window)
        self.windows = {each.id: each for each in windows}
        self.switch_workspace(window.workspace)
        self.workspace.put_back(window.id, removed.vacancy)

    # Focus and workspaces

    def focus(self, window: str) -> None:
        self.restore(window)
        self.switch_workspace(self.windows[window].workspace)

    def focus_next(self, step: int) -> None:
        """Go round the windows that are not minimised."""
        ring = [window.id for window in self.windows_in(self.current) if not window.minimized]
        if focus := self.workspace.front:
            self.focus(ring[(ring.index(focus) + step) % len(ring)])

    def focus_last(self) -> None:
        """Go to the window that had the focus before."""
        for window in [*self.workspace.shown, *self.workspace.raised[-1:]][-2:-1]:
            self.focus(window)

    def focus_toward(self, direction: Direction) -> None:
        """Past the last of the floating windows lie the tiles."""
        space = self.workspace
        if window := space.neighbour(direction, self.desk_of()):
            self.focus(window)
        elif space.tiling and space.tiles and not space.raised:
            self.focus(space.tiles[-1])

    def switch_workspace(self, number: int) -> None:
        if self.workspace_at(number) is not self.workspace:
            self.visited = [self.current, *(each for each in self.visited if each != number)]
            self.current = number

    def drop_unused(self, keep: Collection[int]) -> None:
        """Those that were made on demand and have nothing to keep."""
        for space in self.workspaces[len(FIRST_WORKSPACES) :]:
            if not (space.floating.floats or space.name or space.number in keep):
                self.workspaces.remove(space)
                self.workspace_order.remove(space.number)

    def trade_workspaces(self, number: int, other: "Session", other_number: int) -> None:
        """Let two change places, with their windows. `other` may be this session."""
        own, theirs = self.workspace_at(number), other.workspace_at(other_number)
        places = self.workspaces.index(own), other.workspaces.index(theirs)
        self.workspaces[places[0]], other.workspaces[places[1]] = theirs, own
        own.number, theirs.number = other_number, number
        for space, source, target in ((own, self, other), (theirs, other, self)):
            for window in [w for w in source.windows.values() if w.id in space.floating.floats]:
                window.workspace = space.number
                if target is not source:
                    target.windows[window.id] = source.windows.pop(window.id)

    def workspaces_in_use(self, current: int = 0) -> list[int]:
        """In the order in which they are listed. `current` counts even if it is empty."""
        used = {current, *(each.number for each in self.workspaces if each.name)}
        hidden = {id for id, popup in self.popups().items() if popup.scratch}
        used |= {window.workspace for id, window in self.windows.items() if id not in hidden}
        return [number for number in self.workspace_order if number in used]

    def order_workspaces(self, first: Sequence[int]) -> None:
        """List these workspaces first, and the others after them by number."""
        numbers = [self.workspace_at(number).number for number in first]
        self.workspace_order = list(dict.fromkeys([*numbers, *sorted(self.workspace_order)]))

    def move_to_workspace(self, window: str, number: int, follow: bool = False) -> None:
        source, target = self.workspace_of(window), self.workspace_at(number)
        if source is not target:
            shows = follow or not self.windows[window].minimized
            if shows and not source.layer_of(window):
                target.require_room(None, None, self.desk_of(target.number))
            self._transfer(window, target)
            if shows:
                self.restore(window)
        if follow:
            self.focus(window)

    def join(self, window: str, beside: str, share: Share) -> None:
        """Move a window into a share of another's tile. It does not get the focus."""
        target, desk = self._showing(beside), self._desk_under(beside)
        if window == beside or beside not in target.tiles or self.popup_of(window):
            raise TuiosError("A window can only join another's tile.", "Name another window.")
        target.require_share(beside, share, desk)
        self.workspace_of(window).remove(window, self._desk_under(window))
        target.insert_share(window, beside, share, desk)
        self.windows[window].workspace, self.windows[window].minimized = target.number, False

    # Minimising

    def minimize(self, window: str) -> None:
        self.workspace_of(window).hide(window, self._desk_under(window))
        self.windows[window].minimized = not self.popup_of(window)

    def restore(self, window: str) -> None:
        """Show a window and give it the focus of its own workspace, without going there."""
        self.workspace_of(window).show(window, self._desk_under(window), focus=True)
        self.windows[window].minimized = False

    def restore_all(self) -> None:
        focus = self.workspace.focus
        for window in self.windows_in(self.current):
            if window.minimized:
                self.restore(window.id)
        if focus:
            self.focus(focus)

    # The floating layer

    def set_layer(self, window: str, layer: Layer) -> None:
        self.workspace_of(window).set_layer(window, layer, self._desk_under(window))

    def floating_windows(self) -> list[Window]:
        """Those that are hidden and shown together. A pinned window is not one of them."""
        layer_of = self.workspace.layer_of
        return [w for w in self.windows_in(self.current) if layer_of(w.id) is Layer.FLOATING]

    def show_floating(self, shown: bool) -> None:
        for window in self.floating_windows():
            if window.minimized == shown:
                (self.restore if shown else self.minimize)(window.id)

    # The layout as a whole

    def arrange_as(self, number: int, rects: dict[str, Rect], tiling: bool) -> None:
        """Put these windows in these frames on one workspace, and minimise its others.

        A tiling takes only their proportions, and fills the desk with them.
        """
        if any(map(self.popup_of, rects)):
            raise TuiosError("A popup has no place in a layout.", "Leave it out.")
        target = self.workspace_at(number)
        for window in [window for window in rects if self.workspace_of(window) is not target]:
            self._transfer(window, target)
        target.arrange_as(rects, tiling, self.desk_of(target.number))
        for each in self.windows_in(number):
            each.minimized = each.id not in rects

    def swap(self, a: str, b: str, other: "Session | None" = None) -> None:
        """Let two windows change places. `other` is the session of `b`, if that is another."""
        other = other or self
        first, second = self._showing(a), other._showing(b)
        if self.popup_of(a) or other.popup_of(b):
            raise TuiosError("A popup has no place to swap.", "Name another window.")
        if first is not second:
            first.trade(a, b)
            second.trade(a, b)
            self.windows[a].workspace, other.windows[b].workspace = second.number, first.number
        elif a != b:
            first.swap(a, b, self._desk_under(a))
        if other is not self:
            self.windows[b], other.windows[a] = other.windows.pop(b), self.windows.pop(a)

    def swap_next(self, window: str, step: int) -> None:
        """With the next tile, from left to right and from top to bottom."""
        frames = {each: self.placement_of(each).frame for each in self._showing(window).tiles}
        ring = sorted(frames, key=lambda each: (frames[each].x, frames[each].y))
        if window in ring:
            self.swap(window, ring[(ring.index(window) + step) % len(ring)])

    # Moving and resizing

    def move_edge(self, window: str, edge: Direction, position: int) -> None:
        """Put one border line of a window on this column or row, or as near as it can get."""
        self.nudge_edge(window, edge, position - self.placement_of(window).frame.border(edge))

    def nudge_edge(self, window: str, edge: Direction, cells: int) -> None:
        """Move one border line right or down; negative, left or up."""
        self.workspace_of(window).shift_edge(window, edge, cells, self._desk_under(window))

    def resize(self, window: str, width: int, height: int) -> None:
        """Bring a window's frame as near to this size as its layout allows."""
        self._showing(window).resize(window, width, height, self._desk_under(window))

    def snap(self, window: str, snap: Snap | None) -> None:
        """None undoes it."""
        self._showing(window).snap(window, snap, self._desk_under(window))

    def _require_unused(self, window: str) -> None:
        if window in self.windows:
            raise TuiosError(f"There already is a window {window!r}.", "Give it another id.")

    def _showing(self, window: str) -> Workspace:
        """The workspace of a window that must not be minimised."""
        workspace = self.workspace_of(window)
        if self.windows[window].minimized:
            raise TuiosError("That window is minimised.", "Restore it first.")
        return workspace

    def _transfer(self, window: str, target: Workspace) -> None:
        vacancy = self.workspace_of(window).remove(window, self._desk_under(window))
        spot, desk = vacancy.floating, self.desk_of(target.number)
        if spot.popup:
            target.insert_popup(window, spot, desk)
        else:
            target.insert(window, desk)
            if spot.chosen or spot.snap or spot.layer:
                target.floating.put_back(window, spot)
        self.windows[window].workspace = target.number
