"""The handlers of actions that are the client's own, or that ask before the daemon acts.

An action that only opens an overlay has its handler beside that overlay.
"""

from functools import partial

from tuios_py.config.keymap import Table
from tuios_py.protocol.messages import Act
from tuios_py.protocol.verbs.windows import ListWindows
from tuios_py.ui.frontend import Frontend, action
from tuios_py.ui.overlays.confirm import Confirm


@action("enter_terminal_mode")
def enter_terminal_mode(frontend: Frontend, act: Act) -> None:
    frontend.set_mode(Table.TERMINAL)


@action("enter_window_mode", "hold_window_mode")
def enter_window_mode(frontend: Frontend, act: Act) -> None:
    frontend.set_mode(Table.WINDOW)


@action("close_window")
async def close_window(frontend: Frontend, act: Act) -> None:
    listing = await frontend.link.call(ListWindows())
    target = act.window or listing.focused_window_id
    close = partial(frontend.link.send, Act("close_window", window=target))
    if running := next((row.running for row in listing.windows if row.window_id == target), ""):
        frontend.open(Confirm(frontend, "Close window?", f"{running} is still running.", close))
    else:
        close()


@action("quit", "kill_session")
async def end_session(frontend: Frontend, act: Act) -> None:
    listing = await frontend.link.call(ListWindows())
    running = sorted({row.running for row in listing.windows if row.running})
    end = partial(frontend.link.send, Act("kill_session"))
    if running or act.action == "kill_session" or frontend.state.appearance.confirm_quit:
        lost = f"Still running: {', '.join(running)}." if running else "Every window closes."
        frontend.open(Confirm(frontend, "End this session?", lost, end))
    else:
        end()


@action("reload_config")
def reload_config(frontend: Frontend, act: Act) -> None:
    frontend.settings.reload()
    frontend.restyle()
    frontend.link.send(act)
    frontend.notices.say("Config reloaded.")
