"""Actions: command lines under a name, with a title and default keys. All of it is data.

The keymap, the palette, which-key, help and the `Action` of tapes read this table. A row lists
each `[keybindings]` entry that reaches it, as "section.name": "default keys".
"""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.commands.groups import Group
from tuios_py.commands.sidebar_keys import STEPS


class Action(Struct, frozen=True):
    name: str
    title: str
    run: str | tuple[str, ...]
    """A command line, or several to run in order."""
    bindings: Mapping[str, str] = {}
    group: Group = Group.CUSTOM
    in_tape: str = ""
    """What a tape runs instead, since nobody is there to be asked."""
    needs: Literal["tiling", "floating"] | None = None
    """In the other arrangement it yields a shared key."""
    in_terminal: bool = False
    """Its window-mode chords work in terminal mode as well."""
    repeat: bool = False
    """After the leader, its key can be pressed again and again."""
    unless: tuple[str, ...] = ()
    """The programs that get its key instead, while they are in the foreground."""
    family: str = ""
    """The title that the members of a numbered family share."""
    number: int = 0
    """Its place in that family, from 1."""

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.run,) if isinstance(self.run, str) else self.run

    def applies(self, tiling: bool) -> bool:
        return self.needs in (None, "tiling" if tiling else "floating")


def _family(members: int | list[str], row: Action) -> Iterator[Action]:
    """`{n}` is a member's number or word in its command, and its digit in names and keys."""
    words = members if isinstance(members, list) else map(str, range(1, members + 1))
    for number, word in enumerate(words, 1):
        digit = str(number % 10)
        yield replace(
            row,
            name=f"{row.name}_{digit}",
            title=f"{row.title} {number}",
            run=row.lines[0].format(n=word),
            bindings={path.format(n=digit): k.format(n=digit) for path, k in row.bindings.items()},
            family=row.title,
            number=number,
        )


_DIRECTIONS = {"left": "h", "down": "j", "up": "k", "right": "l"}

# fmt: off
_WINDOWS = [
    Action("new_window", "New window", "new-window", {
        "window_management.new_window": "n",
        "prefix_mode.prefix_new_window": "c",
        "window_prefix.window_prefix_new": "n",
    }),
    Action("split_vertical", "Split left and right", "split-window vertical", {
        "layout.split_vertical": "| \\",
        "prefix_mode.prefix_split_vertical": "| \\ %",
    }),
    Action("split_horizontal", "Split top and bottom", "split-window horizontal", {
        "layout.split_horizontal": "-",
        "prefix_mode.prefix_split_horizontal": '- "',
    }),
    Action("smart_split", "Split the longer side", "split-window auto"),
    Action("close_window", "Close window", "open-overlay close-window", {
        "window_management.close_window": "w x",
        "prefix_mode.prefix_close_window": "x &",
        "window_prefix.window_prefix_close": "x",
    }, in_tape="close-window --undoable"),
    Action("undo_close", "Undo close", "undo-close", {"prefix_mode.prefix_undo_close": "u"}),
    Action("toggle_zoom", "Zoom window", "zoom-window", {
        "window_management.toggle_zoom": "z",
        "prefix_mode.prefix_fullscreen": "z",
    }),
    Action("rename_window", "Rename window", "open-overlay rename-window", {
        "window_management.rename_window": "r",
        "prefix_mode.prefix_rename_window": "r",
        "window_prefix.window_prefix_rename": "r",
    }),
    Action("set_accent", "Colour the title", "open-overlay window-accent"),
    Action("minimize_window", "Minimise window", "set-window --minimize", {
        "window_management.minimize_window": "m",
        "minimize_prefix.minimize_prefix_focused": "m",
    }),
    *_family(9, Action("restore_minimized", "Restore minimised window", "restore-window {n}", {
        "restore_minimized.restore_minimized_{n}": "shift+{n}",
        "minimize_prefix.minimize_prefix_restore_{n}": "{n}",
    })),
    Action("restore_all", "Restore all windows", "restore-window --all", {
        "window_management.restore_all": "M",
        "minimize_prefix.minimize_prefix_restore_all": "M",
    }),
    Action("respawn_window", "Run the ended program again", "respawn-window"),
    Action("toggle_broadcast", "Broadcast: this pane", "broadcast", {
        "prefix_mode.prefix_toggle_broadcast": "B",
    }),
    Action("toggle_broadcast_all", "Broadcast: all panes", "broadcast --all", {
        "prefix_mode.prefix_toggle_broadcast_all": "A",
    }),
]

_FOCUS = [
    Action("next_window", "Next window", "focus-window --relative next", {
        "window_management.next_window": "tab",
        "terminal_mode.terminal_next_window": "alt+n",
        "prefix_mode.prefix_next_window": "n tab o",
        "window_prefix.window_prefix_next": "tab",
    }),
    Action("prev_window", "Previous window", "focus-window --relative prev", {
        "window_management.prev_window": "shift+tab",
        "terminal_mode.terminal_prev_window": "alt+p",
        "prefix_mode.prefix_prev_window": "p shift+tab",
        "window_prefix.window_prefix_prev": "shift+tab",
    }),
    Action("last_pane", "Last window", "focus-window --relative last", {
        "window_management.last_pane": ";",
        "prefix_mode.prefix_last_pane": ";",
    }),
    Action("show_numbers", "Pick a window by number", "open-overlay numbers"),
    *(
        Action(f"focus_{way}", f"Focus {way}", f"focus-window --direction {way}", {
            f"navigation.nav_{way}": f"{way} alt+{way}",
            f"terminal_mode.terminal_focus_{way}": f"alt+{way}",
            f"prefix_mode.prefix_focus_{way}": way,
            **({f"layout.scroll_focus_{way}": ""} if way in ("left", "right") else {}),
        })
        for way in _DIRECTIONS
    ),
    *_family(10, Action("select_window", "Select window", "focus-window --number {n}", {
        "window_management.select_window_{n}": "{n}",
        "prefix_mode.prefix_select_{n}": "{n}",
    })),
    Action("window_switcher", "Find a window", "open-overlay windows", {
        "prefix_mode.prefix_window_switcher": "F",
    }),
    Action("jump_to_notice", "Go to who needs you", "focus-alert", {
        "prefix_mode.prefix_jump_notif": "j",
    }),
]

_TILING = [
    Action("toggle_tiling", "Tile or float", "set-layout --toggle", {
        "layout.toggle_tiling": "t",
        "prefix_mode.prefix_toggle_tiling": "space",
        "window_prefix.window_prefix_tiling": "t",
    }),
    Action("next_layout", "Next layout", "set-layout --next", {
        "layout_prefix.layout_prefix_next": "n",
    }),
    Action("layout_bsp", "Layout: BSP", "set-layout --mode bsp", {
        "layout_prefix.layout_prefix_bsp": "b",
    }),
    Action("layout_master_stack", "Layout: master and stack", "set-layout --mode master-stack", {
        "layout_prefix.layout_prefix_master_stack": "m",
    }),
    Action("layout_scrolling", "Layout: scrolling columns", "set-layout --mode scrolling", {
        "layout_prefix.layout_prefix_scrolling": "c",
    }),
    Action("next_arrangement", "Next arrangement", "arrange-windows", {
        "layout_prefix.layout_prefix_arrange": "a",
    }),
    *(
        Action(f"arrange_{name.replace('-', '_')}", f"Arrange: {title}", f"arrange-windows {name}")
        for name, title in {
            "even-horizontal": "side by side", "even-vertical": "one above another",
            "main-horizontal": "first on top", "main-vertical": "first on the left",
            "tiled": "grid",
        }.items()
    ),
    Action("rotate_split", "Rotate split", "set-layout --rotate", {
        "layout.rotate_split": "R",
        "prefix_mode.prefix_rotate_split": "R",
    }),
    Action("equalize_splits", "Equalise splits", "set-layout --equalize", {
        "layout.equalize_splits": "=",
        "prefix_mode.prefix_equalize_splits": "=",
    }),
    *(
        Action(f"swap_{way}", f"Swap {way}", f"swap-window --direction {way}", {
            f"layout.swap_{way}": f"{letter.upper()} ctrl+{way}",
        })
        for way, letter in _DIRECTIONS.items()
    ),
    Action("swap_next", "Swap with the next", "swap-window --relative next"),
    Action("swap_prev", "Swap with the previous", "swap-window --relative prev"),
    *(
        Action(f"preselect_{way}", f"Open the next window {side}", f"preselect {way}", {
            f"layout.preselect_{way}": f"alt+{_DIRECTIONS[way]}",
        })
        for way, side in {"left": "left", "down": "below", "up": "above", "right": "right"}.items()
    ),
    *(
        Action(f"resize_{name}", title, f"grow-window {how}", {f"layout.resize_{name}": key})
        for name, title, how, key in [
            ("master_shrink", "Narrower from the right", "right --shrink", "<"),
            ("master_grow", "Wider to the right", "right", ">"),
            ("master_shrink_left", "Narrower from the left", "left --shrink", ""),
            ("master_grow_left", "Wider to the left", "left", "."),
            ("height_shrink", "Shorter from the bottom", "down --shrink", "{"),
            ("height_grow", "Taller to the bottom", "down", "}"),
            ("height_shrink_top", "Shorter from the top", "up --shrink", "["),
            ("height_grow_top", "Taller to the top", "up", "]"),
        ]
    ),
    *(
        Action(f"scroll_{name}", title, f"change-column {name.replace('_', '-')}", {
            f"layout_prefix.layout_prefix_{name}": key,
        })
        for name, title, key in [
            ("cycle_width", "Column: next width", "w"),
            ("consume", "Column: take in the next window", ","),
            ("expel", "Column: push the window out", "."),
            ("move_left", "Column: move left", "<"),
            ("move_right", "Column: move right", ">"),
        ]
    ),
]

_FLOATING = [
    Action("toggle_scratch", "Scratch terminal", "toggle-scratch", {
        "prefix_mode.prefix_toggle_scratch": "g",
    }),
    Action("toggle_floating", "Show or hide floating", "toggle-floating", {
        "layout.toggle_floating": "G",
        "prefix_mode.prefix_toggle_floating": "G",
    }),
    Action("float_window", "Float this window, or tile it", "float-window", {
        "layout.float_window": "F",
        "window_prefix.window_prefix_float": "f",
    }),
    Action("pin_window", "Pin on top, or unpin", "pin-window", {
        "layout.pin_window": "P",
        "window_prefix.window_prefix_pin": "p",
    }),
    Action("snap_left", "Snap to the left half", "snap-window left", {
        "layout.snap_left": "h",
    }, needs="floating"),
    Action("snap_right", "Snap to the right half", "snap-window right", {
        "layout.snap_right": "l",
    }, needs="floating"),
    *_family(
        ["top-left", "top-right", "bottom-left", "bottom-right"],
        Action("snap_corner", "Snap to corner", "snap-window {n}", {
            "layout.snap_corner_{n}": "{n}",
        }, needs="floating"),
    ),
    Action("snap_fullscreen", "Fill the screen", "snap-window fullscreen", {
        "layout.snap_fullscreen": "f",
    }),
    Action("unsnap", "Undo the snap", "snap-window none", {"layout.unsnap": "u"}),
]

_AGENTS = [
    Action("toggle_sidebar", "Show or hide the sidebar", "sidebar toggle", {
        "prefix_mode.prefix_toggle_sidebar": "b",
    }),
    Action("focus_sidebar", "Go to the sidebar", "sidebar focus", {
        "window_management.focus_sidebar": "s",
        "prefix_mode.prefix_explore": "e",
    }),
    Action("inbox", "Inbox", "open-overlay inbox", {"prefix_mode.prefix_inbox": "i"}),
    Action("scroll_to_unread", "Scroll to unread output", "scroll-to-unread"),
    Action("resume_agent", "Resume the agent", "resume-agent"),
]

_SIDEBAR = [
    *(
        Action(f"in_sidebar_{step}", title, f"sidebar {step}", {f"sidebar.{step}": keys})
        for step, (title, keys) in STEPS.items()
    ),
    *_family(9, Action("in_sidebar_jump", "Go to session", "sidebar jump --number {n}", {
        "sidebar.jump_{n}": "{n}",
    })),
]

_HISTORY = [
    Action("copy_mode", "Copy mode", "copy-mode", {"prefix_mode.prefix_selection": "["}),
    Action("browse_commands", "Browse commands", "open-overlay shell-commands", {
        "prefix_mode.prefix_scrollback": "s",
    }),
    Action("search_history", "Search every pane", "open-overlay search", {
        "prefix_mode.prefix_search_history": "/",
    }),
    Action("copy_hint", "Copy a URL, path or hash", "show-hints", {
        "prefix_mode.prefix_copy_hint": "f",
    }),
    Action("open_hint", "Open a URL or file", "show-hints --open", {
        "prefix_mode.prefix_open_hint": "h",
    }),
    Action("edit_scrollback", "History in the editor", "edit-history", {
        "prefix_mode.prefix_edit_scrollback": "E",
    }),
    Action("clear_scrollback", "Clear the screen and the history", "clear-history --screen"),
    Action("copy_last_output", "Copy the last output", "copy-output", {
        "prefix_mode.prefix_copy_last_output": "y",
    }),
    Action("copy_selection", "Copy the selection", "copy-selection", {
        "window_management.copy_selection": "c",
    }),
    Action("clear_selection", "Clear the selection", "clear-selection"),
    Action("paste_buffer", "Paste the last copy", "paste-buffer", {
        "prefix_mode.prefix_paste_buffer": "]",
    }),
    Action("choose_buffer", "Paste a recent copy", "open-overlay copies", {
        "prefix_mode.prefix_choose_buffer": "v",
    }),
    Action("paste_clipboard", "Paste the clipboard", "paste-clipboard", {
        "terminal_mode.terminal_paste_host": "ctrl+shift+v super+v super+shift+v",
    }),
    Action("scroll_up", "Scroll up", "scroll up", {"terminal_mode.terminal_scroll_up": "shift+up"}),
    Action("scroll_down", "Scroll down", "scroll down", {
        "terminal_mode.terminal_scroll_down": "shift+down",
    }),
    Action("previous_prompt", "Previous prompt", "scroll-to-prompt prev", {
        "prefix_mode.prefix_previous_prompt": "{",
    }),
    Action("next_prompt", "Next prompt", "scroll-to-prompt next", {
        "prefix_mode.prefix_next_prompt": "}",
    }),
]

_WORKSPACES = [
    *_family(9, Action("switch_workspace", "Go to workspace", "select-workspace {n}", {
        "workspaces.switch_workspace_{n}": "alt+{n}",
        "workspace_prefix.workspace_prefix_switch_{n}": "{n}",
    }, in_terminal=True)),
    *_family(9, Action("move_and_follow", "Take window to workspace", "move-window {n} --follow", {
        "workspaces.move_and_follow_{n}": "alt+shift+{n}",
    }, in_terminal=True)),
    *_family(9, Action("move_to_workspace", "Send window to workspace", "move-window {n}", {
        "workspace_prefix.workspace_prefix_move_{n}": "shift+{n}",
    })),
    Action("last_workspace", "Last workspace", "select-workspace --relative last", {
        "prefix_mode.prefix_last_workspace": "l",
    }),
    Action("next_workspace", "Next workspace", "select-workspace --relative next", {
        "workspace_prefix.workspace_prefix_next": "n",
    }),
    Action("prev_workspace", "Previous workspace", "select-workspace --relative prev", {
        "workspace_prefix.workspace_prefix_prev": "p",
    }),
    Action("new_workspace", "New workspace", "new-workspace", {
        "workspace_prefix.workspace_prefix_new": "c",
    }),
    Action("close_workspace", "Close workspace", "open-overlay close-workspace", {
        "workspace_prefix.workspace_prefix_close": "x",
    }, in_tape="close-workspace --undoable"),
    Action("workspace_switcher", "Find a workspace", "open-overlay workspaces", {
        "prefix_mode.prefix_workspace_switcher": "W",
    }),
    Action("rename_workspace", "Rename workspace", "open-overlay rename-workspace", {
        "workspace_prefix.workspace_prefix_rename": "r",
    }),
]

_SESSIONS = [
    Action("detach", "Detach", "detach-client", {"prefix_mode.prefix_detach": "d"}),
    Action("session_switcher", "Find a session", "open-overlay sessions", {
        "prefix_mode.prefix_session_switcher": "S",
    }),
    Action("new_session", "New session", "new-session --switch", {
        "prefix_mode.prefix_new_session": "N",
    }),
    Action("next_session", "Next session", "switch-session --relative next", {
        "window_management.next_session": "alt+shift+n",
    }, in_terminal=True),
    Action("prev_session", "Previous session", "switch-session --relative prev", {
        "window_management.prev_session": "alt+shift+p",
    }, in_terminal=True),
    Action("last_session", "Last session", "switch-session --relative last", {
        "workspace_prefix.workspace_prefix_last_session": "L",
    }),
    Action("rename_session", "Rename session", "open-overlay rename-session", {
        "prefix_mode.prefix_rename_session": "$",
    }),
    Action("set_session_accent", "Colour the session", "open-overlay session-accent"),
    Action("kill_session", "Kill session", "open-overlay kill-session", {
        "prefix_mode.prefix_close_session": "X",
    }, in_tape="kill-session -- {session}"),
    Action("quit", "Quit", "open-overlay quit", {
        "mode_control.quit": "q",
        "prefix_mode.prefix_quit": "q",
    }),
    Action("discard_input", "Discard held input", "held-input discard", {
        "prefix_mode.prefix_discard_input": "backspace",
    }),
    Action("send_input", "Send held input", "held-input send", {
        "prefix_mode.prefix_send_input": "enter",
    }),
]

_AUTOMATION = [
    Action("load_layout", "Load a layout", "open-overlay layouts", {
        "layout_prefix.layout_prefix_load": "l",
    }),
    Action("save_layout", "Save this layout", "open-overlay save-layout", {
        "layout_prefix.layout_prefix_save": "s",
    }),
    Action("toggle_tape_manager", "Play or delete a tape", "open-overlay tapes", {
        "tape_prefix.tape_prefix_manager": "m",
    }),
    Action("record_tape", "Record a tape", "open-overlay record-tape", {
        "tape_prefix.tape_prefix_record": "r",
    }),
    Action("stop_recording", "Stop recording or playing", "stop-tape", {
        "tape_prefix.tape_prefix_stop": "s",
    }),
    Action("review_tape", "Review the project tape", "open-overlay review-tape", {
        "tape_prefix.tape_prefix_review": "t",
    }),
    Action("pause_tape", "Pause or resume the tape", "pause-tape", {
        "script.script_pause": "ctrl+p",
    }),
]

_GENERAL = [
    Action("toggle_help", "Help", "open-overlay help", {
        "mode_control.toggle_help": "?",
        "prefix_mode.prefix_help": "?",
        "prefix_mode.prefix_keybinds": "k",
    }),
    Action("command_palette", "Command palette", "open-overlay palette", {
        "global.command_palette": "ctrl+p",
        "prefix_mode.prefix_command_palette": "P",
    }),
    Action("command_prompt", "Type a command", "open-overlay prompt", {
        "mode_control.command_prompt": ":",
        "prefix_mode.prefix_command_prompt": ":",
    }),
    Action("launcher", "Launch a program", "open-overlay launcher", {
        "global.launcher": "alt+space",
        "prefix_mode.prefix_launcher": "a",
    }),
    Action("enter_terminal_mode", "Terminal mode", "set-mode terminal", {
        "mode_control.enter_terminal_mode": "i enter",
    }),
    Action("enter_window_mode", "Window mode", "set-mode window", {
        "mode_control.enter_window_mode": "esc",
        "terminal_mode.terminal_exit_mode": "alt+esc",
        "prefix_mode.prefix_exit_mode": "esc",
    }),
    Action("hold_window_mode", "Window mode while held", "set-mode window", in_terminal=True),
    Action("toggle_lock", "Lock or unlock the keys", "toggle-lock"),
    Action("open_settings", "Settings", "open-overlay settings", {
        "mode_control.open_settings": ",",
        "prefix_mode.prefix_settings": ",",
    }),
    Action("theme_picker", "Choose a theme", "open-overlay themes", {
        "prefix_mode.prefix_theme_picker": "C",
    }),
    Action("reload_config", "Reload the config", "reload-config", {
        "debug_prefix.debug_prefix_reload": "r",
    }),
    Action("toggle_show_keys", "Show keys as they are typed", "show-keys", {
        "debug_prefix.debug_prefix_showkeys": "k",
    }),
    Action("toggle_logs", "Show the log", "open-overlay log", {
        "debug_prefix.debug_prefix_logs": "l",
    }),
]
# fmt: on

ACTIONS: Mapping[str, Action] = {
    row.name: replace(row, group=group)
    for group, rows in {
        Group.WINDOWS: _WINDOWS,
        Group.FOCUS: _FOCUS,
        Group.TILING: _TILING,
        Group.FLOATING: _FLOATING,
        Group.AGENTS: _AGENTS,
        Group.HISTORY: _HISTORY,
        Group.WORKSPACES: _WORKSPACES,
        Group.SESSIONS: _SESSIONS,
        Group.AUTOMATION: _AUTOMATION,
        Group.GENERAL: _GENERAL,
        Group.SIDEBAR: _SIDEBAR,
    }.items()
    for row in rows
}


def for_workspace(family: str, number: int) -> Action:
    """Those past the ninth are not in the table, since they have no keys."""
    name, ninth = f"{family}_{number}", ACTIONS[f"{family}_9"]
    title, run = f"{ninth.family} {number}", ninth.lines[0].replace("9", str(number))
    return ACTIONS.get(name) or Action(name, title, run, group=ninth.group, number=number)


def lines_for(text: str) -> tuple[str, ...]:
    """An action's name may stand wherever a command line does."""
    return action.lines if (action := ACTIONS.get(text.strip())) else (text,)
