"""The options and unbound actions that no other case turns on."""

from tuios_py.e2e.cases._steps import (
    Recorder,
    call,
    configure,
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
    client.press("F12", "z", "F12", "b")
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
        call(box, "set-option", key=key, value=value)

    client = start(box)
    call(box, "set-workspace-name", workspace=2, name="a very long name for a tab")
    set_option("dock_workspace_tab_format", "{index}:{name}")
    client.wait_for_text(" 2:a very long n…")
    client.mouse("Move", "None", *client.find("2:a very"))
    client.wait_for(lambda t: "2: a very long name for a tab" in t.line(22))
    client.mouse("Move", "None", 5, 5)
    set_option("whichkey_position", "top-left")
    leader(client, "w")
    client.wait_for(lambda t: t.find("╭─ Ctrl+B w") == (2, 1))
    client.press("1")
    call(box, "new-window")
    leader(client, "z")
    for key, value, shows in [
        ("dock_pill_caps", "on", lambda t: t.line(23).startswith("▐TERMINAL▌")),
        ("dock_workspace_tabs", "off", lambda t: "2:a" not in t.text),
        ("window_button_style", "dots", lambda t: t.line(0).endswith("─ ●  ●  ● ─╮")),
        ("window_button_position", "left", lambda t: t.line(0).startswith("╭─ ●  ●  ● ─")),
        ("hide_window_buttons", "on", lambda t: "●" not in t.text),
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
