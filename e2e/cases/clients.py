"""Several terminals on one session: their views, their sizes, and narrow ones."""

import os
import subprocess

from tuios_py.e2e.cases._frames import frames, mark, wait_for_frames
from tuios_py.e2e.cases._steps import (
    Recorder,
    configure,
    emit,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    wait_until_gone,
    windows,
)
from tuios_py.e2e.cases.ssh import _machine
from tuios_py.e2e.relay import Relay

HALVES = [(0, 0, 40, 23), (40, 0, 40, 23)]
WHOLE = (0, 0, 80, 23)


def _two_windows(box, **options):
    """A client on `right`, which lies beside `left`."""
    client = start(box, **options)
    mark(client, "left")
    split(client)
    mark(client, "right")
    return client


def _attach(box, *flags, **options):
    client = box.client("attach", *flags, **options)
    client.wait_for_text("│")
    return client


def _tty(box, pid):
    # psutil lists the terminals only once, and so misses any that is opened later.
    command = [box.require("ps"), "-o", "tty=", "-p", str(pid)]
    return "/dev/" + subprocess.check_output(command, text=True).strip()


def _go_to_a_new_workspace(client, word):
    client.press("Alt+2")
    wait_until_gone(client, "│")
    leader(client, "c")
    client.wait_for_text("│$ ")
    mark(client, word)


def _wait_for_sizes(box, *expected):
    """The columns and rows that the kernel tells each pane's program."""

    def sizes():
        found = []
        for row in windows(box):
            with open(_tty(box, row["pid"]), "rb", opener=_no_control) as tty:
                found.append(tuple(os.get_terminal_size(tty.fileno())))
        return found

    box.wait_until(lambda: sizes() == [*expected], f"panes of {expected}")


def _no_control(path, flags):
    return os.open(path, flags | os.O_NOCTTY)


def each_has_its_own_focus_zoom_and_workspace(box):
    first = _two_windows(box)
    second = _attach(box)
    second.press("Alt+Left")
    wait_for_cursor(second, 3, 2)
    second.type("by-second")
    first.type("by-first")
    for client in (first, second):
        client.wait_for_regex(r"│\$ by-second +││\$ by-first ")
    wait_for_cursor(first, 51, 2)
    wait_for_cursor(second, 12, 2)

    leader(second, "z")
    wait_for_frames(second, WHOLE)
    first.type("!")
    first.wait_for_text("by-first!")
    assert frames(first) == HALVES
    assert "ZOOM" in second.line(23) and "ZOOM" not in first.line(23)

    _go_to_a_new_workspace(first, "elsewhere")
    second.type("?")
    second.wait_for_text("by-second?")
    assert frames(second) == [WHOLE] and "elsewhere" not in second.text
    first.press("Alt+1")
    wait_for_frames(first, *HALVES)
    wait_for_cursor(first, 52, 2)


def copy_mode_takes_the_keys_of_one_client_only(box):
    reader, writer = start(box), _attach(box)
    leader(reader, "[")
    reader.wait_for_text("COPY")
    writer.type("kept")
    writer.wait_for_text("│$ kept")
    reader.type("0")
    wait_for_cursor(reader, 1, 1)
    wait_for_cursor(writer, 7, 1)
    assert "COPY" not in writer.text and "kept0" not in writer.text
    active = [row["tty"] for row in box.call("list-clients")["clients"] if row["active"]]
    assert active == [_tty(box, reader.pid)]


def followers_and_viewers_mirror_the_client_used_last(box):
    first = _two_windows(box)
    second = _attach(box)
    follower, viewer = mirrors = _attach(box, "--follow"), _attach(box, "--read-only")
    _go_to_a_new_workspace(second, "elsewhere")
    for mirror in mirrors:
        mirror.wait_for_text("│elsewhere")
    leader(first, "z")
    for mirror in mirrors:
        mirror.wait_for(lambda t: "│right" in t.text and frames(t) == [WHOLE])

    leader(follower, "z")
    follower.press("Alt+Left")
    follower.type("paired")
    for client in (first, follower, viewer):
        client.wait_for_regex(r"│\$ paired +││\$ ")
    wait_for_cursor(first, 9, 2)
    assert "│elsewhere" in second.text
    listing = box.run("list-clients").stdout
    assert "follows" in listing and "viewer" in listing


def scripts_act_on_the_client_used_last_or_the_one_named(box):
    first = _two_windows(box)
    second = _attach(box)
    box.run("select-workspace", "3")
    wait_until_gone(second, "│")
    box.run("focus-window", "--client", _tty(box, first.pid), "--direction", "left")
    wait_for_cursor(first, 3, 2)
    rows = {row["tty"]: row for row in box.call("list-clients")["clients"]}
    seen = [
        (rows[_tty(box, c.pid)]["workspace"], rows[_tty(box, c.pid)]["active"])
        for c in (first, second)
    ]
    assert seen == [(1, False), (3, True)]

    first.type("a")
    first.wait_for_text("│$ a")
    box.run("send-text", "b")
    first.wait_for_text("│$ ab")
    box.run("select-workspace", "1", "--client", rows[_tty(box, second.pid)]["client_id"])
    wait_for_cursor(second, 43, 2)
    refusal = box.run("select-workspace", "1", "--client", "nobody", code=1).stderr
    assert "No client matches 'nobody'" in refusal and "list-clients" in refusal


def attaching_can_detach_the_others(box):
    first = _two_windows(box)
    follower = _attach(box, "--follow")
    last = _attach(box, "-d", size=(100, 30))
    for client in (first, follower):
        assert client.wait_for_exit().code == 0
        assert "by another client" in client.text
    wait_for_frames(last, (0, 0, 50, 29), (50, 0, 50, 29))
    wait_for_cursor(last, 53, 2)


def views_outlast_a_restart_and_a_crash(box):
    first = _two_windows(box)
    second, third = _attach(box), _attach(box, size=(100, 30))
    _go_to_a_new_workspace(third, "elsewhere")
    second.press("Alt+Left")
    leader(second, "z")
    wait_for_frames(second, WHOLE)
    for count, interrupt in enumerate([lambda: box.run("restart-server"), box.crash_daemon], 1):
        interrupt()
        for client, letter in ((first, "a"), (third, "c"), (second, "b")):
            client.type(letter)
            client.wait_for_text(f"│$ {letter * count} ")
        _wait_for_sizes(box, (78, 21), (38, 21), (98, 27))
        for client in (first, second, third):
            if at := client.find("Reconnected"):
                client.click(*at)
        wait_for_frames(first, *HALVES)
        wait_for_cursor(first, 43 + count, 2)
        second.wait_for(lambda t: frames(t) == [WHOLE] and "│left" in t.text)
        assert "│elsewhere" in third.text
        for letter in "abc":  # a crash may cost the last two seconds of a screen
            box.wait_until_saved(f"$ {letter * count}")


def a_view_outlasts_a_cut_link(box):
    local, machine = _two_windows(box), _machine(box)
    with Relay(machine.serve()) as relay:
        remote = machine.attach(relay.port, box.call("session-info")["session_name"])
        remote.wait_for_text("│right")
        remote.press("Alt+Left")
        leader(remote, "z")
        wait_for_frames(remote, WHOLE)
        relay.cut()
        remote.wait_for_text("Reconnecting")
        _go_to_a_new_workspace(local, "elsewhere")
        relay.is_up = True
        remote.wait_for_text("Reconnected")
        remote.type("back")
        remote.wait_for_text("│$ back")
        assert "│left" in remote.text and "ZOOM" in remote.line(23)
        assert "│elsewhere" in local.text and "back" not in local.text


def the_saved_session_keeps_the_view_used_last(box):
    first = _two_windows(box)
    second = _attach(box)
    _go_to_a_new_workspace(second, "elsewhere")
    first.press("Alt+Left")
    leader(first, "z")
    wait_for_frames(first, WHOLE)
    # A question about another client's view does not make that the last one.
    box.run("list-windows", "--client", _tty(box, second.pid))
    box.run("kill-server")
    restored = _attach(box)
    restored.wait_for(lambda t: "│left" in t.text and frames(t) == [WHOLE])


def a_workspace_has_the_size_of_the_client_that_used_it_last(box):
    large = start(box, size=(100, 30))
    small = _attach(box, size=(64, 16))
    wait_for_frames(large, (0, 0, 64, 15))
    _go_to_a_new_workspace(small, "elsewhere")
    wait_for_frames(large, (0, 0, 100, 29))
    enter(large, "stty size")
    large.wait_for_text("│27 98")
    _wait_for_sizes(box, (98, 27), (62, 13))
    assert frames(small) == [(0, 0, 64, 15)] and "CROPPED" not in small.text


def a_smaller_client_follows_the_cursor_and_says_that_it_is_cropped(box):
    small = _two_windows(box, size=(64, 16))
    large = _attach(box, size=(160, 40))
    emit(box, large, "\x1b[1;1Hnorth-west\x1b[37;68Hsouth-east", "exec cat")
    small.wait_for(lambda t: "south-east" in t.text and "CROPPED" in t.line(15))
    x, y = small.find("south-east")
    wait_for_cursor(small, x + 10, y)
    assert "north-west" not in small.text and "CROPPED" not in large.text
    south = small.line(15)

    large.send("\x1b[H")
    small.wait_for_text("north-west")
    wait_for_cursor(small, *small.find("north-west"))
    assert small.line(15) != south, "the arrows say which sides are out of sight"
    small.type("x")
    wait_for_frames(small, (0, 0, 32, 15), (32, 0, 32, 15))
    wait_until_gone(small, "CROPPED")


def the_mouse_of_a_cropped_client_lands_where_it_points(box):
    small = _two_windows(box, size=(64, 16))
    large = _attach(box, size=(160, 40))
    pane = Recorder(box, large, "\x1b[?1002;1006h\x1b[30;60H")
    small.wait_for(lambda t: "[input]" in t.text and "CROPPED" in t.text)
    x, y = small.find("[input]")
    small.mouse("Press", "Left", x, y)
    pane.expect(b"\x1b[<0;60;30M")
    small.mouse("Drag", "Left", x + 2, y - 1)
    pane.expect(b"\x1b[<32;62;29M")
    assert small.find("[input]") == (x, y), "nothing moves under the pointer"
    small.mouse("Release", "Left", x + 2, y - 1)
    pane.expect(b"\x1b[<0;62;29m")
    wait_for_frames(small, (0, 0, 32, 15), (32, 0, 32, 15))


def a_button_that_stays_down_does_not_keep_the_size_from_others(box):
    large, small = start(box, size=(100, 30)), _attach(box, size=(64, 16))
    wait_for_frames(large, (0, 0, 64, 15))
    third = _attach(box)
    wait_for_frames(large, WHOLE)
    large.mouse("Press", "Left", 5, 5)
    box.wait_until(lambda: box.call("list-clients")["clients"][-1]["tty"] == _tty(box, large.pid))
    assert frames(third) == [WHOLE]
    small.type("x")
    wait_for_frames(small, (0, 0, 64, 15))


def a_narrow_client_shows_one_window_and_a_strip(box):
    desktop = _two_windows(box)
    for index, name in enumerate(["one", "two"]):
        box.call("set-window", window=str(index), name=name)
    phone = _attach(box, size=(59, 20))
    wait_for_frames(phone, (0, 1, 59, 18))
    assert phone.line(0).split() == ["1:one", "2:two"]
    assert "│right" in phone.text and "left" not in phone.text
    _wait_for_sizes(box, (38, 21), (57, 16))

    phone.click(*phone.find("1:one"))
    phone.wait_for_text("│left")
    _wait_for_sizes(box, (57, 16), (38, 21))
    assert frames(desktop) == HALVES
    desktop.type("x")
    _wait_for_sizes(box, (38, 21), (38, 21))
    phone.type("y")
    _wait_for_sizes(box, (57, 16), (38, 21))
    desktop.wait_for_regex(r"│\$ y +││\$ x ")

    phone.mouse("Press", "WheelDown", 30, 0)
    phone.wait_for_text("│right")
    phone.resize(60, 20)
    wait_for_frames(phone, (0, 0, 30, 19), (30, 0, 30, 19))
    phone.resize(40, 20)
    _wait_for_sizes(box, (38, 21), (38, 16))
    leader(phone, "d")
    _wait_for_sizes(box, (38, 21), (38, 21))


def a_narrow_client_that_is_not_in_use_crops_the_pane(box):
    configure(box, '[appearance]\ndockbar_position = "hidden"\n')
    phone = start(box, size=(40, 12))
    desktop = _attach(box)
    pane = Recorder(box, desktop, "\x1b[?1002;1006h\x1b[20;60H")
    phone.wait_for(lambda t: "[input]" in t.text and "CROPPED" in t.line(0))
    x, y = phone.find("[input]")
    wait_for_cursor(phone, x + 7, y)
    phone.click(x, y)
    pane.expect(b"\x1b[<0;60;20M\x1b[<0;60;20m")
    _wait_for_sizes(box, (38, 10))
    wait_until_gone(phone, "CROPPED")


def the_strip_reaches_windows_that_do_not_fit_on_it(box):
    box.run("new", "-d")
    phone = _attach(box, size=(24, 12))
    for number in range(2, 7):
        box.call("new-window", command=["sh", "-c", f"echo pane-{number}; exec cat"])
    phone.wait_for_text("pane-6")
    assert "1:" not in phone.line(0)
    while "1:" not in (strip := phone.line(0)):
        phone.click(1, 0)
        phone.wait_for(lambda t, old=strip: t.line(0) != old)
    phone.click(*phone.find("1:"))
    phone.wait_for_text("│$ ")
