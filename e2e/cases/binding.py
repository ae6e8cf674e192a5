"""Keys that are bound to commands, and the command prompt."""

import json
import time

import psutil
from tuios_py.e2e.cases._steps import (
    Recorder,
    configure,
    enter,
    leader,
    split,
    start,
    wait_until_gone,
    windows,
)
from tuios_py.e2e.relay import Relay

_HOSTILE = """a'b"c $(touch ran) `touch ran`; d"""


def _bind(box, bindings, more=""):
    lines = "".join(f'"{key}" = {json.dumps(run)}\n' for key, run in bindings.items())
    configure(box, f"[bind]\n{lines}{more}")


def _wait_for_file(box, file, text):
    box.wait_until(lambda: file.exists() and file.read_text() == text, f"{text!r} in {file.name}")


def _focused(box):
    return box.call("list-windows")["focused_index"]


def _run(client, line):
    leader(client, ":")
    enter(client, line)


def a_key_opens_a_program_and_a_list_stops_at_a_failure(box):
    box.require("make")
    box.write(box.home / "src" / "build.log", "compiling\n")
    _bind(
        box,
        {
            "prefix+e": "new-window logs --cwd ~/src -- tail -f build.log",
            "alt+w": ["focus-window nowhere", "select-workspace 5"],
        },
        '"alt+t" = { title = "Test", run = ["select-workspace 3", "shell -- make test", '
        '"select-workspace 4"] }\n[notifications]\nwarning_duration = 600',
    )
    box.write("Makefile", "test:\n\tuntil [ -e go ]; do sleep 0.05; done; exit 3\n")
    client = start(box)
    leader(client, "e")
    client.wait_for(lambda t: "logs" in t.text and "compiling" in t.text)
    client.press("Alt+w")
    client.wait_for_text("matches 'nowhere'")
    assert box.call("list-windows")["current_workspace"] == 1
    leader(client, ":")
    client.wait_for(lambda t: "Run a command" in t.text and "nowhere" not in t.text)
    client.press("Ctrl+c", "Alt+t")
    wait_until_gone(client, "compiling")
    leader(client, "c")
    enter(client, "echo free-$((6 * 7))")
    client.wait_for_text("free-42")
    box.write("go", "")
    client.wait_for(lambda t: "make exited with status 2: make: ***" in t.line(23))
    assert box.call("list-windows")["current_workspace"] == 3


def unless_leaves_the_key_to_vim_and_to_fzf_in_a_pipeline(box):
    box.require("vim"), box.require("fzf")
    _bind(box, {}, '"ctrl+h" = { run = "focus-window --direction left", unless = ["vim", "fzf"] }')
    client = start(box)
    split(client)
    enter(client, "vim -N -u NONE -c 'nnoremap <C-h> ivim-got-it<Esc>' file")
    client.wait_for_text("[New")
    client.press("Ctrl+h")
    client.wait_for_regex(r"│vim-got-it")
    enter(client, ":q!")
    wait_until_gone(client, "│~")
    enter(client, "seq 30 | fzf --query 277 | cat")
    client.wait_for_text("0/30")
    client.press("Ctrl+h")
    client.wait_for_text("1/30")
    assert _focused(box) == 1
    client.press("Enter")
    client.wait_for_regex(r"│27 .*\n.*│\$ ")
    client.press("Ctrl+h")
    box.wait_until(lambda: _focused(box) == 0)


def a_repeating_key_needs_the_leader_once(box):
    _bind(box, {}, '"prefix+H" = { run = "send-text <{workspace}>", repeat = true }')
    client = start(box)
    recorder = Recorder(box, client)
    client.type("\x02HHHxH")
    recorder.expect(b"<1><1><1>xH")
    leader(client, "H")
    recorder.expect(b"<1>")
    time.sleep(2)  # the pause is what is tested
    client.type("H")
    recorder.expect(b"H")

    daemon = psutil.Process(box.daemon_pid)
    daemon.suspend()
    try:
        leader(client, "H", "H")
        time.sleep(1)  # as over a slow link
    finally:
        daemon.resume()
    recorder.expect(b"<1><1>")


def false_gives_a_key_to_the_pane_and_a_mistake_is_shown_with_its_line(box):
    _bind(box, {"alt+2": False})
    client = start(box)
    recorder = Recorder(box, client)
    client.press("Alt+2")
    recorder.expect(b"\x1b2")
    _bind(box, {"alt+g": "send-text new", "alt+2": "new-windw"})
    client.press("x")
    client.wait_for(lambda t: "config.toml:3" in t.text and "new-window?" in t.text)
    client.press("Alt+g")
    recorder.expect(b"xnew")
    client.press("Alt+2")
    box.wait_until(lambda: box.call("list-windows")["current_workspace"] == 2)


def a_hook_runs_commands_and_shows_a_failure(box):
    run = ["set-window --name 'on {workspace}'", "shell -- false", "set-window --name never"]
    configure(box, f"[hooks]\nafter-new-window = {{ run = {json.dumps(run)} }}\n")
    client = start(box)
    client.press("Alt+2")
    leader(client, "c")
    client.wait_for(lambda t: "on 2" in t.text and "false exited with status 1" in t.text)
    assert [row["display_name"] for row in windows(box)][1] == "on 2"


def placeholders_stay_text(box):
    (folder := box.cwd / _HOSTILE).mkdir()
    names = "{pane.cwd} {pane.id} {pane.title} {session} {workspace} {ask:Which one}"
    _bind(
        box,
        {
            "alt+a": f"shell -- sh -c 'printf \"%s\\n\" {names} >~/told'",
            "alt+s": "send-text 'echo {pane.title} >~/typed\n'",
        },
    )
    client = start(box, "new", "my work", cwd=folder)
    box.call("set-window", name=_HOSTILE)
    client.press("Alt+a")
    client.wait_for_text("Which one")
    enter(client, "* $HOME")
    told = [str(folder), windows(box)[0]["window_id"], _HOSTILE, "my work", "1", "* $HOME", ""]
    _wait_for_file(box, box.home / "told", "\n".join(told))
    client.press("Alt+s")
    _wait_for_file(box, box.home / "typed", f"{_HOSTILE}\n")
    box.call("set-window", name="-n")
    client.press("Alt+s")
    client.wait_for_text("would be taken for an option")
    assert not list(folder.iterdir())


def questions_come_in_turn_and_cancelling_one_runs_nothing(box):
    _bind(box, {"prefix+M": ["new-window {ask:Which name}", "set-workspace-name 1 {ask:And then}"]})
    client = start(box)
    leader(client, "M")
    enter(client, "dropped")
    client.wait_for_text("And then")
    client.press("Ctrl+c")
    leader(client, "M")
    client.type("two words\rthird\r")
    client.wait_for(lambda t: "third" in t.line(23))
    assert [row["display_name"] for row in windows(box)][1:] == ["two words"]


def a_copy_mode_key_takes_the_selection(box):
    _bind(box, {}, """[bind.copy]\nY = "shell -- sh -c 'echo {selection} >picked'" """)
    client = start(box)
    enter(client, "echo 'Y $(touch' 'ran)'")
    client.wait_for_text("│Y $(touch ran)")
    client.type("\x02[Y")
    client.wait_for_text("Nothing is selected")
    client.type("?Y $\rv$Y")
    _wait_for_file(box, box.cwd / "picked", "Y $(touch ran)\n")
    assert not (box.cwd / "ran").exists()


def own_bindings_are_listed_everywhere_and_reload(box):
    client = start(box)
    _bind(box, {}, '"prefix+e" = { run = "show-message hello-there", title = "Greet" }')
    leader(client)
    client.wait_for_text("e Greet")
    client.press("?")
    client.wait_for_regex(r"Your bindings.*\n.*Greet +e")
    client.press("Ctrl+c")
    leader(client, "P")
    client.wait_for_regex(r"Greet +Ctrl\+B e")
    enter(client, "greet")
    client.wait_for_text("hello-there")
    for words in (["list"], ["list-custom"], ["explain", "prefix+e"], ["doctor", "--json"]):
        assert "Greet" in box.run("keybinds", *words).stdout


def the_prompt_completes_explains_and_remembers(box):
    (box.home / "my src" / "deep").mkdir(parents=True)
    client = start(box)
    leader(client, ":")
    client.type("new-wi\tlogs --cw\t")
    client.wait_for(lambda t: "new-window [NAME]" in t.text and "cwd: Default" in t.text)
    client.type("~/my\t\t --cdw\r")
    client.wait_for_text("Did you mean --cwd?")
    client.press("Ctrl+w", "Enter")
    box.wait_until(lambda: len(windows(box)) == 2)
    assert box.call("get-window", window="logs")["cwd"] == str(box.home / "my src" / "deep")
    _run(client, "focus-window lgs")
    client.wait_for(lambda t: "Did you mean 'logs'?" in t.text and "Run a command" in t.text)
    client.press("Ctrl+u")
    client.type("set-config border_st\tdou\t\r")
    client.wait_for_text("╔")
    leader(client, "d")
    client.wait_for_exit()

    history = box.saved.with_name("command_history")
    assert history.stat().st_mode & 0o777 == 0o600
    configure(box, "[daemon]\nsave_history = false\n")
    client = start(box, "attach")
    _run(client, "show-message secret")
    leader(client, ":", "Up")
    client.wait_for_text("show-message secret")
    client.press("Ctrl+u", "n", "Up")
    client.wait_for_text("new-window logs --cwd")
    assert "secret" not in history.read_text()


def a_query_shows_its_output_as_text(box):
    client = start(box)
    _run(client, "get-config border_style")
    client.wait_for(lambda t: "rounded" in t.line(23))
    enter(client, r"printf '\033[31m[b]red\033[m\n'; seq 100")
    client.wait_for_text("│100")
    _run(client, "capture-pane -S --ansi")
    client.wait_for_regex(r"\\x1b\[[\d;]+m\[b\]red")
    client.press("End")
    client.wait_for_regex(r"-103 of 103")
    client.type("qecho back-$?\r")
    client.wait_for_text("back-0")
    _run(client, "run -- expr 6 '*' 700")
    client.wait_for(lambda t: "4200" in t.line(23))


def the_palette_has_every_command_behind_the_actions(box):
    client = start(box)
    leader(client, "P")
    client.type("zoom")
    client.wait_for_regex(r"▌Zoom window.*\n.* zoom-window ")
    client.press("Ctrl+u")
    client.type("show-message\rfrom-$palette\r")
    client.wait_for(lambda t: "from-$palette" in t.line(23))
    leader(client, "P")
    enter(client, "list-windows")
    client.wait_for_text("INDEX")


def bindings_work_over_ssh_and_after_a_cut_link(box):
    from tuios_py.e2e.ssh import Machine  # late, so that other runs do not load asyncssh

    _bind(box, {"alt+e": ["shell -- mkdir made-{ask:Name}", "show-message 'in {session}'"]})
    machine = Machine(box)
    with Relay(machine.serve()) as relay:
        client = machine.attach(relay.port, "far", "--create")
        client.wait_for_text("│$ ")
        relay.cut()
        client.wait_for_text("Reconnecting")
        client.type("\x1beonce\r")
        relay.is_up = True
        client.wait_for_text("in far")
        leader(client, ":")
        client.type("new-window --cwd made")
        client.wait_for_text("made-once/")


def a_binding_works_after_the_daemon_has_crashed(box):
    _bind(box, {"alt+e": "set-window --name 'in {session}'"})
    client = start(box, "new", "work")
    box.crash_daemon()
    client.wait_for_text("Reconnected")
    client.press("Alt+e")
    client.wait_for_text("in work")


def a_list_that_waits_stays_with_its_window(box):
    wait = "shell -- sh -c 'until [ -e go ]; do sleep 0.05; done'"
    _bind(box, {"alt+e": [wait, "send-text first", "new-window made", "send-text second"]})
    client = start(box)
    box.run("new", "-d", "other")
    client.press("Alt+e")
    _run(client, "switch-session other")
    client.wait_for_text(" other ")
    box.write("go", "")
    box.wait_until(lambda: len(windows(box, session="session-0")) == 2, "the new window")
    for window, text in (("0", "$ first"), ("made", "second")):
        box.call(
            "wait-for",
            condition="window-output",
            session="session-0",
            window=window,
            pattern=text.replace("$", r"\$"),
        )
    assert "first" not in client.text and "second" not in client.text


def a_bound_command_asks_before_it_ends_the_session(box):
    _bind(box, {"prefix+x": "close-window", "alt+k": "kill-session {session}"})
    client = start(box)
    for keys in (("Ctrl+b", "x"), ("Alt+k",)):
        client.press(*keys)
        client.wait_for_text("End this session?")
        client.press("Esc")
        wait_until_gone(client, "End this session?")
    split(client)
    leader(client, "x")
    box.wait_until(lambda: len(windows(box)) == 1, "the window to close")


def a_word_does_not_answer_the_question_that_it_opened(box):
    client = start(box)
    for opening, word in ((["Ctrl+b", "Esc"], "doxy"), (["Ctrl+b", "q"], "ya")):
        client.press(*opening)
        client.type(word)
        client.wait_for_text("End this session?")
        client.wait_for_stable(0.6)
        client.press("Esc")
        wait_until_gone(client, "End this session?")
    assert len(windows(box)) == 1


def the_first_key_after_an_edit_has_its_new_meaning(box):
    _bind(box, {"alt+g": "show-message before"})
    client = start(box)
    client.wait_for_stable(0.6)
    _bind(box, {"alt+g": "show-message afterwards"})
    client.press("Alt+g")
    client.wait_for_text("afterwards")
