"""What is under the mouse, and so which gesture a press begins."""

import time
from functools import partial

from msgspec.structs import replace

from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.verbs.clients import HoldSize
from tuios_py.commands.verbs.layouts import PanColumns
from tuios_py.commands.verbs.windows import FocusWindow, SetWindow
from tuios_py.config.keymap import Table
from tuios_py.input import Button, Mod, Mouse, MouseAction
from tuios_py.input.mouse import MULTIPLE_CLICK_SECONDS
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend, SidebarPart
from tuios_py.ui.drawing.cropping import has_own_size
from tuios_py.ui.drawing.decorations import TITLE, decorations, scrollbar_thumb, shares_borders
from tuios_py.ui.drawing.widgets.dock import Dock
from tuios_py.ui.input.gestures import Gesture, InPane, Move, Resize, Scrolling, point_at
from tuios_py.ui.overlays import menus
from tuios_py.ui.overlays.which_key import WhichKey
from tuios_py.wm import Direction, LayoutMode, Placement

_ZEN_SECONDS = 2.0
_PAN_STEPS = 5


class MouseRouter:
    def __init__(self, frontend: Frontend, dock: Dock, which_key: WhichKey) -> None:
        self._frontend = frontend
        self._state = frontend.state
        self._dock = dock
        self._which_key = which_key
        self._gesture: Gesture | None = None
        self._button = Button.NONE
        self._last_click = (0.0, 0, 0)
        self._release_timer = Timer()
        self._rest_timer = Timer()

    @property
    def wants_motion(self) -> bool:
        """Reports of a mouse with no button down cost a wake-up each, so ask only if needed."""
        state, appearance = self._state, self._state.appearance
        named = state.scene is not None and any(tab.name for tab in state.scene.workspaces)
        return (
            appearance.focus_follows_mouse
            or state.sidebar_cols > 0
            or appearance.zen_mode == "mouse"
            or (appearance.dock_workspace_tooltip and named)
            or any(overlay.HOVERS for overlay in self._frontend.overlays)
            or any(pane.status.mouse_tracking == 1003 for pane in state.panes.values())
        )

    def point(self, mouse: Mouse) -> None:
        frontend = self._frontend
        x, y = self._state.on_desk(mouse.x, mouse.y)
        self._note_motion()
        hovering = mouse.action is MouseAction.MOVE and mouse.button is Button.NONE
        if self._gesture and not mouse.button.is_wheel:
            # A release is lost when it happens outside the host's window.
            lost = hovering or (mouse.action is MouseAction.PRESS and mouse.button is self._button)
            ended = replace(mouse, action=MouseAction.RELEASE, button=self._button)
            gesture = self._gesture
            if lost or (mouse.action, mouse.button) == (MouseAction.RELEASE, self._button):
                self._gesture = None
                if self._state.holds_still:  # not at once: this may be the first click of two
                    self._release_timer.start(MULTIPLE_CLICK_SECONDS, self._release_size)
            gesture.follow(ended if lost else mouse, x, y)
            if not lost:
                return
        if self._which_key.point(mouse):
            return
        if frontend.overlays:
            frontend.attempt(partial(frontend.overlays[-1].point, mouse))
        elif frontend.sidebar and self._is_for_sidebar(frontend.sidebar, mouse):
            return
        elif hovering:
            self._hover(mouse, x, y)
        elif mouse.button.is_wheel:
            self._wheel(mouse, x, y)
        elif mouse.action is MouseAction.PRESS:
            self._button = mouse.button
            self._hold_size()
            self._gesture = self._press(mouse, x, y)
            if not self._gesture:
                self._release_size()

    def _is_for_sidebar(self, sidebar: SidebarPart, mouse: Mouse) -> bool:
        with self._frontend.showing_errors():
            return not self._frontend.notices.area.contains(mouse.x, mouse.y) and sidebar.point(
                mouse
            )
        return True

    def _hold_size(self) -> None:
        """Using a client gives its windows its size, which must not happen under the pointer."""
        self._release_timer.cancel()
        if not has_own_size(self._state):
            self._state.holds_still = True
            self._frontend.execute(HoldSize())

    def _release_size(self) -> None:
        if self._state.holds_still:
            self._state.holds_still = False
            self._frontend.execute(HoldSize(release=True))
            self._frontend.desktop.redraw()

    def _window_at(self, x: int, y: int) -> Placement | None:
        state = self._state
        if y + state.origin[1] == state.dock_row:
            return None
        under = [p for p in reversed(state.placements) if p.frame.contains(x, y)]
        if under and shares_borders(state, under[0]):
            return max(under, key=lambda p: self._claim(p, x, y), default=None)
        return under[0] if under else None

    def _claim(self, placement: Placement, x: int, y: int) -> tuple[bool, ...]:
        """A cell of a shared line is for the window whose decoration, colour or title it has."""
        state, frame = self._state, placement.frame
        decorated = any(d.covers(x - frame.x, y - frame.y) for d in decorations(state, placement))
        decorated = decorated or self._is_scrollbar(placement, x, y)
        return decorated, placement.window == state.focus, y == frame.y

    def _role(self, placement: Placement, x: int, y: int) -> str:
        x, y = x - placement.frame.x, y - placement.frame.y
        return next((d.role for d in decorations(self._state, placement) if d.covers(x, y)), "")

    def _is_scrollbar(self, placement: Placement, x: int, y: int) -> bool:
        content = placement.content
        beside = x == content.right and content.y <= y < content.bottom
        return beside and bool(scrollbar_thumb(self._state, placement))

    def _hover(self, mouse: Mouse, x: int, y: int) -> None:
        frontend, state = self._frontend, self._state
        found = self._dock.item_at(mouse.x) if mouse.y == state.dock_row else None
        wanted = found and found[1].tooltip and state.appearance.dock_workspace_tooltip
        tooltip = (found[0], found[1].tooltip) if found and wanted else None
        if tooltip != state.tooltip:
            state.tooltip = tooltip
            frontend.desktop.redraw()
        placement = self._window_at(x, y)
        if placement and placement.content.contains(x, y):
            follows = state.appearance.focus_follows_mouse and not state.popup
            if follows and placement.window != state.focus:
                frontend.execute(FocusWindow(window=placement.window))
            if state.panes[placement.window].status.mouse_tracking == 1003:
                point_at(frontend, placement, mouse, x, y)

    def _wheel(self, mouse: Mouse, x: int, y: int) -> None:
        state, scene = self._state, self._state.scene
        columns = scene is not None and scene.tiling and scene.layout is LayoutMode.SCROLLING
        forward = mouse.button in (Button.WHEEL_DOWN, Button.WHEEL_RIGHT)
        if self._frontend.desktop.tabs.area.contains(mouse.x, mouse.y):
            self._frontend.run(ACTIONS["next_window" if forward else "prev_window"])
        elif columns and not state.single and mouse.mods & (Mod.ALT | Mod.SHIFT):
            goes_right = forward != state.appearance.niri_reverse_scroll
            cells = max(1, state.cols // _PAN_STEPS)
            self._frontend.execute(
                PanColumns(direction="right" if goes_right else "left", cells=cells)
            )
        elif (placement := self._window_at(x, y)) and placement.content.contains(x, y):
            point_at(self._frontend, placement, mouse, x, y)

    def _press(self, mouse: Mouse, x: int, y: int) -> Gesture | None:
        frontend = self._frontend
        if frontend.notices.area.contains(mouse.x, mouse.y) and frontend.notices.dismiss_all():
            return None
        placement = self._window_at(x, y)
        if mouse.y == self._state.dock_row:
            self._press_dock(mouse)
        elif frontend.desktop.tabs.area.contains(mouse.x, mouse.y):
            self._press_tab(mouse)
        elif (popup := self._state.popup) and placement != popup:
            frontend.execute(SetWindow(window=popup.window, minimized=True))
        elif placement is None:
            if mouse.button is Button.RIGHT:
                menus.for_desktop(frontend, mouse)
        elif mouse.button is Button.LEFT and Mod.CTRL | Mod.SHIFT in mouse.mods:
            frontend.run(ACTIONS["toggle_broadcast"], placement.window)
        elif placement.content.contains(x, y):
            return self._press_content(placement, mouse, x, y)
        else:
            return self._press_border(placement, mouse, x, y)
        return None

    def _press_dock(self, mouse: Mouse) -> None:
        found = self._dock.item_at(mouse.x)
        action = found[1].action if found else None
        if found and found[1].cell:
            self._frontend.cell_clicked(found[1].cell, mouse.button.name.lower())
        elif mouse.button is Button.RIGHT:
            menus.for_dock(self._frontend, mouse, action)
        elif mouse.button is Button.LEFT and action:
            self._frontend.run(action)

    def _press_tab(self, mouse: Mouse) -> None:
        if found := self._frontend.desktop.tabs.item_at(mouse.x - self._state.desk_left):
            self._frontend.execute(FocusWindow(window=found[1].window))
            if mouse.button is Button.RIGHT:
                menus.for_window(self._frontend, mouse, found[1].window)

    def _press_content(self, placement: Placement, mouse: Mouse, x: int, y: int) -> Gesture:
        frontend, state = self._frontend, self._state
        frontend.execute(FocusWindow(window=placement.window))
        is_mouse_aware = bool(state.panes[placement.window].status.mouse_tracking)
        if mouse.button is Button.RIGHT and (mouse.mods or not is_mouse_aware):
            return self._right_drag(placement, mouse, x, y)

        def click_through() -> None:
            for action in (MouseAction.PRESS, MouseAction.RELEASE):
                point_at(frontend, placement, replace(mouse, action=action), x, y)

        if mouse.button is Button.LEFT:
            self._click_to_type(x, y)
            if Mod.CTRL in mouse.mods or (Mod.ALT in mouse.mods and state.appearance.alt_drag):
                return Move(frontend, placement, x, y, click_through)
        point_at(frontend, placement, mouse, x, y)
        return InPane(frontend, placement, x, y)

    def _press_border(self, placement: Placement, mouse: Mouse, x: int, y: int) -> Gesture | None:
        frontend, frame = self._frontend, placement.frame
        role = self._role(placement, x, y)
        if mouse.button is Button.LEFT and role not in ("", TITLE):
            run = partial(frontend.run, ACTIONS[role], placement.window)
            return Gesture(frontend, placement, x, y, run)
        if role == TITLE or not shares_borders(self._state, placement):
            frontend.execute(FocusWindow(window=placement.window))
        if mouse.button is Button.RIGHT:
            return self._right_drag(placement, mouse, x, y)
        if mouse.button is not Button.LEFT:
            return None
        if self._is_scrollbar(placement, x, y):
            scroll = Scrolling(frontend, placement, x, y)
            scroll.follow(mouse, x, y)
            return scroll

        edges = [e for e in Direction if frame.border(e) == (x if e.axis == "vertical" else y)]
        is_divider = shares_borders(self._state, placement) and frame.y > 0
        if role == TITLE or (edges == [Direction.UP] and not is_divider):
            return Move(frontend, placement, x, y)
        resize = Resize(frontend, placement, x, y, edges=edges)
        if edges == [Direction.RIGHT] and not self._state.appearance.hide_scrollbar:
            resize.on_click = partial(Scrolling(frontend, placement, x, y).follow, mouse, x, y)
        return resize

    def _right_drag(self, placement: Placement, mouse: Mouse, x: int, y: int) -> Gesture:
        """Dragged, it resizes from the nearest corner. Clicked, it opens the window's menu."""
        frame = placement.frame
        corner = [
            Direction.LEFT if x < frame.x + frame.width // 2 else Direction.RIGHT,
            Direction.UP if y < frame.y + frame.height // 2 else Direction.DOWN,
        ]
        open_menu = partial(menus.for_window, self._frontend, mouse, placement.window)
        return Resize(self._frontend, placement, x, y, open_menu, edges=corner)

    def _click_to_type(self, x: int, y: int) -> None:
        then, *where = self._last_click
        self._last_click = (time.monotonic(), x, y)
        double = where == [x, y] and time.monotonic() - then < MULTIPLE_CLICK_SECONDS
        setting = self._state.appearance.click_to_type
        if setting == "single" or (setting == "double" and double):
            self._frontend.set_mode(Table.TERMINAL)

    def _note_motion(self) -> None:
        if self._state.appearance.zen_mode != "mouse":
            return
        self._set_moving(True)
        self._rest_timer.start(_ZEN_SECONDS, self._set_moving, False)

    def _set_moving(self, moving: bool) -> None:
        if moving != self._state.mouse_is_moving:
            self._state.mouse_is_moving = moving
            self._frontend.desktop.redraw()
