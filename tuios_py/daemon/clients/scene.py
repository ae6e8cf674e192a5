"""A session, described for one of its clients."""

from msgspec.structs import replace

from tuios_py.commands.verbs.agents import most_urgent
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.views import SessionClient, is_narrow
from tuios_py.git import branch_of
from tuios_py.protocol.frames import Scene, WorkspaceLabel
from tuios_py.wm import Rect


def scene_of(session: LiveSession, client: SessionClient, drop_target: Rect | None) -> Scene:
    model = session.model
    workspace, desk, placements = session.views.arrangement_for(client)
    in_sight = {each.window for each in placements}
    labels = [session.windows[w.id].describe() for w in model.windows_in(workspace.number)]
    return Scene(
        session=model.name,
        display_name=model.display_name,
        accent=model.accent,
        desk=desk,
        workspace=workspace.number,
        workspaces=_workspaces_in_use(session, client, workspace.number),
        windows=[replace(w, activity=False) if w.id in in_sight else w for w in labels],
        placements=placements,
        focus=workspace.focus,
        tiling=workspace.tiling,
        layout=workspace.mode,
        zoomed=workspace.zoomed,
        preselection=workspace.preselection,
        drop_target=drop_target,
        tape=session.tape_status,
        single=is_narrow(client.viewport),
        popups=[
            session.windows[id].describe()
            for id, popup in model.popups().items()
            if id in in_sight
            or (model.workspace_of(id).number == workspace.number and not popup.scratch)
        ],
        branch=branch_of(session.windows[workspace.focus].cwd) if workspace.focus else "",
    )


def _workspaces_in_use(
    session: LiveSession, client: SessionClient, current: int
) -> list[WorkspaceLabel]:
    model = session.model
    labels = []
    for number in model.workspaces_in_use(current):
        windows = [session.windows[window.id] for window in model.windows_in(number)]
        front = session.windows.get(session.views.front_of(client, number) or "")
        labels.append(
            WorkspaceLabel(
                number,
                model.workspace_at(number).name,
                bell=any(window.bell for window in windows),
                activity=any(window.activity for window in windows),
                agent_state=most_urgent(window.agent.state for window in windows),
                program=(front.model.name or front.running) if front else "",
                cwd=front.cwd if front else "",
            )
        )
    return labels
