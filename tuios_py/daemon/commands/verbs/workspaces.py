from tuios_py.commands.verbs.workspaces import (
    ListWorkspaces,
    SelectWorkspace,
    SetWorkspaceName,
    SetWorkspaceOrder,
    WorkspaceList,
    WorkspaceNameSet,
    WorkspaceOrderSet,
    WorkspaceRow,
    WorkspaceSelected,
)
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.templates import is_unused


@handle.register
def list_workspaces(verb: ListWorkspaces, caller: Caller) -> WorkspaceList:
    model = caller.session(verb).model
    rows = [
        WorkspaceRow(
            workspace=each.number,
            name=each.name,
            window_count=len(model.windows_in(each.number)),
            current=each.number == model.current,
            focused_window_id=each.focus or "",
        )
        for each in model.workspaces
    ]
    return WorkspaceList(rows, model.current, model.workspace_order)


@handle.register
def select_workspace(verb: SelectWorkspace, caller: Caller) -> WorkspaceSelected:
    session = caller.session(verb)
    neighbour, model = session.focused, session.model
    model.switch_workspace(verb.workspace)
    if verb.open and session.focused is None:
        session.open_window(cwd=neighbour.pane.cwd() if neighbour else "")
        # The shell that a new session starts with is not left behind.
        if neighbour and len(session.windows) == 2 and is_unused(neighbour):
            session.close_window(neighbour)
    count = len(model.windows_in(model.current))
    return WorkspaceSelected(model.current, model.workspace.focus or "", count)


@handle.register
def set_workspace_name(verb: SetWorkspaceName, caller: Caller) -> WorkspaceNameSet:
    model = caller.session(verb).model
    name = model.workspace_at(verb.workspace).name = verb.name.strip()
    return WorkspaceNameSet(verb.workspace, name)


@handle.register
def set_workspace_order(verb: SetWorkspaceOrder, caller: Caller) -> WorkspaceOrderSet:
    model = caller.session(verb).model
    model.order_workspaces(verb.order)
    return WorkspaceOrderSet(model.workspace_order)
