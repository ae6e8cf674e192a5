"""A viewer's keys and mouse. They take the place of the usual ones, so no other action or
overlay is within reach, although this frontend may run as the session's owner."""

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.verbs.copying import Scroll
from tuios_py.config.keymap import Table
from tuios_py.input import Button, Key, Mouse, Paste, chords_of
from tuios_py.ui.core.frontend import Frontend

_ACTIONS = ("detach", "scroll_up", "scroll_down")
# No key goes to a pane, so those of a pager are free.
_KEYS = {"q": "detach", "ctrl+c": "detach", "up": "scroll_up", "down": "scroll_down"}
_PAGES = {"pgup": "scroll_up", "pgdown": "scroll_down"}
_ENDS = {"home": 1.0, "end": 0.0, "esc": 0.0}
_WHEEL = {Button.WHEEL_UP: "scroll_up", Button.WHEEL_DOWN: "scroll_down"}


class ViewerInput:
    wants_motion = False

    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._state = frontend.state
        self._table = Table.TERMINAL

    def press(self, key: Key) -> None:
        if key.is_release or key.is_modifier:
            return
        frontend, state = self._frontend, self._state
        chords, focus = chords_of(key), state.focus or ""
        target = state.keymap.lookup(self._table, chords, state.tiling)
        chord = next((c for c in chords if c in _KEYS | _PAGES | _ENDS), "")
        self._table = Table.LEADER if target is Table.LEADER else Table.TERMINAL
        if isinstance(target, Action) and target.name in _ACTIONS:
            frontend.run(target, focus)
        elif chord in _KEYS:
            frontend.run(ACTIONS[_KEYS[chord]], focus)
        elif chord in _PAGES:
            for _ in range(max(1, state.focused_status.height // state.appearance.scroll_lines)):
                frontend.run(ACTIONS[_PAGES[chord]], focus)
        elif chord in _ENDS:
            frontend.execute(Scroll(window=focus, to=_ENDS[chord]))
        elif target is not Table.LEADER:
            self._refuse()

    def paste(self, paste: Paste) -> None:
        self._refuse()

    def point(self, mouse: Mouse) -> None:
        x, y = self._state.on_desk(mouse.x, mouse.y)
        under = [p.window for p in self._state.placements if p.frame.contains(x, y)]
        if under and mouse.button in _WHEEL:
            self._frontend.run(ACTIONS[_WHEEL[mouse.button]], under[-1])

    def _refuse(self) -> None:
        self._frontend.notices.say("Read-only: arrows scroll, q leaves.")
