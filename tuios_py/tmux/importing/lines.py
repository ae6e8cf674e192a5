"""The tmux commands that are just one of our own, or an action, when a key runs them."""

import re
from collections.abc import Callable

from tuios_py.tmux.keys import chord_of
from tuios_py.tmux.popups import shape
from tuios_py.tmux.syntax import Command

Words = list[str]

PLACEHOLDERS = ("{home}",)
_WAYS = {"L": "left", "R": "right", "U": "up", "D": "down"}
_ARRANGEMENTS = ("even-horizontal", "even-vertical", "main-horizontal", "main-vertical", "tiled")
_CONFIG = re.compile(r"tmux[.-]?(conf|rc)[^/]*\Z|#\{(config_files|current_file)\}")
# By the command with its flags, less those of `_NO_MATTER`.
_PLAIN = {
    "choose-buffer": "choose_buffer",
    "choose-tree": "window_switcher",
    "choose-tree -s": "session_switcher",
    "choose-tree -w": "window_switcher",
    "clear-history": "clear-history",
    "copy-mode": "copy_mode",
    "copy-mode -u": "copy-mode; copy-keys pgup",
    "customize-mode": "open_settings",
    "detach-client": "detach",
    "detach-client -a": "detach-client --all-other",
    "display-panes": "show_numbers",
    "find-window": "search_history",
    "kill-pane": "close-window --undoable",
    "kill-session": "kill_session",
    "kill-window": "close-workspace --undoable",
    "last-pane": "last_pane",
    "last-window": "last_workspace",
    "list-buffers": "choose_buffer",
    "list-keys": "toggle_help",
    "new-session": "new_session",
    "next-layout": "next_arrangement",
    "next-window": "next_workspace",
    "paste-buffer": "paste_buffer",
    "paste-buffer -p": "paste_buffer",
    "previous-window": "prev_workspace",
    "refresh-client": "refresh-dock",
    "resize-pane -Z": "toggle_zoom",
    "respawn-pane -k": "respawn-window --kill",
    "select-layout -E": "equalize_splits",
    "select-pane -l": "last_pane",
    "select-pane -t :.+": "next_window",
    "select-pane -t :.-": "prev_window",
    "select-pane -t +": "next_window",
    "select-pane -t -": "prev_window",
    "select-window -l": "last_workspace",
    "select-window -n": "next_workspace",
    "select-window -p": "prev_workspace",
    "select-window -t :+": "next_workspace",
    "select-window -t :-": "prev_workspace",
    "select-window -t +": "next_workspace",
    "select-window -t -": "prev_workspace",
    "show-messages": "toggle_logs",
    "source-file": "reload_config",
    "swap-pane -D": "swap_next",
    "swap-pane -U": "swap_prev",
    "switch-client -l": "last_session",
    "switch-client -n": "next_session",
    "switch-client -p": "prev_session",
    **{f"select-pane -{flag}": f"focus_{way}" for flag, way in _WAYS.items()},
}
# Flags of looks, and of a zoom that is to last.
_NO_MATTER = {
    "choose-buffer": "ZF", "choose-tree": "GZFNO", "copy-mode": "eH", "customize-mode": "Z",
    "display-panes": "bd", "find-window": "Z", "list-keys": "N", "refresh-client": "S",
    "source-file": "qF",
}  # fmt: skip


class _NotOurs(Exception):
    """It has a flag or a format that only the shim can honour."""


def direct(command: Command) -> list[Words]:
    """Empty if we have no command line for it."""
    flags = {f: v for f, v in command.flags.items() if f not in _NO_MATTER.get(command.name, "")}
    plain = _PLAIN.get(" ".join(Command(command.name, flags, []).words()))
    # Any other file is a script, such as one that lays out panes.
    reloads = command.name == "source-file" and all(map(_CONFIG.search, command.arguments))
    if plain and (not command.arguments or reloads or command.name == "find-window"):
        return [line.split() for line in plain.split("; ")]
    known, translate = _TRANSLATED.get(command.name, ("", None))
    try:
        return translate(command) if translate and set(flags) <= set(known) else []
    except _NotOurs:
        return []


def _text(text: str) -> str:
    if re.search(r"#[A-Zh{(#]", text):
        raise _NotOurs
    return text


def _program(command: Command, folder_flag: str = "c") -> Words:
    """Without a folder ours start in the focused pane's, which is what most files ask for."""
    folder = command.get(folder_flag) or ""
    folder = "" if folder in ("#{pane_current_path}", "$PWD") else _text(folder)
    words = ["--cwd", "{home}" if folder == "~" else folder] if folder else []
    if argv := command.arguments:
        words += ["--", *(["sh", "-c"] if len(argv) == 1 else []), *argv]
    return words


def _split(command: Command) -> list[Words]:
    words = ["split-window", "vertical" if "h" in command else "horizontal"]
    if size := command.get("l") or (command.get("p") and f"{command.get('p')}%"):
        words += ["--size", _text(size)]
    switches = {"b": "--before", "f": "--full", "d": "--no-focus"}
    words += [switch for flag, switch in switches.items() if flag in command]
    return [words + _program(command)]


def _new_window(command: Command) -> list[Words]:
    name = [_text(command.get("n") or "")] * ("n" in command)
    return [["new-workspace", *name, *_program(command)]]


def _new_session(command: Command) -> list[Words]:
    if command.arguments or not (name := command.get("s")):
        raise _NotOurs
    return [["switch-session", _text(name), "--create", *_program(command)]]


def _popup(command: Command) -> list[Words]:
    given = shape(command, None, _text)
    words = ["popup", *["--no-border"] * (not given.pop("border"))]
    words += [word for key, v in given.items() if v is not None for word in (f"--{key}", str(v))]
    words += ["--name", _text(title)] if (title := command.get("T")) else []
    if command.arguments and (closings := len(command.flags.get("E", []))) != 1:
        words += ["--keep", "failed" if closings else "always"]
    # Such a popup most often runs a script that calls tmux.
    if command.arguments and "tmux" in " ".join(command.arguments):
        raise _NotOurs
    return [words + _program(command, "d")]


def _resize(command: Command) -> list[Words]:
    flag, (cells, *_) = command.first_of("LRUD"), [*command.arguments, "1"]
    if not flag:
        raise _NotOurs
    return [["move-divider", _WAYS[flag], cells]]


def _layout(command: Command) -> list[Words]:
    if "".join(command.arguments) not in _ARRANGEMENTS:
        raise _NotOurs
    return [["arrange-windows", *command.arguments]]


def _select_window(command: Command) -> list[Words]:
    if not (number := re.fullmatch(r":?=?([1-9][0-9]?)", command.get("t") or "")):
        raise _NotOurs
    return [["select-workspace", number[1]]]


def _message(command: Command) -> list[Words]:
    if not command.arguments or "%" in command.arguments[0]:
        raise _NotOurs
    text = _text(re.sub(r"#\[.*?\]", "", command.arguments[0]))
    return [["show-message", *["--"] * text.startswith("-"), text]]


def _send(command: Command) -> list[Words]:
    found = []
    for word in command.arguments:
        chord = None if "l" in command else chord_of(word)
        if chord and len(chord) > 1:
            found.append(["send-keys", re.sub(r"\+,\Z", "+comma", chord)])
        else:
            found.append(["send-text", *["--"] * word.startswith("-"), chord or word])
    return found


def _set(command: Command) -> list[Words]:
    match command.arguments:
        case ["synchronize-panes"]:
            return [["toggle_broadcast_all"]]
        case ["synchronize-panes", "on" | "off" as value]:
            return [["broadcast", "--all", f"--{value}"]]
    raise _NotOurs


# With the flags that each can honour.
_TRANSLATED: dict[str, tuple[str, Callable[[Command], list[Words]] | None]] = {
    "display-message": ("d", _message),
    "display-popup": ("BbdEhsSTwxy", _popup),
    "new-session": ("Acs", _new_session),
    "new-window": ("cn", _new_window),
    "resize-pane": ("LRUD", _resize),
    "select-layout": ("", _layout),
    "select-window": ("t", _select_window),
    "send-keys": ("l", _send),
    "set-option": ("w", _set),
    "set-window-option": ("", _set),
    "split-window": ("bcdfhlpv", _split),
}
