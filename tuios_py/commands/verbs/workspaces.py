"""Verbs about a session's nine workspaces and their layouts."""

from typing import Annotated, Literal

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Name, Result, SessionVerb, WorkspaceNumber, about


class WorkspaceRow(Struct, omit_defaults=True):
    workspace: int
    name: str
    window_count: int
    current: bool
    focused_window_id: str = ""


class WorkspaceList(Result, tag="workspace_list"):
    workspaces: list[WorkspaceRow]
    current_workspace: int
    order: list[int]

    def plain(self) -> str:
        rows = sorted(self.workspaces, key=lambda row: self.order.index(row.workspace))
        body = [["*" * row.current, row.workspace, row.name, row.window_count] for row in rows]
        return columns([["", "WORKSPACE", "NAME", "WINDOWS"], *body])


class ListWorkspaces(SessionVerb[WorkspaceList]):
    """List a session's workspaces."""

    verb = "list-workspaces"
    cli = Cli()


class WorkspaceSelected(Result, tag="workspace_selected"):
    current_workspace: int
    focused_window_id: str
    window_count: int

    def plain(self) -> str:
        return f"Now on workspace {self.current_workspace}"


class SelectWorkspace(SessionVerb[WorkspaceSelected], kw_only=True):
    """Show another workspace."""

    verb = "select-workspace"
    cli = Cli(arguments=["workspace"])
    examples = ({"workspace": 2},)
    workspace: WorkspaceNumber


class WorkspaceNameSet(Result, tag="workspace_name_set"):
    workspace: int
    name: str

    def plain(self) -> str:
        outcome = f"is now {self.name}" if self.name else "has no name now"
        return f"Workspace {self.workspace} {outcome}"


class SetWorkspaceName(SessionVerb[WorkspaceNameSet], kw_only=True):
    """Name a workspace."""

    verb = "set-workspace-name"
    cli = Cli(arguments=["workspace", "name"])
    examples = ({"workspace": 2, "name": "logs"},)
    workspace: WorkspaceNumber
    name: Annotated[Name, about("Empty takes the name away.")] = ""


class WorkspaceOrderSet(Result, tag="workspace_order_set"):
    workspace_order: list[int]


class SetWorkspaceOrder(SessionVerb[WorkspaceOrderSet], kw_only=True):
    """Choose the order in which workspaces are listed. Their numbers stay."""

    verb = "set-workspace-order"
    cli = Cli(arguments=["order"])
    examples = ({"order": [3, 1]},)
    order: Annotated[list[WorkspaceNumber], about("Those left out follow.", max_length=9)]


class Layout(Result, tag="layout"):
    tiling_mode: str
    layout_mode: str
    master_ratio: float

    def plain(self) -> str:
        return f"Layout: {self.tiling_mode} ({self.layout_mode})"


class SetLayout(SessionVerb[Layout], kw_only=True):
    """Change how the current workspace is laid out."""

    verb = "set-layout"
    cli = Cli()
    examples = ({"mode": "master-stack"},)
    tiling: Annotated[bool | None, about("Tile the windows, or let them float.")] = None
    mode: Annotated[
        Literal["bsp", "master-stack", "scrolling"] | None, about("Tile them in this way.")
    ] = None
    equalize: Annotated[bool, about("Give the tiles equal shares.")] = False
    rotate: Annotated[bool, about("Turn the focused window's split.")] = False
