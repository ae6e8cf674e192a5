"""The options and unbound actions that no other case turns on."""

from tuios_py.e2e.cases._frames import mark, wait_for_places
from tuios_py.e2e.cases._steps import (
    Recorder,
    configure,
    enter,
    leader,
    start,
    wait_for_cursor,
    wait_for_prompts,
    wait_until_gone,
)


def window_mode_lasts_while_a_key_is_held(box):
    configure(box, '[keybindings.mode_control]\nhold_window_mode = ["leftalt", "f12"]\n')
    down, up = "\x1b[57443;3u", "\x1b[57443;1:3u"
    client = start(box)
    pane = Recorder(box, client)
    assert client.kitty_flags & 0b1010 == 0b1010
    client.send(down)
    client.wait_for_text("WINDOW")
    client.send(f"\x1b[122;3u\x1b[122;3:3u{up}\x1b[122;;122u\x1b[122;1:3u")
    client.wait_for(lambda t: "TERMINAL" in t.text and "ZOOM" in t.text)
    pane.expect(b"z")
    # A release that never came, then a host that reports none.
    client.send(f"{down}\x1b[97;;97u")
    pane.expect(b"a")
    client.send("\x1b[24~z\x1b[24~b")
    client.wait_for(lambda t: "ZOOM" not in t.text)
    pane.expect(b"b")


def startup_can_be_bare(box):
    configure(
        box,
        "[startup]\nopen_default_window = false\nstart_in_terminal_mode = false\ndaemon = false\n"
        "[appearance]\nshow_clock = true\nhide_clock = true\nshow_ram = true\n",
    )
    box.run("new", "-d", "waiting")
    client = box.client()
    client.wait_for_regex(r"(?s)Ctrl\+B c +New window.* WINDOW +session-0 .*RAM +\d+% +Ctrl")
    client.press("i", "x", "Ctrl+b", "F")
    client.wait_for_text("waiting")
    client.press("Ctrl+c")
    leader(client, "c")
    wait_for_prompts(client, 1)


def chrome_follows_its_options(box):
    def set_option(key, value):
        box.call("set-option", key=key, value=value)

    client = start(box)
    box.call("set-workspace-name", workspace=2, name="a very long name for a tab")
    set_option("dock_workspace_tab_format", "{index}:{name}")
    client.wait_for_text(" 2:a very long n…")
    client.mouse("Move", "None", *client.find("2:a very"))
    client.wait_for(lambda t: "2: a very long name for a tab" in t.line(22))
    client.mouse("Move", "None", 5, 5)
    set_option("whichkey_position", "top-left")
    leader(client, "w")
    client.wait_for(lambda t: t.find("╭─ Ctrl+B w") == (2, 1))
    client.press("1")
    box.call("new-window")
    set_option("border_unfocused_color", "#302010")
    client.wait_for(lambda t: t.cell(0, 5).style.fg == (48, 32, 16))
    set_option("dock_workspace_tooltip", "off")
    client.wait_for(lambda t: not t.mode(1003))
    leader(client, "z")
    for key, value, shows in [
        ("session_colors", "off", lambda t: t.cell(12, 23).style.fg == 253),
        ("dock_pill_caps", "on", lambda t: t.line(23).startswith("▐TERMINAL▌")),
        ("dock_workspace_tabs", "off", lambda t: "2:a" not in t.text),
        ("window_button_style", "dots", lambda t: t.line(0).endswith("─ ◉  ◉  ◉ ─╮")),
        ("window_button_position", "left", lambda t: t.line(0).startswith("╭─ ◉  ◉  ◉ ─")),
        ("hide_window_buttons", "on", lambda t: "◉" not in t.text),
        ("border_focused_color", "#102030", lambda t: t.cell(0, 5).style.fg == (16, 32, 48)),
        ("zoom_max_width", "40", lambda t: t.find("╭" + "─" * 38 + "╮") == (20, 0)),
        ("zen_mode", "always", lambda t: "╭" not in t.text),
    ]:
        assert not shows(client), key
        set_option(key, value)
        client.wait_for(shows)


def the_mouse_and_quitting_follow_their_options(box):
    configure(
        box,
        '[appearance]\nclick_to_type = "double"\nconfirm_quit = true\nzen_mode = "mouse"\n'
        "[startup]\nstart_in_terminal_mode = false\n",
    )
    client = box.client()
    client.wait_for_text(" $")
    assert "╭" not in client.text
    client.mouse("Move", "None", 5, 5)
    client.wait_for_text("╭")
    client.press("n")
    wait_for_cursor(client, 43, 1)
    client.click(5, 5)
    wait_for_cursor(client, 3, 1)
    client.press("q")
    client.wait_for_text("End this session?")
    client.press("n")
    wait_until_gone(client, "End this session?")
    client.send("\x1b[<0;9;9M\x1b[<0;9;9m" * 2)
    client.wait_for_text("TERMINAL")


def scrolling_follows_its_options(box):
    def wait_for_edge(top, bottom):
        client.wait_for(lambda t: (t.cell(79, 1).text, t.cell(79, 21).text) == (top, bottom))

    configure(box, "[appearance]\nscrollback_lines = 100\nscroll_lines = 2\n")
    client = start(box)
    enter(client, "seq 500")
    client.wait_for_regex(r"│500 .*\n│\$ ")
    client.mouse("Press", "WheelUp", 5, 5)
    client.wait_for(lambda t: " 2/100 " in t.line(22))
    client.press("Shift+Up")
    client.wait_for(lambda t: " 4/100 " in t.line(22))
    client.drag((79, 10), (79, 1))
    wait_for_edge("▐", "│")
    for key, value, top, bottom in [
        ("appearance.scrollbar.style", "track", "█", "▕"),
        ("appearance.scrollbar.tint", "#010203", "█", "▕"),
        ("appearance.scrollbar.thumb", "@", "@", "▕"),
        ("appearance.scrollbar.track", ":", "@", ":"),
        ("appearance.scrollbar.track", "none", "@", "│"),
    ]:
        box.call("set-option", key=key, value=value)
        wait_for_edge(top, bottom)
    assert client.cell(79, 1).style.fg == (1, 2, 3)
    box.call("set-option", key="hide_scrollbar", value="on")
    wait_for_edge("│", "│")


def what_is_turned_off_stays_off(box):
    configure(
        box,
        "[appearance]\nalt_drag = false\nniri_reverse_scroll = true\nwhichkey_enabled = false\n"
        'word_characters = ":"\n[startup]\nlayout = "scrolling"\n'
        '[clipboard]\npane_writes = false\ncommand = "none"\n[debug]\nshow_key_events = true\n',
    )
    client = start(box)
    for word in ("one", "two"):
        mark(client, word)
        leader(client, "c")
    wait_for_places(client, two=(0, 0))
    client.mouse("Press", "WheelDown", 5, 5, "Alt")
    client.wait_for(lambda t: t.cell(16, 0).text == "╭")

    pane = Recorder(box, client, "\x1b]52;c;b3V0\a\x1b[?1002h\x1b[?1006h")
    x, y = client.find("[input]")
    for action, right in (("Press", 0), ("Drag", 1), ("Release", 1)):
        client.mouse(action, "Left", x + right, y, "Alt")
    pane.expect(b"\x1b[<8;1;1M\x1b[<40;2;1M\x1b[<8;2;1m")

    leader(client, "c")
    mark(client, "a:b-c")
    x, y = client.find("a:b-c")
    client.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m" * 2)
    client.wait_for(lambda t: b"\x1b]52;c;YTpi\x1b" in t.output)  # a:b
    assert b"b3V0" not in client.output

    # The key that is shown fades long after the list of keys would have come.
    client.press("Ctrl+b")
    client.wait_for(lambda t: "LEADER" in t.line(23) and "Ctrl+B" in "".join(t.lines[:23]))
    client.wait_for(lambda t: "Ctrl+B" not in "".join(t.lines[:23]))
    assert "Split" not in client.text
