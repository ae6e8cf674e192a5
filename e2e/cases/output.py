"""What a pane draws reaches the host as it was drawn, and never as raw bytes."""

import base64
import termios
from pathlib import Path

import psutil
from tuios_py.e2e.cases._steps import (
    Recorder,
    capture,
    configure,
    emit,
    enter,
    split,
    start,
    wait_for_cursor,
)


def colours_underlines_and_links_are_kept(box):
    client = start(box)
    link = "\x1b]8;;https://example.com/a\x1b\\E\x1b]8;;\x1b\\"
    emit(box, client, f"\x1b[31mA\x1b[39mB\x1b[38;2;1;2;3mC\x1b[4:3mD\x1b[m{link}F")
    client.wait_for_text("ABCDEF")
    a, b, c, d, e, f = client.row(1)[1:7]
    assert (a.style.fg, b.style.fg, b.style.bg, c.style.fg) == (1, None, None, (1, 2, 3))
    assert d.style.underline == 3
    assert (e.link, f.link) == ("https://example.com/a", None)


def colours_are_reduced_for_the_client_that_needs_it(box):
    full = start(box)
    console = start(box, "attach", env={"TERM": "linux"})
    emit(box, full, "\x1b[38;2;250;5;5mred\x1b[m.")
    for client in (full, console):
        client.wait_for_text("│red.")
    assert full.cell(1, 1).style.fg == (250, 5, 5)
    assert console.cell(1, 1).style.fg in (1, 9)


def queries_are_answered_once_whoever_is_attached(box):
    box.run("new", "-d")
    box.write("ask", "\x1b[H\x1b]11;?\a\x1b[6n\x1b[?2026$p\x1b[c")
    loop = "while [ -e go ] && rm go && cat ask; sleep 0.05; do :; done"
    box.call("send-text", text=f"stty raw -echo; ({loop}) & exec cat >got\n")
    got = box.cwd / "got"
    for clients, background in enumerate([b"0000/0000/0000", b"1010/1010/1010", b"1010/1010/1010"]):
        if clients:
            box.client("attach").wait_for_text("TERMINAL")
        box.write("go", "")
        box.wait_until(lambda n=clients: got.exists() and got.read_bytes().count(b"c") > n)
        answers = got.read_bytes().split(b"c")[clients:]
        assert len(answers) == 2
        assert answers[0].startswith(b"\x1b]11;rgb:%s\a\x1b[1;1R\x1b[?2026;2$y\x1b[?" % background)


def a_new_colour_scheme_reaches_the_pane(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[?2031h")
    asked = client.output.count(b"\x1b]11;?")
    with client.paused():
        client.send(b"\x1b[?997;2n\x1b]11;rgb:ffff/ffff/ffff\x1b\\")
        pane.expect(b"\x1b[?997;2n")
    client.wait_for(lambda t: t.output.count(b"\x1b]11;?") == asked + 1)
    # The harness answers that it is dark after all.
    pane.expect(b"\x1b[?997;1n")


def the_cursor_is_the_real_one(box):
    client = start(box)
    emit(box, client, "\x1b[3;5H\x1b[6 q", "read -n1; printf '\\033[?25l'; cat")
    wait_for_cursor(client, 5, 3)
    client.wait_for(lambda t: t.cursor.shape == 6)
    client.type("x")
    client.wait_for(lambda t: not t.cursor.visible)


def doubtful_clusters_leave_the_row_in_place(box):
    # pyte measures both clusters otherwise than we do.
    client = start(box, emulator="pyte")
    emit(box, client, "a\u26a0\ufe0fb\U0001f468\u200d\U0001f469\u200d\U0001f467c end")
    client.wait_for_text("end")
    assert [client.cell(x, 1).text for x in (1, 4, 7, 9, 79)] == ["a", "b", "c", "e", "│"]


def _set_size(client, cols, rows):
    """No screen has 0x0 cells, but a tty can say so."""
    if cols:
        client.resize(cols, rows)
    else:
        with Path(psutil.Process(client.pid).terminal()).open("rb") as tty:
            termios.tcsetwinsize(tty, (rows, cols))


def the_layout_survives_a_tiny_host(box):
    client = start(box)
    split(client)
    emit(box, client, "界" * 30 + "kept")
    client.wait_for(lambda t: "kept" in t.text and " cat " in t.line(22))
    before = client.screen()
    for size in ((1, 1), (0, 0), (3, 2)):
        _set_size(client, *size)
        box.wait_until(lambda s=size: box.call("list-sessions")["sessions"][0]["width"] == s[0])
    client.resize(80, 24)
    client.wait_for(lambda t: t.screen() == before)


def a_synchronised_frame_shows_whole_or_times_out(box):
    client = start(box)
    box.write("end", "new\x1b[?2026l")
    box.write("open", "\x1b[?2026h\x1b[H\x1b[2J")
    script = "read -n1; cat open; sleep 0.1; cat end; read -n1; cat open; printf stuck; cat"
    emit(box, client, "old text", script)
    client.wait_for_text("│old text")
    seen = len(client.output)
    client.type("x")
    client.wait_for_text("│new ")
    # Had the blank been painted, the old text would have been erased before the new came.
    painted = client.output[seen:]
    assert not any(blank in painted[: painted.index(b"new")] for blank in (b"X", b"K", b"    "))
    client.type("x")
    client.wait_for_text("│stuck")


def resizing_rewraps_without_loss(box):
    client = start(box)
    enter(client, "for n in $(seq 3000); do printf '%04d%096d\\n' $n 0; done; echo done-$?")
    client.wait_for_text("done-0")
    wait_for_cursor(client, 3, 21)
    before = capture(box, source="recent")
    for width in (30, 80) * 10:
        client.resize(width, 24)
        client.wait_for(lambda t, w=width: t.cell(w - 1, 0).text == "╮" and "TERM" in t.line(23))
    box.wait_until(lambda: capture(box, source="recent") == before, "the same lines")


def clipboard_writes_pass_and_queries_do_not(box):
    configure(box, '[clipboard]\ncommand = "none"\n')
    client = start(box)
    data = base64.b64encode(b"copied")
    pane = Recorder(box, client, f"\x1b]52;c;{data.decode()}\a\x1b]52;c;?\a\x1b[21t\x1b[5n")
    pane.expect(b"\x1b]52;c;\a\x1b[0n")
    client.wait_for(lambda t: b"\x1b]52;c;" + data in t.output)
    assert b"52;c;?" not in client.output


def titles_stay_text(box):
    client = start(box)
    emit(box, client, "\x1b]2;[bold red]{index}[/]\u009b31m\a")
    client.wait_for(lambda t: "[bold red]{index}[/]" in t.line(22))
    assert "\u009b".encode() not in client.output
    assert client.line(22).endswith("╯")
