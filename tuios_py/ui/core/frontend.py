"""The parts of the frontend, in one place where commands and overlays can reach them."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import singledispatch
from typing import Any, Protocol

from msgspec import Struct, field

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.line import parse
from tuios_py.commands.verb import Trait, Verb, WindowVerb
from tuios_py.commands.verbs.inbox import UseSidebar
from tuios_py.config.keymap import Table
from tuios_py.config.watch import WatchedSettings
from tuios_py.input import Mouse
from tuios_py.installation import changed_after
from tuios_py.protocol.frames import Goodbye, Notice
from tuios_py.ui.core.inbox import Inbox
from tuios_py.ui.drawing.desktop import Desktop
from tuios_py.ui.drawing.display import Display
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.modal import Modal, Outcome
from tuios_py.ui.drawing.notices import Notices
from tuios_py.ui.drawing.state import State
from tuios_py.ui.host.terminal import Host
from tuios_py.ui.link.link import Link


class Script(Struct, frozen=True):
    """Command lines to run in order, about `window` or else the focused one."""

    lines: tuple[str, ...]
    window: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)
    is_bound: bool = False  # to a key, and not typed out at the prompt


class SidebarPart(Protocol):
    def run(self, verb: UseSidebar) -> Outcome: ...
    def point(self, mouse: Mouse) -> bool: ...
    def painted(self) -> None: ...


@singledispatch
def handle(verb: Any, frontend: "Frontend") -> Outcome:
    """A handler in `ui.commands` registers for its type. Any other command is the daemon's."""
    if Trait.TAKES_KEYS in verb.traits:
        return _answered(verb, frontend)
    frontend.link.post(verb)
    return None


async def _answered(verb: Verb[Any], frontend: "Frontend") -> None:
    await frontend.link.call(verb)


class Frontend:
    def __init__(
        self,
        link: Link,
        settings: WatchedSettings,
        host: Host | None = None,
        display: Display | None = None,
    ) -> None:
        """The host is this process's terminal, unless a page in a browser is given."""
        self.link = link
        self.settings = settings
        # This client's own overrides, whichever session it shows.
        self.flags = dict(settings.overrides)
        self.outcome: asyncio.Future[Goodbye] = asyncio.get_running_loop().create_future()
        self.host = host or Host(
            on_hangup=lambda: self.finish(Goodbye("[the terminal hung up]", 1))
        )
        current = settings.current
        mode = Table.TERMINAL if current.config.startup.start_in_terminal_mode else Table.WINDOW
        look = Look.of(current, self.host.abilities, host_is_dark=True)
        self.state = State(current, look, *self.host.size, mode)
        self.state.read_only = link.read_only
        self.state.host_name = link.remote_host or os.uname().nodename.partition(".")[0]
        self.display = display or Display(self.host, self.state.cols, self.state.rows)
        self.desktop = Desktop(self.state, self.display)
        self.notices = Notices(self.state, self.desktop.redraw)
        self.inbox = Inbox()
        self._tasks: set[asyncio.Task[None]] = set()
        self.overlays: list[Modal] = []
        self.sidebar: SidebarPart | None = None  # until it is first shown
        # Called after the settings or the host's colours have changed.
        self.on_restyle: list[Callable[[], None]] = []
        # Given the name of one of the user's cells in the dock, and that of a button.
        self.cell_clicked: Callable[[str, str], None] = lambda cell, button: None

    def run(self, action: Action, window: str = "") -> None:
        if action.name not in ACTIONS:
            self.execute(Script(action.lines, window, is_bound=True))
            return
        verb = parse(action.lines[0]).build()
        if window and isinstance(verb, WindowVerb):
            verb.window = window
        self.execute(verb)

    def execute(self, verb: Verb[Any] | Script) -> None:
        """The one way in for keys, the mouse, menus, the palette and the prompt."""
        is_allowed = isinstance(verb, Verb) and Trait.FOR_VIEWERS in verb.traits
        if is_allowed or not self.state.read_only:
            self.attempt(lambda: handle(verb, self))

    def attempt(self, work: Callable[[], Awaitable[None] | None]) -> None:
        """Do something for the user, showing a refusal. If it must wait, so does later input."""

        with self.showing_errors():
            if (waiting := work()) is not None:
                self.inbox.hold_during(self._await(waiting))

    def in_background(self, work: Awaitable[None]) -> None:
        """As `attempt`, but input goes on meanwhile."""
        self._tasks.add(task := asyncio.create_task(self._await(work)))
        task.add_done_callback(self._tasks.discard)

    async def _await(self, work: Awaitable[None]) -> None:
        with self.showing_errors():
            await work

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            with self.notices.showing_errors():
                yield
        except ImportError:
            advice = "To use this, reinstall tuios if it is gone, and attach again. To detach:"
            self.notices.show(
                Notice(f"{changed_after('this client')}. {advice}", "warning", "detach")
            )

    def leave_sidebar(self) -> None:
        if self.state.sidebar_has_keys:
            self.state.sidebar_has_keys = False
            self.restyle()

    def set_mode(self, mode: Table) -> None:
        self.leave_sidebar()
        if mode is not self.state.mode:
            self.state.mode, self.state.borrowed_for = mode, None
            self.desktop.redraw()

    def open(self, overlay: Modal) -> None:
        if not self.state.read_only:
            self.overlays.append(overlay)
            self.desktop.add(overlay)

    def close(self, overlay: Modal) -> None:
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
