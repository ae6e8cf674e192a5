"""Floating windows, popups and the scratch terminal, on a real screen."""

import subprocess

from tuios_py.e2e.cases._frames import frames, mark, wait_for_frame, wait_for_frames
from tuios_py.e2e.cases._steps import (
    capture,
    configure,
    enter,
    leader,
    split,
    start,
    wait_until_gone,
    window_mode,
    windows,
)

WHOLE, LEFT, RIGHT = (0, 0, 80, 23), (0, 0, 40, 23), (40, 0, 40, 23)
POPUP, SCRATCH = (8, 4, 64, 14), (8, 2, 64, 18)


def popup(box, *args, **streams):
    return subprocess.Popen([box.tuios, "popup", *args], env=box.env, cwd=box.cwd, **streams)


def test_a_window_floats_is_hidden_or_pinned_and_goes_back_to_its_tile(box):
    client = start(box)
    split(client)
    mark(client, "floater")
    leader(client, "t", "f")
    afloat = (12, 3, 56, 16)
    wait_for_frames(client, WHOLE, afloat)
    client.drag((20, 3), (24, 5))
    afloat = (16, 5, 56, 16)
    wait_for_frames(client, WHOLE, afloat)
    client.click(2, 2)
    enter(client, "echo beneath")
    client.wait_for(lambda t: "│beneath" in t.text and "│floater" in t.text)
    leader(client, "G")
    wait_for_frames(client, WHOLE)
    leader(client, "G", "Ctrl+b", "t", "p", "Ctrl+b", "1", "Ctrl+b", "z")
    client.wait_for(lambda t: "ZOOM" in t.text and "[pinned]" in t.text and afloat in frames(t))
    box.run("toggle-floating", "--hide")
    assert [(w.get("pinned"), w["minimized"]) for w in windows(box)][1] == (True, False)
    box.call("float-window", window="1")
    wait_for_frames(client, LEFT, RIGHT)
    assert client.find("floater") == (41, 1)


def test_a_floating_window_has_its_own_border_among_shared_ones_and_is_in_a_layout(box):
    client = start(box, "--shared-borders")
    split(client)
    leader(client, "G")
    wait_for_frame(client, 12, 3, 56, 16)
    assert client.line(3)[12:68].count("┴") == 0
    box.run("layout", "save", "mine")
    exported = box.run("layout", "export", "mine").stdout
    for session, tape in {"loaded": "LoadLayout mine", "exported": exported}.items():
        box.call("new-session", session=session)
        box.call("play-tape", session=session, text=tape)
        places = [(w["x"], w["y"], w.get("floating")) for w in windows(box, session=session)]
        assert [each for each in places if each[2]] == [(12, 3, True)]
        assert len(places) == 3


def test_a_popup_is_a_picker_and_resizes_nothing_even_under_a_zoom(box):
    box.require("fzf")
    client = start(box)
    split(client)
    leader(client, "z")
    wait_for_frames(client, WHOLE)
    enter(client, "clear; trap 'echo RESIZED' WINCH")
    pick = 'x=$(printf "one\\ntwo\\n" | tuios popup --capture-stdout -- fzf); echo "[$x:$?]"'
    for keys, outcome in (("two\r", "[two:0]"), ("\x03", "[:130]")):
        enter(client, pick)
        client.wait_for(lambda t: "2/2" in t.text and POPUP in frames(t))
        client.type(keys[:-1])
        client.wait_for_text("1/2" if keys[:-1] else "2/2")
        client.type(keys[-1])
        client.wait_for_text(f"│{outcome}")
    assert frames(client) == [WHOLE]
    assert "│RESIZED" not in client.text
    box.wait_until(lambda: not list(box.socket.parent.glob("popup-*")), "its files to go")


def test_a_popup_gives_its_exact_output_and_status_across_a_restart(box):
    client = start(box)
    script = r'echo waiting >&2; read go; printf "a\0\351$go"; exit 7'
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with popup(box, "--capture-stdout", "--", "sh", "-c", script, **streams) as caller:
        client.wait_for_text("waiting")
        box.run("restart-server")
        assert caller.communicate(b"z\n", box.timeout)[0] == b"a\0\xe9z"
    assert caller.returncode == 7
    wait_for_frames(client, WHOLE)


def test_a_held_popup_runs_again_after_its_piped_input_is_used_up(box):
    client = start(box)
    script = 'echo "read [$(cat)]"'
    with popup(box, "--hold", "--", "sh", "-c", script, stdin=subprocess.PIPE) as caller:
        caller.communicate(b"once", box.timeout)
    client.wait_for(lambda t: "read [once]" in t.text and "exited" in t.text)
    client.press("Enter")
    client.wait_for_text("read []")


def test_a_popup_that_is_closed_times_out_or_fails(box):
    box.run("new", "-d")
    assert "needs an attached client" in box.run("popup", "true", code=1).stderr
    client = start(box)
    assert "'wide' is not a size" in box.run("popup", "--width", "wide", "true", code=1).stderr
    assert "not found" in box.run("popup", "--wait", "no-such-thing", code=1).stderr
    with popup(box, "--wait", "sleep", "600", stdin=subprocess.DEVNULL) as caller:
        wait_for_frame(client, *POPUP)
        window_mode(client)
        client.press("Esc")
        client.wait_for_text("Close window?")
        client.type("y")
        assert caller.wait(box.timeout) == 130
    late = box.run("popup", "--wait", "--timeout", "50", "sleep", "600", code=1)
    assert "still open" in late.stderr
    box.call("close-window")
    box.call("popup", command=["sh", "-c", "echo no repository; exit 3"])
    client.wait_for_text("[exited with status 3]")
    assert "no repository" in client.text
    client.type("q")
    wait_for_frames(client, WHOLE)


def test_only_its_own_client_sees_a_popup_and_a_click_puts_it_aside(box):
    first = start(box, "new", "main")
    second = start(box, "attach", "main")
    mark(first, "tile")
    first.press("Ctrl+b", ":")
    enter(first, "popup --name aside")
    wait_for_frame(first, *POPUP)
    second.wait_for(lambda t: "□ aside" in t.line(23))
    enter(second, "echo typed-$((1 + 1))")
    second.wait_for_text("│typed-2")
    assert frames(second) == [WHOLE] and POPUP in frames(first)
    first.click(2, 20)
    wait_for_frames(first, WHOLE)
    first.click(*first.find("aside"))
    wait_for_frame(first, *POPUP)


def test_the_scratch_terminal_runs_on_while_hidden_and_comes_back_after_a_reboot(box):
    client = start(box)
    leader(client, "g")
    wait_for_frame(client, *SCRATCH)
    enter(client, "x=kept; echo note-$x")
    client.wait_for_text("note-kept")
    leader(client, "g")
    wait_for_frames(client, WHOLE)
    client.press("Alt+2")
    window_mode(client)
    client.type("\x02gecho again-$x\r")
    client.wait_for_text("again-kept")
    leader(client, "g")
    client.press("Alt+1")
    client.wait_for(lambda t: t.line(23).split()[2:4] == ["1:work", "bsp"])
    box.call("popup", command=["sh", "-c", "echo passing; exec cat"])
    box.wait_until_saved("passing")
    box.cut_power()

    client = start(box)
    assert [bool(w.get("scratch")) for w in windows(box)] == [False, True]
    enter(client, "true")
    leader(client, "x")
    client.wait_for(lambda t: frames(t) == [SCRATCH] and "again-kept" in t.text)


def test_a_launched_command_stays_to_be_read_and_run_again(box):
    client = start(box)
    box.write("runs", "")
    leader(client, "a")
    enter(client, "echo x >>runs; wc -l runs")
    client.wait_for(lambda t: "1 runs" in t.text and "echo [exited 0]" in t.text)
    box.wait_until_saved("q closes")
    box.crash_daemon()
    client.wait_for_text("Reconnected")
    assert capture(box).count("q closes") == 1
    client.press("Enter")
    box.wait_until(lambda: capture(box).count("q closes") == 2)
    assert "2 runs" in capture(box)
    client.type("q")
    wait_for_frames(client, WHOLE)
    leader(client, "a")
    enter(client, "head -n 1")
    wait_for_frames(client, LEFT, RIGHT)
    enter(client, "read by hand")
    wait_for_frames(client, WHOLE)


def test_command_entries_of_each_type(box):
    configure(
        box,
        "".join(
            f'[[keybindings.command]]\nkey = "{key}"\ntype = "{kind}"\nwidth = "30"\n'
            f"command = 'echo {kind}:{{session}} $TUIOS_ACTIVE_PANE_ID >>ran; {then}'\n"
            for key, kind, then in [
                ("prefix+alt+g", "popup", "read x"),
                ("alt+s", "scratch", "cat"),
                ("f5", "shell", "exit 4"),
                ("prefix+e", "pane", "cat"),
            ]
        ),
    )
    client = start(box)
    pane = windows(box)[0]["window_id"]
    for keys, leave in ((["Ctrl+b", "Alt+g"], "Enter"), (["Alt+s"], "Alt+s")):
        client.press(*keys)
        wait_for_frame(client, 25, 2, 30, 18)
        client.press(leave)
        wait_for_frames(client, WHOLE)
    client.press("F5")
    client.wait_for_text("exited with status 4")
    leader(client, "e")
    wait_for_frames(client, LEFT, RIGHT)
    due = {f"{kind}:{{session}} {pane}" for kind in ("popup", "scratch", "shell", "pane")}
    box.wait_until(lambda: set((box.cwd / "ran").read_text().splitlines()) == due)
    leader(client, "P")
    client.type("popup:")
    client.wait_for_text("echo popup:")
    client.press("Esc")
    wait_until_gone(client, "What do you want")
