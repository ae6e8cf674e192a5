"""The commands of a tape. The parser, `run-command`, the recorder and the manual read this table.

A command's usage is its grammar: each word names one of `KINDS`, `[X]` may be left out, and
`[X...]` takes the rest.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from msgspec import Struct

from tuios_py.commands.actions import ACTIONS, Action, lines_for
from tuios_py.commands.line import parse
from tuios_py.commands.placeholders import ASK
from tuios_py.durations import parse_duration, parse_duration_or_zero
from tuios_py.errors import TuiosError, nearest
from tuios_py.patterns import compile_pattern
from tuios_py.wm import Direction, LayoutMode, Split

FLOATING = "floating"
MOST_REPEATS = 10_000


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


def _action(word: str) -> Action:
    if word not in ACTIONS:
        guess = nearest(word, ACTIONS)
        advice = f"did you mean {guess}?" if guess else "see: tuios keybinds list"
        raise ValueError(f"there is no action {word[:40]!r}; {advice}")
    return ACTIONS[word]


def _command_line(word: str) -> str:
    try:
        for line in map(parse, lines_for(word)):
            line.check()
            if any(name.startswith(ASK) for name in line.placeholders):
                raise ValueError("a tape has nobody to ask")
    except TuiosError as error:
        raise ValueError(str(error)) from None
    return word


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
    "LAYER": _one_of(["floating", "pinned"]),
    "LEVEL": _one_of(["info", "warning", "error"], success="info", warn="warning"),
    "LINE": _command_line,
    "MODE": _one_of([*LayoutMode, FLOATING]),
    "PATTERN": lambda word: compile_pattern(word).pattern,
    "SCOPE": _one_of(["session", "current"]),
    "TIMEOUT": lambda word: parse_duration(f"{word}ms" if word.isdecimal() else word),
    "WORKSPACE": _number(1, 99),
}


class Parameter(Struct, frozen=True):
    kind: str
    optional: bool
    repeats: bool


class TapeVerb(Struct, frozen=True, dict=True):
    usage: str
    summary: str
    run: str | tuple[str, ...] = ()
    """The command lines that it stands for. Without any, the player has a handler for it."""
    fills: str = ""
    """For each of its arguments, the parameter of the last line that gets it."""

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.run,) if isinstance(self.run, str) else self.run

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
        TapeVerb("NewWindow [NAME] [ARGV...]", "Open a shell, or start that program.",
                 "new-window", "name command"),
        TapeVerb("Split AXIS", "Split the window: vertical (v) or horizontal (h).",
                 ("set-layout --tiling true", "split-window"), "direction"),
        TapeVerb("SmartSplit", "Split the window's longer side.", "split-window auto"),
        TapeVerb("CloseWindow [WINDOW]", "Close a window, without asking.",
                 "close-window", "window"),
        TapeVerb("RenameWindow [WINDOW] NAME", "Name a window.", "set-window", "window name"),
        TapeVerb("MinimizeWindow [WINDOW]", "Minimise a window.",
                 "set-window --minimize", "window"),
        TapeVerb("RestoreWindow [WINDOW]", "Bring back a minimised window.",
                 "restore-window", "window"),
        TapeVerb("FocusWindow WINDOW", "Focus a window, on whichever workspace it is.",
                 "focus-window", "window"),
        TapeVerb("FocusDirection DIRECTION", "Focus the window to the left, right, up or down.",
                 "focus-window", "direction"),
        TapeVerb("NextWindow", "Focus the next window.", "focus-window --relative next"),
        TapeVerb("PrevWindow", "Focus the previous window.", "focus-window --relative prev"),
        TapeVerb("ToggleZoom", "Zoom the window, or put it back.", "zoom-window"),
    ],
    "Workspaces": [
        TapeVerb("SwitchWorkspace WORKSPACE", "Go there. So does Alt+1 to Alt+9.",
                 "select-workspace", "workspace"),
        TapeVerb("Workspace WORKSPACE", "Go there, and open a shell if it has no window.",
                 "select-workspace --open", "workspace"),
        TapeVerb("MoveToWorkspace WORKSPACE", "Send the window there.", "move-window", "workspace"),
        TapeVerb("MoveAndFollowWorkspace WORKSPACE", "Take the window there.",
                 "move-window --follow", "workspace"),
    ],
    "Arranging": [
        TapeVerb("EnableTiling", "Tile the workspace.", "set-layout --tiling true"),
        TapeVerb("DisableTiling", "Let its windows float.", "set-layout --tiling false"),
        TapeVerb("ToggleTiling", "Change from one to the other.", "set-layout --toggle"),
        TapeVerb("RotateSplit", "Turn the window's divider.", "set-layout --rotate"),
        TapeVerb("EqualizeSplits", "Give all windows the same room.", "set-layout --equalize"),
        TapeVerb("Preselect DIRECTION", "Open the next window on that side.",
                 "preselect", "direction"),
        TapeVerb("SnapLeft", "Float the window on the left half.",
                 ("set-layout --tiling false", "snap-window left")),
        TapeVerb("SnapRight", "Float the window on the right half.",
                 ("set-layout --tiling false", "snap-window right")),
        TapeVerb("SnapFullscreen", "Fill the screen with the window.", "snap-window fullscreen"),
        TapeVerb("SaveLayout NAME", "Save the workspace as a layout template.",
                 "save-layout", "name"),
        TapeVerb("LoadLayout NAME", "Load a layout template.", "load-layout", "name"),
        TapeVerb("Pane X Y WIDTH HEIGHT [NAME] [FOLDER] [ARGV...]",
                 "Describe one window for the next Arrange."),
        TapeVerb("MinimizedPane X Y WIDTH HEIGHT [NAME] [FOLDER] [ARGV...]",
                 "The same, for a window that is minimised."),
        TapeVerb("PaneLayer LAYER", "Make the pane described last floating or pinned."),
        TapeVerb("Arrange MODE [WIDTH] [HEIGHT] [N]",
                 "Load those panes as a layout made on a screen of that size, and focus the Nth."),
    ],
    "The app": [
        TapeVerb("TerminalMode", "Send the user's keys to the pane.", "set-mode terminal"),
        TapeVerb("WindowManagementMode", "Send them to the manager.", "set-mode window"),
        TapeVerb("CommandPalette", "Open the palette. Needs a client.", "open-overlay palette"),
        TapeVerb("Action ACTION", "Do anything that a key can be bound to, by its name."),
        TapeVerb("Command LINE", "Run any command, spelt as on the command line."),
        TapeVerb("ShowNotification TEXT [LEVEL]", "Show a notice: info, warning or error.",
                 "show-message", "text level"),
        TapeVerb("SetConfig OPTION VALUE", "Set an option for this session.",
                 "set-config", "key value"),
        TapeVerb("SetTheme VALUE", "Set appearance.theme.", "set-config theme", "value"),
        TapeVerb("SetDockbarPosition VALUE", "Set appearance.dockbar_position.",
                 "set-config dockbar_position", "value"),
        TapeVerb("SetBorderStyle VALUE", "Set appearance.border_style.",
                 "set-config border_style", "value"),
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
        TapeVerb("ListWindows", "As list-windows.", "list-windows"),
        TapeVerb("GetWindow [WINDOW]", "A window's place, process and cursor.",
                 "get-window", "window"),
        TapeVerb("GetSessionInfo", "As session-info.", "session-info"),
    ],
}
# fmt: on

ALIASES = {
    "Wait": "Sleep",
    "Focus": "FocusWindow",
    "Rename": "RenameWindow",
}
VERBS = {verb.name: verb for group in GROUPS.values() for verb in group if verb is not PRESS}
