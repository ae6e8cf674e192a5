"""The commands of a tape. The parser, `run-command`, the recorder and the manual read this table.

A command's usage is its grammar: each word names one of `KINDS`, `[X]` may be left out, and
`[X...]` takes the rest.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tuios_py.commands.actions import ACTIONS, Command
from tuios_py.config.keybindings import command_name
from tuios_py.durations import parse_duration, parse_duration_or_zero
from tuios_py.errors import nearest
from tuios_py.patterns import compile_pattern
from tuios_py.wm import Direction, LayoutMode, Split

FLOATING = "floating"
MOST_REPEATS = 10_000
_COMMANDS = {command_name(each): each for action in ACTIONS.values() for each in action.commands}


def _number(least: int, most: int) -> Callable[[str], int]:
    def convert(word: str) -> int:
        if not (re.fullmatch(r"-?[0-9]{1,9}", word) and least <= int(word) <= most):
            raise ValueError(f"expected a number from {least} to {most}, not {word[:40]!r}")
        return int(word)

    return convert


def _one_of(choices: Iterable[str], **short: str) -> Callable[[str], str]:
    known = {choice.lower(): choice for choice in choices}

    def convert(word: str) -> str:
        if choice := known.get(word.lower()) or short.get(word.lower()):
            return choice
        raise ValueError(f"expected {' or '.join(known.values())}, not {word[:40]!r}")

    return convert


def _timeout(word: str) -> float:
    return parse_duration(f"{word}ms" if word.isdecimal() else word)


def _pattern(word: str) -> str:
    return compile_pattern(word).pattern


def _action(word: str) -> Command:
    if word not in _COMMANDS:
        guess = nearest(word, _COMMANDS)
        advice = f"did you mean {guess}?" if guess else "see: tuios keybinds list"
        raise ValueError(f"there is no action {word[:40]!r}; {advice}")
    return _COMMANDS[word]


# Each converts a word, or raises ValueError.
KINDS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(
        ["ARGV", "FILE", "FOLDER", "NAME", "OPTION", "PROGRAM", "TEXT", "VALUE", "WINDOW"], str
    ),
    **dict.fromkeys(["X", "Y"], _number(-1_000_000, 1_000_000)),
    **dict.fromkeys(["WIDTH", "HEIGHT", "N"], _number(0, 1_000_000)),
    "ACTION": _action,
    "AXIS": _one_of(Split, h=Split.HORIZONTAL, v=Split.VERTICAL),
    "COUNT": _number(0, MOST_REPEATS),
    "DIRECTION": _one_of(Direction),
    "DURATION": parse_duration_or_zero,
    "Enter": _one_of(["Enter"]),
    "LEVEL": _one_of(["info", "warning", "error"], success="info", warn="warning"),
    "MODE": _one_of([*LayoutMode, FLOATING]),
    "PATTERN": _pattern,
    "SCOPE": _one_of(["session", "current"]),
    "TIMEOUT": _timeout,
    "WORKSPACE": _number(1, 9),
}


@dataclass(frozen=True)
class Parameter:
    kind: str
    optional: bool
    repeats: bool


@dataclass(frozen=True)
class TapeVerb:
    usage: str
    summary: str
    # The action that it stands for. Its argument, if any, is that action's number or window.
    action: str = ""

    @cached_property
    def name(self) -> str:
        return self.usage.split()[0]

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [
            Parameter(word.strip("[.]"), word.startswith("["), "..." in word)
            for word in self.usage.split()[1:]
        ]


# A line that starts with a key's name or a chord is this command.
PRESS = TapeVerb("KEY [COUNT]", "Press a key, such as Enter, Up, F5, Ctrl+c or Shift+Tab.")
KEY_NAMES = [
    "Enter", "Space", "Tab", "Backspace", "Delete", "Escape", "Insert", "Home", "End", "Up", "Down",
    "Left", "Right", "PageUp", "PageDown", *(f"F{number}" for number in range(1, 13)),
]  # fmt: skip

# fmt: off
GROUPS = {
    "Typing and waiting": [
        TapeVerb("Type TEXT [Enter]", "Type the text."),
        TapeVerb("Run TEXT", "Type the text and press Enter."),
        TapeVerb("Paste TEXT", "Paste the text."),
        PRESS,
        TapeVerb("Sleep DURATION", "Wait that long."),
        TapeVerb("WaitUntilRegex PATTERN [TIMEOUT]",
                 "Wait until the screen matches. After the timeout (5000 ms), the tape fails."),
    ],
    "Windows": [
        TapeVerb("NewWindow [NAME] [ARGV...]", "Open a shell, or start that program."),
        TapeVerb("Split AXIS", "Split the window: vertical (v) or horizontal (h)."),
        TapeVerb("SmartSplit", "Split the window's longer side.", "smart_split"),
        TapeVerb("CloseWindow [WINDOW]", "Close a window, without asking."),
        TapeVerb("RenameWindow [WINDOW] NAME", "Name a window."),
        TapeVerb("MinimizeWindow [WINDOW]", "Minimise a window.", "minimize_window"),
        TapeVerb("RestoreWindow [WINDOW]", "Bring back a minimised window."),
        TapeVerb("FocusWindow WINDOW", "Focus a window, on whichever workspace it is."),
        TapeVerb("FocusDirection DIRECTION", "Focus the window to the left, right, up or down."),
        TapeVerb("NextWindow", "Focus the next window.", "next_window"),
        TapeVerb("PrevWindow", "Focus the previous window.", "prev_window"),
        TapeVerb("ToggleZoom", "Zoom the window, or put it back.", "toggle_zoom"),
    ],
    "Workspaces": [
        TapeVerb("SwitchWorkspace WORKSPACE", "Go there. So does Alt+1 to Alt+9.",
                 "switch_workspace"),
        TapeVerb("Workspace WORKSPACE", "Go there, and open a shell if it has no window."),
        TapeVerb("MoveToWorkspace WORKSPACE", "Send the window there.", "move_to_workspace"),
        TapeVerb("MoveAndFollowWorkspace WORKSPACE", "Take the window there.", "move_and_follow"),
    ],
    "Arranging": [
        TapeVerb("EnableTiling", "Tile the workspace."),
        TapeVerb("DisableTiling", "Let its windows float."),
        TapeVerb("ToggleTiling", "Change from one to the other.", "toggle_tiling"),
        TapeVerb("RotateSplit", "Turn the window's divider.", "rotate_split"),
        TapeVerb("EqualizeSplits", "Give all windows the same room.", "equalize_splits"),
        TapeVerb("Preselect DIRECTION", "Open the next window on that side."),
        TapeVerb("SnapLeft", "Float the window on the left half.", "snap_left"),
        TapeVerb("SnapRight", "Float the window on the right half.", "snap_right"),
        TapeVerb("SnapFullscreen", "Fill the screen with the window.", "snap_fullscreen"),
        TapeVerb("SaveLayout NAME", "Save the workspace as a layout template."),
        TapeVerb("LoadLayout NAME", "Load a layout template."),
        TapeVerb("Pane X Y WIDTH HEIGHT [NAME] [FOLDER] [ARGV...]",
                 "Describe one window for the next Arrange."),
        TapeVerb("MinimizedPane X Y WIDTH HEIGHT [NAME] [FOLDER] [ARGV...]",
                 "The same, for a window that is minimised."),
        TapeVerb("Arrange MODE [WIDTH] [HEIGHT] [N]",
                 "Load those panes as a layout made on a screen of that size, and focus the Nth."),
    ],
    "The app": [
        TapeVerb("TerminalMode", "Send the user's keys to the pane.", "enter_terminal_mode"),
        TapeVerb("WindowManagementMode", "Send them to the manager.", "enter_window_mode"),
        TapeVerb("CommandPalette", "Open the palette. Needs a client.", "command_palette"),
        TapeVerb("Action ACTION", "Do anything that a key can be bound to, by its name."),
        TapeVerb("ShowNotification TEXT [LEVEL]", "Show a notice: info, warning or error."),
        TapeVerb("SetConfig OPTION VALUE", "Set an option for this session."),
        TapeVerb("SetTheme VALUE", "Set appearance.theme."),
        TapeVerb("SetDockbarPosition VALUE", "Set appearance.dockbar_position."),
        TapeVerb("SetBorderStyle VALUE", "Set appearance.border_style."),
        *(
            TapeVerb(f"{switch}Animations", "Accepted; there are no animations.")
            for switch in ("Enable", "Disable", "Toggle")
        ),
    ],
    "The tape itself": [
        TapeVerb("Set OPTION VALUE", "TypingSpeed DURATION paces all typing. Else as SetConfig."),
        TapeVerb("Source FILE", "Play another tape here."),
        TapeVerb("Output FILE", "When the tape ends, write the window's text to that file."),
        TapeVerb("Require PROGRAM", "Play nothing unless the program is installed."),
        TapeVerb("Session NAME", "The session that a project tape builds."),
        TapeVerb("Scope SCOPE", "session, or current to build in the session on show."),
    ],
    "Questions, for run-command": [
        TapeVerb("ListWindows", "As list-windows."),
        TapeVerb("GetWindow [WINDOW]", "A window's place, process and cursor."),
        TapeVerb("GetSessionInfo", "As session-info."),
    ],
}
# fmt: on

ALIASES = {
    "Wait": "Sleep",
    "Focus": "FocusWindow",
    "Rename": "RenameWindow",
}
VERBS = {verb.name: verb for group in GROUPS.values() for verb in group if verb is not PRESS}
