"""A tab of `tuios web` on the fuzzed session, with the server but without a browser.

It says to the server what the page would, and keeps what the page would show. The oracles read
that as they read a terminal.
"""

import sys
from io import BytesIO
from itertools import product

import msgspec
from PIL import Image

from tuios_py.harness import Cell, Cursor, Style, Terminal
from tuios_py.harness.modes import Modes
from tuios_py.harness.screen import Color
from tuios_py.harness.tape import Tape, inputs
from tuios_py.harness.tape.inputs import Input, Resize
from tuios_py.input import Decoder, Focus, Key, Mouse, NamedKey, Paste
from tuios_py.protocol import page
from tuios_py.vt import style
from tuios_py.web.overview import Sessions

from ..web import WebServer
from . import second_client
from .fence import LOOPBACK
from .pictures import Rgb
from .web_link import WebLink, log_in
from .world import World

_SERVER = (sys.executable, "-P", "-m", f"{__package__}.web_subject")
_SIZE, _CELL = (100, 28), (8, 16)
# In these every click, paste and change of focus has bytes, from which it is decoded.
_MODES = Modes(mouse_tracking=1003, mouse_format=1006, bracketed_paste=True, focus_reports=True)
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
    page.Welcome
    | page.Received
    | Sessions
    | page.Ready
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
    """Its server starts for its first turn."""

    def __init__(self, world: World) -> None:
        self.size, self.cursor = _SIZE, Cursor(0, 0, False)
        self._world, self._turns = world, second_client.Turns(b"web")
        self._server: WebServer | None = None
        self._link: WebLink | None = None
        self._login: dict[str, str] = {}
        self._greeting = self._failure = ""
        # Of its keys, clicks and pastes: how many it has sent, and how many the server counts.
        self.sent = self.received = 0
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
        """Take what has arrived, and say whether the link is still open."""
        for message in self._link.received() if self._link else ():
            self._take(_decoder.decode(message))
        return bool(self._link and self._link.is_open)

    def _take(self, message: page.Message) -> None:
        match message:
            case page.Welcome(_, received) | page.Received(received):
                self.received = received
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
        """A failure, such as a refused login, stands: a turn is not played twice."""
        try:
            for gesture in self._turns.unplayed(first):
                self._play(gesture)
        except AssertionError as error:
            self._failure = self._failure or f"in the web page, {error}"
        assert not self._failure, self._failure

    def leave(self) -> str:
        """Close the tab and stop the server. Returns what that and the frontend complained of."""
        if not (server := self._server):
            return ""
        if self._link:
            self._link.leave()
        self._world.wait_until_idle()
        server.process.terminate()
        self._world.box.wait_until(lambda: server.process.poll() is not None, "the server to end")
        server.stop()
        return server.output.removeprefix(self._greeting)

    def close(self) -> None:
        if self._link:
            self._link.drop()
        if self._server:
            with self._server.process as process:
                process.kill()

    def _play(self, gesture: Tape) -> None:
        self._settle()
        if not self._server:
            self._open()
        for command in gesture:
            if isinstance(command, Input):
                data = (
                    command.encode() if isinstance(command, inputs.Key) else command.encode(_MODES)
                )
                decoder = Decoder()
                for event in decoder.feed(data) + decoder.flush():
                    self._say(event)
                continue
            if isinstance(command, Resize):
                self.size = command.cols, command.rows
                self._send(page.Size(*self.size, _CELL, phone=False))
            self._settle()
        self._settle()

    def _open(self) -> None:
        self._server = WebServer(self._world.box, f"--host={LOOPBACK}", tuios=_SERVER)
        self._login = log_in(self._server)
        self._greeting = self._server.output
        self._connect()
        self._world.reached.add("web page")

    def _connect(self) -> None:
        assert self._server
        self._rows, self._pictures, self._placed = {}, {}, []
        self._link = WebLink(self._server, self._login)
        self._send(self._hello())
        self._send(page.Presence(visible=True, focused=True))
        self._world.box.wait_until(lambda: not self.catch_up() or self._rows, "the page's rows")

    def _reconnect(self) -> None:
        """Only once all input has arrived, since this page would not send any again."""
        box = self._world.box
        box.wait_until(lambda: not self.catch_up() or self.received == self.sent, "the count")
        if self._link and self._link.is_open:
            self._link.drop()
            self._connect()
            self._world.reached.add("web link lost")

    def _hello(self) -> page.Hello:
        session, size = self._world.claims().scene.session, page.Size(*self.size, _CELL, False)
        return page.Hello("tab", session, False, "", self.received, size)

    def _say(self, event: object) -> None:
        match event:
            case Key():
                name = _KEY_NAMES.get(event.code) or event.text or chr(event.shifted or event.code)
                self._send(page.Keystroke(name, mods=event.mods, action=event.action))
            case Mouse(action, button, x, y, mods):
                self._send(page.Pointed(action, button, x, y, mods))
                self._world.reached.add("mouse in the page")
            case Paste(data):
                self._send(page.Pasted(data.decode(errors="replace")))
            case Focus(True):
                self._reconnect()

    def _settle(self) -> None:
        self.catch_up()
        self._world.wait_until_idle()
        self.catch_up()

    def _send(self, message: page.Message) -> None:
        if self._link:
            self.sent += isinstance(message, page.Input)
            self._link.send(msgspec.json.encode(message))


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
