"""Verbs that open, list, focus and close windows."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import (
    Cli,
    Name,
    Ok,
    Result,
    SessionVerb,
    Trait,
    WindowVerb,
    WorkspaceNumber,
    about,
)

Argv = Annotated[
    list[str],
    about(
        "A program and its arguments, run without a shell.", max_length=4096, extra={"role": "argv"}
    ),
]
Folder = Annotated[str, about("Default: that of the focused window.", extra={"path": True})]
Held = Annotated[
    bool,
    about("Keep the window if its command fails, or ends before anything was typed in it."),
]
Keep = Annotated[
    Literal["never", "failed", "always"] | None,
    about("When the window stays after its program has ended."),
]
Variables = Annotated[list[str], about("A further variable, as NAME=VALUE.", max_length=256)]
Size = Annotated[str, Meta(pattern=r"\A([1-9][0-9]{0,4}|[1-9][0-9]?%|100%)\Z")]
Side = Literal["left", "right", "up", "down"]
Step = Literal["next", "prev", "last"]


class WindowRow(Struct, omit_defaults=True):
    window_id: str
    index: int
    title: str
    display_name: str
    workspace: int
    focused: bool
    minimized: bool
    x: int
    y: int
    width: int
    height: int
    pty_id: str
    agent_state: str
    pid: int
    custom_name: str = ""
    accent: str = ""
    running: str = ""
    jobs: list[str] = []
    """Those that are stopped or in the background. Only list-windows looks for them."""
    agent_message: str = ""
    agent_state_at: int = 0
    floating: bool = False
    pinned: bool = False
    popup: bool = False
    """One that is not on show counts as minimised."""
    scratch: bool = False
    piped_to: str = ""


class WindowList(Result, tag="window_list"):
    windows: list[WindowRow]
    total: int
    focused_index: int
    focused_window_id: str
    current_workspace: int
    workspace_windows: list[int]

    def plain(self) -> str:
        body = [
            [
                "*" * row.focused,
                row.index,
                row.window_id[:8],
                row.workspace,
                "minimized" if row.minimized else f"{row.width}x{row.height}",
                row.agent_state,
                row.display_name,
            ]
            for row in self.windows
        ]
        return columns([["", "INDEX", "ID", "WORKSPACE", "SIZE", "AGENT", "NAME"], *body])


class ListWindows(SessionVerb[WindowList]):
    """List a session's windows, oldest first."""

    verb = "list-windows"
    traits = Trait.QUERY


class WindowCreated(Result, tag="window_created"):
    window_id: str
    name: str
    workspace: int
    pty_id: str
    focused: bool
    unplaced: bool

    def plain(self) -> str:
        return f"{self.window_id[:8]}  {self.name}"


class NewWindow(SessionVerb[WindowCreated], kw_only=True):
    """Open a window with a shell, or with a command. It closes when that ends."""

    verb = "new-window"
    traits = Trait.RECORDED
    cli = Cli(arguments=["name", "command"])
    examples = ({"name": "logs", "workspace": 2, "command": ["tail", "-f", "/dev/null"]},)
    name: Annotated[Name, about("What to call it, whatever title its program sets.")] = ""
    workspace: Annotated[int, about("From 1 to 99. Default: the current one.", ge=0, le=99)] = 0
    cwd: Folder = ""
    focus: Annotated[bool, about("Go to the new window.")] = True
    stay: Annotated[bool, about("Leave a shell in it when the command ends.")] = False
    hold: Held = False
    floating: Annotated[bool, about("Open it above the tiles.")] = False
    keep: Keep = None
    env: Variables = field(default_factory=list)
    command: Argv = field(default_factory=list)


class WindowSplit(Result, tag="window_split"):
    window_id: str
    direction: str
    name: str = ""

    def plain(self) -> str:
        return f"{self.window_id[:8]}  {self.name}".rstrip()


class SplitWindow(WindowVerb[WindowSplit], kw_only=True):
    """Open a window in one half of a tile, or on an empty workspace."""

    verb = "split-window"
    traits = Trait.RECORDED
    examples = ({"direction": "vertical", "name": "tests"},)
    direction: Annotated[
        Literal["horizontal", "vertical", "auto"],
        about("horizontal opens it below, vertical beside, and auto halves the longer side."),
    ]
    name: Annotated[Name, about("What to call the new window.")] = ""
    cwd: Annotated[str, about("Default: that of the window split.", extra={"path": True})] = ""
    size: Annotated[
        Size | None, about("The new pane's columns or rows, or a percentage. Default: half.")
    ] = None
    before: Annotated[bool, about("Open it above, or to the left.")] = False
    full: Annotated[bool, about("Split the whole workspace instead of one tile.")] = False
    focus: Annotated[bool, about("Go to the new window.")] = True
    keep: Keep = None
    env: Variables = field(default_factory=list)
    command: Argv = field(default_factory=list)


class Focus(Result, tag="focus"):
    focused_window_id: str
    current_workspace: int
    window: WindowRow | None = None

    def plain(self) -> str:
        return f"{self.focused_window_id[:8]}  {self.window.display_name}" if self.window else ""


class FocusWindow(SessionVerb[Focus], kw_only=True):
    """Go to a window, given in one of four ways."""

    verb = "focus-window"
    one_of = ("window", "relative", "direction", "number")
    traits = Trait.RECORDED
    cli = Cli(arguments=["window"])
    examples = ({"relative": "next"},)
    window: Annotated[str, about("An id, index, id prefix, name or title.")] = ""
    relative: Annotated[Step | None, about("Round the workspace, or back to the last one.")] = None
    direction: Annotated[Side | None, about("The neighbour on this side.")] = None
    number: Annotated[int, about("Its place in the workspace, from 1.", ge=0, le=256)] = 0


class WindowMoved(Result, tag="window_moved"):
    window_id: str
    from_workspace: int
    workspace: int
    current_workspace: int
    session: str = ""
    """Set if it is another one now."""

    def plain(self) -> str:
        goal = f"session {self.session}" if self.session else self.workspace
        return f"Moved {self.window_id[:8]} from workspace {self.from_workspace} to {goal}"


class MoveWindow(WindowVerb[WindowMoved], kw_only=True):
    """Move a window to another workspace, or to another session.

    Its program goes on, and commands that it runs, or that name its id, still find it.
    """

    verb = "move-window"
    any_of = ("workspace", "to_session")
    traits = Trait.RECORDED
    cli = Cli(arguments=["workspace"])
    examples = ({"workspace": 2, "follow": True},)
    workspace: Annotated[
        WorkspaceNumber | None, about("From 1 to 99. Default: the other session's current one.")
    ] = None
    to_session: Annotated[str, about("The session to move it to.")] = ""
    follow: Annotated[bool, about("Go there too.")] = False


class WindowSet(WindowRow, Result, tag_field="type", tag="window_set"):
    def plain(self) -> str:
        return f"{self.window_id[:8]}  {self.display_name}{' (minimized)' * self.minimized}"


class SetWindow(WindowVerb[WindowSet], kw_only=True):
    """Rename, colour, minimise or restore a window."""

    verb = "set-window"
    any_of = ("name", "accent", "minimized", "keep")
    traits = Trait.RECORDED
    cli = Cli(flags={"minimized": "--minimize/--restore"})
    examples = ({"name": "editor"},)
    name: Annotated[Name | None, about("Empty goes back to the program's title.")] = None
    accent: Annotated[
        Name | None, about("An ANSI colour's name or #rrggbb, for its title. Empty takes it away.")
    ] = None
    minimized: Annotated[bool | None, about("Put it in the dock, or bring it back.")] = None
    keep: Keep = None


class CloseWindow(WindowVerb[Ok]):
    """Close a window and hang up on its program. The session ends with its last window."""

    verb = "close-window"
    traits = Trait.RECORDED
    undoable: Annotated[bool, about("Hang up only after 10 seconds, so that undo-close works.")] = (
        False
    )


class UndoClose(SessionVerb[Ok]):
    """Bring back the window that was last closed by a key, or with --undoable."""

    verb = "undo-close"
    traits = Trait.RECORDED


class RestoreWindow(SessionVerb[Ok], kw_only=True):
    """Bring back a minimised window: by default the newest on the current workspace."""

    verb = "restore-window"
    traits = Trait.RECORDED
    cli = Cli(arguments=["number"])
    examples = ({"all": True},)
    number: Annotated[int, about("Its number in the dock.", ge=0, le=256)] = 0
    window: Annotated[str, about("An id, index, id prefix, name or title.")] = ""
    all: Annotated[bool, about("Every one on the workspace.")] = False


class RespawnWindow(WindowVerb[Ok], kw_only=True):
    """Start a window's program again, or another one, below the text that is there."""

    verb = "respawn-window"
    traits = Trait.RECORDED
    cli = Cli(flags={"kill": "-k --kill"})
    examples = ({"kill": True},)
    kill: Annotated[bool, about("Hang up on the program if it is still running.")] = False
    cwd: Annotated[
        str, about("Default: where the command started, or the shell was.", extra={"path": True})
    ] = ""
    env: Variables = field(default_factory=list)
    command: Argv = field(default_factory=list)


class Broadcast(WindowVerb[Ok], kw_only=True):
    """Add a window to those that get the same typing, or take it out."""

    verb = "broadcast"
    traits = Trait.RECORDED
    cli = Cli(flags={"enabled": "--on/--off"})
    examples = ({"all": True, "enabled": False},)
    enabled: Annotated[bool | None, about("Default: the other way than it is.")] = None
    all: Annotated[bool, about("Every window in sight instead.")] = False
    local: Annotated[bool, about("Share typing only within the window's workspace.")] = False
