"""Window mode for as long as a key is held."""

from functools import lru_cache

from msgspec.structs import replace

from tuios_py.commands.actions import ACTIONS
from tuios_py.config.keymap import Keymap, Table
from tuios_py.input import Key, KeyAction, KittyFlags, Mod, chords_of
from tuios_py.input.chords import own_modifier
from tuios_py.input.keyboard import with_text
from tuios_py.ui.core.frontend import Frontend

_HOLD = ACTIONS["hold_window_mode"]


@lru_cache(maxsize=1)
def flags_for_holding(keymap: Keymap) -> int:
    """What the host must report for a release, even that of a lone modifier, to be seen."""
    if not keymap.keys_for(_HOLD, Table.TERMINAL):
        return 0
    return KittyFlags.EVENT_TYPES | KittyFlags.ALL_KEYS | KittyFlags.TEXT


class Holding:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._held: Key | None = None

    @property
    def is_held(self) -> bool:
        return self._held is not None

    def take(self, key: Key) -> Key | None:
        """The key as everything else should see it, or None if it was the held one."""
        held = self._held
        if held is None:
            return None if self._begin(key) else key
        modifier = own_modifier(held)
        if key.code == held.code:
            # A host that reports no releases can only send a second press.
            if key.is_release or (key.action is KeyAction.PRESS and not modifier):
                self._end()
            return None
        if modifier is Mod.NONE:
            return key
        if modifier not in key.mods:
            self._end()  # the release went to another of the host's windows
            return key
        return with_text(replace(key, mods=key.mods & ~modifier, text=""))

    def _begin(self, key: Key) -> bool:
        frontend, state = self._frontend, self._frontend.state
        is_typing = state.mode is Table.TERMINAL and not (state.menu or frontend.overlays)
        if not (flags_for_holding(state.keymap) and is_typing and key.action is KeyAction.PRESS):
            return False
        if state.keymap.lookup(Table.TERMINAL, chords_of(key), state.tiling) == _HOLD:
            self._held = key
            frontend.set_mode(Table.WINDOW)
        return self._held is not None

    def _end(self) -> None:
        self._held = None
        self._frontend.set_mode(Table.TERMINAL)
