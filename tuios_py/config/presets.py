"""The keys of tmux, GNU screen and zellij, as `keybindings.preset` lays them over the defaults."""

from collections.abc import Mapping

from msgspec import Struct

from tuios_py.config.keymap import Table

# After the leader, this opens the default keys that a preset has taken for something else.
DISPLACED_KEY = "ctrl+t"
# Not in the table of actions, since what it sends depends on the leader.
SEND_LEADER = "send_leader"


class Preset(Struct, frozen=True):
    leader: str
    keys: Mapping[str, Mapping[str | Table, str]]
    """By section: the keys of each action, or of each menu."""
    is_locked: bool = False
    is_sparing: bool = False
    leader_twice: str = ""
    repeating: tuple[str, ...] = ()


_WORKSPACES = {f"switch_workspace_{number}": str(number) for number in range(1, 10)}
_WAYS = {"left": "h", "down": "j", "up": "k", "right": "l"}
# The actions that move a window's right or bottom edge in each direction.
_RESIZING = {
    "left": "resize_master_shrink",
    "down": "resize_height_grow",
    "up": "resize_height_shrink",
    "right": "resize_master_grow",
}
_FOCUSING = {way: f"focus_{way}" for way in _WAYS}
_SWAPPING = {way: f"swap_{way}" for way in _WAYS}


def _steering(actions: Mapping[str, str]) -> dict[str | Table, str]:
    return {actions[way]: f"{letter} {way}" for way, letter in _WAYS.items()}


# fmt: off
PRESETS = {
    "tuios": Preset("ctrl+b", {}),
    "tmux": Preset("ctrl+b", {"prefix_mode": {
        **_WORKSPACES,
        "switch_workspace_1": "1 0",
        "new_workspace": "c", "next_workspace": "n", "prev_workspace": "p", "rename_workspace": ",",
        "close_workspace": "&", "show_numbers": "q", "window_switcher": "w", "search_history": "f",
        "session_switcher": "s", "prev_session": "(", "next_session": ")", "last_session": "L",
        "arrange_even_horizontal": "alt+1", "arrange_even_vertical": "alt+2",
        "arrange_main_horizontal": "alt+3", "arrange_main_vertical": "alt+4",
        "arrange_tiled": "alt+5",
        "next_arrangement": "space", "swap_prev": "{", "swap_next": "}", "choose_buffer": "= #",
        "toggle_logs": "~", "copy_mode": "pgup",
        **{action: f"ctrl+{way} alt+{way}" for way, action in _RESIZING.items()},
    }}, is_sparing=True, repeating=(*_RESIZING.values(),)),
    "screen": Preset("ctrl+a", {"prefix_mode": {
        **_WORKSPACES,
        "switch_workspace_1": "1 0",
        "new_workspace": "c ctrl+c", "next_workspace": "n ctrl+n space",
        "prev_workspace": "p ctrl+p", "rename_workspace": "A", "workspace_switcher": "\" w ctrl+w",
        "close_window": "k ctrl+k X", "split_horizontal": "S", "toggle_zoom": "Q",
        "copy_mode": "esc ctrl+[", "paste_buffer": "ctrl+]", "clear_scrollback": "C", "quit": "\\",
        "detach": "ctrl+d", SEND_LEADER: "a",
    }}, is_sparing=True, leader_twice="last_workspace"),
    "zellij": Preset("ctrl+g", {
        "prefix_mode": {
            Table.WINDOW_MENU: "p", Table.WORKSPACE_MENU: "t", Table.RESIZE_MENU: "r",
            Table.MOVE_MENU: "m", Table.SESSION_MENU: "o", "copy_mode": "s", "quit": "ctrl+q",
        },
        "window_prefix": {
            **_steering(_FOCUSING),
            "split_horizontal": "d", "split_vertical": "r", "toggle_zoom": "f", "float_window": "e",
            "toggle_floating": "w", "pin_window": "i", "rename_window": "c", "next_window": "p",
        },
        "workspace_prefix": {
            "new_workspace": "n", "prev_workspace": "h k left up", "last_workspace": "tab",
            "next_workspace": "l j right down", "toggle_broadcast_all": "s",
        },
        "resize_prefix": {**_steering(_RESIZING), "equalize_splits": "="},
        "move_prefix": {**_steering(_SWAPPING), "swap_next": "n tab", "swap_prev": "p"},
        "session_prefix": {"detach": "d", "session_switcher": "w", "open_settings": "c"},
    }, is_locked=True, repeating=(
        *_FOCUSING.values(), *_RESIZING.values(), *_SWAPPING.values(), "swap_next", "swap_prev",
    )),
}
# fmt: on
