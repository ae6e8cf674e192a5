from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verbs.workspaces import (
    Layout,
    ListWorkspaces,
    SelectWorkspace,
    SetLayout,
    SetWorkspaceName,
    SetWorkspaceOrder,
    WorkspaceList,
    WorkspaceNameSet,
    WorkspaceOrderSet,
    WorkspaceRow,
    WorkspaceSelected,
)
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.wm import LayoutMode, Workspace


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
    with caller.changing(verb) as model:
        model.switch_workspace(verb.workspace)
    count = len(model.windows_in(model.current))
    return WorkspaceSelected(model.current, model.workspace.focus or "", count)


@handle.register
def set_workspace_name(verb: SetWorkspaceName, caller: Caller) -> WorkspaceNameSet:
    with caller.changing(verb) as model:
        name = model.workspace_at(verb.workspace).name = verb.name.strip()
    return WorkspaceNameSet(verb.workspace, name)


@handle.register
def set_workspace_order(verb: SetWorkspaceOrder, caller: Caller) -> WorkspaceOrderSet:
    with caller.changing(verb) as model:
        model.order_workspaces(verb.order)
    return WorkspaceOrderSet(model.workspace_order)


@handle.register
def set_layout(verb: SetLayout, caller: Caller) -> Layout:
    if verb.tiling is None and not (verb.mode or verb.equalize or verb.rotate):
        accepted = ["tiling", "mode", "equalize", "rotate"]
        hint = Hint(verb.verb, accepted=accepted, detail=f"Give any of {', '.join(accepted)}.")
        raise VerbError(ErrorCode.INVALID_PARAMS, "set-layout was asked for nothing.", hint)
    with caller.changing(verb) as model:
        if verb.mode:
            model.set_mode(LayoutMode(verb.mode))
        if verb.tiling is not None:
            model.set_tiling(verb.tiling)
        if verb.rotate:
            model.rotate()
        if verb.equalize:
            model.equalize()
    return layout_of(model.workspace)


def layout_of(workspace: Workspace) -> Layout:
    tiling_mode = "tiling" if workspace.tiling else "floating"
    return Layout(tiling_mode, workspace.mode.value, workspace.master_ratio)
