"""The parts of the frontend, in one place where actions and overlays can reach them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from tuios_py.commands.actions import ACTIONS, Command
from tuios_py.config.keymap import Table
from tuios_py.config.watch import WatchedSettings
from tuios_py.protocol.frames import Goodbye, Notice
from tuios_py.protocol.messages import Act
from tuios_py.ui.core.inbox import Inbox
from tuios_py.ui.core.installation import CHANGED
from tuios_py.ui.drawing.desktop import Desktop
from tuios_py.ui.drawing.display import Display
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.notices import Notices
from tuios_py.ui.drawing.state import State
from tuios_py.ui.host.terminal import Host, host_size
from tuios_py.ui.link.link import Link

if TYPE_CHECKING:
    from tuios_py.ui.overlays.overlay import Overlay

# A handler gets the action as it would be sent to the daemon, which it may go on to do.
Handler = Callable[["Frontend", Act], Awaitable[None] | None]
H = TypeVar("H", bound=Handler)
HANDLERS: dict[str, Handler] = {}


def action(*names: str) -> Callable[[H], H]:
    """Handle these actions here. One without a handler goes to the daemon."""

    def register(handler: H) -> H:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


def find_handler(name: str) -> Handler | None:
    # A newer daemon may name an action that this client lacks.
    if name in ACTIONS and ACTIONS[name].overlay:
        import_module(f"tuios_py.ui.overlays.{ACTIONS[name].overlay}")
    return HANDLERS.get(name)


class Frontend:
    def __init__(self, link: Link, settings: WatchedSettings) -> None:
        self.link = link
        self.settings = settings
        # This client's own overrides, whichever session it shows.
        self.flags = dict(settings.overrides)
        self.outcome: asyncio.Future[Goodbye] = asyncio.get_running_loop().create_future()
        self.host = Host(on_hangup=lambda: self.finish(Goodbye("[the terminal hung up]", 1)))
        current = settings.current
        mode = Table.TERMINAL if current.config.startup.start_in_terminal_mode else Table.WINDOW
        look = Look.of(current, self.host.abilities, host_is_dark=True)
        self.state = State(current, look, *host_size(), mode)
        self.state.read_only = link.read_only
        self.display = Display(self.host, self.state.cols, self.state.rows)
        self.desktop = Desktop(self.state, self.display)
        self.notices = Notices(self.state, self.desktop.redraw)
        self.inbox = Inbox()
        self.overlays: list[Overlay] = []
        # Called after the settings or the host's colours have changed.
        self.on_restyle: list[Callable[[], None]] = []

    def run(self, command: Command, window: str = "") -> None:
        if self.state.read_only:
            return
        act = Act(command.action, command.number, window)
        with self._showing_errors():
            if handler := find_handler(command.action):
                self.attempt(lambda: handler(self, act))
            else:
                self.link.send(act)

    def attempt(self, work: Callable[[], Awaitable[None] | None]) -> None:
        """Do something for the user, showing a refusal. If it must wait, so does later input."""

        async def finish(waiting: Awaitable[None]) -> None:
            with self._showing_errors():
                await waiting

        with self._showing_errors():
            if (waiting := work()) is not None:
                self.inbox.hold_during(finish(waiting))

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            with self.notices.showing_errors():
                yield
        except ImportError:
            advice = "To use this, reinstall tuios if it is gone, and attach again. To detach:"
            self.notices.show(Notice(f"{CHANGED} {advice}", "warning", "detach"))

    def set_mode(self, mode: Table) -> None:
        if mode is not self.state.mode:
            self.state.mode, self.state.borrowed_for = mode, None
            self.desktop.redraw()

    def open(self, overlay: "Overlay") -> None:
        if not self.state.read_only:
            self.overlays.append(overlay)
            self.desktop.add(overlay)

    def close(self, overlay: "Overlay") -> None:
        if overlay in self.overlays:
            self.overlays.remove(overlay)
            self.desktop.discard(overlay)

    def restyle(self) -> None:
        for callback in self.on_restyle:
            callback()

    def finish(self, goodbye: Goodbye) -> None:
        if not self.outcome.done():
            self.outcome.set_result(goodbye)

    def fail(self, error: BaseException) -> None:
        if not self.outcome.done():
            self.outcome.set_exception(error)
