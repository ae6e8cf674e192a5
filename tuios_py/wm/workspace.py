"""A set of windows: which of them show, which has the focus, and the layout in force."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

from msgspec import Struct, field

from tuios_py.errors import TuiosError
from tuios_py.wm.geometry import (
    MIN_HEIGHT,
    MIN_WIDTH,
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
from tuios_py.wm.layouts.arrangements import Arrangement
from tuios_py.wm.layouts.base import Layout, Stage, swapped
from tuios_py.wm.layouts.bsp import Bsp, BspSpot
from tuios_py.wm.layouts.floating import Float, Floating, centred, snap_at, snap_frame
from tuios_py.wm.layouts.master import MasterSpot, MasterStack
from tuios_py.wm.layouts.popup import Popup
from tuios_py.wm.layouts.scrolling import Scrolling, ScrollingSpot


class Vacancy(Struct, frozen=True):
    """All that a workspace knew about a window that has left it."""

    bsp: BspSpot
    master: MasterSpot
    scrolling: ScrollingSpot
    floating: Float
    depth: int | None
    """How many windows were in front of it. None if it was minimised."""
    zoomed: bool


class Workspace(Struct):
    """Every layout holds every window, so each keeps its arrangement while another is in force.

    To a tiling, a window in one of the upper layers is as good as minimised.
    """

    number: int
    name: str = ""
    tiling: bool = True
    mode: LayoutMode = LayoutMode.BSP
    zoomed: bool = False
    preselection: Direction | None = None
    """The side of the focused window on which the next one opens."""
    shown: list[str] = []
    """The windows that are not minimised, from back to front: the order they last had the focus."""
    bsp: Bsp = field(default_factory=Bsp)
    master: MasterStack = field(default_factory=MasterStack)
    scrolling: Scrolling = field(default_factory=Scrolling)
    floating: Floating = field(default_factory=Floating)
    raised: list[str] = []
    """The popups on show, from back to front. No popup is ever in `shown`."""
    arrangement: Arrangement | None = None
    """The one that it was last given."""
    id: str = ""
    """Given when somebody first asks. It stays through a move, and goes with the last window."""
    is_temporary: bool = False
    """It closes with its last window: the name goes, and whoever shows it goes elsewhere."""
    metadata: dict[str, str] = {}

    @property
    def focus(self) -> str | None:
        return self.raised[-1] if self.raised else self.front

    @property
    def front(self) -> str | None:
        """The window that has the focus once the popups are gone."""
        return self.shown[-1] if self.shown else None

    @property
    def is_focus_zoomed(self) -> bool:
        return bool(self.floating.floats[self.raised[-1]].snap) if self.raised else self.zoomed

    @property
    def tiles(self) -> list[str]:
        """Those of `shown` that the layout places."""
        return [window for window in self.shown if not self.layer_of(window)]

    def layer_of(self, window: str) -> Layer:
        return self.floating.floats[window].layer

    def popup_of(self, window: str) -> Popup | None:
        return self.floating.floats[window].popup

    def floats(self, window: str | None) -> bool:
        return not self.tiling or (window is not None and self.layer_of(window) > Layer.BASE)

    @property
    def layout(self) -> Layout:
        return self._tiled(self.mode) if self.tiling else self.floating

    def _tiled(self, mode: LayoutMode) -> Bsp | MasterStack | Scrolling:
        if mode == LayoutMode.BSP:
            return self.bsp
        return self.master if mode == LayoutMode.MASTER_STACK else self.scrolling

    # Where things are

    def placements(self, desk: Desk) -> list[Placement]:
        """From back to front. Pinned windows and popups stay over a zoom."""
        if self.zoomed:
            base = {self.shown[-1]: desk.zoom_frame}
            above = [window for window in self.shown[:-1] if self.layer_of(window) is Layer.PINNED]
        else:
            frames = self.layout.frames(stage := self._stage(desk))
            base = {window: frames[window] for window in stage.shown}
            above = sorted(filter(self.layer_of, self.shown), key=self.layer_of)
        placed = [desk.place(window, frame) for window, frame in base.items()]
        return placed + [self.placement(window, desk) for window in (*above, *self.raised)]

    def placement(self, window: str, desk: Desk) -> Placement:
        """For a window that is minimised or behind a zoom, the one it will have once it shows."""
        spot = self.floating.floats[window]
        if self.zoomed and window == self.front:
            return desk.place(window, desk.zoom_frame)
        if spot.popup and not spot.popup.has_border:
            return Placement(window, spot.frame(desk), spot.frame(desk), spot.layer)
        if spot.layer:
            return desk.place(window, spot.frame(desk), spot.layer)
        shown = self.tiles if window in self.shown else [*self.tiles, window]
        return desk.place(window, self.layout.frames(Stage(desk, shown))[window])

    def tile_frames(self, desk: Desk) -> dict[str, Rect]:
        """Those of `tiles`, zoomed or not, in the order of the layout."""
        return self.layout.frames(self._stage(desk))

    def neighbour(self, direction: Direction, desk: Desk) -> str | None:
        """Of the windows on one side of the focus and of its kind, the one that had it last."""
        if self.raised or (focus := self.front) is None:
            return None
        layout, stage = self._layout_of(focus, desk)
        return max(layout.neighbours(focus, direction, stage), key=self.shown.index, default=None)

    # Coming and going

    def require_room(self, beside: str | None, side: Direction | None, desk: Desk) -> None:
        beside = self._tile_for(beside)
        if beside is None or self.layout.has_room(beside, side, self._stage(desk)):
            return
        if side:
            raise TuiosError(
                "There is no room to split this window.", "Enlarge it, or close another one."
            )
        raise TuiosError(
            f"Workspace {self.number} has no room for another window.",
            "Close or minimise one, or use another workspace.",
        )

    def insert(
        self, window: str, desk: Desk, beside: str | None = None, side: Direction | None = None
    ) -> None:
        """Give a window a place in every layout. It does not show yet."""
        for layout in (self.bsp, self.master, self.scrolling, self.floating):
            layout.insert(window, self._tile_for(beside), side, self._stage(desk))

    def require_share(self, beside: str | None, share: Share, desk: Desk) -> None:
        self.require_tiling("Splitting")
        if not share.full:
            self.require_room(beside, share.side, desk)
        elif self.layout is not self.bsp:
            raise TuiosError("Only the BSP layout can be split as a whole.", "Choose it first.")
        elif not self.bsp.has_room_at_edge(share.side, self._stage(desk)):
            raise TuiosError("There is no room to split this workspace.", "Close a window first.")

    def insert_share(self, window: str, beside: str | None, share: Share, desk: Desk) -> None:
        """As `insert`, and then it shows. Layouts other than BSP come as near as they can."""
        beside, stage, split = self._tile_for(beside), self._stage(desk), share.side.axis
        whole = desk.tile_of(self.tile_frames(desk)[beside]).length(split) if beside else 0
        self.insert(window, desk, beside, share.side)
        if beside and (self.layout is self.bsp or share.full):
            self.bsp.give(window, beside, share, stage)
        self.show(window, desk, focus=False)
        if beside and share.size and self.layout is not self.bsp:
            tile = desk.tile_of(self.tile_frames(desk)[window])
            tile = tile.between(split, 0, desk.tile_for(share.size, whole))
            self.resize(window, tile.width + desk.overlap, tile.height + desk.overlap, desk)

    def insert_popup(self, window: str, spot: Float, desk: Desk) -> None:
        """Beside no tile, so that it is in no split that the user could notice."""
        for layout in (self.bsp, self.master, self.scrolling):
            layout.insert(window, None, None, self._stage(desk))
        self.floating.put_back(window, spot)

    def remove(self, window: str, desk: Desk) -> Vacancy:
        stage = self._stage(desk)
        vacancy = Vacancy(
            self.bsp.remove(window),
            self.master.remove(window),
            self.scrolling.remove(window, stage),
            self.floating.remove(window),
            depth=self.shown[::-1].index(window) if window in self.shown else None,
            zoomed=self.zoomed and window == self.front,
        )
        self.hide(window, desk)
        return vacancy

    def put_back(self, window: str, vacancy: Vacancy) -> None:
        self.bsp.put_back(window, vacancy.bsp)
        self.master.put_back(window, vacancy.master)
        self.scrolling.put_back(window, vacancy.scrolling)
        self.floating.put_back(window, vacancy.floating)
        if vacancy.depth is not None:
            self.shown.insert(max(0, len(self.shown) - vacancy.depth), window)
            self.scrolling.viewport = vacancy.scrolling.viewport
            if window == self.front:
                self.zoomed = vacancy.zoomed
        elif vacancy.floating.popup:
            self.raised.append(window)

    def show(self, window: str, desk: Desk, *, focus: bool) -> None:
        """A popup shows only with the focus, so giving that to a window takes the popups away."""
        if popup := self.popup_of(window):
            if focus:
                self.raised = [*self._staying_under(window, popup), window]
        elif focus:
            self.raised = []
            if window != self.front:
                self._put_in_front(window)
            self._follow(desk)
        elif window not in self.shown:
            self.shown.insert(0, window)

    def hide(self, window: str, desk: Desk) -> None:
        if window in self.raised:
            self.raised.remove(window)
        if window == self.front:
            self.zoomed, self.preselection = False, None
        if window in self.shown:
            self.shown.remove(window)
            self._follow(desk)

    def set_layer(self, window: str, layer: Layer, desk: Desk) -> None:
        if self.popup_of(window):
            raise TuiosError("A popup is in a layer of its own.", "Use another window.")
        if layer != self.layer_of(window):
            with self._rearranging(desk):
                self.lift(window, layer, desk)

    def lift(self, window: str, layer: Layer, desk: Desk) -> None:
        """Over tiles, a window that was never placed starts near the middle of the desk."""
        spot = self.floating.floats[window]
        if self.tiling and layer and not (spot.chosen or spot.snap):
            others = sum(self.layer_of(each) > Layer.BASE for each in self.shown if each != window)
            spot.choose(centred(others, desk.area), desk)
        spot.layer = layer

    def trade(self, a: str, b: str) -> None:
        """Let each take the other's place and layer. One of them may be new here."""
        for layout in (self.bsp, self.master, self.scrolling, self.floating):
            layout.swap(a, b)
        if not {a, b} <= set(self.shown):
            self.shown = [swapped(window, a, b) for window in self.shown]

    # The layout as a whole

    def toggle_zoom(self) -> None:
        if self.raised:
            spot = self.floating.floats[self.raised[-1]]
            spot.snap = None if spot.snap else Snap.FULLSCREEN
        else:
            self.zoomed = bool(self.shown) and not self.zoomed

    def set_layout(self, tiling: bool, mode: LayoutMode, desk: Desk) -> None:
        if (tiling, mode) == (self.tiling, self.mode):
            return
        if tiling and self._squeezes(self._tiled(mode), desk):
            raise TuiosError(
                f"The {mode} layout has no room for {len(self.tiles)} windows.",
                "Close or minimise some first.",
            )
        self.tiling, self.mode = tiling, mode
        self.zoomed, self.preselection = False, None

    def arrange_as(self, frames: dict[str, Rect], tiling: bool, desk: Desk) -> None:
        """Show just these windows, in these frames."""
        front = sorted(frames, key=lambda window: window == self.front)
        with self._rearranging(desk):
            for window in frames:
                self.floating.floats[window].layer = Layer.BASE
            self.shown, self.preselection = front, None
            self.tiling, self.mode = tiling, LayoutMode.BSP if tiling else self.mode
            if not tiling:
                for window, frame in frames.items():
                    self.floating.floats[window].choose(frame, desk)
            elif frames:
                self.bsp.rebuild(frames, self._stage(desk))

    def tile_as(self, mode: LayoutMode, frames: dict[str, Rect], desk: Desk) -> None:
        """After `arrange_as`: go on to another tiling, in the shape of the same frames."""
        with self._rearranging(desk) as stage:
            if frames:
                self._tiled(mode).rebuild(frames, stage)
            self.tiling, self.mode = True, mode

    def arrange(self, arrangement: Arrangement, main: str, desk: Desk) -> None:
        """`main` is the size of the first pane, where that stands out."""
        order = list((self.layout if self.tiling else self.bsp).frames(self._stage(desk)))
        if order:
            length = desk.tile_for(main, desk.tiled_area.length(arrangement.axis))
            tiles = arrangement.tiles(len(order), length, desk)
            self.retile(dict(zip(order, tiles, strict=True)), desk)
            self.arrangement = arrangement

    def retile(self, tiles: dict[str, Rect], desk: Desk) -> None:
        """Go to the BSP layout, in this shape. Unlike `arrange_as`, it shows and hides nothing."""
        with self._rearranging(desk) as stage:
            trial = deepcopy(self.bsp)
            if has_room := not any(tile.is_empty for tile in tiles.values()):
                trial.rebuild(tiles, stage, in_order=True)
            if not has_room or self._squeezes(trial, desk):
                raise TuiosError(
                    f"That arrangement has no room for {len(tiles)} windows.",
                    "Close or minimise some first.",
                )
            self.bsp, self.tiling, self.mode = trial, True, LayoutMode.BSP

    def require_tiling(self, action: str) -> None:
        if not self.tiling:
            raise TuiosError(f"{action} needs tiling.", "Turn tiling on first.")

    def preselect(self, direction: Direction | None) -> None:
        """Choosing the same side again takes the choice back."""
        self.require_tiling("Preselecting")
        self.preselection = None if direction == self.preselection else direction

    def rotate(self, desk: Desk) -> None:
        self.require_tiling("Rotating")
        if self.mode == LayoutMode.SCROLLING:
            raise TuiosError("Columns cannot be rotated.", "Consume or expel a window instead.")
        if len(self.tiles) < 2:
            return
        layout = self.bsp if self.mode == LayoutMode.BSP else self.master
        with self._rearranging(desk) as stage:
            trial = deepcopy(layout)
            trial.rotate(stage.shown[-1], stage)
            if self._squeezes(trial, desk):
                raise TuiosError(
                    "There is no room to rotate this split.", "Close or minimise a window first."
                )
            layout.rotate(stage.shown[-1], stage)

    def equalize(self, desk: Desk) -> None:
        self.require_tiling("Equalising")
        with self._rearranging(desk) as stage:
            self._tiled(self.mode).equalize(stage)

    def swap(self, a: str, b: str, desk: Desk) -> None:
        with self._rearranging(desk):
            if self.layer_of(a) or self.layer_of(b):
                self.trade(a, b)
            else:
                self.layout.swap(a, b)

    def swap_toward(self, direction: Direction, desk: Desk) -> None:
        in_column = self.layout is self.scrolling and not self.floats(self.focus)
        if in_column and direction.axis == Split.VERTICAL:
            self.change_column(f"move-{direction}", desk)
        elif other := self.neighbour(direction, desk):
            self.swap(self.shown[-1], other, desk)

    # Sizes

    def shift_edge(self, window: str, edge: Direction, cells: int, desk: Desk) -> None:
        if self._can_be_dragged(window):
            layout, stage = self._layout_of(window, desk)
            layout.shift_edge(window, edge, cells, stage)

    def grow(self, edge: Direction, cells: int, desk: Desk) -> None:
        """Enlarge the focused window at one edge (or, if that is stuck, the opposite one).

        A negative number shrinks it. Between master and stack, it is always the master that grows.
        """
        if window := self.focus:
            layout, stage = self._layout_of(window, desk)
            with self._rearranging(desk, window):
                if layout is self.master and edge.axis == self.master.split:
                    window = self.master.master(stage)
                self._grow(window, edge, cells, desk)

    def resize(self, window: str, width: int, height: int, desk: Desk) -> None:
        layout, stage = self._layout_of(window, desk)
        with self._rearranging(desk, window):
            frame = layout.frames(stage)[window]
            self._grow(window, Direction.RIGHT, width - frame.width, desk)
            self._grow(window, Direction.DOWN, height - frame.height, desk)

    def _grow(self, window: str, edge: Direction, cells: int, desk: Desk) -> None:
        """What one edge cannot give, the opposite one does."""
        (layout, stage), split = self._layout_of(window, desk), edge.axis
        if layout is self.scrolling and split == Split.VERTICAL:
            self.scrolling.widen(window, cells, stage.desk)
            return
        wanted = layout.frames(stage)[window].length(split) + cells
        for side in (edge, edge.opposite):
            missing = wanted - layout.frames(stage)[window].length(split)
            layout.shift_edge(window, side, missing * side.step, stage)

    # Floating windows, and dragging

    def move_to(self, window: str, x: int, y: int, desk: Desk) -> None:
        self._require_floating(window, "Moving a window freely")
        if self._can_be_dragged(window):
            self.floating.move_to(window, x, y, desk)

    def snap(self, window: str, snap: Snap | None, desk: Desk) -> None:
        if not self.floats(window) and snap in (Snap.FULLSCREEN, None):
            # The whole desk is the one snap that a tile can have.
            if snap:
                self.show(window, desk, focus=True)
            if window == self.front:
                self.zoomed = snap is not None
            return
        self._require_floating(window, "Snapping")
        with self._rearranging(desk, window):
            self.floating.floats[window].snap = snap

    def drop_target(self, window: str, x: int, y: int, desk: Desk) -> Rect | None:
        """The frame that `drop` would give the window, if it would do anything."""
        target = self._dropped_on(window, x, y, desk)
        if isinstance(target, Snap):
            return snap_frame(target, desk)
        return target.frame if target else None

    def drop(self, window: str, x: int, y: int, desk: Desk) -> None:
        """End a drag by the title bar, with the pointer on this cell."""
        target = self._dropped_on(window, x, y, desk)
        if isinstance(target, Snap):
            self.snap(window, target, desk)
        elif target:
            self.swap(window, target.window, desk)

    def _dropped_on(self, window: str, x: int, y: int, desk: Desk) -> Snap | Placement | None:
        if not self._can_be_dragged(window):
            return None
        if self.floats(window):
            return snap_at(x, y, desk)
        under = [p for p in self.placements(desk) if p.frame.contains(x, y) and not p.layer]
        under.sort(key=lambda placed: placed.frame.y)  # a shared line has the lower one's title
        return under[-1] if under and under[-1].window != window else None

    # Scrolling columns

    def change_column(self, change: str, desk: Desk) -> None:
        """`change` is as `change-column` takes it."""
        if window := self._column_focus():
            with self._rearranging(desk) as stage:
                match change:
                    case "cycle-width":
                        self.scrolling.cycle_width(window)
                    case "consume":
                        self.scrolling.consume(window, stage)
                    case "expel":
                        self.scrolling.expel(window, stage)
                    case "move-left" | "move-right":
                        step = -1 if change == "move-left" else 1
                        self.scrolling.move_column(window, step, stage)

    def pan(self, cells: int, desk: Desk) -> None:
        """Look further right (negative: left). The focus moves on once it is half out of view."""
        if (focus := self._column_focus()) and not self.zoomed:
            window = self.scrolling.pan(cells, self._stage(desk))
            if window != focus:
                self._put_in_front(window)

    def _column_focus(self) -> str | None:
        if self.layout is not self.scrolling:
            raise TuiosError(
                "Only the scrolling layout has columns.", "Choose it in the command palette."
            )
        return None if self.floats(self.focus) else self.focus

    # Shared by the above

    def _stage(self, desk: Desk) -> Stage:
        return Stage(desk, self.tiles)

    def _layout_of(self, window: str, desk: Desk) -> tuple[Layout, Stage]:
        """The layout that places a window, with the windows of its kind."""
        if self.popup_of(window):
            return self.floating, Stage(desk, [window])
        if self.floats(window):
            return self.floating, Stage(desk, list(filter(self.floats, self.shown)))
        return self.layout, self._stage(desk)

    def _tile_for(self, beside: str | None) -> str | None:
        """The tile that a new one opens beside: the one that had the focus last, by default."""
        tiles = self.tiles
        return beside if beside in tiles else tiles[-1] if tiles else None

    def _staying_under(self, window: str, popup: Popup) -> list[str]:
        """The popups that stay on show under this one. One scratch terminal shows at a time."""
        others = {each: self.popup_of(each) for each in self.raised if each != window}
        return [
            id for id, other in others.items() if not (popup.scratch and other and other.scratch)
        ]

    def _squeezes(self, layout: Layout, desk: Desk) -> bool:
        """Whether a change to this layout is what would take a window below the minimum size."""

        def has_room(layout: Layout) -> bool:
            frames = layout.frames(self._stage(desk)).values()
            return all(frame.width >= MIN_WIDTH and frame.height >= MIN_HEIGHT for frame in frames)

        return has_room(self.layout) and not has_room(layout)

    def _can_be_dragged(self, window: str) -> bool:
        """A drag can outlast the view that it began in."""
        if self.zoomed and window in self.shown:
            return window != self.front and self.layer_of(window) is Layer.PINNED
        return window in self.shown or window in self.raised

    def _require_floating(self, window: str, action: str) -> None:
        if not self.floats(window):
            advice = "Float this one, or turn tiling off first."
            raise TuiosError(f"{action} needs floating windows.", advice)

    def _put_in_front(self, window: str) -> None:
        self.shown = [*(other for other in self.shown if other != window), window]
        self.zoomed, self.preselection = False, None

    def _follow(self, desk: Desk) -> None:
        self.scrolling.follow(self._stage(desk))

    @contextmanager
    def _rearranging(self, desk: Desk, window: str = "") -> Iterator[Stage]:
        """After a change that was not refused, make sure that its result can be seen."""
        yield self._stage(desk)
        if not (window and self.popup_of(window)):
            self.zoomed = False
            self._follow(desk)
