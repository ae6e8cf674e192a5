"""Config and themes, as they show on the screen."""

import re

from tuios_py.e2e.cases._steps import (
    configure,
    emit,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    wait_until_gone,
)


def the_config_applies_without_a_restart(box):
    client = start(box)
    configure(
        box,
        '\ufeff[appearance]\r\nborder_style = "double"\r\ndockbar_position = "top"\r\n'
        'window_title_position = "top"\r\nwindow_title_format = "{index}: {title}"\r\n'
        '[keybindings]\r\nleader_key = "ctrl+a"\r\n'
        '[keybindings.prefix_mode]\r\nprefix_split_vertical = ["v"]',
    )
    client.press("Enter")
    client.wait_for(lambda t: t.line(1).startswith("╔═ 1: bash ═") and "Ctrl+A ?" in t.line(0))
    client.press("Ctrl+a", "v")
    wait_for_cursor(client, 43, 2)


def a_mistake_in_the_config_locks_nobody_out(box):
    configure(box, '[appearance]\nborder_style = "doubel"\n')
    client = start(box, size=(100, 24))
    client.wait_for(lambda t: "config.toml" in t.text and "double" in t.text)
    configure(box, "[appearance\n")
    enter(client, "echo alive-$?")
    client.wait_for(lambda t: "Error" in t.text and "alive-0" in t.text)
    client.press("Esc")
    client.wait_for(lambda t: "Error" not in t.text)
    # Had the shell heard that Esc, it would take the e for Alt+E.
    enter(client, "echo whole-$?")
    client.wait_for_text("whole-0")


def a_full_screen_program_gets_the_esc_that_closes_an_error(box):
    client = start(box, size=(100, 24))
    configure(box, "[appearance\n")
    emit(box, client, "\x1b[?1049hready", then="exec cat -v")
    client.wait_for(lambda t: "Error" in t.text and "│ready " in t.text)
    client.press("Esc")
    client.wait_for(lambda t: "Error" not in t.text and "ready^[" in t.text)


def a_misspelt_shell_gives_way_to_the_usual_one(box):
    configure(box, '[appearance]\npreferred_shell = "zhs"\n')
    assert "config.toml:2: appearance.preferred_shell" in box.run("config", "check").stdout
    client = start(box, size=(100, 24))
    client.wait_for_text("'zhs' is not a program")
    assert "not a program" in box.run("set-config", "preferred_shell", "fsh", code=1).stderr


def a_theme_colours_panes_and_chrome(box):
    client = start(box, "--theme", "solarized-light")
    emit(box, client, "plain\x1b[31mred\x1b[38;5;200mkept")
    client.wait_for_text("│plainredkept")
    paper = (0xFD, 0xF6, 0xE3)
    assert {client.cell(x, y).style.bg for x, y in [(0, 0), (1, 1), (40, 10)]} == {paper}
    assert (client.cell(6, 1).style.fg, client.cell(9, 1).style.fg) == ((0xDC, 0x32, 0x2F), 200)
    dock = client.cell(40, 23).style.bg
    assert dock != paper and min(dock) > 0xA0
    leader(client, "d")
    client.wait_for_exit()
    assert re.findall(rb"\x1b](12;#......|112)", client.output) == [b"12;#657b83", b"112"]


def ascii_only_and_no_borders(box):
    client = start(box, "--ascii-only")
    client.press("Ctrl+b", "|", "Ctrl+b", "m", "m", "Ctrl+b", "A")
    client.wait_for(lambda t: "BROADCAST" in t.text and "1:bash" in t.text)
    assert client.text.isascii() and client.line(0).startswith("+---")
    bare = box.client("attach", "--border-style", "hidden", "--dockbar-position", "hidden")
    bare.wait_for_text("$")
    enter(bare, "clear; stty size")
    bare.wait_for(lambda t: t.text == "24 80\n$")


def the_focus_can_follow_the_mouse(box):
    configure(box, "[appearance]\nfocus_follows_mouse = true\n")
    client = start(box)
    split(client)
    assert client.mode(1003)
    client.mouse("Move", "None", 5, 5)
    wait_for_cursor(client, 3, 1)


def the_theme_picker_previews_and_saves(box):
    def wait_for_ground(color):
        client.wait_for(lambda t: t.cell(2, 10).style.bg == color)

    file = configure(box, "# mine\n")
    client = start(box)
    plain = client.cell(2, 10).style.bg
    leader(client, "C")
    client.type("solarized light")
    wait_for_ground((0xFD, 0xF6, 0xE3))
    client.press("Esc")
    wait_for_ground(plain)
    assert file.read_text() == "# mine\n"
    leader(client, "C")
    client.type("nord\r")
    wait_until_gone(client, "Themes")
    wait_for_ground((0x2E, 0x34, 0x40))
    box.wait_until(lambda: 'theme = "nord"' in file.read_text())


def the_settings_page_keeps_comments(box):
    written = '# mine\n[appearance]\nborder_style = "thick"  # bold\nscroll_lines = 5\n'
    file = configure(box, written)
    client = start(box, "--border-style", "normal", size=(100, 24))
    box.run("set-config", "border_style", "thick")
    client.wait_for_text("┏━")
    leader(client, ",")
    client.type("border style")
    client.press("Right")
    client.wait_for(lambda t: t.line(0).startswith("╔═") and "← double →" in t.text)
    client.press("Ctrl+u")
    client.type("scroll_lines\rx\r")
    client.wait_for_regex(r'scroll_lines: .*"5x"')
    client.press("Backspace", "0", "Enter")
    client.wait_for_text("← 50 →")
    assert file.read_text() == written.replace("thick", "double").replace("5", "50")
    assert box.run("get-config", "border_style").stdout == "double\n"

    assert "RAM" not in client.line(23)
    for reading in ("clock", "cpu", "ram"):
        client.press("Ctrl+u")
        client.type(f"show {reading}\r")
    client.wait_for_regex(r"CPU +\d+% +RAM +\d+% +\d\d:\d\d ")
