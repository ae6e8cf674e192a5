"""Help, the pickers and the prompts."""

from tuios_py.e2e.cases._frames import mark
from tuios_py.e2e.cases._steps import (
    configure,
    enter,
    leader,
    split,
    start,
    wait_for_prompts,
    wait_until_gone,
    window_mode,
    windows,
)


def help_shows_the_live_keymap(box):
    configure(box, '[keybindings.prefix_mode]\nprefix_split_vertical = ["%"]\n')
    client = start(box)
    leader(client, "?")
    client.wait_for_regex(r"Split left and right +% +\|")
    assert "Kill session" not in client.text
    client.press(*["PageDown"] * 12)
    client.wait_for_text("Broadcast to a pane")
    client.type("kill")
    client.wait_for_regex(r"Kill session +X")
    client.press("Ctrl+u")
    client.type("split left\r")
    wait_until_gone(client, "Help")
    wait_for_prompts(client, 2)


def which_key_and_the_palette_lead_to_actions(box):
    configure(box, '[keybindings.prefix_mode]\nprefix_new_window = ["%"]\n')
    client = start(box)
    leader(client)
    client.wait_for(lambda t: "% New window" in t.text and "D Debug menu" in t.text)
    client.click(*client.find("Layout menu"))
    client.wait_for(lambda t: "m Layout: master" in t.text and "New window" not in t.text)
    client.press("m")
    client.wait_for(lambda t: "master-stack" in t.line(23) and "Layout:" not in t.text)

    leader(client, "P")
    client.type("nwwin")
    client.wait_for_regex(r"▌New window +Ctrl\+B %")
    client.type("\recho typed-$?\r")
    client.wait_for(lambda t: t.text.count("╭") == 2 and "│typed-0" in t.text)
    leader(client, "P")
    client.wait_for_regex(r"Recent.*\n.*▌New window")
    client.type("wider to the right")
    client.wait_for_regex(r"▌.* Ctrl\+B Esc >")


def the_dock_shows_the_way_back_to_typing(box):
    client = start(box)
    window_mode(client)
    client.wait_for_text("i type")
    client.click(*client.find("i type"))
    client.wait_for(lambda t: "WINDOW" not in t.text and "i type" not in t.text)


def prompts_rename_windows_workspaces_and_sessions(box):
    client = start(box)
    leader(client, "r")
    client.type("[b]日本\r")
    leader(client, "w", "r")
    client.type("docs\r")
    leader(client, "$")
    client.paste("x" * 300)
    client.press("Enter")
    client.wait_for_text("at most 256 characters")
    client.press("Ctrl+u")
    client.type("Book\r")
    client.wait_for(lambda t: "╰─ [b]日本 ─" in t.line(22) and " Book  docs " in t.line(23))
    leader(client, "r")
    client.wait_for_text("› [b]日本")
    client.press("Ctrl+u", "Enter")
    client.wait_for_regex(r"╰─ bash \S*/work ─")

    leader(client, "P")
    client.type("set_accent\rgreen\r")
    client.wait_for(lambda t: "╰─ ◉ bash /" in t.text and t.cell(5, 22).style.fg == 2)
    leader(client, "P")
    client.type("set_session_accent\r#FF8000\r")
    client.wait_for(lambda t: t.cell(11, 23).style.fg == (255, 128, 0))
    box.client("attach", "Book").wait_for_text("◉ bash")


def the_launcher_runs_what_is_on_the_sessions_path(box):
    script = '#!/bin/sh\nprintf "<%s>" "$@"; [ $# != 1 ] && exec cat\n'
    box.write("bin/zq tool;x", script).chmod(0o755)
    box.write("bin/zq-data", "")
    # The client's own PATH, like that of one on another machine, lacks the folder.
    box.run("new", "-d", "far", env={"PATH": f"{box.cwd}/bin:{box.env['PATH']}"})
    client = start(box, "attach", "far", size=(100, 24))
    client.press("Alt+Space")
    client.type("zq 'a b\r")
    client.wait_for(lambda t: "A quote is still open" in t.text and "▌zq tool;x" in t.text)
    assert "zq-data" not in client.text
    client.type("' c\r")
    client.wait_for_text("│<a b><c>")
    leader(client, "a")
    client.type("zq ended")
    client.press("Ctrl+o")
    client.wait_for_regex(r"│<ended> .*\n.*││\$ ")
    leader(client, "x")
    client.wait_for_text("Undo within")


def switchers_preview_windows_and_workspaces(box):
    box.run("new", "-d", "other")
    command = ["sh", "-c", r"printf '\033[31mfar-%s\n' away; cat"]
    box.call("new-window", session="other", name="logs", workspace=3, command=command)
    box.call("select-workspace", session="other", workspace=1)
    client = start(box, "new", "main", size=(120, 30))
    leader(client, "F")
    client.type("logs")
    client.wait_for(lambda t: "logs  other" in t.text and "│far-away" in t.text)
    assert client.cell(*client.find("far-away")).style.fg == 1
    box.call("send-text", session="other", window="logs", text="meanwhile\n")
    client.wait_for_text("│meanwhile")
    late = box.call("new-window", session="other", name="logs2", workspace=5, focus=False)
    client.wait_for(lambda t: "logs2  other" in t.text and "│meanwhile" in t.text)
    box.call("close-window", session="other", window=late["window_id"])
    wait_until_gone(client, "logs2")
    client.press("Enter")
    client.wait_for(lambda t: t.find("far-away") == (1, 1) and " other " in t.line(29))

    client.press("Alt+1")
    client.wait_for_text("│$")
    mark(client, "left")
    split(client)
    mark(client, "right")
    client.press("Alt+3")
    leader(client, "W")
    client.press("Up", "Up")
    client.wait_for_regex(r"│left +││right ")
    client.press("Ctrl+r")
    client.type("pair\r")
    client.wait_for_text("1 pair  bash, bash")
    client.press("Enter")
    client.wait_for(lambda t: t.find("left") == (1, 1) and "Workspaces" not in t.text)


def the_session_switcher_makes_changes_and_kills(box):
    client = start(box, "new", "first")
    mark(client, "in-first")
    leader(client, "S")
    client.type("second")
    client.wait_for_regex(r"\+ second +new session")
    client.press("Enter")
    client.wait_for(lambda t: " second " in t.line(23) and "in-first" not in t.text)
    leader(client, "S")
    client.wait_for(lambda t: "▌  first" in t.text and "│in-first" in t.text)
    client.press("Enter")
    client.wait_for(lambda t: t.find("in-first") == (1, 1))
    enter(client, "echo still-$?")
    client.wait_for_text("still-0")

    leader(client, "S")
    client.press("Up", "Ctrl+x")
    client.wait_for_text("Kill first?")
    client.press("y")
    client.wait_for(lambda t: "first" not in t.text and " second " in t.line(23))
    assert len(box.call("list-sessions")["sessions"]) == len(windows(box)) == 1


def the_log_and_the_keys_can_be_shown(box):
    client = start(box, size=(100, 24))
    leader(client, "u")
    leader(client, "D", "k")
    client.wait_for(lambda t: "No window was closed" in t.text and "Showing keys" in t.text)
    client.press("Esc")
    wait_until_gone(client, "No window was closed")
    client.press("Ctrl+a", "Left", "Left")
    client.wait_for_text(" Ctrl+A   ← ×2 ")
    leader(client, "D", "l")
    client.wait_for_regex(rf"\d\d:\d\d:\d\d info +tuios .* pid {box.daemon_pid}")
    client.type("warning")
    client.wait_for(lambda t: "warning No window was closed" in t.text and " pid " not in t.text)


def overlays_fit_any_screen_and_keep_to_ascii(box):
    headings = {
        "": "Ctrl+B", "?": "Help", "P": "Commands", "a": "Launch", "F": "Windows",
        "W": "Workspaces", "S": "Sessions", "C": "Themes", ",": "Settings", "Dl": "Log",
        "r": "Rename window", "X": "End this session?",
    }  # fmt: skip
    client = start(box, "--ascii-only")
    leader(client, "|")
    for keys, heading in headings.items():
        leader(client, *keys)
        client.wait_for_text(f"+- {heading} -")
        assert client.text.isascii(), heading
        for size in ((44, 12), (24, 7), (9, 4), (5, 3), (1, 1), (80, 24)):
            client.resize(*size)
            box.wait_until(lambda s=size: box.call("session-info")["width"] == s[0])
            if keys:
                client.press("Down", "PageDown")
        client.wait_for_text(f"+- {heading} -")
        client.press("Ctrl+c")
        wait_until_gone(client, f"+- {heading} -")
