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
    styles = {cell.style for row in client.screen().cells for cell in row}
    assert {color for style in styles for color in style[:2]} <= {None, *range(8)}
    assert client.cell(*chosen).style.bg not in (None, 0)
    assert client.cell(5, 1).style.bg is None
    client.press("Esc")
    wait_until_gone(client, "Split")
    leader(client, "d")
    client.wait_for_exit()
    assert set(client.output.decode()) <= set(bytes(range(256)).decode("cp437"))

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


def _in_a_layer(box, argv):
    """Colours, underlines and a border, through a program that is a terminal itself."""
    client = box.spawn(argv, env={"COLORTERM": "truecolor"})
    client.wait_for_text("│$ ")
    enter(
        client, r"clear; printf '\033[31;4:3;58:5:46mcurly\033[0;38;2;255;135;0m rgb\033[m स्थिति\n'"
    )
    x, y = client.wait_for(lambda t: t.find("│curly rgb"))
    client.wait_for(lambda t: "स्थिति" in t.line(y).replace(" ", "") and t.line(y).endswith("│"))
    curly = client.cell(x + 1, y).style
    assert (curly.fg, curly.underline, curly.blink, curly.italic) == (1, 1, False, False), curly
    assert client.cell(x + 7, y).style.fg in (208, (255, 135, 0))
    # GNU screen gives a cell to any mark that is newer than its tables, such as U+103A.
    words = box.write("words", "বাংলা မြန်မာ end\nnext\n")
    enter(client, f"cat {words}")
    _, y = client.wait_for(lambda t: t.find("│next"))
    client.wait_for(lambda t: t.line(y - 1).replace(" ", "") == "│বাংলাမြန်မာend│")
    split(client)
    leader(client, "d")
    client.wait_for_exit()


def under_gnu_screen(box):
    screen = [
        "env",
        f"SCREENDIR={box.root / 'run'}",
        box.require("screen"),
        "-U",
        "-c",
        "/dev/null",
    ]
    _in_a_layer(box, [*screen, "-T", "screen-256color", "tuios"])


def under_mosh(box):
    _in_a_layer(box, [box.require("mosh"), "--local", "--predict=never", "127.0.0.1", "tuios"])


def mode_2027_is_set_and_put_back(box):
    client = box.spawn(["sh", "-c", r"printf '\033[?2027l'; exec tuios"])
    client.wait_for_text("│$ ")
    assert client.mode(2027)
    leader(client, "d")
    client.wait_for_exit()
    assert not client.mode(2027)
