"""What a pane asks of the terminal beyond its cells, and what it learns of that terminal."""

import os
from urllib.parse import quote

from tuios_py.e2e.cases._steps import Recorder, configure, emit, enter, leader, split, start

from tuios_py.harness.emulators import CELL_HEIGHT, CELL_WIDTH


def _last(client, number):
    """The text of the last OSC with that number."""
    return client.output.rpartition(b"\x1b]%d;" % number)[2].partition(b"\x1b")[0].decode()


def _url(folder):
    return f"file://{os.uname().nodename}{quote(str(folder))}"


def the_focused_pane_gives_title_folder_and_cursor_colour(box):
    client = start(box)
    folder = box.cwd / "a b"
    folder.mkdir()
    split(client)
    enter(client, "cd 'a b'")
    emit(box, client, "\x1b]2;one\u009ctwo\a\x1b]12;#ff8000\a")
    client.wait_for(lambda t: t.title == "onetwo" and _last(t, 7) == _url(folder))
    assert _last(client, 12) == "#ff8000"

    seen = len(client.output)
    client.press("Alt+Left")
    client.wait_for(lambda t: t.title == "bash" and _last(t, 7) == _url(box.cwd))
    assert b"\x1b]112" in client.output[seen:]

    client.press("Alt+Right")
    client.wait_for(lambda t: t.title == "onetwo")
    seen = len(client.output)
    leader(client, "d")
    client.wait_for_exit()
    assert (client.title, _last(client, 7)) == ("", _url(box.cwd))
    assert b"\x1b]112" in client.output[seen:]


def options_leave_the_host_alone(box):
    configure(box, "[host]\ntitle = false\nfolder = false\ncursor_color = false\n")
    client = start(box)
    emit(box, client, "\x1b]12;#ff8000\a\x1b]2;named\a")
    client.wait_for_text("named")
    assert not any(b"\x1b]%d;" % number in client.output for number in (2, 7, 12))


def a_notice_in_parts_comes_from_a_pane_out_of_sight(box):
    client = start(box)
    parts = "\x1b]99;i=1:d=0;Bui\a\x1b]99;i=1:d=0;ld\a\x1b]99;i=1:p=body:e=1;b2sbWzMxbQ==\a"
    file = box.write("notice", parts)
    box.call("new-window", command=["sh", "-c", f"cat {file}; cat"], workspace=2, focus=False)
    client.wait_for(lambda t: _last(t, 9) == "tuios: Build: ok[31m")


def the_selection_is_not_the_clipboard(box):
    configure(box, '[clipboard]\ncommand = "tee -a copied"\n')
    client = start(box)
    pane = Recorder(box, client, "\x1b]52;c;a2VwdA==\a\x1b]52;p;b3RoZXI=\a")
    client.wait_for(lambda t: _last(t, 52) == "p;b3RoZXI=")
    leader(client, "]")
    pane.expect(b"kept")
    copied = box.cwd / "copied"
    assert box.wait_until(lambda: copied.exists() and copied.read_text()) == "kept"


def a_pane_knows_its_size_in_pixels(box):
    client = start(box)
    asking = "import fcntl, struct, termios as t; "
    asking += "print(struct.unpack('4H', fcntl.ioctl(0, t.TIOCGWINSZ, bytes(8))))"
    box.write("size.py", asking)
    width, height = 78 * CELL_WIDTH, 21 * CELL_HEIGHT
    enter(client, "python3 size.py")
    client.wait_for_text(f"(21, 78, {width}, {height})")
    pane = Recorder(box, client, "\x1b[14t\x1b[16t")
    pane.expect(b"\x1b[4;%d;%dt\x1b[6;%d;%dt" % (height, width, CELL_HEIGHT, CELL_WIDTH))
