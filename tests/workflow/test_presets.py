"""The keys of other multiplexers, and the lock, on a real screen."""

from tuios_py.e2e.cases._frames import wait_for_frames
from tuios_py.e2e.cases._steps import Recorder, configure, enter, leader, start


def wait_for_place(box, workspace, window):
    def is_there():
        listing = box.call("list-windows")
        return (listing["current_workspace"], listing["focused_index"]) == (workspace, window)

    box.wait_until(is_there, f"window {window} on workspace {workspace}")


def test_tmux(box):
    configure(box, '[keybindings]\npreset = "tmux"\n[bind]\nf5 = "show-message mine"')
    client = start(box)
    for keys, place in [
        ("c", (2, 1)), ("c", (3, 2)), ("n", (1, 0)), ("p", (3, 2)), ("l", (1, 0)), ("2", (2, 1)),
        ("%", (2, 3)), (";", (2, 1)),
    ]:  # fmt: skip
        leader(client, keys)
        wait_for_place(box, *place)
    leader(client, "q")
    client.wait_for(lambda t: t.line(0)[40:43] == " 2 ")
    client.type("2")
    wait_for_place(box, 2, 3)
    leader(client, ",")
    enter(client, "docs")
    client.wait_for_text(" 1:work  2:docs  3:work ")
    leader(client, "&")
    client.wait_for_text("Close workspace 2?")
    client.type("y")
    client.wait_for_text(" 1:work  3:work ")
    leader(client, "c")
    wait_for_place(box, 2, 2)
    enter(client, "exit")
    wait_for_place(box, 1, 0)
    leader(client, "Ctrl+t", "c")
    wait_for_frames(client, (0, 0, 40, 23), (40, 0, 40, 23))
    pane = Recorder(box, client)
    keys = b"\x1b2\x1bn\x1b \x1b[1;3D\x1b[1;2A"
    client.send(keys)
    pane.expect(keys)
    client.press("F5")
    client.wait_for_text("mine")


def test_screen(box):
    configure(box, '[keybindings]\npreset = "screen"')
    client = start(box)
    pane = Recorder(box, client)
    client.press("Ctrl+a", "c")
    wait_for_place(box, 2, 1)
    client.press("Ctrl+a", "Ctrl+a", "Ctrl+a", "a", "Ctrl+b")
    pane.expect(b"\x01\x02")


def test_zellij_starts_locked_and_its_menus_stay_open_for_a_move(box):
    configure(box, '[keybindings]\npreset = "zellij"\n[bind]\nf5 = "show-message mine"')
    client = start(box)
    client.wait_for_text("LOCK")
    client.press("Ctrl+g", "p", "r", "Ctrl+g", "r", "h", "h")
    client.wait_for_text("UNLOCK")
    client.press("Esc")
    client.wait_for(lambda t: "UNLOCK" not in t.text)
    assert "does nothing" not in client.text
    assert [w["width"] for w in box.call("list-windows")["windows"]] != [40, 40]
    pane = Recorder(box, client)
    client.press("F5", "Alt+2", "Ctrl+g", "Ctrl+g")
    pane.expect(b"\x1b[15~\x1b2\x07")
    box.run("toggle-lock")
    client.wait_for_text("TERMINAL")
    client.press("F5")
    client.wait_for_text("mine")
