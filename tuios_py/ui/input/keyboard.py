"""Who gets a key: an overlay, a menu, a binding, or the focused pane."""

import math
import time
from collections.abc import Sequence
from functools import lru_cache

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.verbs.shell import GetContext
from tuios_py.config.keymap import Keymap, Table, display
from tuios_py.input import Key, NamedKey, Paste, chords_of
from tuios_py.input.keyboard import is_character
from tuios_py.protocol.frames import Notice
from tuios_py.ui.core import reading
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.input.holding import Holding
from tuios_py.ui.overlays import questions
from tuios_py.ui.overlays.show_keys import RecentKeys
from tuios_py.ui.overlays.which_key import WhichKey

# A full-screen program has no history to scroll, and may well use these keys itself.
_SCROLLING = (ACTIONS["scroll_up"], ACTIONS["scroll_down"])
# With no other window to go to, the pane gets their keys: Alt+Left moves by a word in a shell.
_TO_A_NEIGHBOUR = tuple(
    ACTIONS[name]
    for name in (
        "focus_left",
        "focus_down",
        "focus_up",
        "focus_right",
        "next_window",
        "prev_window",
    )
)
_TO_WINDOW_MODE = ACTIONS["enter_window_mode"]
_WORD_SECONDS = 0.5


@lru_cache(maxsize=512)
def _is_free_text(keymap: Keymap, key: Key) -> bool:
    """Whether it types a character that has no binding in terminal mode."""
    if key.is_release or not is_character(key.code):
        return False
    chords = chords_of(key)
    return keymap.leader not in chords and keymap.claims(Table.TERMINAL).keys().isdisjoint(chords)


class Keyboard:
    def __init__(self, frontend: Frontend, which_key: WhichKey) -> None:
        self._frontend = frontend
        self._state = frontend.state
        # A pane hears of a key's release only if it heard of the press.
        self._kept: set[int] = set()
        self._repeat_until = self._last_key_at = 0.0
        self._which_key = which_key
        self._holding = Holding(frontend)
        self._show_keys = RecentKeys(frontend)

    def press(self, key: Key) -> None:
        if self._only_types(key):
            self._frontend.link.send(key)
            self._note_press(key)
            self._kept.discard(key.code)
        elif seen := self._holding.take(key):
            self._route(seen)

    def _only_types(self, key: Key) -> bool:
        """Whether the key can go to the pane at once. Routing it would be a tenth of its echo."""
        state = self._state
        if not (key.text and self._is_typing and state.scene) or self._holding.is_held:
            return False
        is_reading = state.keys_are_taken or state.borrowed_for or state.focused_status.reading
        is_special = is_reading or state.scene.tape or self._repeat_until
        return not is_special and _is_free_text(state.keymap, key)

    def _note_press(self, key: Key) -> None:
        self._show_keys.pressed(key)
        state, now = self._state, time.monotonic()
        earlier = state.letters_in_a_row if now < self._last_key_at + _WORD_SECONDS else 0
        state.letters_in_a_row = earlier + 1 if key.text.isalpha() else 0
        self._last_key_at = now

    def _route(self, key: Key) -> None:
        frontend, state = self._frontend, self._state
        if key.is_release or key.is_modifier:
            if key.code not in self._kept and self._is_typing:
                frontend.link.send(key)
            return
        self._note_press(key)
        self._kept.add(key.code)
        chords = chords_of(key)
        if key.code == NamedKey.ESCAPE and self._dismiss_notices():
            return
        if frontend.overlays:
            overlay = frontend.overlays[-1]
            # Not by its place: the Russian for no starts with the letter on the key of y.
            names = chords if key.text.isascii() else chords[:1]
            frontend.attempt(lambda: overlay.press(key, names))
            frontend.desktop.redraw()
            return

        may_be_copying = state.keys_are_taken or state.focused_status.reading
        in_copy_mode = state.keymap.lookup(Table.COPY, chords, state.tiling)
        if self._is_typing and may_be_copying and isinstance(in_copy_mode, Action):
            frontend.attempt(lambda: self._run_if_copying(in_copy_mode, key, chords))
        else:
            self._look_up(key, chords)

    def _look_up(self, key: Key, chords: Sequence[str]) -> None:
        frontend, state = self._frontend, self._state
        mode = Table.SIDEBAR if state.sidebar_has_keys else state.mode
        table = state.menu or self._repeating(chords) or mode
        target = state.keymap.lookup(table, chords, state.tiling)
        is_playing = state.scene and state.scene.tape in ("playing", "paused")
        if is_playing and not state.menu and not (self._is_typing and state.keymap.is_locked):
            target = state.keymap.lookup(Table.PLAYBACK, chords, state.tiling) or target
        if table is Table.TERMINAL and target in _SCROLLING and state.focused_status.alternate:
            target = None
        leader_twice = table is Table.LEADER and target is Table.LEADER
        if leader_twice and state.keymap.leader_twice:
            target = state.keymap.leader_twice
        repeats = isinstance(target, Action) and state.keymap.repeats(target)
        stays = table if repeats and state.menu not in (None, Table.LEADER) else None
        self._which_key.enter(target if isinstance(target, Table) and not leader_twice else stays)
        if table is Table.WINDOW and target == _TO_WINDOW_MODE and state.popup:
            frontend.attempt(lambda: questions.dismiss_popup(frontend))
        elif isinstance(target, Action):
            action = target
            if table is Table.TERMINAL and target in _TO_A_NEIGHBOUR and state.has_one_window:
                frontend.attempt(lambda: self._run_unless_alone(action, key, chords))
            elif target.unless and self._is_typing:
                frontend.attempt(lambda: self._run_unless(action, key, chords))
            else:
                frontend.run(target)
            if repeats and table is Table.LEADER:
                # The time counts from the command's end, or a slow link would use it all up.
                self._repeat_until = math.inf
                frontend.inbox.handle(self._start_repeat_time)
        elif self._is_typing and (leader_twice or table is Table.TERMINAL):
            self._type(key, chords)
        elif target is None and chords and "esc" not in chords and table is not Table.SIDEBAR:
            self._say_if_unbound(table, chords)

    def _type(self, key: Key, chords: Sequence[str]) -> None:
        self._kept.discard(key.code)
        self._frontend.link.send(key)
        reading.after_key(self._frontend, chords)

    def _start_repeat_time(self) -> None:
        seconds = self._frontend.state.appearance.repeat_time / 1000
        self._repeat_until = min(self._repeat_until, time.monotonic() + seconds)

    def _repeating(self, chords: Sequence[str]) -> Table | None:
        until, self._repeat_until = self._repeat_until, 0.0
        if until and time.monotonic() < until:
            target = self._state.keymap.lookup(Table.LEADER, chords, self._state.tiling)
            if isinstance(target, Action) and self._state.keymap.repeats(target):
                return Table.LEADER
        return None

    # These ask the daemon, since the last frame may be older than the keys that came before.

    async def _run_unless(self, action: Action, key: Key, chords: Sequence[str]) -> None:
        context = await self._frontend.link.call(GetContext(programs=True))
        if set(action.unless).isdisjoint(context.programs):
            self._frontend.run(action)
        else:
            self._type(key, chords)

    async def _run_unless_alone(self, action: Action, key: Key, chords: Sequence[str]) -> None:
        if (await self._frontend.link.call(GetContext())).windows > 1:
            self._frontend.run(action)
        else:
            self._type(key, chords)

    async def _run_if_copying(self, action: Action, key: Key, chords: Sequence[str]) -> None:
        if (await self._frontend.link.call(GetContext())).copy_mode:
            self._frontend.run(action)
        else:
            self._look_up(key, chords)

    def _dismiss_notices(self) -> bool:
        """Say whether that used the Esc up. An error asks for one, which a shell would misread.

        A full-screen program still gets it: to lose one there is to type in the wrong mode.
        """
        state, notices = self._state, self._frontend.notices
        asked_for = notices.shows_an_error
        notices.dismiss_all()
        needed = state.menu or (
            self._is_typing and (state.focused_status.alternate or state.keymap.is_locked)
        )
        return asked_for and not needed

    def _say_if_unbound(self, table: Table, chords: Sequence[str]) -> None:
        """After the leader, that is. In window mode the dock would never be quiet."""
        keymap = self._state.keymap
        if (route := keymap.route(table)) and keymap.claims(table).keys().isdisjoint(chords):
            text = f"{' '.join(route)} {display(chords[0])} does nothing. Help:"
            self._frontend.notices.show(Notice(text, action="toggle_help"))

    def paste(self, paste: Paste) -> None:
        frontend = self._frontend
        self._which_key.enter(None)
        if frontend.overlays:
            overlay = frontend.overlays[-1]
            frontend.attempt(lambda: overlay.paste(paste.data.decode(errors="replace")))
            frontend.desktop.redraw()
        elif not self._state.sidebar_has_keys:
            frontend.link.send(paste)

    @property
    def _is_typing(self) -> bool:
        state = self._state
        is_elsewhere = state.menu or state.sidebar_has_keys or self._frontend.overlays
        return state.mode is Table.TERMINAL and not is_elsewhere
