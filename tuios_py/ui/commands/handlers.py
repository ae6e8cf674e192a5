"""The handlers of actions that are the client's own, or that ask before the daemon acts.

An action that only opens an overlay has its handler beside that overlay.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from tuios_py.commands.verbs.windows import ListWindows, WindowRow
from tuios_py.config import paths
from tuios_py.config.keymap import Table
from tuios_py.protocol.messages import Act
from tuios_py.ui.core.frontend import Frontend, action
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.wording import shorten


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
    running = _running([row for row in listing.windows if row.window_id == target])
    if target and listing.total == 1:
        _end_session(frontend, running, close)
    elif running:
        frontend.open(Confirm(frontend, "Close window?", running, close))
    else:
        close()


@action("quit", "kill_session")
async def end_session(frontend: Frontend, act: Act) -> None:
    listing = await frontend.link.call(ListWindows())
    end = partial(frontend.link.send, Act("kill_session"))
    _end_session(frontend, _running(listing.windows), end, always_ask=act.action == "kill_session")


@action("detach")
def detach(frontend: Frontend, act: Act) -> Awaitable[None] | None:
    if paths.is_private() and not frontend.link.is_remote:  # its session ends with this client
        return end_session(frontend, Act("quit"))
    frontend.link.send(act)
    return None


def _running(rows: list[WindowRow]) -> str:
    names = sorted({name for row in rows for name in [row.running, *row.jobs] if name})
    listed, verb = shorten(", ".join(names), 200), "is" if len(names) == 1 else "are"
    return f"{listed} {verb} still running." if names else ""


def _end_session(
    frontend: Frontend, running: str, end: Callable[[], None], always_ask: bool = False
) -> None:
    if running or always_ask or frontend.state.appearance.confirm_quit:
        lost = f"{running} Its windows close, and their history is deleted.".lstrip()
        leave = partial(frontend.link.send, Act("detach"))
        safely = None if paths.is_private() else ("Detach", leave)
        frontend.open(Confirm(frontend, "End this session?", lost, end, safely))
    else:
        end()


@action("discard_input")
def discard_input(frontend: Frontend, act: Act) -> None:
    frontend.link.discard_input()
    frontend.notices.say("Discarded what was waiting.")


@action("send_input")
def send_input(frontend: Frontend, act: Act) -> None:
    frontend.link.release_input()


@action("reload_config")
def reload_config(frontend: Frontend, act: Act) -> None:
    frontend.settings.reload()
    frontend.restyle()
    frontend.link.send(act)
    frontend.notices.say("Config reloaded.")
