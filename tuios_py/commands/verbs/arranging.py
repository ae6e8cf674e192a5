"""Verbs that give a workspace a whole arrangement, or move one. None needs it to be in sight."""

from typing import Annotated, Literal

from msgspec import field

from tuios_py.commands.verb import (
    Cli,
    Ok,
    SessionVerb,
    Trait,
    WindowVerb,
    WorkspaceNumber,
    about,
)
from tuios_py.commands.verbs.overview import Area
from tuios_py.commands.verbs.windows import Side, Size

Arrangement = Literal[
    "even-horizontal", "even-vertical", "main-horizontal", "main-vertical", "tiled"
]
Workspace = Annotated[int, about("From 1 to 99. Default: the current one.", ge=0, le=99)]
Length = Annotated[int, about("Without borders.", ge=0, le=10_000)]


class ArrangeWindows(SessionVerb[Ok], kw_only=True):
    """Tile a workspace's windows in one of five arrangements, which you can then change freely.

    even-horizontal is side by side, and even-vertical one above another. main-horizontal puts the
    first window above the others, and main-vertical to their left. tiled is a grid.
    """

    verb = "arrange-windows"
    traits = Trait.RECORDED
    cli = Cli(arguments=["arrangement"], flags={"tiles": ""})
    examples = ({"arrangement": "main-vertical", "main": "60%"},)
    arrangement: Annotated[Arrangement | None, about("Default: the one after the last.")] = None
    main: Annotated[Size, about("The first pane's columns or rows, or a percentage.")] = "50%"
    workspace: Workspace = 0
    tiles: Annotated[
        dict[str, Area],
        about("Any arrangement instead: x, y, width and height at any scale, by window id."),
    ] = field(default_factory=dict)


class JoinWindow(WindowVerb[Ok], kw_only=True):
    """Move a window into one side of another's tile, on any workspace."""

    verb = "join-window"
    traits = Trait.RECORDED
    cli = Cli(arguments=["other", "side"])
    other: Annotated[str, about("The window that makes room: an id, index, name or title.")]
    side: Annotated[Side, about("Where the window goes.")] = "right"
    size: Annotated[
        Size | None, about("Its pane's columns or rows, or a percentage. Default: half.")
    ] = None
    full: Annotated[bool, about("Along that side of the whole workspace instead.")] = False
    to_session: Annotated[str, about("The other window's session, if that is another.")] = ""
    follow: Annotated[bool, about("Give it the focus, and go there.")] = False


class MoveDivider(WindowVerb[Ok], kw_only=True):
    """Move the border after a window or, at the edge of the desk, the one before it."""

    verb = "move-divider"
    traits = Trait.RECORDED
    cli = Cli(arguments=["direction", "cells"])
    examples = ({"direction": "left", "cells": 5},)
    direction: Annotated[Side, about("Which way.")]
    cells: Annotated[int, about("How far.", ge=1, le=10_000)] = 1


class RaiseWindow(WindowVerb[Ok], kw_only=True):
    """Give a window the focus of its own workspace, without going there."""

    verb = "raise-window"
    traits = Trait.RECORDED
    examples = ({"zoomed": True},)
    zoomed: Annotated[bool, about("Have it fill the workspace. Else a zoom ends.")] = False


class MoveWorkspace(SessionVerb[Ok], kw_only=True):
    """Give a workspace another number, with its windows, layout and name."""

    verb = "move-workspace"
    traits = Trait.RECORDED
    cli = Cli(flags={"follow": "--follow/--no-follow"})
    examples = ({"number": 12},)
    number: WorkspaceNumber
    workspace: Workspace = 0
    to_session: Annotated[str, about("Move it to this session.")] = ""
    swap: Annotated[bool, about("If that number is in use, let the two change places.")] = False
    follow: Annotated[bool, about("Whoever shows it goes along, within a session.")] = True


class RenumberWorkspaces(SessionVerb[Ok]):
    """Number the workspaces that have windows from 1, without gaps."""

    verb = "renumber-workspaces"
    traits = Trait.RECORDED
    examples = ({},)


class ResizeSession(SessionVerb[Ok], kw_only=True):
    """Set the size of a session that has no client, as that of a pane which fills it.

    With or without a size, panes that are out of sight are resized now rather than when they show.
    """

    verb = "resize-session"
    cli = Cli(arguments=["width", "height"])
    examples = ({"width": 120, "height": 40},)
    width: Length = 0
    height: Length = 0
