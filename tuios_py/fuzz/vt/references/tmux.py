"""tmux, on a private socket. Its pane has no process: `display-message -I` writes to the parser."""

import atexit
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pyte.charsets import VT100_MAP

from tuios_py.fuzz.vt.case import Case, Step
from tuios_py.fuzz.vt.dump import Dump, Look
from tuios_py.fuzz.vt.references.visible import Span, spell_visible
from tuios_py.vt import Mode

MODES = {
    Mode.APPLICATION_CURSOR: "keypad_cursor_flag",
    Mode.APPLICATION_KEYPAD: "keypad_flag",
    Mode.AUTOWRAP: "wrap_flag",
    Mode.CURSOR_VISIBLE: "cursor_flag",
    Mode.INSERT: "insert_flag",
    Mode.ORIGIN: "origin_flag",
}
_FIELDS = {
    "active": "#{?alternate_on,alternate,main}",
    "cursor": "#{cursor_x},#{cursor_y}",
    "margins": "rows #{scroll_region_upper}-#{scroll_region_lower}",
    "modes": "".join(f"#{{?{flag},{mode.name} ,}}" for mode, flag in MODES.items()),
    "tab stops": "#{s/,/ /:pane_tabs}",
    "title": "#{pane_title}",
}
# Of a capture. It spells 53 as 5:3.
_ATTRIBUTES = {
    "1": "bold",
    "2": "faint",
    "3": "italic",
    "5": "blink",
    "7": "inverse",
    "8": "invisible",
    "9": "strikethrough",
    "5:3": "overline",
}
_COLORS = {"3": "fg", "4": "bg", "5": "underline_color", "9": "fg", "10": "bg"}
_CODE = re.compile(r"[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[\d:]+")
_TOKEN = re.compile(r"\x1b\[([\d;:]*)m|\x1b\]8;.*?\x1b\\|(.)", re.DOTALL)
_DRAWINGS = {code: VT100_MAP[code] for code in range(0x60, 0x7F)} | dict(
    zip(b"bcdehi", "␉␌␍␊␤␋", strict=True)
)


def _tmux(socket: Path, commands: str, output: bytes = b"", *last: str) -> str:
    words = ["tmux", "-u", "-N", "-S", str(socket), *commands.split(), *last]
    done = subprocess.run(words, input=output, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


@cache
def _server() -> Path:
    folder = tempfile.TemporaryDirectory(prefix="tuios-vt-")
    socket = Path(folder.name, "tmux")
    words = ["tmux", "-D", "-u", "-f", "/dev/null", "-S", str(socket)]
    server = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    for clean_up in (folder.cleanup, server.wait, server.terminate):
        atexit.register(clean_up)
    while server.poll() is None and not socket.exists():
        time.sleep(0.01)
    _tmux(socket, "new-session -d cat - ; set -g status off")
    return socket


class Driver:
    def __init__(self, case: Case) -> None:
        _tmux(_server(), "resize-window -x 9 -y 9 ; split-window", b"", "")
        self._setup = f"kill-pane -a ; resize-window -x {case.size.cols} -y {case.size.rows} ;"
        # An empty pane starts in newline mode, with the host's name for a title.
        self._unsent = b"\x1bc\x1b]2;\a"

    def apply(self, step: Step) -> None:
        if isinstance(step, bytes):
            self._unsent += step

    def dump(self) -> Dump:
        commands = f"{self._setup} display -I ; capture-pane -peN ; display -p"
        answer = _tmux(_server(), commands, self._unsent, "\n".join(_FIELDS.values()))
        self._setup, self._unsent = "", b""
        capture, *values, _ = answer.rsplit("\n", len(_FIELDS) + 1)
        dump = dict(zip(_FIELDS, values, strict=True))
        dump["modes"] = dump["modes"].rstrip()
        return dump | {f"row {y}": spell_visible(row) for y, row in enumerate(_rows(capture))}

    def close(self) -> None:
        pass


def _rows(capture: str) -> Iterator[list[Span]]:
    row: list[Span] = []
    look, draws_lines = Look(), False
    for codes, character in _TOKEN.findall(capture + "\n"):
        for code in _CODE.findall(codes):
            look = _restyled(look, code)
        if character == "\n":
            yield row
            row = []
        elif character in ("\x0e", "\x0f"):
            draws_lines = character == "\x0e"
        else:
            row.append((character.translate(_DRAWINGS) if draws_lines else character, look))


def _restyled(look: Look, code: str) -> Look:
    if code == "0":
        return Look()
    if code in _ATTRIBUTES:
        return look._replace(attributes=look.attributes | {_ATTRIBUTES[code]})
    if code == "4" or code.startswith("4:"):
        return look._replace(underline=int(code[2:] or 1))
    number, *arguments = map(int, code.split(";"))
    if arguments:
        color = str(arguments[1]) if arguments[0] == 5 else f"#{bytes(arguments[1:]).hex()}"
    else:
        color = "" if number % 10 == 9 else str(number % 10 + 8 * (number >= 90))
    change: dict[str, Any] = {_COLORS[str(number // 10)]: color}
    return look._replace(**change)
