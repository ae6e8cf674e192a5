"""All that a client knows: what the daemon last sent, and the little that is its own."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from textual.geometry import NULL_REGION, Region

from tuios_py.commands.actions import Action
from tuios_py.config.keymap import Keymap, Table
from tuios_py.config.options import Appearance, Config
from tuios_py.config.settings import Settings
from tuios_py.config.sidebar import Choices
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.frames import PaneStatus, PaneUpdate, Scene, WindowLabel
from tuios_py.protocol.roster import RosterSession
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.wm import Layer, Placement, Rect


class Guess(NamedTuple):
    """Where the cursor will be, and what its row will show, once what was typed has been echoed."""

    x: int
    y: int
    row: RowStrip


@dataclass
class PaneState:
    status: PaneStatus = field(default_factory=PaneStatus)
    rows: list[RowStrip] = field(default_factory=list)
    width: int = 0  # of the rows: the pane's own, or its frame's if that is more
    # How many of its columns and rows lie to the left of its frame, and above it.
    pan: tuple[int, int] = (0, 0)
    guess: Guess | None = None
    _content: Rect = field(default=Rect(0, 0, 0, 0), init=False)

    def fit(self, content: Rect) -> None:
        self._content = content
        self._pad(content.height)

    def apply(self, update: PaneUpdate) -> None:
        before, self.status = self.status, update.status
        if (before.width, before.height) != (self.status.width, self.status.height):
            del self.rows[self.status.height :]
            self._pad(max(self._content.height, self.status.height))
        for y, packed in update.rows.items():
            self.rows[y] = RowStrip.of(packed, self.width)

    def _pad(self, height: int) -> None:
        if (width := max(self._content.width, self.status.width)) != self.width:
            self.width = width
            self.rows = [RowStrip.of(row.packed, width) for row in self.rows]
        if len(self.rows) < height:
            self.rows += [RowStrip.of(b"", self.width)] * (height - len(self.rows))


@dataclass
class State:
    settings: Settings
    look: Look
    cols: int
    rows: int
    mode: Table
    menu: Table | None = None
    scene: Scene | None = None
    panes: dict[str, PaneState] = field(default_factory=dict)
    rows_are_stale: bool = False  # they came over an earlier connection
    read_only: bool = False
    host_name: str = ""  # of the machine that the session is on
    shows_numbers: bool = False
    key_list: Region = NULL_REGION  # where which-key lies over them
    borrowed_for: str | None = None  # the window whose copy mode left window mode for a while
    keys_are_taken: bool = False  # by copy mode or hints, which a frame may not show yet
    mouse_is_moving: bool = False
    letters_in_a_row: int = 0  # typed without a pause, up to the last key
    # How many of the desk's columns and rows lie to the left of the screen, and above it.
    pan: tuple[int, int] = (0, 0)
    holds_still: bool = False  # nothing is panned during a click or a drag
    # For the dock: the latest notice, what its cells have read, and a tooltip with its column.
    remark: str = ""
    remark_is_failure: bool = False
    readings: dict[str, str] = field(default_factory=dict)  # by the name of the cell
    tooltip: tuple[int, str] | None = None
    roster: list[RosterSession] = field(default_factory=list)
    sidebar: Choices = field(default_factory=Choices.load)
    sidebar_has_keys: bool = False

    @property
    def config(self) -> Config:
        return self.settings.config

    @property
    def appearance(self) -> Appearance:
        return self.settings.config.appearance

    @property
    def keymap(self) -> Keymap:
        return self.settings.keymap

    @property
    def tiling(self) -> bool:
        """Whether the focused window is a tile, which decides what some keys do."""
        floats = any(each.layer for each in self.placements if each.window == self.focus)
        return self.scene is None or (self.scene.tiling and not floats)

    @property
    def placements(self) -> list[Placement]:
        return self.scene.placements if self.scene else []

    @property
    def tiles(self) -> list[Placement]:
        return [each for each in self.placements if not each.layer]

    @property
    def popup(self) -> Placement | None:
        """The one that has the focus."""
        return next((each for each in self.placements[-1:] if each.layer is Layer.POPUP), None)

    @property
    def focus(self) -> str | None:
        return self.scene.focus if self.scene else None

    @property
    def has_one_window(self) -> bool:
        """Whether the focus has nowhere to go. A popup keeps it."""
        windows = self.scene.windows if self.scene else []
        return self.popup is not None or sum(not each.minimized for each in windows) == 1

    @property
    def focused_status(self) -> PaneStatus:
        pane = self.panes.get(self.focus or "")
        return pane.status if pane else PaneStatus()

    @property
    def dock_row(self) -> int | None:
        position = self.appearance.dockbar_position
        if position == "hidden" or self.rows < 2:
            return None
        return 0 if position == "top" else self.rows - 1

    @property
    def desk_top(self) -> int:
        """The first of the host's rows that show the desk."""
        return 1 if self.dock_row == 0 else 0

    @property
    def sidebar_cols(self) -> int:
        options = self.appearance.sidebar
        return (
            0 if self.read_only else self.sidebar.columns(options, self.cols, self.sidebar_has_keys)
        )

    @property
    def desk_left(self) -> int:
        """The first of the host's columns that show the desk."""
        return self.sidebar_cols if self.appearance.sidebar.position == "left" else 0

    @property
    def room(self) -> tuple[int, int]:
        """The columns and rows that the host has for the desk."""
        return self.cols - self.sidebar_cols, self.rows - (self.dock_row is not None)

    @property
    def origin(self) -> tuple[int, int]:
        """Where the desk's corner lies among the host's cells."""
        return self.desk_left - self.pan[0], self.desk_top - self.pan[1]

    @property
    def single(self) -> bool:
        return self.scene is not None and self.scene.single

    @property
    def borders_are_resting(self) -> bool:
        return self.appearance.zen_mode == "mouse" and not self.mouse_is_moving

    def on_desk(self, x: int, y: int) -> tuple[int, int]:
        """The desk's cell that one of the host's shows."""
        left, top = self.origin
        return x - left, y - top

    def keys_for(self, action: Action) -> str:
        """The best way to type an action in this mode, or "" if it has no key."""
        return _best_keys(self.keymap, action, self.mode)

    def label(self, window: str) -> WindowLabel | None:
        windows = self.scene.windows + self.scene.popups if self.scene else []
        return next((label for label in windows if label.id == window), None)

    def take_scene(self, scene: Scene) -> None:
        self.scene = scene
        if self.rows_are_stale:
            self.panes, self.rows_are_stale = {}, False
        self.panes = {p.window: self.panes.get(p.window) or PaneState() for p in scene.placements}
        for placement in scene.placements:
            self.panes[placement.window].fit(placement.content)


@lru_cache(maxsize=256)
def _best_keys(keymap: Keymap, action: Action, mode: Table) -> str:
    return next(iter(keymap.keys_for(action, mode)), "")


def viewport_of(
    config: Config, cols: int, rows: int, cell_size: tuple[int, int], sidebar_cols: int = 0
) -> Viewport:
    appearance = config.appearance
    return Viewport(
        cols,
        rows,
        dock_rows=0 if appearance.dockbar_position == "hidden" else 1,
        borders=appearance.borders,
        zoom_max_width=appearance.zoom_max_width,
        cell_size=cell_size,
        sidebar_cols=sidebar_cols,
    )
