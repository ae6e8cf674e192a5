"""A viewer watches, scrolls and detaches. Each side is tried alone, since either must hold."""

import json
import string

import pytest
from tuios_py.e2e.cases._steps import Recorder, configure, enter, start

from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.line import parse
from tuios_py.commands.verbs import declared
from tuios_py.commands.verbs.clients import DetachClient, SwitchSession
from tuios_py.commands.verbs.copying import Scroll
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.input import Key, Paste
from tuios_py.protocol import messages
from tuios_py.protocol.attach import Bridge, Viewport
from tuios_py.protocol.frames import Frame, Goodbye, Notice


@pytest.fixture
def pane(box):
    """The one pane of the session `demo`. It has a history, and records its input."""
    box.run("new", "-d", "secret")
    owner = start(box, "new", "demo")
    enter(owner, "seq 100")
    return Recorder(box, owner)


def share_demo(machine, key):
    viewers = machine.box.write("viewers", key)
    return machine.serve("--read-only-keys", str(viewers), "--share", "demo")


def all_that_is_known(box):
    windows = box.call("list-windows", session="demo")["windows"]
    return (
        [(row["name"], row["width"]) for row in box.call("list-sessions")["sessions"]],
        [[row[key] for key in ("window_id", "x", "width", "height")] for row in windows],
        box.call("session-info", session="demo"),
        {path: path.read_bytes() for path in (box.root / "config").rglob("*") if path.is_file()},
    )


def assert_nothing_was_typed(box, pane):
    box.call("send-text", session="demo", text="!")
    pane.expect(b"!")


def all_actions_but_detach():
    lines = (each.in_tape or each.lines[0] for each in ACTIONS.values() if each.name != "detach")
    return [parse(line).build({"session": "demo"}) for line in lines]


def test_the_daemon_refuses_all_else(box, pane, peer):
    before = all_that_is_known(box)
    viewer = peer()
    viewer.ask(Bridge(origin=Origin(b"", []), read_only=True).to_line())
    for verb in {"bridge", *(each.verb for each in declared())} - {"hello", "attach"}:
        assert b"is read-only" in viewer.ask(json.dumps({"verb": verb}).encode() + b"\n"), verb
    for name in ("", "secre", "new"):
        refusal = viewer.attach(name, how="create")
        assert b"session_not_found" in refusal
        assert b"secret" not in refusal
    assert b'"read_only":true' in viewer.attach("demo", read_only=False)

    window, owner = before[1][0][0], box.call("list-clients")["clients"][0]["client_id"]
    viewer.send(
        Key(ord("x"), text="x"),
        Paste(b"x"),
        messages.Resized(Viewport(30, 10)),
        messages.Run(SwitchSession(name="secret").to_line()),
        messages.Call(1, b'{"verb":"kill-session","params":{"session":"secret"}}\n'),
        *(messages.Run(verb.to_line()) for verb in all_actions_but_detach()),
        messages.Run(DetachClient(all_other=True).to_line()),
        messages.Run(DetachClient(client=owner).to_line()),
        messages.Run(Scroll(session="secret", direction="up").to_line()),
        messages.Run(Scroll(window=window, to=1.0).to_line()),
        messages.Shown(),
    )
    for frame in viewer:
        if isinstance(frame, Notice):
            assert "is read-only" in frame.text
            continue
        assert isinstance(frame, Frame)
        assert frame.scene is None or frame.scene.session == "demo"
        if any(update.status.scrollback for update in frame.panes):
            break
    assert all_that_is_known(box) == before
    assert_nothing_was_typed(box, pane)
    viewer.send(messages.Run(DetachClient().to_line()))
    assert list(viewer)[-1] == Goodbye("[detached from demo]")


@pytest.mark.parametrize("way", ["ssh", "attach"])
def test_the_frontend_offers_nothing_else(box, machine, laptop, pane, way):
    for each in (box, laptop.box):
        configure(each, f'[clipboard]\ncommand = "touch {box.cwd}/copied"\n')
    # The key is the owner's too, and the lesser right wins.
    port = share_demo(machine, laptop.public_key)
    big = {"size": (120, 40)}
    viewer = (
        laptop.ssh(port, user="demo", **big) if way == "ssh" else laptop.attach(port, "demo", **big)
    )
    viewer.wait_for_text("VIEWER")
    viewer.wait_for_text("[input]")
    before, desk = all_that_is_known(box), viewer.lines[:22]
    drawn = len(viewer.output)

    for key in set(string.printable[:95]) - {"d", "q"}:
        viewer.press("Ctrl+b")
        viewer.type(key * 2)
        viewer.press(f"Alt+{key}" if key.isalnum() else "Enter")
    viewer.press("Ctrl+p", "Ctrl+Space")
    viewer.paste("pasted")
    viewer.drag((1, 1), (7, 1))
    for x, y in ((3, 3), (76, 0), (3, 39), (117, 39)):
        viewer.click(x, y, "Right")
        viewer.click(x, y)
    viewer.press("Home")
    viewer.wait_for_text("│$ seq 100")
    viewer.press("End")
    viewer.wait_for(lambda t: t.lines[:22] == desk and not any(t.lines[23:39]))

    assert b"\x1b]52" not in viewer.output[drawn:]
    assert not (box.cwd / "copied").exists()
    assert all_that_is_known(box) == before
    assert_nothing_was_typed(box, pane)
    viewer.press("Ctrl+b", "d")
    assert viewer.wait_for_exit().code == 0


def test_a_viewer_starts_nothing_and_learns_no_names(box, machine):
    port = share_demo(machine, machine.make_key("viewer"))

    def refusal(*command, user=""):
        client = machine.ssh(port, *command, user=user, key="viewer", size=(200, 5))
        assert client.wait_for_exit().code != 0
        return client.text

    assert "No tuios daemon" in refusal(user="demo")
    assert box.daemon_pid is None
    box.run("new", "-d", "secret")
    assert "must name its session" in refusal()
    assert "tuios: No session named 'secre'. Ask its owner" in refusal(user="secre")


def test_after_a_restart_a_viewer_is_back_and_still_a_viewer(box, machine, laptop, pane):
    port = share_demo(machine, laptop.public_key)
    viewers = [laptop.ssh(port, user="demo"), laptop.attach(port, "demo")]
    for viewer in viewers:
        viewer.wait_for_text("VIEWER")
    box.run("restart-server")
    for viewer in viewers:
        viewer.wait_for_text("Reconnected")
        enter(viewer, "x")
        viewer.wait_for_text("Read-only")
    assert_nothing_was_typed(box, pane)
