"""Everything that a key can do. The keymap, the palette, which-key and help all read this table.

An action lists each `[keybindings]` entry that reaches it, as "section.name": "default keys".
In a numbered family `{n}` stands for the digit.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import Literal


class Group(StrEnum):
    """The headings of help and the palette, in the order that they are shown."""

    WINDOWS = "Windows"
    FOCUS = "Focus"
    TILING = "Tiling"
    FLOATING = "Floating"
    HISTORY = "History and clipboard"
    WORKSPACES = "Workspaces"
    SESSIONS = "Sessions"
    AUTOMATION = "Tapes and layouts"
    GENERAL = "General"
    MENUS = "Menus"


@dataclass(frozen=True)
class Command:
    """What a key means: an action and, in a numbered family, which member."""

    action: str
    number: int = 0

    @property
    def summary(self) -> str:
        summary = ACTIONS[self.action].summary
        return f"{summary} {self.number}" if self.number else summary


@dataclass(frozen=True)
class Action:
    name: str
    summary: str
    group: Group
    bindings: Mapping[str, str] = field(default_factory=dict, compare=False)
    _: KW_ONLY
    # A family's members are numbered from 1 to this.
    count: int = 0
    # In the other arrangement the action yields a shared key.
    needs: Literal["tiling", "floating"] | None = None
    # Its window-mode chords work in terminal mode as well.
    in_terminal: bool = False
    # The module of `ui.overlays` that handles it. Importing that on first use keeps start-up short.
    overlay: str = ""

    @property
    def commands(self) -> list[Command]:
        return [Command(self.name, n) for n in range(1, self.count + 1)] or [Command(self.name)]

    def applies(self, tiling: bool) -> bool:
        return self.needs in (None, "tiling" if tiling else "floating")


# fmt: off
_WINDOWS = [
    Action("new_window", "New window", Group.WINDOWS, {
        "window_management.new_window": "n",
        "prefix_mode.prefix_new_window": "c",
        "window_prefix.window_prefix_new": "n",
    }),
    Action("split_vertical", "Split left and right", Group.WINDOWS, {
        "layout.split_vertical": "| \\",
        "prefix_mode.prefix_split_vertical": "| \\ %",
    }),
    Action("split_horizontal", "Split top and bottom", Group.WINDOWS, {
        "layout.split_horizontal": "-",
        "prefix_mode.prefix_split_horizontal": '- "',
    }),
    Action("smart_split", "Split the longer side", Group.WINDOWS),
    Action("close_window", "Close window", Group.WINDOWS, {
        "window_management.close_window": "w x",
        "prefix_mode.prefix_close_window": "x &",
        "window_prefix.window_prefix_close": "x",
    }),
    Action("undo_close", "Undo close", Group.WINDOWS, {"prefix_mode.prefix_undo_close": "u"}),
    Action("toggle_zoom", "Zoom window", Group.WINDOWS, {
        "window_management.toggle_zoom": "z",
        "prefix_mode.prefix_fullscreen": "z",
    }),
    Action("rename_window", "Rename window", Group.WINDOWS, {
        "window_management.rename_window": "r",
        "prefix_mode.prefix_rename_window": "r",
        "window_prefix.window_prefix_rename": "r",
    }, overlay="naming"),
    Action("set_accent", "Colour the title", Group.WINDOWS, overlay="accents"),
    Action("minimize_window", "Minimise window", Group.WINDOWS, {
        "window_management.minimize_window": "m",
        "minimize_prefix.minimize_prefix_focused": "m",
    }),
    Action("restore_minimized", "Restore minimised window", Group.WINDOWS, {
        "restore_minimized.restore_minimized_{n}": "shift+{n}",
        "minimize_prefix.minimize_prefix_restore_{n}": "{n}",
    }, count=9),
    Action("restore_all", "Restore all windows", Group.WINDOWS, {
        "window_management.restore_all": "M",
        "minimize_prefix.minimize_prefix_restore_all": "M",
    }),
    Action("toggle_broadcast", "Broadcast: this pane", Group.WINDOWS, {
        "prefix_mode.prefix_toggle_broadcast": "B",
    }),
    Action("toggle_broadcast_all", "Broadcast: all panes", Group.WINDOWS, {
        "prefix_mode.prefix_toggle_broadcast_all": "A",
    }),
]

_DIRECTIONS = {"left": "h", "down": "j", "up": "k", "right": "l"}

_FOCUS = [
    Action("next_window", "Next window", Group.FOCUS, {
        "window_management.next_window": "tab",
        "terminal_mode.terminal_next_window": "alt+n",
        "prefix_mode.prefix_next_window": "n tab o",
        "window_prefix.window_prefix_next": "tab",
    }),
    Action("prev_window", "Previous window", Group.FOCUS, {
        "window_management.prev_window": "shift+tab",
        "terminal_mode.terminal_prev_window": "alt+p",
        "prefix_mode.prefix_prev_window": "p shift+tab",
        "window_prefix.window_prefix_prev": "shift+tab",
    }),
    *(
        Action(f"focus_{way}", f"Focus {way}", Group.FOCUS, {
            f"navigation.nav_{way}": f"{way} alt+{way}",
            f"terminal_mode.terminal_focus_{way}": f"alt+{way}",
            f"prefix_mode.prefix_focus_{way}": way,
            **({f"layout.scroll_focus_{way}": ""} if way in ("left", "right") else {}),
        })
        for way in _DIRECTIONS
    ),
    Action("select_window", "Select window", Group.FOCUS, {
        "window_management.select_window_{n}": "{n}",
        "prefix_mode.prefix_select_{n}": "{n}",
    }, count=10),
    Action("window_switcher", "Find a window", Group.FOCUS, {
        "prefix_mode.prefix_window_switcher": "F",
    }, overlay="switchers"),
    Action("jump_to_notice", "Go to who needs you", Group.FOCUS, {
        "prefix_mode.prefix_jump_notif": "j",
    }),
]

_TILING = [
    Action("toggle_tiling", "Tile or float", Group.TILING, {
        "layout.toggle_tiling": "t",
        "prefix_mode.prefix_toggle_tiling": "space",
        "window_prefix.window_prefix_tiling": "t",
    }),
    Action("next_layout", "Next layout", Group.TILING, {"layout_prefix.layout_prefix_next": "n"}),
    Action("layout_bsp", "Layout: BSP", Group.TILING, {"layout_prefix.layout_prefix_bsp": "b"}),
    Action("layout_master_stack", "Layout: master and stack", Group.TILING, {
        "layout_prefix.layout_prefix_master_stack": "m",
    }),
    Action("layout_scrolling", "Layout: scrolling columns", Group.TILING, {
        "layout_prefix.layout_prefix_scrolling": "c",
    }),
    Action("rotate_split", "Rotate split", Group.TILING, {
        "layout.rotate_split": "R",
        "prefix_mode.prefix_rotate_split": "R",
    }),
    Action("equalize_splits", "Equalise splits", Group.TILING, {
        "layout.equalize_splits": "=",
        "prefix_mode.prefix_equalize_splits": "=",
    }),
    *(
        Action(f"swap_{way}", f"Swap {way}", Group.TILING, {
            f"layout.swap_{way}": f"{letter.upper()} ctrl+{way}",
        })
        for way, letter in _DIRECTIONS.items()
    ),
    *(
        Action(f"preselect_{way}", f"Open the next window {side}", Group.TILING, {
            f"layout.preselect_{way}": f"alt+{_DIRECTIONS[way]}",
        })
        for way, side in {"left": "left", "down": "below", "up": "above", "right": "right"}.items()
    ),
    *(
        Action(name, summary, Group.TILING, {f"layout.{name}": key})
        for name, summary, key in [
            ("resize_master_shrink", "Narrower from the right", "<"),
            ("resize_master_grow", "Wider to the right", ">"),
            ("resize_master_shrink_left", "Narrower from the left", ""),
            ("resize_master_grow_left", "Wider to the left", "."),
            ("resize_height_shrink", "Shorter from the bottom", "{"),
            ("resize_height_grow", "Taller to the bottom", "}"),
            ("resize_height_shrink_top", "Shorter from the top", "["),
            ("resize_height_grow_top", "Taller to the top", "]"),
        ]
    ),
    *(
        Action(f"scroll_{name}", summary, Group.TILING, {
            f"layout_prefix.layout_prefix_{name}": key,
        })
        for name, summary, key in [
            ("cycle_width", "Column: next width", "w"),
            ("consume", "Column: take in the next window", ","),
            ("expel", "Column: push the window out", "."),
            ("move_left", "Column: move left", "<"),
            ("move_right", "Column: move right", ">"),
        ]
    ),
]

_FLOATING = [
    Action("snap_left", "Snap to the left half", Group.FLOATING, {
        "layout.snap_left": "h",
    }, needs="floating"),
    Action("snap_right", "Snap to the right half", Group.FLOATING, {
        "layout.snap_right": "l",
    }, needs="floating"),
    Action("snap_corner", "Snap to corner", Group.FLOATING, {
        "layout.snap_corner_{n}": "{n}",
    }, count=4, needs="floating"),
    Action("snap_fullscreen", "Fill the screen", Group.FLOATING, {"layout.snap_fullscreen": "f"}),
    Action("unsnap", "Undo the snap", Group.FLOATING, {"layout.unsnap": "u"}),
]

_HISTORY = [
    Action("copy_mode", "Copy mode", Group.HISTORY, {"prefix_mode.prefix_selection": "["}),
    Action("browse_commands", "Browse commands", Group.HISTORY, {
        "prefix_mode.prefix_scrollback": "s",
    }, overlay="history"),
    Action("search_history", "Search every pane", Group.HISTORY, {
        "prefix_mode.prefix_search_history": "/",
    }, overlay="history"),
    Action("copy_hint", "Copy a URL, path or hash", Group.HISTORY, {
        "prefix_mode.prefix_copy_hint": "f",
    }),
    Action("copy_last_output", "Copy the last output", Group.HISTORY, {
        "prefix_mode.prefix_copy_last_output": "y",
    }),
    Action("copy_selection", "Copy the selection", Group.HISTORY, {
        "window_management.copy_selection": "c",
    }),
    Action("clear_selection", "Clear the selection", Group.HISTORY),
    Action("paste_buffer", "Paste the last copy", Group.HISTORY, {
        "prefix_mode.prefix_paste_buffer": "]",
    }),
    Action("paste_clipboard", "Paste the clipboard", Group.HISTORY, {
        "terminal_mode.terminal_paste_host": "ctrl+shift+v super+v super+shift+v",
    }),
    Action("scroll_up", "Scroll up", Group.HISTORY, {
        "terminal_mode.terminal_scroll_up": "shift+up",
    }),
    Action("scroll_down", "Scroll down", Group.HISTORY, {
        "terminal_mode.terminal_scroll_down": "shift+down",
    }),
    Action("previous_prompt", "Previous prompt", Group.HISTORY, {
        "prefix_mode.prefix_previous_prompt": "{",
    }),
    Action("next_prompt", "Next prompt", Group.HISTORY, {"prefix_mode.prefix_next_prompt": "}"}),
]

_WORKSPACES = [
    Action("switch_workspace", "Go to workspace", Group.WORKSPACES, {
        "workspaces.switch_workspace_{n}": "alt+{n}",
        "workspace_prefix.workspace_prefix_switch_{n}": "{n}",
    }, count=9, in_terminal=True),
    Action("move_and_follow", "Take window to workspace", Group.WORKSPACES, {
        "workspaces.move_and_follow_{n}": "alt+shift+{n}",
    }, count=9, in_terminal=True),
    Action("move_to_workspace", "Send window to workspace", Group.WORKSPACES, {
        "workspace_prefix.workspace_prefix_move_{n}": "shift+{n}",
    }, count=9),
    Action("workspace_switcher", "Find a workspace", Group.WORKSPACES, {
        "prefix_mode.prefix_workspace_switcher": "W",
    }, overlay="switchers"),
    Action("rename_workspace", "Rename workspace", Group.WORKSPACES, {
        "workspace_prefix.workspace_prefix_rename": "r",
    }, overlay="naming"),
]

_SESSIONS = [
    Action("detach", "Detach", Group.SESSIONS, {"prefix_mode.prefix_detach": "d"}),
    Action("session_switcher", "Find a session", Group.SESSIONS, {
        "prefix_mode.prefix_session_switcher": "S",
    }, overlay="switchers"),
    Action("new_session", "New session", Group.SESSIONS, {"prefix_mode.prefix_new_session": "N"}),
    Action("next_session", "Next session", Group.SESSIONS, {
        "window_management.next_session": "alt+shift+n",
    }, in_terminal=True),
    Action("prev_session", "Previous session", Group.SESSIONS, {
        "window_management.prev_session": "alt+shift+p",
    }, in_terminal=True),
    Action("rename_session", "Rename session", Group.SESSIONS, {
        "prefix_mode.prefix_rename_session": "$",
    }, overlay="naming"),
    Action("set_session_accent", "Colour the session", Group.SESSIONS, overlay="accents"),
    Action("kill_session", "Kill session", Group.SESSIONS, {
        "prefix_mode.prefix_close_session": "X",
    }),
    Action("quit", "Quit", Group.SESSIONS, {
        "mode_control.quit": "q",
        "prefix_mode.prefix_quit": "q",
    }),
    Action("discard_input", "Discard held input", Group.SESSIONS, {
        "prefix_mode.prefix_discard_input": "backspace",
    }),
    Action("send_input", "Send held input", Group.SESSIONS, {
        "prefix_mode.prefix_send_input": "enter",
    }),
]

_AUTOMATION = [
    Action("load_layout", "Load a layout", Group.AUTOMATION, {
        "layout_prefix.layout_prefix_load": "l",
    }, overlay="saved"),
    Action("save_layout", "Save this layout", Group.AUTOMATION, {
        "layout_prefix.layout_prefix_save": "s",
    }, overlay="saved"),
    Action("toggle_tape_manager", "Play or delete a tape", Group.AUTOMATION, {
        "tape_prefix.tape_prefix_manager": "m",
    }, overlay="saved"),
    Action("record_tape", "Record a tape", Group.AUTOMATION, {
        "tape_prefix.tape_prefix_record": "r",
    }, overlay="saved"),
    Action("stop_recording", "Stop recording or playing", Group.AUTOMATION, {
        "tape_prefix.tape_prefix_stop": "s",
    }),
    Action("review_tape", "Review the project tape", Group.AUTOMATION, {
        "tape_prefix.tape_prefix_review": "t",
    }, overlay="review"),
    Action("pause_tape", "Pause or resume the tape", Group.AUTOMATION, {
        "script.script_pause": "ctrl+p",
    }),
]

_GENERAL = [
    Action("toggle_help", "Help", Group.GENERAL, {
        "mode_control.toggle_help": "?",
        "prefix_mode.prefix_help": "?",
        "prefix_mode.prefix_keybinds": "k",
    }, overlay="help"),
    Action("command_palette", "Command palette", Group.GENERAL, {
        "global.command_palette": "ctrl+p",
        "prefix_mode.prefix_command_palette": "P",
    }, overlay="palette"),
    Action("launcher", "Launch a program", Group.GENERAL, {
        "global.launcher": "alt+space",
        "prefix_mode.prefix_launcher": "a",
    }, overlay="launcher"),
    Action("enter_terminal_mode", "Terminal mode", Group.GENERAL, {
        "mode_control.enter_terminal_mode": "i enter",
    }),
    Action("enter_window_mode", "Window mode", Group.GENERAL, {
        "mode_control.enter_window_mode": "esc",
        "terminal_mode.terminal_exit_mode": "alt+esc",
        "prefix_mode.prefix_exit_mode": "esc",
    }),
    Action("hold_window_mode", "Window mode while held", Group.GENERAL, in_terminal=True),
    Action("open_settings", "Settings", Group.GENERAL, {
        "mode_control.open_settings": ",",
        "prefix_mode.prefix_settings": ",",
    }, overlay="settings"),
    Action("theme_picker", "Choose a theme", Group.GENERAL, {
        "prefix_mode.prefix_theme_picker": "C",
    }, overlay="themes"),
    Action("reload_config", "Reload the config", Group.GENERAL, {
        "debug_prefix.debug_prefix_reload": "r",
    }),
    Action("toggle_show_keys", "Show keys as they are typed", Group.GENERAL, {
        "debug_prefix.debug_prefix_showkeys": "k",
    }),
    Action("toggle_logs", "Show the log", Group.GENERAL, {
        "debug_prefix.debug_prefix_logs": "l",
    }, overlay="log"),
]
# fmt: on

ACTIONS: Mapping[str, Action] = {
    action.name: action
    for group in (
        _WINDOWS, _FOCUS, _TILING, _FLOATING, _HISTORY, _WORKSPACES, _SESSIONS, _AUTOMATION,
        _GENERAL,
    )
    for action in group
}  # fmt: skip
