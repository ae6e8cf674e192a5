"""Hooks, run by a daemon with no client unless a test attaches one."""

import json

from tuios_py.config.options import OPTIONS

EVENTS = [path.removeprefix("hooks.") for path in OPTIONS if path.startswith("hooks.")]
RECORD = 'env | grep ^TUIOS_ >"$HOME/.$$" && mv "$HOME/.$$" "$HOME/$TUIOS_EVENT"'


def configure(box, hooks, more=""):
    lines = "".join(f"{event} = {json.dumps(command)}\n" for event, command in hooks.items())
    box.write(box.root / "config/tuios/config.toml", f"[hooks]\n{lines}{more}")


def told(box, event, /, **expected):
    """Waits until the last run of a hook had these variables, and returns them all."""

    def matching():
        file = box.home / event
        lines = file.read_text().splitlines() if file.exists() else []
        pairs = (line.removeprefix("TUIOS_").split("=", 1) for line in lines)
        variables = {name.lower(): value for name, value in pairs}
        return variables if variables.items() >= expected.items() else None

    return box.wait_until(matching, f"{event} with {expected}")


def test_each_event_has_its_variables_and_a_name_stays_text(box, connect, wire):
    configure(box, dict.fromkeys(EVENTS, RECORD))
    name = "$(touch ~/pwned); `touch ~/pwned` '\""
    id = wire.call("split-window", direction="vertical", name=name)["window_id"]
    variables = told(box, "after-new-window", window_id=id, window_name=name, workspace="1")
    assert variables["session_id"] == wire.call("session-info")["session_id"]
    assert [variables[each] for each in ("width", "layout", "agent_state")] == ["0", "", ""]
    told(box, "after-focus-change", window_id=id)
    told(box, "after-resize", window_name="bash", width="40", height="23")
    wire.call("set-layout", mode="scrolling")
    told(box, "after-layout-change", layout="scrolling")
    wire.call("select-workspace", workspace=4)
    told(box, "after-workspace-switch", workspace="4", prev_workspace="1", window_id="")
    wire.call("close-window", window=id)
    told(box, "after-close-window", window_id=id, window_name=name, workspace="1")
    client = connect()
    client.call("attach", origin={"cwd": "", "environment": []}, viewport={})
    told(box, "after-attach", event="after-attach")
    assert not (box.home / "after-detach").exists()
    client.close()
    told(box, "after-detach", session="main")
    assert not (box.home / "pwned").exists()


def test_only_a_state_that_lasts_and_alerts_runs_the_hook(box, wire):
    note = 'echo "$TUIOS_AGENT_PREV_STATE $TUIOS_AGENT_STATE $TUIOS_AGENT_MESSAGE" >>"$HOME/seen"'
    alerts = f"[notifications.agent]\nsettle_seconds = 1\ncommand = {json.dumps(RECORD)}\n"
    configure(box, {"after-agent-state": note}, alerts)
    wire.call("new-window", focus=False)
    wire.call("set-agent-state", window="1", state="working")
    wire.call("set-agent-state", state="errored")
    wire.call("set-agent-state", state="needs_input", message="$HOME?", harness="mine")
    told(box, "after-agent-state", agent_harness="mine")
    seen = box.home / "seen"
    assert box.wait_until(lambda: seen.exists() and seen.read_text()) == (
        "errored needs_input $HOME?\n"
    )


def test_a_hook_that_hangs_or_fails_holds_up_nothing_and_is_logged(box, wire):
    configure(box, {"after-workspace-switch": ["exec sleep 600"]})
    for turn in range(300):
        wire.call("select-workspace", workspace=turn % 2 + 2)
    assert sum(process.name() == "sleep" for process in box.processes()) <= 8
    configure(box, {"after-workspace-switch": ["exec sleep 600", "exit 3", RECORD]})
    wire.call("select-workspace", workspace=9)
    told(box, "after-workspace-switch", workspace="9")
    box.wait_until(lambda: "'exit 3' failed with status 3" in box.daemon_log)
    assert "'exec sleep 600' is too far behind" in box.daemon_log


def test_commands_are_about_their_window_and_start_no_further_ones(box, wire):
    run = ["set-window --name 'new {workspace}'", "new-window twin", "shell -- touch {home}/done"]
    configure(box, {}, f"after-new-window = {{ run = {json.dumps(run)} }}\n")
    wire.call("new-window", workspace=1, focus=False)
    box.wait_until((box.home / "done").exists)
    names = [row["display_name"] for row in wire.call("list-windows")["windows"]]
    assert names[1:] == ["new 1", "twin"]


def test_a_hook_that_sets_itself_off_through_a_program_is_stopped(box, wire):
    configure(box, {}, 'after-close-window = { run = "new-window again -- true" }\n')
    wire.call("new-window", command=["true"])
    box.wait_until(lambda: "ran 50 times in a row" in box.daemon_log, timeout=60)
    assert wire.call("list-windows")["total"] == 1


def test_a_refused_value_keeps_the_whole_list_from_running(box, wire):
    run = ["set-window --name changed", "shell -- ls {pane.title}"]
    configure(box, {}, f"after-new-window = {{ run = {json.dumps(run)} }}\n")
    wire.call("new-window", name="-l")
    box.wait_until(lambda: "would be taken for an option" in box.daemon_log)
    assert wire.call("list-windows")["windows"][-1]["display_name"] == "-l"
