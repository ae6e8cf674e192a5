"""The main job, from the first start to a clean terminal."""

import signal

from tuios_py.e2e.cases._steps import (
    assert_restored,
    capture,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    wait_until_gone,
    windows,
)


def work_leave_and_come_back(box):
    for program in ("vim", "htop"):
        box.require(program)
    box.write("large.txt", "".join(f"line {n} of a large file\n" for n in range(200_000)))
    first = start(box, size=(120, 36))

    enter(first, "vim -u DEFAULTS -i NONE note.txt")
    first.wait_for_text('"note.txt" [New]')
    first.type("i你好，世界 日本語")
    first.wait_for(lambda t: "你好，世界 日本語" in t.text and "-- INSERT --" in t.text)
    # Only the cursor shows where vim is: a repaint blanks its mode for a moment, and it skips
    # the ruler when the reply to one of its queries comes right behind typed text.
    wait_for_cursor(first, 18, 1)
    first.press("Esc")
    wait_for_cursor(first, 16, 1)
    enter(first, ":w")
    first.wait_for_text("written")
    assert (box.cwd / "note.txt").read_text() == "你好，世界 日本語\n"

    split(first, "|")
    enter(first, "htop")
    first.wait_for_text("F1Help")
    split(first, "-")
    enter(first, "cat large.txt")
    first.wait_for_text("line 199999 of a large file")

    first.resize(100, 30)
    first.wait_for(lambda t: t.line(0).endswith("╮") and t.cell(99, 0).text == "╮")
    first.wait_for(lambda t: "F1Help" in t.line(13))
    wait_for_cursor(first, 53, 27)

    def all_but_htop(client):
        return [client.row(y)[: 50 if y < 15 else 100] for y in range(30)]

    first.wait_for(lambda t: all(f" {name} " in t.text for name in ("vim", "htop", "bash")))
    # The ruler ends at the new edge only once vim has redrawn; until then its old screen shows.
    first.wait_for(lambda t: t.line(26).startswith("│~") and "All ││" in t.line(27))
    before = all_but_htop(first)
    assert first.line(1).startswith("│你好，世界 日本語")
    leader(first, "d")
    assert first.wait_for_exit().code == 0
    assert first.text == "[detached from session-0]"
    assert_restored(first)

    second = box.client("attach", size=(100, 30))
    second.wait_for(lambda t: all_but_htop(t) == before and "F1Help" in t.text)
    second.signal(signal.SIGKILL)
    second.wait_for_exit()

    third = box.client("attach", size=(100, 30))
    third.wait_for(lambda t: all_but_htop(t) == before and "F1Help" in t.text)
    assert "line 190100 of a large file" in capture(box, source="recent")
    enter(third, "exit")
    wait_until_gone(third, "large file")
    third.type("q")
    wait_until_gone(third, "F1Help")
    enter(third, "exit")
    box.wait_until(lambda: len(windows(box)) == 1)
    enter(third, ":q")
    third.wait_for_text("$ vim")
    enter(third, "exit")
    assert third.wait_for_exit().code == 0
    assert third.text == "[session session-0 ended]"
    assert_restored(third)


def first_screen(box):
    client = start(box)
    wait_for_cursor(client, 3, 1)
    assert client.line(0).startswith("╭──") and client.line(0).endswith("─╮")
    assert client.lines[2:22] == ["│" + " " * 78 + "│"] * 20
    client.wait_for_regex(r"(?m)^╰─ bash \S*/work ─+╯$")
    assert client.line(23).startswith(" TERMINAL  session-0 ")
    assert client.line(23).endswith("Ctrl+B ? help")
    enter(client, "echo $TERM $COLORTERM $TERM_PROGRAM $TUIOS_SESSION $(stty size)")
    client.wait_for_text("xterm-256color truecolor TUIOS session-0 21 78")


def typing_ahead_reaches_the_shell(box):
    client = box.client()
    client.type("echo early-$((6 * 7))\r")
    client.wait_for_text("early-42")


def splits_take_the_focus_and_the_folder(box):
    (box.cwd / "a b").mkdir()
    client = start(box)
    enter(client, "cd 'a b'; echo moved-$?")
    client.wait_for_text("moved-0")
    # In one write: what follows the split must reach the new pane.
    client.send("\x02|echo ${PWD##*/}-right\r")
    client.wait_for(lambda t: t.find("a b-right") and t.find("a b-right")[0] == 41)
    client.send("\x02-echo ${PWD##*/}-below\r")
    x, y = client.wait_for(lambda t: t.find("a b-below"))
    assert x == 41 and y > 12


def keys_and_clicks_move_the_focus(box):
    client = start(box)
    split(client, "|")
    split(client, "-")
    left, upper, lower = (3, 1), (43, 1), (43, 13)
    wait_for_cursor(client, *lower)
    for keys, cell in [
        (["Alt+Up"], upper),
        (["Alt+Left"], left),
        (["Alt+Right"], upper),
        (["Alt+Down"], lower),
        (["Ctrl+b", "n"], left),
        (["Ctrl+b", "n"], upper),
        (["Ctrl+b", "p"], left),
    ]:
        client.press(*keys)
        wait_for_cursor(client, *cell)
    client.click(60, 18)
    wait_for_cursor(client, *lower)
    assert client.cell(40, 18).style.fg != client.cell(0, 18).style.fg


def new_zoom_and_close(box):
    client = start(box)
    split(client, "c")
    leader(client, "z")
    client.wait_for(lambda t: "ZOOM" in t.line(23) and t.text.count("$ ") == 1)
    enter(client, "stty size")
    client.wait_for_text("21 78")
    leader(client, "z")
    client.wait_for(lambda t: t.line(0).count("╭") == 2)
    leader(client, "x")
    client.wait_for(lambda t: t.line(0).count("╭") == 1 and "21 78" not in t.text)
    leader(client, "x")
    client.wait_for_text("End this session?")
    client.press("y")
    assert client.wait_for_exit().code == 0


def the_wheel_scrolls_history(box):
    client = start(box)
    enter(client, "seq 100; read -s; seq 200 300")
    client.wait_for(lambda t: t.line(20).startswith("│100 "))
    for _ in range(2):
        client.mouse("Press", "WheelUp", 10, 10)
    client.wait_for(lambda t: t.line(1).startswith("│75 ") and not t.cursor.visible)
    client.mouse("Press", "WheelDown", 10, 10)
    client.wait_for(lambda t: t.line(1).startswith("│78 "))
    assert " 3/81 " in client.line(22)
    client.press("Enter")
    client.wait_for(lambda t: t.line(20).startswith("│300 ") and t.cursor.visible)


def less_and_nested_tmux(box):
    box.require("less")
    tmux = box.require("tmux")
    box.write("long.txt", "".join(f"row {n}\n" for n in range(1, 500)))
    client = start(box)
    enter(client, f"{tmux} -S {box.root}/tmux -f /dev/null new 'less long.txt'")
    client.wait_for(lambda t: t.line(1).startswith("│row 1 ") and "[0]" in t.line(21))
    client.press("PageDown")
    client.wait_for(lambda t: t.line(1).startswith("│row 20 "))
    client.press("Ctrl+b", "Ctrl+b", "%")
    client.wait_for(lambda t: t.cell(40, 10).text == "│" and t.cell(41, 1).text == "$")
    enter(client, f"{tmux} kill-server")
    client.wait_for_text("[server exited]")
