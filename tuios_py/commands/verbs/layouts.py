"""Verbs that arrange the windows of a workspace."""

from typing import Annotated, Literal

from tuios_py.commands.verb import Cli, Ok, Result, SessionVerb, Trait, WindowVerb, about
from tuios_py.commands.verbs.windows import Side

Cells = Annotated[int, about("In cells, border included.", ge=1, le=10_000)]
Position = Annotated[int, about("A column or row of the desk, from 0.", ge=-100_000, le=100_000)]
Step = Annotated[int, about("How far, in cells.", ge=1, le=10_000)]


class Layout(Result, tag="layout"):
    tiling_mode: str
    layout_mode: str
    master_ratio: float

    def plain(self) -> str:
        return f"Layout: {self.tiling_mode} ({self.layout_mode})"


class SetLayout(SessionVerb[Layout], kw_only=True):
    """Change how the current workspace is laid out."""

    verb = "set-layout"
    any_of = ("tiling", "toggle", "mode", "next", "equalize", "rotate")
    traits = Trait.RECORDED
    examples = ({"mode": "master-stack"},)
    tiling: Annotated[bool | None, about("Tile the windows, or let them float.")] = None
    toggle: Annotated[bool, about("Change from one of those to the other.")] = False
    mode: Annotated[
        Literal["bsp", "master-stack", "scrolling"] | None, about("Tile them in this way.")
    ] = None
    next: Annotated[bool, about("Tile them in the next way.")] = False
    equalize: Annotated[bool, about("Give the tiles equal shares.")] = False
    rotate: Annotated[bool, about("Turn the focused window's split.")] = False


class ZoomWindow(WindowVerb[Ok], kw_only=True):
    """Focus a window and fill the workspace with it, or put it back."""

    verb = "zoom-window"
    traits = Trait.RECORDED
    cli = Cli(flags={"zoomed": "--on/--off"})
    examples = ({"zoomed": True},)
    zoomed: Annotated[bool | None, about("Default: the other way than it is.")] = None


class SwapWindow(WindowVerb[Ok], kw_only=True):
    """Let a window change places with another, on any workspace."""

    verb = "swap-window"
    one_of = ("other", "direction", "relative")
    traits = Trait.RECORDED
    cli = Cli(arguments=["other"])
    examples = ({"direction": "left"},)
    other: Annotated[str, about("An id, index, id prefix, name or title.")] = ""
    to_session: Annotated[str, about("The other window's session, if that is another.")] = ""
    direction: Annotated[Side | None, about("Its neighbour on this side.")] = None
    relative: Annotated[
        Literal["next", "prev"] | None, about("The one after or before it, in reading order.")
    ] = None


class Preselect(SessionVerb[Ok], kw_only=True):
    """Choose where the next window opens. The same side again takes the choice back."""

    verb = "preselect"
    traits = Trait.RECORDED
    examples = ({"direction": "down"},)
    direction: Annotated[Side, about("The side of the focused window.")]


class WindowResized(Result, tag="resized"):
    width: int
    height: int

    def plain(self) -> str:
        return f"Resized to {self.width}x{self.height}"


class Resize(WindowVerb[WindowResized], kw_only=True):
    """Bring a window as near to a size as its layout allows.

    While no client is attached, the session grows to make room, and a lone tile takes the
    session with it.
    """

    verb = "resize"
    traits = Trait.RECORDED
    examples = ({"width": 120, "height": 40},)
    width: Cells
    height: Cells


class GrowWindow(SessionVerb[Ok], kw_only=True):
    """Enlarge the focused window at one edge or, if that is stuck, at the opposite one."""

    verb = "grow-window"
    traits = Trait.RECORDED
    cli = Cli(arguments=["edge", "cells"])
    examples = ({"edge": "right", "cells": 10},)
    edge: Annotated[Side, about("The edge to move.")]
    cells: Annotated[Step | None, about("Default: 4 columns or 2 rows.")] = None
    shrink: Annotated[bool, about("Make it smaller instead.")] = False


class MoveEdges(WindowVerb[Ok], kw_only=True):
    """Put a window's borders on these columns and rows, as dragging them does."""

    verb = "move-edges"
    traits = Trait.RECORDED
    examples = ({"right": 50},)
    left: Position | None = None
    right: Position | None = None
    top: Position | None = None
    bottom: Position | None = None


class DragWindow(WindowVerb[Ok], kw_only=True):
    """Drag a window to a cell. A floating one moves or snaps, and a tile swaps places."""

    verb = "drag-window"
    traits = Trait.RECORDED
    cli = Cli(flags={"drop": "--drop/--hold"})
    examples = ({"x": 10, "y": 5},)
    x: Position
    y: Position
    grip_x: Annotated[int, about("How far from its left edge it is held.", ge=0, le=100_000)] = 0
    grip_y: Annotated[int, about("How far from its top edge it is held.", ge=0, le=100_000)] = 0
    drop: Annotated[bool, about("Let go of it there.")] = True


class SnapWindow(WindowVerb[Ok], kw_only=True):
    """Fit a floating window to a half or a corner of the desk, or any window to all of it."""

    verb = "snap-window"
    traits = Trait.RECORDED
    examples = ({"place": "fullscreen"},)
    place: Annotated[
        Literal[
            "left", "right", "top-left", "top-right", "bottom-left", "bottom-right", "fullscreen",
            "none",
        ],
        about("none puts it back."),
    ]  # fmt: skip


class ChangeColumn(SessionVerb[Ok], kw_only=True):
    """Change the focused column of the scrolling layout."""

    verb = "change-column"
    traits = Trait.RECORDED
    change: Annotated[
        Literal["cycle-width", "consume", "expel", "move-left", "move-right"],
        about("consume takes the next window in, and expel pushes the focused one out."),
    ]


class PanColumns(SessionVerb[Ok], kw_only=True):
    """Look further along the scrolling layout. The focus moves on once it is half out of view."""

    verb = "pan-columns"
    traits = Trait.RECORDED
    cli = Cli(arguments=["direction", "cells"])
    direction: Annotated[Literal["left", "right"], about("Where to look.")]
    cells: Step = 16
