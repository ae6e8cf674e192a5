"""The terminals that the app runs in, and what each shows."""

import ctypes
import locale
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from tuios_py.e2e.sandbox import Sandbox

from tuios_py.harness import Cell, Style
from tuios_py.harness.emulators import create_emulator

COLS, ROWS = 64, 12
_LIBC = ctypes.CDLL(None)


class Letter(NamedTuple):
    """A code point, with the column and the look of its cell."""

    x: int
    text: str
    style: Style


class Host(NamedTuple):
    read: Callable[[], list[list[Letter]]]
    # Whether it can show a character at all.
    knows: Callable[[str], bool] = lambda character: True


def letters_of(cells: list[Cell]) -> list[Letter]:
    return [Letter(x, text, cell.style) for x, cell in enumerate(cells) for text in cell.text]


def read_styled(lines: list[str]) -> list[list[Letter]]:
    """Text with SGR, as captures are. The columns mean nothing."""
    reader = create_emulator("tuios", 8 * COLS, len(lines))
    reader.feed(("\x1b[?2027l" + "\r\n".join(lines)).encode())
    return [
        letters_of(reader.row(y)[: 2 * len(line.expandtabs()) + 1]) for y, line in enumerate(lines)
    ]


def _ghostty(box: Sandbox, env: dict[str, str]) -> Host:
    command = ["sh", "-c", "printf '\\033[?2027l'; exec tuios attach"]
    terminal = box.spawn(command, emulator="ghostty", size=(COLS, ROWS), env=env)
    return Host(lambda: [letters_of(list(terminal.row(y))) for y in range(ROWS)])


def _tmux(box: Sandbox) -> Host:
    def tmux(*words: str) -> str:
        command = [box.require("tmux"), "-u", "-f", "/dev/null", "-S", str(box.root / "tmux")]
        return subprocess.check_output([*command, *words], env=box.env, encoding="utf-8")

    def read() -> list[list[Letter]]:
        # It spells 53 as 5:3.
        rows = read_styled(tmux("capture-pane", "-peN").replace("5:3", "53").split("\n")[:ROWS])
        return [_placed(row) for row in rows]

    locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    options = "set -g status off ; set -g default-terminal tmux-256color ;"
    tmux(*f"start-server ; {options} new-session -d -x {COLS} -y {ROWS}".split(), "tuios attach")
    return Host(read, knows=lambda character: _LIBC.wcwidth(ord(character)) >= 0)


def _placed(row: list[Letter]) -> list[Letter]:
    """A capture has no columns, but tmux measures with the C library."""
    placed: list[Letter] = []
    x = 0
    for letter in row:
        width = _LIBC.wcwidth(ord(letter.text))
        if placed and (width <= 0 or placed[-1].text == "\u200d"):
            placed.append(letter._replace(x=placed[-1].x))
        else:
            placed.append(letter._replace(x=x))
            x += width
    return placed


HOSTS: dict[str, Callable[[Sandbox], Host]] = {
    # The mode starts off, so the app has to set it.
    "ghostty": lambda box: _ghostty(box, {}),
    # The app sets no mode of a terminal by this name.
    "ghostty-without-2027": lambda box: _ghostty(
        box, {"TERM_PROGRAM": "Apple_Terminal", "COLORTERM": "truecolor"}
    ),
    "tmux": _tmux,
}
