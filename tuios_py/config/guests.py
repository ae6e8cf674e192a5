"""Default keys of programs that commonly run in a pane, to warn when tuios takes one."""

from pathlib import PurePath

from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.wording import printable

_LINE_EDITING = {
    "ctrl+a": "start of the line",
    "ctrl+b": "back a character",
    "ctrl+c": "interrupt",
    "ctrl+d": "delete a character, or end the input",
    "ctrl+e": "end of the line",
    "ctrl+f": "forward a character",
    "ctrl+g": "cancel",
    "ctrl+k": "cut to the end of the line",
    "ctrl+l": "redraw",
    "ctrl+n": "next line",
    "ctrl+p": "previous line",
    "ctrl+q": "insert the next key as it is",
    "ctrl+r": "search backwards",
    "ctrl+s": "search forwards",
    "ctrl+t": "swap two characters",
    "ctrl+y": "paste",
    "ctrl+z": "suspend",
    "ctrl+space": "set the mark",
    "alt+b": "back a word",
    "alt+d": "cut a word",
    "alt+f": "forward a word",
    "alt+backspace": "cut the previous word",
    **{f"alt+{digit}": "repeat count" for digit in range(10)},
}

GUESTS = {
    "bash": {
        **_LINE_EDITING,
        "ctrl+u": "cut to the start of the line",
        "ctrl+v": "insert the next key as it is",
        "ctrl+w": "cut the previous word",
        "alt+.": "insert the last argument",
        "alt+n": "search history forwards",
        "alt+p": "search history backwards",
        "alt+space": "set the mark",
        "alt+left": "back a word",
        "alt+right": "forward a word",
        "alt+!": "complete a command",
        "alt+@": "complete a host name",
        "alt+#": "comment out the line",
        "alt+$": "complete a variable",
        "alt+^": "expand history",
        "alt+&": "expand a tilde",
        "alt+*": "insert all completions",
    },
    "emacs": {
        **_LINE_EDITING,
        "ctrl+c": "the mode's prefix",
        "ctrl+v": "page down",
        "ctrl+x": "the command prefix",
        "alt+x": "run a command",
        "alt+n": "next in history",
        "alt+p": "previous in history",
        "alt+left": "back a word",
        "alt+right": "forward a word",
        "alt+!": "run a shell command",
        "alt+%": "replace",
        "shift+up": "select upwards",
        "shift+down": "select downwards",
    },
    "fzf": {
        "ctrl+r": "search history",
        "ctrl+t": "find a file",
        "alt+c": "change directory",
        "shift+up": "scroll the preview up",
        "shift+down": "scroll the preview down",
    },
    "htop": {"f1": "help", "f2": "setup", "f3": "search", "f9": "kill", "f10": "quit"},
    "less": {"ctrl+b": "page up", "ctrl+f": "page down"},
    "nano": {"ctrl+k": "cut", "ctrl+o": "save", "ctrl+w": "search", "ctrl+x": "exit"},
    "screen": {"ctrl+a": "the prefix"},
    "tmux": {"ctrl+b": "the prefix"},
    "vim": {
        "ctrl+a": "add to a number",
        "ctrl+b": "page up",
        "ctrl+d": "half a page down",
        "ctrl+f": "page down",
        "ctrl+n": "complete a word",
        "ctrl+o": "jump back",
        "ctrl+p": "complete a word",
        "ctrl+r": "redo",
        "ctrl+u": "half a page up",
        "ctrl+v": "select a block",
        "ctrl+w": "the window prefix",
        "shift+up": "page up",
        "shift+down": "page down",
    },
}
_RELATIVES = {"nvim": "vim", "vi": "vim", "readline": "bash"}


def find_guest(program: str) -> str:
    """The name in GUESTS of a program, given by name or path."""
    name = PurePath(program).name.lower()
    name = _RELATIVES.get(name, name)
    if name not in GUESTS:
        advice = did_you_mean(name, GUESTS) or f"Known programs: {', '.join(GUESTS)}."
        raise TuiosError(printable(f'The keys of "{program}" are not known.'), advice)
    return name
