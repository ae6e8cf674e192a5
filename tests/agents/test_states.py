"""States from screens, prompts, bells and hooks, in real panes."""

import json
import time

import pytest


@pytest.fixture
def states(box, pane, peer):
    """Returns the states that have been announced, repeats folded."""
    listener = peer()
    listener.ask(b'{"verb":"subscribe","params":{"types":["agent-state","session-created"]}}\n')

    def so_far():
        box.call("new-session")
        seen = []
        while (event := json.loads(listener.ask(b"")))["type"] == "agent-state":
            seen += [event["state"]] * (seen[-1:] != [event["state"]])
        return seen

    return so_far


def hook(pane, name, harness="claude-code", **payload):
    where = {
        "TUIOS_PANE_ID": pane.id,
        "TUIOS_SESSION": "main",
        "TUIOS_SOCKET": str(pane.box.socket),
    }
    payload = json.dumps({"hook_event_name": name, **payload})
    done = pane.box.run("agent-hook", harness, input=payload, env=where)
    assert done.stdout + done.stderr == ""


def test_a_turn_is_followed_without_a_flicker(pane, states):
    pane.start()
    pane.type("go\r")
    pane.draw(pane.working)
    pane.reach("working")
    pane.emit(f"\x1b[H\x1b[2J{pane.idle}")  # as between two of its tools
    pane.call("wait-for", condition="window-idle", idle=200)
    pane.draw(pane.working)
    pane.ask("rm -r build")
    pane.reach("needs_input", "screen")
    pane.call("send-keys", window="0", keys="down")
    pane.type("1")
    pane.draw(pane.working)
    pane.reach("working")
    pane.draw(f"Do you want to proceed?\n❯ 1. Yes\n{pane.idle}")
    pane.reach("done")
    pane.type("x")
    pane.reach("idle")
    pane.type("\x03")
    pane.reach("none")
    assert states() == ["idle", "working", "needs_input", "working", "done", "idle", "none"]


@pytest.mark.parametrize(
    ("command", "kind", "choices"),
    [
        ("read -sp 'Kennwort: ' x", "auth", []),
        ("touch a; rm -i a", "permission", ["Yes", "No"]),
        ("""sh -c 'printf "Continue? [Y/n] "; read x'""", "permission", ["Yes", "No"]),
    ],
)
def test_any_program_may_wait_at_a_prompt(pane, command, kind, choices):
    pane.type(f"{command}; echo over-$?; sleep 99\n")
    item = pane.item()
    assert (item["source"], item["kind"], item["choices"]) == ("prompt", kind, choices)
    pane.call("answer-agent", token=item["token"], **({"choice": 1} if choices else {"text": "x"}))
    pane.shows("over-0")
    pane.reach("none")


def test_old_text_and_the_users_own_typing_are_no_prompt(pane, states):
    pane.type("echo 'Continue? [y/N]'; printf '\\a'; cat\n")
    pane.rest()
    pane.type("Go on? [y/n]")
    pane.rest()
    pane.type("\x03")
    pane.shows("\n$")
    pane.type("echo Password:")
    pane.rest()
    assert states() == []


def test_an_agents_bell_asks_for_input_until_it_gets_some(pane):
    pane.start(screen="Some dialog that no rule knows")
    pane.emit("\x1b]9;Pick one\a")
    pane.reach("needs_input", "bell")
    assert pane.item()["message"] == "Pick one"
    pane.type("1")
    assert pane.status() == ("idle",)


def test_a_reported_question_ends_with_its_answer(pane):
    pane.type("tuios set-agent-state working; tuios set-agent-state needs_input; cat\n")
    pane.reach("needs_input")
    pane.type("ye")
    assert pane.status() == ("needs_input",)
    pane.type("s\n")
    assert pane.status("source") == ("working", "report")


def test_hooks_lead_and_the_screen_covers_what_they_miss(pane):
    pane.start()
    hook(pane, "UserPromptSubmit")
    assert pane.status("source") == ("working", "hook")
    pane.reach("idle", "screen")  # as after an Esc, of which no hook tells

    hook(pane, "PermissionRequest", tool_name="Bash", tool_input={"command": "make"})
    assert pane.status("message") == ("needs_input", "Bash: make")
    hook(pane, "Stop", last_assistant_message="All\ngreen")
    hook(pane, "PostToolUse", agent_id="late")
    hook(pane, "PostToolUse", at=1)
    hook(pane, "Notification", notification_type="idle_prompt")
    hook(pane, "UserPromptSubmit", harness="codex")
    assert pane.status("message") == ("done", "All green")
    pane.ask("make")
    pane.reach("needs_input", "screen")


def test_a_users_manifest_adds_an_agent_and_explains_itself(box, pane):
    folder = box.root / "config/tuios/harnesses"
    rule = '[[screen.rule]]\nstate = "needs_input"\nall = ["Shall I?"]\nnot = ["never"]'
    head = 'schema_version = 1\nid = "mine"\n[detect]\nargv0 = ["helper"]'
    box.write(folder / "mine.toml", f"\ufeff{head}\n{rule}\n".replace("\n", "\r\n"))
    box.write(folder / "typo.toml", f"{head}\n{rule.replace('all', 'al')}\n")
    box.write("helper", "echo Shall I?; cat")
    pane.type("timeout --foreground 99 sh helper\n")
    pane.reach("needs_input", "screen")
    explained = box.run("explain-agent-detect")
    assert "yes: argv0 is helper" in explained.stdout
    assert "typo.toml: not a manifest: screen.rule[0]: " in explained.stderr
    pane.type("never\n")
    pane.reach("working", "detect")
    assert "holds 'never'" in box.run("explain-agent-screen").stdout
    assert "lacks 'Allow once'" in box.run("explain-agent-screen", "--harness", "opencode").stdout


def test_a_question_outlasts_a_restart_and_still_ends(box, pane):
    pane.start()
    pane.ask("make")
    since = pane.item()["agent_state_at"]
    box.run("restart-server")
    item = pane.item()
    assert item["agent_state_at"] == since
    pane.call("answer-agent", token=item["token"], choice=3)
    pane.draw(pane.idle)
    pane.reach("idle")


def test_the_daemon_sleeps_while_agents_wait(box, open_pane):
    first, second = open_pane("a"), open_pane("b")
    first.start()
    second.start()
    second.ask("make")
    second.reach("needs_input")
    daemon = next(each for each in box.processes() if each.pid == box.daemon_pid)

    def sleeps():
        before = daemon.num_ctx_switches()
        time.sleep(2.5)
        return daemon.num_ctx_switches() == before

    box.wait_until(sleeps, "2.5 s without a wake-up", timeout=30)


def test_a_hook_from_a_shared_server_finds_its_pane(box, open_pane):
    first, second = open_pane("a"), open_pane("b")
    first.start()
    second.start(screen=f"> fix the tests\n{second.idle}")
    event = {"harness": "claude-code", "shared": True, "session": "a"}
    box.call("agent-event", **event, state="working", conversation="7", prompt="fix the tests")
    box.call("agent-event", **event, state="errored", conversation="7")
    assert not box.call("agent-event", **event, state="done", conversation="other")["applied"]
    assert (first.status(), second.status()) == (("idle",), ("errored",))
