from tuios_py.daemon.caller import Caller, handle
from tuios_py.daemon.session import LiveSession
from tuios_py.protocol.verbs.windows import ListWindows, WindowList, WindowRow


@handle.register
def list_windows(verb: ListWindows, caller: Caller) -> WindowList:
    session = caller.session(verb)
    model = session.model
    rows = window_rows(session)
    focused = next((row for row in rows if row.focused), None)
    return WindowList(
        windows=rows,
        total=len(rows),
        focused_index=focused.index if focused else -1,
        focused_window_id=focused.window_id if focused else "",
        current_workspace=model.current,
        workspace_windows=[len(model.windows_in(each.number)) for each in model.workspaces],
    )


def window_rows(session: LiveSession) -> list[WindowRow]:
    rows = []
    for index, window in enumerate(session.listed()):
        frame = session.model.placement_of(window.id).frame
        rows.append(
            WindowRow(
                window_id=window.id,
                index=index,
                title=window.title,
                display_name=window.label,
                custom_name=window.model.name,
                workspace=window.model.workspace,
                focused=window is session.focused,
                minimized=window.model.minimized,
                x=frame.x,
                y=frame.y,
                width=frame.width,
                height=frame.height,
                pty_id=window.id,
                agent_state="none",
                pid=window.pane.pid,
                running=window.pane.running(),
            )
        )
    return rows
