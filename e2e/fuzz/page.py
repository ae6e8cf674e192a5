"""A tab of `tuios web` on the fuzzed session, with neither the browser nor the server.

It starts the tab's frontend as the server does, says to it what the page would, and keeps what the
page would show. The oracles read that as they read a terminal.
"""

import os
import subprocess
from contextlib import suppress
from io import BytesIO
from itertools import product

import msgspec
from PIL import Image

from tuios_py.harness import Cell, Cursor, Style, Terminal
from tuios_py.harness.screen import Color
from tuios_py.harness.tape import Tape
from tuios_py.harness.tape.inputs import Input, Resize
from tuios_py.input import Decoder, Focus, Key, Mouse, NamedKey, Paste
from tuios_py.protocol import page
from tuios_py.vt import style

from . import claims, second_client
from .pictures import Rgb
from .world import SUBJECT, World

_SIZE, _CELL = (100, 28), (8, 16)
_ARROWS = (NamedKey.LEFT, NamedKey.RIGHT, NamedKey.UP, NamedKey.DOWN)
# As in KeyboardEvent.key.
_KEY_NAMES = {
    key.value: "Arrow" * (key in _ARROWS) + key.name.title().replace("_", "") for key in NamedKey
}
_ATTRIBUTES = {
    "bold": style.BOLD,
    "faint": style.FAINT,
    "italic": style.ITALIC,
    "blink": style.BLINK,
    "reverse": style.INVERSE,
    "conceal": style.INVISIBLE,
    "strike": style.STRIKETHROUGH,
    "overline": style.OVERLINE,
}
_decoder = msgspec.json.Decoder(
    page.Ready
    | page.Part
    | page.Rows
    | page.Look
    | page.About
    | page.Alert
    | page.Copy
    | page.AskPaste
    | page.Open
    | page.End
)


def turn(gesture: str) -> str:
    """In it, `Focus In` stands for a link that was lost and is back."""
    return second_client.turn(gesture, b"web")


class Page:
    """It opens for its first turn."""

    def __init__(self, world: World) -> None:
        self.size, self.cursor = _SIZE, Cursor(0, 0, False)
        self._world, self._turns = world, second_client.Turns(b"web")
        self._errors = world.box.root / "errors-of-page"
        self._process: subprocess.Popen[bytes] | None = None
        self._is_open = False
        self._unread = b""
        self._rows: dict[int, list[page.Run]] = {}
        self._pictures: dict[str, bytes] = {}
        self._placed: list[page.Placed] = []

    # What it shows

    def row(self, y: int) -> list[Cell]:
        cells = [cell for run in self._rows.get(y, ()) for cell in _cells_of(run)]
        return cells + [Cell()] * (self.size[0] - len(cells))

    def line(self, y: int) -> str:
        return "".join(cell.text for cell in self.row(y))

    def colors(self) -> dict[tuple[int, int], Rgb]:
        """The colour in the middle of each cell that shows an image."""
        found = {}
        for each in self._placed:
            assert each.picture in self._pictures, "a picture is placed that the page lacks"
            pixels = Image.open(BytesIO(self._pictures[each.picture])).convert("RGB")
            left, top, cols, rows = each.clip
            for at in product(range(left, left + cols), range(top, top + rows)):
                x, y = (
                    int(
                        each.source[n]
                        + (at[n] + 0.5 - each.box[n]) / each.box[n + 2] * each.source[n + 2]
                    )
                    for n in (0, 1)
                )
                found[at] = tuple(pixels.crop((x, y, x + 1, y + 1)).tobytes())
        return found

    def catch_up(self) -> bool:
        """Take what the frontend has sent, and say whether it is still there."""
        while self._is_open and self._process and self._process.stdout:
            try:
                data = os.read(self._process.stdout.fileno(), 1 << 20)
            except BlockingIOError:
                break
            self._is_open, self._unread = bool(data), self._unread + data
            while len(self._unread) >= (end := 4 + int.from_bytes(self._unread[:4])):
                message, self._unread = self._unread[4:end], self._unread[end:]
                self._take(_decoder.decode(message))
        return self._is_open

    def _take(self, message: page.Message) -> None:
        match message:
            case page.Part(picture, data, start):
                self._pictures[picture] = self._pictures.get(picture, b"")[:start] + data
                self._send(page.Taken())
            case page.Rows(frame, height, rows, cursor, images):
                self._rows = {y: runs for y, runs in [*self._rows.items(), *rows] if y < height}
                self.cursor = Cursor(*cursor)
                if images:
                    self._placed = images.placed
                    for picture in images.dropped:
                        self._pictures.pop(picture, None)
                self._send(page.Drawn(frame))

    # What it says

    def take_turns(self, first: Terminal) -> None:
        for gesture in self._turns.unplayed(first):
            self._play(gesture)

    def leave(self) -> tuple[int, str]:
        """As when the tab is closed. Returns the frontend's status and its standard error."""
        if not (self._process and self._process.stdin):
            return 0, ""
        self._process.stdin.close()
        self._world.box.wait_until(lambda: not self.catch_up(), "the page's frontend to end")
        return self._process.wait(self._world.box.timeout), self._errors.read_text()

    def close(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()

    def _play(self, gesture: Tape) -> None:
        self._settle()
        if not self._process:
            self._open()
        for command in gesture:
            if isinstance(command, Input):
                decoder = Decoder()
                for event in decoder.feed(command.encode()) + decoder.flush():
                    self._say(event)
                continue
            if isinstance(command, Resize):
                self.size = command.cols, command.rows
                self._send(page.Size(*self.size, _CELL, phone=False))
            self._settle()
        self._settle()

    def _open(self) -> None:
        box = self._world.box
        with self._errors.open("w") as errors:
            self._process = subprocess.Popen(
                [*SUBJECT, "web", "frontend"],
                bufsize=0,
                env=box.env | {claims.FILE_VARIABLE: claims.PAGE_FILE},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        assert self._process.stdout
        os.set_blocking(self._process.stdout.fileno(), False)
        self._is_open = True
        self._send(page.Start(self._hello(), read_only=False, is_private=False))
        self._send(page.Presence(visible=True, focused=True))
        box.wait_until(lambda: not self.catch_up() or self._rows, "the page's first frame")
        self._world.reached.add("web page")

    def _hello(self) -> page.Hello:
        session = self._world.claims().scene.session
        return page.Hello("tab", session, False, "", 0, page.Size(*self.size, _CELL, phone=False))

    def _say(self, event: object) -> None:
        match event:
            case Key():
                name = _KEY_NAMES.get(event.code) or event.text or chr(event.shifted or event.code)
                self._send(page.Keystroke(name, mods=event.mods, action=event.action))
            case Mouse(action, button, x, y, mods):
                self._send(page.Pointed(action, button, x, y, mods))
            case Paste(data):
                self._send(page.Pasted(data.decode(errors="replace")))
            case Focus(True):
                self._rows, self._pictures, self._placed = {}, {}, []
                self._send(self._hello())

    def _settle(self) -> None:
        self.catch_up()
        self._world.wait_until_idle()
        self.catch_up()

    def _send(self, message: page.Message) -> None:
        if self._process and self._process.stdin and not self._process.stdin.closed:
            with suppress(BrokenPipeError):  # it has ended with its session, or by its own keys
                self._process.stdin.write(page.pack(message))


def _cells_of(run: page.Run) -> list[Cell]:
    bits = run.attributes << 2 * style.COLOR_BITS
    looks = Style(
        fg=_color(run.foreground),
        bg=_color(run.background),
        underline=bits >> style.UNDERLINE_SHIFT,
        underline_color=_color(run.underline_color),
        **{name: bool(bits & bit) for name, bit in _ATTRIBUTES.items()},
    )
    link, cells = run.link or None, []
    for text in [run.text] if run.is_cluster else run.text:
        cells += [Cell(text, run.width, looks, link), Cell("", 0, looks, link)][: run.width]
    return cells


def _color(color: int) -> Color:
    if color & style.RGB:
        return color >> 16 & 255, color >> 8 & 255, color & 255
    return color & 255 if color else None
