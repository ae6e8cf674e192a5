from tuios_py.commands.verbs.workspaces import (
    CloseWorkspace,
    ListWorkspaces,
    NewWorkspace,
    SelectWorkspace,
    SetWorkspaceName,
    SetWorkspaceOrder,
    WorkspaceList,
    WorkspaceNameSet,
    WorkspaceOrderSet,
    WorkspaceRow,
    WorkspaceSelected,
)
from tuios_py.daemon.commands.caller import handle
from tuios_py.daemon.commands.checks import checked_folder
from tuios_py.daemon.commands.templates import is_unused
from tuios_py.daemon.core.programs import open_window
from tuios_py.daemon.core.session import LiveSession
from tuios_py.errors import TuiosError
from tuios_py.wm import WORKSPACE_NUMBERS, Session


@handle.register
def list_workspaces(verb: ListWorkspaces, model: Session) -> WorkspaceList:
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
def select_workspace(verb: SelectWorkspace, session: LiveSession) -> WorkspaceSelected:
    neighbour, model = session.focused, session.model
    ring = model.workspaces_in_use(model.current)
    after = ring[(ring.index(model.current) + (1 if verb.relative == "next" else -1)) % len(ring)]
    model.switch_workspace(verb.workspace or (model.previous if verb.relative == "last" else after))
    if verb.open and session.focused is None:
        open_window(session, cwd=neighbour.pane.cwd() if neighbour else "")
        # The shell that a new session starts with is not left behind.
        if neighbour and len(session.windows) == 2 and is_unused(neighbour):
            session.close_window(neighbour)
    return _selected(session.model)


@handle.register
def new_workspace(verb: NewWorkspace, session: LiveSession) -> WorkspaceSelected:
    used = session.model.workspaces_in_use()
    number = next((each for each in WORKSPACE_NUMBERS if each not in used), None)
    if number is None:
        raise TuiosError("Every workspace is in use.", "Close one, or start another session.")
    open_window(session, verb.command, cwd=checked_folder(verb.cwd), workspace=number, hold="start")
    session.model.workspace.name = verb.name.strip()
    return _selected(session.model)


@handle.register
def close_workspace(verb: CloseWorkspace, session: LiveSession) -> None:
    model = session.model
    workspace = model.workspace_at(verb.workspace)
    if workspace.number in model.occupied():
        workspace.is_temporary = True
    else:
        workspace.name = ""
    kept = {id for id, popup in model.popups().items() if popup.scratch}
    for window in session.listed():
        if window.id not in kept and window.model.workspace == workspace.number:
            (session.close_with_undo if verb.undoable else session.close_window)(window)


def _selected(model: Session) -> WorkspaceSelected:
    count = len(model.windows_in(model.current))
    return WorkspaceSelected(model.current, model.workspace.focus or "", count)


@handle.register
def set_workspace_name(verb: SetWorkspaceName, model: Session) -> WorkspaceNameSet:
    name = model.workspace_at(verb.workspace).name = verb.name.strip()
    model.workspace_at(verb.workspace).is_temporary |= verb.temporary
    return WorkspaceNameSet(verb.workspace, name)


@handle.register
def set_workspace_order(verb: SetWorkspaceOrder, model: Session) -> WorkspaceOrderSet:
    model.order_workspaces(verb.order)
    return WorkspaceOrderSet(model.workspace_order)
