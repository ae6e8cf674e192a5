"""Verbs about a session's workspaces."""

from typing import Annotated

from msgspec import Struct, field

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Name, Ok, Result, SessionVerb, Trait, WorkspaceNumber, about
from tuios_py.commands.verbs.windows import Argv, Folder, Step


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
    traits = Trait.QUERY


class WorkspaceSelected(Result, tag="workspace_selected"):
    current_workspace: int
    focused_window_id: str
    window_count: int

    def plain(self) -> str:
        return f"Now on workspace {self.current_workspace}"


class SelectWorkspace(SessionVerb[WorkspaceSelected], kw_only=True):
    """Show another workspace."""

    verb = "select-workspace"
    one_of = ("workspace", "relative")
    traits = Trait.RECORDED
    cli = Cli(arguments=["workspace"])
    examples = ({"workspace": 2},)
    workspace: Annotated[WorkspaceNumber | None, about("From 1 to 99.")] = None
    relative: Annotated[Step | None, about("Round those in use, or back to the last one.")] = None
    open: Annotated[bool, about("Open a shell there if it has no window.")] = False


class NewWorkspace(SessionVerb[WorkspaceSelected], kw_only=True):
    """Go to the first workspace that is not in use, and open a window there."""

    verb = "new-workspace"
    traits = Trait.RECORDED
    examples = ({"name": "logs"},)
    name: Annotated[Name, about("What to call the workspace.")] = ""
    cwd: Folder = ""
    command: Argv = field(default_factory=list)


class CloseWorkspace(SessionVerb[Ok], kw_only=True):
    """Close a workspace's windows, take its name away, and go to one that is in use."""

    verb = "close-workspace"
    traits = Trait.RECORDED
    cli = Cli(arguments=["workspace"])
    examples = ({"workspace": 9},)
    workspace: Annotated[WorkspaceNumber | None, about("Default: the current one.")] = None
    undoable: Annotated[bool, about("Let undo-close bring each window back.")] = False


class WorkspaceNameSet(Result, tag="workspace_name_set"):
    workspace: int
    name: str

    def plain(self) -> str:
        outcome = f"is now {self.name}" if self.name else "has no name now"
        return f"Workspace {self.workspace} {outcome}"


class SetWorkspaceName(SessionVerb[WorkspaceNameSet], kw_only=True):
    """Name a workspace."""

    verb = "set-workspace-name"
    traits = Trait.RECORDED
    cli = Cli(arguments=["workspace", "name"])
    examples = ({"workspace": 2, "name": "logs"},)
    workspace: WorkspaceNumber
    name: Annotated[Name, about("Empty takes the name away.")] = ""
    temporary: Annotated[
        bool, about("When its last window goes, so does the name, and clients go elsewhere.")
    ] = False


class WorkspaceOrderSet(Result, tag="workspace_order_set"):
    workspace_order: list[int]


class SetWorkspaceOrder(SessionVerb[WorkspaceOrderSet], kw_only=True):
    """Choose the order in which workspaces are listed. Their numbers stay."""

    verb = "set-workspace-order"
    examples = ({"order": [3, 1]},)
    order: Annotated[list[WorkspaceNumber], about("Those left out follow.", max_length=99)]
