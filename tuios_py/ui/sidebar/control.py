"""What the sidebar's keys, controls and menus do."""

import asyncio
from functools import partial
from typing import cast

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.verbs.automation import GetWindow
from tuios_py.commands.verbs.clients import SwitchSession
from tuios_py.commands.verbs.inbox import SidebarStep, UseSidebar
from tuios_py.commands.verbs.sessions import KillSession, SetSessionAccent
from tuios_py.commands.verbs.windows import CloseWindow, SetWindow
from tuios_py.errors import TuiosError
from tuios_py.input import Button, Mouse, MouseAction
from tuios_py.protocol.roster import RosterSession
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.overlays import menus, naming
from tuios_py.ui.overlays.accents import Accents
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.ui.sidebar.rows import Place, Pointing, sessions_in_order
from tuios_py.ui.sidebar.widget import SidebarView
from tuios_py.wording import shorten

# Times in a state are shown to the minute.
_AGEING_SECONDS = 30
_ACTIONS = {
    "new_session": "new_session",
    "new_window": "new_window",
    "palette": "command_palette",
    "help": "toggle_help",
}
_SETTINGS = Action("sidebar settings", "Sidebar settings", "open-overlay settings sidebar")


class Control:
    def __init__(self, frontend: Frontend) -> None:
        self.frontend, self.state = frontend, frontend.state
        self.pointing = Pointing()
        self.view = SidebarView(self.state, self.pointing)
        self._ageing = Timer()
        frontend.desktop.add(self.view)

    def run(self, verb: UseSidebar) -> Outcome:
        step, state, choices = verb.step, self.state, self.state.sidebar
        self.frontend.desktop.redraw()
        match step:
            case "toggle":
                self._toggle()
            case "focus":
                return self._focus()
            case "exit":
                self.frontend.leave_sidebar()
            case "cursor_down" | "cursor_up" | "first" | "last":
                far = len(self.view.arranged().stops())
                self._move({"cursor_down": 1, "cursor_up": -1, "first": -far, "last": far}[step])
            case "expand" | "collapse" | "section":
                self._change_section(-1 if step == "collapse" else 1, wrap=step == "section")
            case "activate":
                self.activate(self._cursor())
            case "jump":
                for session in sessions_in_order(state)[verb.number - 1 : verb.number]:
                    self.activate(Place("sessions", session.name))
            case "reorder_down" | "reorder_up" if self._cursor().section == "sessions":
                self._shift(self._cursor().session, 1 if step == "reorder_down" else -1)
            case "agents_filter":
                choices.agents_filter = "session" if choices.agents_filter == "all" else "all"
                self.remember()
            case "agents_sort":
                choices.agents_sort = "recent" if choices.agents_sort == "priority" else "priority"
                self.remember()
            case "narrow" | "widen":
                choices.collapsed = step == "narrow"
                self.remember()
            case "rename" | "accent" | "menu" | "kill" | "end" if self._cursor().session:
                return self._edit(step, self._cursor())
            case _ if step in _ACTIONS:
                if step == "new_window":
                    self.frontend.leave_sidebar()
                self.frontend.run(ACTIONS[_ACTIONS[step]])
        return None

    def take_keys(self) -> None:
        self._require_room()
        self.state.sidebar_has_keys = True
        self.frontend.restyle()
        self.pointing.cursor = self.pointing.cursor or self._cursor()

    async def _focus(self) -> None:
        """A hidden sidebar knows only the agents, so later keys wait for the other rows."""
        known = None if self.state.sidebar_cols else self.state.roster
        self.take_keys()
        for _ in range(50):
            if self.state.roster is known:
                await asyncio.sleep(0.01)

    def activate(self, place: Place) -> None:
        if place.step:
            self.frontend.execute(UseSidebar(step=cast(SidebarStep, place.step)))
        elif place.session:
            self.pointing.cursor = place
            if place.window:
                self.frontend.leave_sidebar()
            self.frontend.execute(SwitchSession(name=place.session, window=place.window))

    def reorder(self, name: str, other: str) -> None:
        """Put a session where another is."""
        order = [session.name for session in sessions_in_order(self.state)]
        if name in order and other in order:
            to = order.index(other)
            order.remove(name)
            order.insert(to, name)
            self.state.sidebar.order = order

    def remember(self) -> None:
        self.frontend.restyle()
        with self.frontend.showing_errors():
            self.state.sidebar.save()

    def open_menu(self, place: Place | None, mouse: Mouse, ending: bool = False) -> None:
        actions, window = [], ""
        if place and place.session:
            self.pointing.cursor = place
            noun, verb = ("window", "Close") if place.window else ("session", "Kill")
            steps = {"activate": "Go to", "rename": "Rename", "accent": "Colour", "end": verb}
            actions = [Action(f"row {s}", f"{t} {noun}", f"sidebar {s}") for s, t in steps.items()]
            if self.state.label(place.window):  # it is on show, so all else works on it too
                actions, window = menus.FOR_WINDOW, place.window
        menu = menus.Menu(self.frontend, mouse, [*actions, _SETTINGS], window)
        menu.chosen = len(actions) - 1 if ending else 0
        self.frontend.open(menu)

    def painted(self) -> None:
        """Keep the times current. A timer runs only while one is on show."""
        states = {window.state for session in self.state.roster for window in session.windows}
        if not self._ageing.is_set and not self.view.is_collapsed and states - {"none", "idle"}:
            self._ageing.start(_AGEING_SECONDS, self.frontend.desktop.redraw)

    def _toggle(self) -> None:
        choices, options = self.state.sidebar, self.state.appearance.sidebar
        if not choices.is_shown(options):
            self._require_room()
        choices.toggled_from = None if choices.toggled_from == options.enabled else options.enabled
        self.state.sidebar_has_keys = False
        self.remember()

    def _require_room(self) -> None:
        state, options = self.state, self.state.appearance.sidebar
        if options.position == "hidden":
            raise TuiosError("appearance.sidebar.position is hidden.", "Set it to left or right.")
        if not state.sidebar.columns(options, state.cols, has_keys=True):
            raise TuiosError("The sidebar needs a terminal of 40 columns.")

    def _cursor(self) -> Place:
        """If its row has gone, it is on this session's."""
        here = Place("sessions", self.state.scene.session if self.state.scene else "")
        if self.pointing.cursor not in self.view.arranged().stops():
            self.pointing.cursor = here
        return self.pointing.cursor or here

    def _move(self, by: int) -> None:
        stops, cursor = self.view.arranged().stops(), self._cursor()
        at = stops.index(cursor) if cursor in stops else 0
        if stops:
            self._put_cursor(stops[max(0, min(at + by, len(stops) - 1))])

    def _change_section(self, by: int, wrap: bool) -> None:
        sections = [name for name, rows in self.view.arranged().rows.items() if rows]
        section = self._cursor().section
        at = next((n for n, name in enumerate(sections) if name == section), 0) + by
        if sections and (wrap or 0 <= at < len(sections)):
            self._put_cursor(Place(sections[at % len(sections)]))

    def _put_cursor(self, place: Place) -> None:
        """Leaving the sessions ends the look at another's windows, so the stops may change."""
        self.pointing.cursor, self.pointing.hovered = place, None
        if place not in (stops := self.view.arranged().stops()):
            rows = (each for each in stops if each.section == place.section and each.session)
            self.pointing.cursor = next(rows, None)

    def _shift(self, name: str, by: int) -> None:
        order = [session.name for session in sessions_in_order(self.state)]
        if name in order and 0 <= (to := order.index(name) + by) < len(order):
            self.reorder(name, order[to])
            self.remember()

    def _edit(self, step: str, place: Place) -> Outcome:
        frontend = self.frontend
        session = next((each for each in self.state.roster if each.name == place.session), None)
        if step in ("menu", "kill"):
            area, y = self.view.place(), self.view.arranged().line_of(place) or 0
            corner = Mouse(
                x=area.x + 2, y=area.y + y + 1, button=Button.NONE, action=MouseAction.MOVE
            )
            self.open_menu(place, corner, ending=step == "kill")
        elif session and place.window:
            return self._edit_window(step, session, place.window)
        elif session and step == "rename":
            label = "" if session.label == session.name else session.label
            naming.ask_session_name(frontend, session.name, label)
        elif session and step == "accent":
            frontend.open(Accents(frontend, SetSessionAccent(session=session.name)))
        elif session:
            titles = shorten(", ".join(window.title for window in session.windows), 200)
            lost = f"Its windows close, and their history is deleted: {titles}."
            kill = partial(self._kill, session.name)
            frontend.open(Confirm(frontend, f"Kill {session.label}?", lost, kill, is_grave=True))
        return None

    async def _edit_window(self, step: str, session: RosterSession, window: str) -> None:
        frontend, name = self.frontend, session.name
        row = await frontend.link.call(GetWindow(session=name, window=window))
        if step == "rename":
            naming.ask_window_name(frontend, name, window, row.custom_name, row.title)
        elif step == "accent":
            frontend.open(Accents(frontend, SetWindow(session=name, window=window)))
        else:
            lost = [f"{row.running} is still running."] * bool(row.running)
            lost += [f"Session {session.label} ends with it."] * (len(session.windows) == 1)
            close = partial(
                frontend.execute, CloseWindow(session=name, window=window, undoable=True)
            )
            frontend.open(
                Confirm(frontend, "Close window?", " ".join(lost) or row.display_name, close)
            )

    def _kill(self, name: str) -> None:
        others = [each.name for each in sessions_in_order(self.state) if each.name != name]
        if others and self.state.scene and self.state.scene.session == name:
            self.frontend.execute(SwitchSession(name=others[0]))
        self.frontend.execute(KillSession(session=name))
