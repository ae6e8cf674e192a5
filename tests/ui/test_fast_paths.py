"""The frontend's shortcuts for typing and echo give what routing and compositing everything do."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config.watch import WatchedSettings
from tuios_py.daemon.clients.pane_view import PaneView
from tuios_py.input import Decoder
from tuios_py.protocol.attach import Attach, Viewport
from tuios_py.protocol.frames import Frame, Scene, WindowLabel
from tuios_py.ui import run  # noqa: F401  (it registers the handlers)
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.internals import DirectApp
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.ui.host.terminal import Host
from tuios_py.ui.host.window import HostWindow
from tuios_py.ui.input.keyboard import Keyboard
from tuios_py.ui.link.link import Link
from tuios_py.ui.router import Router
from tuios_py.vt import Terminal
from tuios_py.wm import Desk, Layer, LayoutMode, Rect

COLS, ROWS = 70, 12
DESK = Desk(COLS, ROWS - 1)
PLACEMENTS = [
    DESK.place("free", Rect(0, 0, 30, 11)),
    DESK.place("covered", Rect(30, 0, 40, 11)),
    DESK.place("floating", Rect(40, 3, 20, 5), Layer.FLOATING),
]
WINDOWS = [each.window for each in PLACEMENTS]
CONFIG = """[bind]
"q" = "zoom-window"
"prefix+w" = { run = "focus-window --direction left", repeat = true }
"""
OUTPUT = ["a", "界😀", "\r\n", "\n" * 12, "\x1b[41m\x1b[K", "\x1b[3;9H", "\x1b[2J", "\x1b[?25l"]
OUTPUT += [
    "\x1b[>9u",
    "\x1b[?1003h",
    "\x1b=",
    "\x1b]12;#123456\a",
    "\x1b[?1049h",
    "\x1b[5 q",
    "\x1bc",
]
TYPED = ["a", "A", "é", " ", "q", "w", "\r", "\x02", "\x1bb", "\x1b[97;1:3u", "\x1b[57400u"]
STEPS = st.lists(
    st.tuples(st.sampled_from(WINDOWS), st.sampled_from(OUTPUT))
    | st.tuples(st.just("keys"), st.sampled_from(TYPED))
    | st.tuples(st.just("focus"), st.sampled_from(WINDOWS))
    | st.tuples(st.just("move"), st.integers(30, 55)),
    min_size=10,
    max_size=40,
)


class EmulatedHost(Host):
    size = (COLS, ROWS)

    def __init__(self):
        super().__init__(on_hangup=pytest.fail)
        self.terminal = Terminal(COLS, ROWS)
        self.terminal.feed(b"\x1b[?7l")
        self.window = HostWindow(self.write)

    def listen(self, on_event):
        pass

    def write(self, data):
        self.terminal.feed(data)

    def shown(self):
        terminal, frame = self.terminal, self.terminal.frame()
        cursor = frame.cursor_visible and (frame.cursor_x, frame.cursor_y, frame.cursor_shape)
        rows = [terminal.row_at(terminal.screen_line + y) for y in range(ROWS)]
        cells = [(row.text(), list(row.styles)) for row in rows]
        modes = terminal.kitty_flags, terminal.mouse_tracking, terminal.mode(66)
        return cells, cursor, modes, terminal.cursor_color


def scene(focus, x):
    placements = [*PLACEMENTS[:2], DESK.place("floating", Rect(x, 3, 20, 5), Layer.FLOATING)]
    labels = [WindowLabel(id, id, "/", False, False, False, False, "", "none") for id in WINDOWS]
    layout = (True, LayoutMode.BSP, False, None, None)
    return Scene("main", "", "", DESK, 1, [], labels, placements, focus, *layout)


def divide_plainly(strip, cuts):
    return [strip.crop(start, stop) for start, stop in pairwise([0, *cuts])]


async def play(steps, is_plain):
    """What the host shows, and what the daemon has been sent, after each step."""
    sent, seen, host = [], [], EmulatedHost()
    link = Link(None, Attach(session="main", origin=Origin(b"", []), viewport=Viewport()))
    link._writer = SimpleNamespace(write=sent.append)
    link._is_up.set()

    async def call(verb):
        sent.append(verb.to_line())
        return SimpleNamespace(windows=3, copy_mode=False)

    link.call = call
    frontend = Frontend(link, WatchedSettings({"appearance.whichkey_enabled": False}), host)
    views = {p.window: PaneView(Terminal(p.content.width, p.content.height)) for p in PLACEMENTS}
    async with DirectApp().showing(frontend.desktop, pytest.fail):
        router = Router(frontend)
        await router.start()
        if is_plain:
            frontend.desktop.on_frame = lambda frame: frontend.desktop.redraw()
        place = {"focus": "free", "move": 40}
        for what, text in [("focus", "free"), *steps]:
            if is_plain:
                frontend.desktop._places = None
            if what == "keys":
                for key in Decoder().feed(text.encode()):
                    router.from_host(key)
            else:
                if what in views:
                    views[what].terminal.feed(text.encode())
                updates = filter(None, (view.update(id, None) for id, view in views.items()))
                if what in place:
                    place[what] = text
                new_scene = scene(*place.values()) if what in place else None
                router.from_daemon(Frame(new_scene, [*updates]))
            await asyncio.sleep(0)
            while frontend.desktop._mounting or frontend.desktop._soon or frontend.inbox._holds:
                await asyncio.sleep(0)
            seen.append((host.shown(), [*sent]))
    return seen


@settings(max_examples=15, deadline=None, suppress_health_check=list(HealthCheck))
@given(steps=STEPS)
@example(steps=[*((window, text) for window in WINDOWS for text in OUTPUT)])
@example(steps=[("keys", key) for key in [*TYPED, "\x02", "w", "w", "a", "w"]])
@example(steps=[("floating", "a"), ("move", 33), ("focus", "covered"), ("move", 55)])
def test_both_ways_agree(tmp_path, monkeypatch, steps):
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "tuios").mkdir(exist_ok=True)
    (tmp_path / "tuios/config.toml").write_text(CONFIG)
    with patch("tuios_py.ui.router.first_start_notice", str):
        fast = asyncio.run(play(steps, is_plain=False))
        with (
            patch.object(Keyboard, "_only_types", return_value=False),
            patch.object(RowStrip, "divide", divide_plainly),
        ):
            assert fast == asyncio.run(play(steps, is_plain=True))
