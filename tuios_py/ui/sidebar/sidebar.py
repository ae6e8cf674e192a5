"""The sidebar as the rest of the frontend sees it: its controls, and the mouse that works them."""

from collections.abc import Callable

from tuios_py.config.sidebar import COLLAPSED, LEAST_WIDTH
from tuios_py.input import Button, Mouse, MouseAction
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.sidebar.control import Control
from tuios_py.ui.sidebar.rows import Place
from tuios_py.ui.sidebar.widget import SidebarTip

_TIP_SECONDS = 0.35
_MARQUEE_WAIT_SECONDS, _MARQUEE_STEP_SECONDS = 0.9, 0.22
_WHEEL = {Button.WHEEL_UP: -1, Button.WHEEL_DOWN: 1}


class Sidebar(Control):
    def __init__(self, frontend: Frontend) -> None:
        super().__init__(frontend)
        self._tip = SidebarTip(self.view)
        self._resting = Timer()
        self._drag: Callable[[Mouse], None] | None = None
        self._has_dragged = False

    def point(self, mouse: Mouse) -> bool:
        """Says whether the event was the sidebar's."""
        area, is_press = self.view.place(), mouse.action is MouseAction.PRESS
        if (drag := self._drag) and not mouse.button.is_wheel:
            # A release is lost when it happens outside the host's window.
            if mouse.action is not MouseAction.MOVE or mouse.button is Button.NONE:
                self._drag = None
                if self._has_dragged:
                    self.remember()
            if not is_press and mouse.button is not Button.NONE:
                drag(mouse)
                return True
        if not area.contains(mouse.x, mouse.y):
            self._hover(None, 0)
            if is_press and not mouse.button.is_wheel and mouse.y != self.state.dock_row:
                self.frontend.leave_sidebar()
            return False
        layout, y = self.view.arranged(), mouse.y - area.y
        is_on_line = mouse.x == (area.right - 1 if self.view.is_left else area.x)
        x = mouse.x - area.x - (not self.view.is_left)
        place = None if is_on_line else layout.place_at(x, y)
        if mouse.button.is_wheel:
            if (section := layout.lines[y].section) in self.pointing.scrolled:
                lines = _WHEEL.get(mouse.button, 0) * self.state.appearance.scroll_lines
                self.pointing.scrolled[section] += lines
                self.frontend.desktop.redraw()
        elif not is_press:
            self._hover(place, mouse.y)
        elif mouse.button is Button.RIGHT:
            self.open_menu(place, mouse)
        elif mouse.button is Button.LEFT:
            self._press(place, is_on_line)
        return True

    def _press(self, place: Place | None, is_on_line: bool) -> None:
        self._has_dragged = False
        if is_on_line:
            self._drag = self._resize
        elif place is None:
            self.take_keys()
        elif place.section == "sessions" and place.session:
            self._drag = lambda mouse: self._carry(place, mouse)
        else:
            self.activate(place)

    def _resize(self, mouse: Mouse) -> None:
        state, choices = self.state, self.state.sidebar
        wanted = mouse.x + 1 if self.view.is_left else state.cols - mouse.x
        if mouse.action is MouseAction.MOVE and wanted != state.sidebar_cols:
            self._has_dragged = True
            choices.collapsed = wanted < (COLLAPSED + LEAST_WIDTH) / 2
            if not choices.collapsed:
                choices.width = min(wanted, state.cols * 2 // 5)
            self.frontend.restyle()

    def _carry(self, session: Place, mouse: Mouse) -> None:
        """Dragged, a session changes its place. Clicked, it is entered."""
        area = self.view.place()
        over = self.view.arranged().place_at(0, mouse.y - area.y)
        if over and over != session and over.section == "sessions" and over.session:
            self._has_dragged = True
            self.reorder(session.session, over.session)
            self.frontend.desktop.redraw()
        elif mouse.action is MouseAction.RELEASE and over == session and not self._has_dragged:
            self.activate(session)

    def _hover(self, place: Place | None, y: int) -> None:
        if place == self.pointing.hovered:
            return
        self.pointing.hovered, self.view.marquee, self._tip.tip = place, 0, None
        self.frontend.desktop.redraw()
        self._resting.cancel()
        options = self.state.appearance.sidebar
        if place and self.view.is_collapsed and options.tooltips:
            self._resting.start(_TIP_SECONDS, self._show_tip, place, y)
        elif place and options.marquee:
            self._resting.start(_MARQUEE_WAIT_SECONDS, self._scroll_name)

    def _show_tip(self, place: Place, y: int) -> None:
        for line in self.view.arranged().lines:
            if line.row and line.row.place == place:
                self._tip.tip = (y, line.row.full_name)
                self.frontend.desktop.include(self._tip)
                self.frontend.desktop.redraw()

    def _scroll_name(self) -> None:
        if self.view.has_more_to_show and self.state.sidebar_cols:
            self.view.marquee += 1
            self.frontend.desktop.redraw()
            self._resting.start(_MARQUEE_STEP_SECONDS, self._scroll_name)
