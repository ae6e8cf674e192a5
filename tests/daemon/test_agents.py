"""Agent states: who may set them, and when they alert."""

import base64
import shutil
import time

import pytest
from tuios_py.e2e.cases._steps import configure, start

from tuios_py.daemon.observers.alerts import is_within


def state(wire, *fields):
    status = wire.call("get-agent-state")
    return tuple(status[name] for name in ("state", *fields))


def reach(wire, wanted):
    wire.call("wait-for", condition="agent-state", window="0", until=wanted)


def test_a_finished_progress_bar_leaves_with_its_program(wire):
    wire.call("send-text", text="sh -c \"printf '\\033]9;4;0\\a'; exec cat\"\n")
    reach(wire, "idle")
    wire.call("wait-for", condition="window-idle")
    wire.call("send-keys", keys="ctrl+d")
    reach(wire, "none")


def test_a_more_trusted_source_stands_until_it_clears(wire, shell):
    assert state(wire, "source") == ("none", "")
    for number, expected in [(1, "working"), (2, "errored"), (4, "needs_input"), (0, "idle")]:
        shell(rf"printf '\033]9;4;{number};50\a'")
        assert state(wire, "source") == (expected, "osc")

    wire.call("set-agent-state", state="done", message="all\nof \x1b 👩\u200d💻", harness="mine")
    shell(r"printf '\033]9;4;3\a'")
    assert state(wire, "message", "harness_id") == ("done", "all of \ufffd 👩\u200d💻", "mine")
    refused = wire.call("set-agent-state", state="working", source="screen")
    assert (refused["applied"], refused["state"], refused["source"]) == (False, "done", "report")
    (row,) = wire.call("list-windows")["windows"]
    assert (row["agent_state"], row["agent_state_at"] > 1e18) == ("done", True)

    wire.call("set-agent-state", state="none")
    assert wire.call("set-agent-state", state="working", source="screen")["applied"]
    assert wire.ask("set-agent-state", state="idle", source="detect")["error"]


def test_a_known_program_works_stalls_and_goes(box, request):
    box.env["TUIOS_AGENT_STALL_SECONDS"] = "0.3"
    wire = request.getfixturevalue("wire")
    shutil.copy(shutil.which("cat"), box.cwd / "helper")
    wire.call("set-option", key="daemon.agent_binaries", value="helper")
    subscriber = request.getfixturevalue("connect")()
    subscriber.call("subscribe", types=["agent-state"])
    box.write("hello", "hello\n")
    wire.call("send-text", text="./helper hello -\n")
    assert [subscriber.read()["state"] for _ in range(2)] == ["working", "idle"]
    assert state(wire, "source", "harness_id") == ("idle", "stall", "helper")
    wire.call("send-text", text="more\n")
    assert subscriber.read()["state"] == "working"
    wire.call("send-keys", keys="ctrl+d")
    reach(wire, "none")


@pytest.mark.parametrize("file", ["~/done.wav", "~no-such-user/done.wav"])
def test_a_sound_is_played_but_not_for_the_pane_in_front(box, connect, file):
    box.write("bin/afplay", '#!/bin/sh\necho "$1" >>"$HOME/played"\n').chmod(0o755)
    wire, client = connect(), connect()
    path = f"PATH={box.cwd}/bin:{box.env['PATH']}"
    variables = [base64.b64encode(each.encode()).decode() for each in (path, f"HOME={box.home}")]
    client.call("attach", how="new", origin={"cwd": "", "environment": variables}, viewport={})
    options = {"sound": "on", "settle_seconds": "0", "sounds.done": file}
    for key, value in (options | {"sounds.needs_input": "/front.wav"}).items():
        wire.call("set-option", key=f"notifications.agent.{key}", value=value)
    wire.call("set-agent-state", state="needs_input")
    wire.call("new-window", command=["cat"], focus=False)
    wire.call("set-agent-state", window="1", state="done")
    played = box.home / "played"
    expected = f"{box.home}/done.wav" if file.startswith("~/") else f"/{file}"
    assert box.wait_until(lambda: played.exists() and played.read_text()) == f"{expected}\n"


@pytest.mark.parametrize(("mode", "bells"), [("audio", 0), ("both", 1)])
def test_the_bell_joins_a_sound_only_when_asked(box, mode, bells):
    box.write("bin/afplay", '#!/bin/sh\n: >"$HOME/played"\n').chmod(0o755)
    box.env["PATH"] = f"{box.cwd}/bin:{box.env['PATH']}"
    always = "settle_seconds = 0\nsuppress_focused = false\nnotify = false\nsound = true"
    sound = f'sound_mode = "{mode}"\nsounds.done = "/done.wav"'
    configure(box, f"[notifications.agent]\n{always}\n{sound}\n")
    client = start(box)
    box.call("set-agent-state", state="done")
    box.wait_until((box.home / "played").exists)
    box.call("send-text", text="echo after-$?\n")
    client.wait_for_text("after-0")
    assert client.output.count(b"\a") == bells


@pytest.mark.parametrize(
    ("span", "hours"),
    [("", []), ("9:00-11:30", [9, 10, 11]), ("22:00-02:00", [0, 1, 22, 23]), ("5:00-5:00", [])],
)
def test_quiet_hours(span, hours):
    assert [h for h in range(24) if is_within(span, time.gmtime(h * 3600))] == hours


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", (True, True, 0)),
        ("enabled = false", (False, False, 0)),
        ("notify = false\nsound = true\nsound_cooldown_seconds = 3600", (True, False, 1)),
        ("dock = false\nsound = true\nsound_cooldown_seconds = 0", (False, True, 2)),
    ],
    ids=["default", "off", "dock and one bell", "host and every bell"],
)
def test_an_alert_goes_where_the_options_say(box, options, expected):
    always = 'settle_seconds = 0\nsuppress_focused = false\nsound_mode = "bell"'
    configure(box, f"[notifications.agent]\n{always}\n{options}\n")
    client = start(box)
    for each in ("errored", "done"):
        box.call("set-agent-state", state=each)
        box.call("send-text", text=f"echo {each}-$?\n")
        client.wait_for_text(f"{each}-0")
    in_dock, to_host = "is done" in client.line(23), b"\x1b]9;" in client.output
    assert (in_dock, to_host, client.output.count(b"\a")) == expected


@pytest.mark.parametrize("option", [("agent_autodetect", "off"), ("agent_detect_seconds", "-1")])
def test_looking_for_agents_can_be_turned_off(box, wire, option):
    for key, value in (("agent_binaries", "cat"), option):
        wire.call("set-option", key=f"daemon.{key}", value=value)
    wire.call("send-text", text="cat\n")
    box.wait_until(lambda: wire.call("list-windows")["windows"][0]["title"] == "cat")
    assert state(wire) == ("none",)


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [("", "", "working"), ("AUTODETECT", "No", "none"), ("DETECT_SECONDS", "-1", "none")],
)
def test_variables_steer_the_looking_too(box, request, variable, value, expected):
    box.env |= {"TUIOS_AGENT_BINARIES": "other, cat", f"TUIOS_AGENT_{variable}": value}
    wire = request.getfixturevalue("wire")
    wire.call("send-text", text="cat\n")
    box.wait_until(lambda: wire.call("list-windows")["windows"][0]["title"] == "cat")
    assert state(wire) == (expected,)
