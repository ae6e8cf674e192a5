"""Terminals that can do less than a modern one."""

from tuios_py.e2e.cases._steps import Recorder, enter, leader, split, start, wait_until_gone


def the_linux_console(box):
    client = start(box, "--theme", "nord", env={"TERM": "linux"})
    split(client)
    pane = Recorder(box, client)
    client.send("\x1b\t")  # its Shift+Tab
    pane.expect(b"\x1b[Z")
    leader(client, "P")
    client.type("split")
    chosen = client.wait_for(lambda t: t.find(">Split"))
    assert client.text.encode("cp437", "ignore").decode("cp437") == client.text
    styles = {cell.style for row in client.screen().cells for cell in row}
    assert {color for style in styles for color in style[:2]} <= {None, *range(8)}
    assert client.cell(*chosen).style.bg not in (None, 0)
    assert client.cell(5, 1).style.bg is None
    client.press("Esc")
    wait_until_gone(client, "Split")
    leader(client, "d")
    client.wait_for_exit()

    # It has no alternate screen to leave.
    box.write("shown", client.output.replace(b"\x1b[?1049", b"\x1b[?1004"))
    console = box.spawn(["sh", "-c", "stty raw -echo; cat shown"])
    console.wait_for_exit()
    assert console.text == "[detached from session-0]"


def no_colours_and_no_utf8(box):
    client = start(box, env={"TERM": "vt220"})
    assert client.text.isascii()
    assert [client.cell(x, 23).style.reverse for x in (3, 40)] == [True, False]
    assert start(box, "attach", env={"LC_ALL": "de_DE.ISO-8859-1"}).text.isascii()

    client = start(box, "new", env={"LANG": "C"})
    enter(client, "clear; mkdir 界 && cd 界 && echo in-$?")
    client.wait_for_text("│in-0")
    split(client)
    enter(client, "basename $PWD")
    client.wait_for_text("│界")
