"""What is typed, clicked and pasted at the host reaches the pane, in the pane's own protocol."""

import time

from tuios_py.e2e.cases._steps import (
    Recorder,
    emit,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    wait_for_prompts,
)


def legacy_keys_arrive_unchanged(box):
    client = start(box)
    pane = Recorder(box, client)
    for key in (
        b"\x1bb", b"\x1b.", b"\x1b\x7f", b"\x1b\r", b"\x1b[1;5D", b"\x1b[Z", b"\x08", b"\x00",
        b"\x03", b"\x10", b"\x11", b"\x16", b"\x1a", b"\x1c", b"\x7f", b"\t", b"\n", b"\x1b[15~",
        b"\x1bOP", b"\x1b", "é界👍🏽".encode(), b"\xff",
    ):  # fmt: skip
        client.send(key)
        pane.expect(key)


def escape_is_told_from_a_sequence(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[>1u")
    client.send(b"\x1b")
    pane.expect(b"\x1b[27u")
    client.send(b"j\x1b[A")
    pane.expect(b"j\x1b[A")


def shift_enter_in_the_protocol_of_the_pane(box):
    client = start(box)
    for name, setup, expected in [
        ("kitty", "\x1b[>1u", b"\x1b[13;2u"),
        ("xterm", "\x1b[>4;2m", b"\x1b[27;2;13~"),
        ("plain", "", b"\r"),
    ]:
        pane = Recorder(box, client, setup, name)
        for sent in (b"\x1b[13;2u", b"\x1b[27;2;13~"):
            client.send(sent)
            pane.expect(expected)
        split(client, "c")


def the_host_reports_as_much_as_the_pane_asks(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[>31u")
    client.wait_for(lambda t: t.kitty_flags == 31)
    client.send(b"\x1b[97;;97u\x1b[97;1:3u")
    pane.expect(b"\x1b[97;;97u\x1b[97;1:3u")
    # Neither the release of the leader nor a lone Shift gets in the way of a binding.
    client.send(b"\x1b[98;5u\x1b[98;5:3u\x1b[57441;2u\x1b[92:124;2;124u\x1b[92:124;2:3u")
    wait_for_cursor(client, 43, 1)
    client.wait_for(lambda t: t.kitty_flags == 5)
    client.press("Alt+Left")
    client.send(b"\x1b[122;;122u")
    pane.expect(b"\x1b[122;;122u")


def application_cursor_keys(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[?1h")
    client.send(b"\x1b[A")
    pane.expect(b"\x1bOA")


def the_leader_on_any_keyboard(box):
    client = start(box)
    pane = Recorder(box, client)
    for spelling in (b"\x02", b"\x1b[98;133u", b"\x1b[1080::98;5u", b"\x1b[27;5;98~"):
        client.send(spelling)
        client.wait_for_text("LEADER")
        client.send(spelling)
        pane.expect(b"\x02")
        client.wait_for_text("TERMINAL")


def an_old_mouse_report_and_a_stray_byte(box):
    client = start(box, size=(120, 24))
    pane = Recorder(box, client, "\x1b[?1000h\x1b[?1006h")
    client.send(b"\x1b[M\x20\x90\x25" + b"\xff" + b"a")
    pane.expect(b"\x1b[<0;111;4M\xffa")


def a_huge_paste_waits_for_a_pane_that_is_not_reading(box):
    client = start(box)
    text = b"0123456789\x02d\x02x\x1b[A" * 60_000
    emit(box, client, "\x1b[?2004h[deaf]", "until [ -e go ]; do sleep 0.1; done; exec cat >got")
    client.wait_for_text("[deaf]")
    client.paste(text)
    split(client)
    enter(client, "touch go; echo live-$?")
    client.wait_for_text("live-0")
    got, expected = box.cwd / "got", b"\x1b[200~" + text + b"\x1b[201~"
    box.wait_until(lambda: got.exists() and got.stat().st_size >= len(expected))
    assert got.read_bytes() == expected


def a_paste_has_no_markers_unless_asked(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[?2004l")
    client.paste("one\x02two")
    pane.expect(b"one\x02two")


def a_late_reply_is_not_typed(box):
    client = start(box)
    pane = Recorder(box, client)
    client.send(b"\x1b]11;rgb:1212/34")
    time.sleep(0.1)  # the pause is the input under test
    client.send(b"34/5656\ax")
    pane.expect(b"x")


def the_wheel_on_the_alternate_screen(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[?1049h")
    client.mouse("Press", "WheelUp", 5, 5)
    client.mouse("Press", "WheelDown", 5, 5)
    pane.expect(b"\x1b[A" * 3 + b"\x1b[B" * 3)


def mouse_reports_are_relative_to_the_pane(box):
    client = start(box)
    split(client)
    pane = Recorder(box, client, "\x1b[?1002h\x1b[?1006h")
    client.mouse("Press", "WheelUp", 40, 5)
    client.mouse("Press", "WheelUp", 50, 0)
    client.mouse("Press", "WheelUp", 45, 5, "Ctrl")
    pane.expect(b"\x1b[<80;5;5M")
    client.mouse("Press", "Left", 42, 2)
    client.mouse("Drag", "Left", 10, 3)
    client.mouse("Release", "Left", 10, 3)
    pane.expect(b"\x1b[<0;2;2M\x1b[<32;1;3M\x1b[<0;1;3m")
    client.mouse("Press", "Left", 42, 2, "Ctrl")
    client.mouse("Release", "Left", 42, 2, "Ctrl")
    pane.expect(b"\x1b[<16;2;2M\x1b[<16;2;2m")


def motion_is_asked_for_only_while_a_pane_wants_it(box):
    client = start(box)
    assert not client.mode(1003)
    pane = Recorder(box, client, "\x1b[?1003h\x1b[?1006h")
    client.wait_for(lambda t: t.mode(1003))
    client.mouse("Move", "None", 7, 8)
    pane.expect(b"\x1b[<35;7;8M")


def one_focus_report_for_each_real_change(box):
    client = start(box)
    asking = Recorder(box, client, "\x1b[?1004h", "asking")
    split(client)
    asking.expect(b"\x1b[O")
    silent = Recorder(box, client, "", "silent")
    client.press("Alt+Left", "Alt+Left")
    asking.expect(b"\x1b[I")
    client.focus(False)
    client.focus(False)
    asking.expect(b"\x1b[O")
    client.focus(True)
    asking.expect(b"\x1b[I")
    client.press("Alt+2")
    asking.expect(b"\x1b[O")
    client.press("Alt+1")
    asking.expect(b"\x1b[I")
    leader(client, "n", "z")
    silent.expect(b"z")


def bytes_that_the_user_mapped_stay_as_they_are(box):
    client = start(box)
    pane = Recorder(box, client, "\x1b[>1u")
    for mapped in (b"\n", b"\x1b\r", b"\x1bb", b"\x01"):
        client.send(mapped)
        pane.expect(mapped)
    client.send(b"\x1b[106;5u")
    pane.expect(b"\x1b[106;5u")


def keys_after_the_leader_on_a_cyrillic_layout(box):
    client = start(box)
    for count, key in enumerate(["\u0441", "\x1b[1089::99;;1089u"], 2):
        client.send(f"\x02{key}")
        wait_for_prompts(client, count)
    pane = Recorder(box, client)
    client.send("\u0441")
    pane.expect("\u0441".encode())


def the_only_window_gets_the_keys_that_move_the_focus(box):
    client = start(box)
    pane = Recorder(box, client)
    client.press("Alt+Left")
    pane.expect(b"\x1b[1;3D")
    # In one write, so that the second window is not yet on the screen.
    client.send(b"\x02|\x1b[1;3Dx")
    pane.expect(b"x")
