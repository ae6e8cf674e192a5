"""A session on a phone, by touch."""

import fcntl
import io
import json
import struct
import termios
from contextlib import closing
from pathlib import Path
from urllib.parse import urljoin

import pytest
from msgspec.structs import replace
from PIL import Image

from tests.conftest import Peer
from tests.web.driving import PHONE, Recorder
from tuios_py.commands.verbs.sessions import ListSessions, Origin
from tuios_py.input import Key
from tuios_py.protocol.attach import Attach, Viewport
from tuios_py.protocol.frames import Answer
from tuios_py.protocol.messages import Call, HostFocus, Resized


@pytest.fixture
def desktop_client(home):
    with closing(Peer(home)) as peer:
        yield peer


def touch(devtools, *moments):
    """Each moment is where the fingers are."""
    for index, fingers in enumerate(moments):
        points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(fingers)]
        kind = "touchMove" if index else "touchStart"
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_key_bar_and_an_android_keyboard(home, session, visit):
    recorder = Recorder(home, session)
    tab = visit(session, **PHONE).wait_for("recording")
    page, devtools = tab.page, tab.devtools()

    def tap(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).tap()

    def compose(*stages, over=None):
        for text in stages:
            key = {"type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229}
            devtools.send("Input.dispatchKeyEvent", key)
            stage = {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
            if over:
                stage |= {"replacementStart": over[0], "replacementEnd": over[1]}
            devtools.send("Input.imeSetComposition", stage)

    page.touchscreen.tap(200, 300)
    tap("Esc", "Tab", "Up", "Leader", "Leader")
    recorder.expect("\x1b\t\x1b[A\x02")
    assert page.evaluate("document.activeElement.ariaLabel") == "Terminal input"

    compose("g", "gi", "git")
    recorder.expect("git")  # before the word has ended
    tab.keys.insert_text("git")
    compose("git", over=(0, 3))  # the keyboard takes the word up again
    tab.keys.insert_text("git ")
    compose("s", "st", "stat", "sta")
    tab.keys.insert_text("status")  # a completion
    recorder.expect(" stat\x7ftus")
    compose("に", "にほん")
    tab.keys.insert_text("日本")
    recorder.expect("日本")

    tap("Ctrl")
    compose("c", "cd")
    tab.keys.insert_text("cd")
    tap("Alt", "Alt", "Left", "Left", "Alt", "Left")
    recorder.expect("\x03d\x1b[1;3D\x1b[1;3D\x1b[D")

    tap("Compose")
    tab.keys.type("a whole lime")
    page.get_by_label("Compose a line").fill("a whole line")
    recorder.expect("")
    tap("Send")
    recorder.expect("a whole line\r")

    # Safari's keyboard covers the page, and leaves only the visual viewport to tell by.
    page.evaluate(
        """() => {
          Object.defineProperty(visualViewport, 'height', { value: 400 });
          visualViewport.dispatchEvent(new Event('resize'));
        }"""
    )
    bar = page.get_by_role("toolbar").bounding_box()
    assert bar["y"] + bar["height"] == 400
    tab.wait(lambda: len(tab.lines()) < 16, "fewer rows")


def test_one_window_scrolling_and_pinching_leave_the_desktop_alone(
    home, session, visit, desktop_client
):
    home.call("send-text", session=session, text="seq 500; echo see https://example.com/x.\n")
    home.call("set-window", session=session, name="first")
    home.call("new-window", session=session, name="second")
    desktop_client.attach(session)

    def desktop():
        (client,) = [each for each in home.call("list-clients")["clients"] if not each["tty"]]
        windows = home.call("list-windows", session=session, client=client["client_id"])["windows"]
        return client["focused_window_id"], [(w["x"], w["width"], w["height"]) for w in windows]

    def size_of_first_pane():
        lines = home.call("capture-pane", session=session, window="first")["content"]
        return max(map(len, lines.splitlines()))

    before = desktop()
    tab = visit(session, **PHONE).wait_for("2:second")
    page, devtools = tab.page, tab.devtools()
    page.touchscreen.tap(*tab.point("1:first"))
    tab.wait(lambda: "500" in tab.pane(), "the first window")
    assert len(tab.places("╭")) == 1

    page.touchscreen.tap(*tab.point("example"))
    assert page.locator(".toast a").get_attribute("href") == "https://example.com/x"

    # Far enough with no glide, which needs the finger to lift within a moment.
    touch(devtools, *[[(200, y)] for y in range(200, 700, 60)])
    tab.wait(lambda: "490" not in tab.pane() and int(tab.pane()[0]) < 460, "older lines")

    columns = len(tab.lines()[2])
    touch(devtools, *[[(195 - d, 300), (195 + d, 300)] for d in (150, 120, 90)])
    tab.wait(lambda: len(tab.lines()[2]) > max(columns, 80), "smaller text")
    assert page.evaluate("localStorage.getItem('text size')") == "7"
    assert len(tab.places("╭")) == 1
    assert desktop() == before

    # The pane has the phone's size only from when it is typed into until the page is put away.
    home.call("send-text", session=session, window="first", text="clear; printf %070d\\\\n\n")
    tab.wait(lambda: size_of_first_pane() == 38, "a line of the tile's width")
    page.get_by_role("button", name="Right", exact=True).tap()
    tab.wait(lambda: size_of_first_pane() == 70, "a line of the phone's width")
    tab.set_hidden(True)
    tab.wait(lambda: size_of_first_pane() == 38, "a line of the tile's width")


def test_a_phone_that_only_looks_changes_nothing_in_a_pane(home, session, desktop_client):
    recorder = Recorder(home, session)
    (window,) = home.call("list-windows", session=session)["windows"]
    desktop_client.attach(session)

    def size():
        with Path(f"/proc/{window['pid']}/fd/0").open() as terminal:
            return struct.unpack("4H", fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8)))

    def settled(*messages):
        phone.send(*messages, Call(1, ListSessions().to_line()))
        next(each for each in phone if isinstance(each, Answer))
        return size()

    before = size()
    viewport = Viewport(50, 30, cell_size=(21, 42), is_phone=True)
    with closing(Peer(home)) as phone:
        phone.ask(Attach(session=session, origin=Origin(b"", []), viewport=viewport).to_line())
        assert settled() == before
        assert settled(Resized(replace(viewport, rows=20))) == before
        assert settled(Key(ord("a"))) == (17, 48, 48 * 21, 17 * 42)
        assert settled(HostFocus(False))[:2] == before[:2]
        assert settled(HostFocus(True))[:2] == before[:2]
    recorder.expect("a")


def test_it_can_be_installed(visit):
    tab = visit(**PHONE)
    tab.page.get_by_text("No session is running").wait_for()
    errors = tab.devtools().send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    manifest = tab.devtools().send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], tab.url)
    # The headless shell installs nothing, and so finds no fault.
    declared = json.loads(manifest["data"])
    icon = tab.page.request.get(urljoin(manifest["url"], declared["icons"][0]["src"]))
    assert (declared["display"], Image.open(io.BytesIO(icon.body())).width) == ("standalone", 512)
