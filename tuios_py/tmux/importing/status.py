"""The cells of tmux's status line, as cells of the dock."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from tuios_py.tmux.formats import command_end

_CELLS = {
    "clock": r"%[HIkRTX]",
    "host": r"#[Hh]|#\{host(_short)?\}",
    "folder": r"#\{[^{}]*pane_current_path\}",
    "battery": r"#\{battery_\w+\}",
    "cpu": r"#\{cpu_\w+\}",
    "ram": r"#\{ram_\w+\}",
}
_PART = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _CELLS.items()))
_OPTION = re.compile(r"#\{(?:[ET]:)?(@[\w-]+)\}")
_FOLDER = re.compile(r"""(["']?)#\{(?:q:)?pane_current_path\}\1""")


def cells(text: str, option: Callable[[str], str | None]) -> Iterator[tuple[str, str]]:
    """In order: the name of one of ours and "", or a name for a `#(...)` and its command.

    A command that cannot be carried over has "" for its name.
    """
    text = _OPTION.sub(lambda it: (option(it[1]) or "")[:1000], text)
    at = 0
    while True:
        found = re.compile(r"(?<!#)#\(").search(text, at)
        end = command_end(text, found.start()) if found else -1
        for part in _PART.finditer(text, at, found.start() if found and end > 0 else len(text)):
            yield part.lastgroup or "", ""
        if not found or end < 0:
            return
        # The status line goes through strftime and is a format, so these were doubled.
        script = _FOLDER.sub('"$TUIOS_ACTIVE_PANE_CWD"', text[found.end() : end]).replace("%%", "%")
        is_format = re.search(r"(?<!#)#[{SIWPDT]", script)
        if script.strip():
            yield "" if is_format else _name(script), script.replace("##", "#").strip()
        at = end + 1


def _name(script: str) -> str:
    """After its program, leaving out a `cd` before that."""
    words = re.sub(r"^\s*cd\s[^;&]*[;&]+", "", script).split()
    stem = PurePosixPath(words[0].strip("'\"")).stem if words else ""
    return re.sub(r"[^a-z0-9]+", "_", stem.lower()).strip("_")[:30] or "command"
