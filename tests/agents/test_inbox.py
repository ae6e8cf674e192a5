"""The inbox's verbs, and resuming."""

import pytest


def refusal(pane, token, **answer):
    with pytest.raises(AssertionError) as caught:
        pane.call("answer-agent", token=token, **answer)
    return str(caught.value)


def test_the_inbox_lists_oldest_first_and_forgets_what_is_dismissed(box, open_pane):
    late, early = open_pane("late"), open_pane("early")
    early.call("set-agent-state", state="done", message="Built")
    late.start()
    late.ask("make")
    late.reach("needs_input")
    first, second = box.call("list-inbox")["items"]
    assert (first["session"], first["message"], first["takes_text"]) == ("early", "Built", False)
    assert second["message"] == "Do you want to proceed?"
    assert second["choices"] == ["Yes", "Yes, always", "No"]
    assert [row["session"] for row in box.call("list-agents")["agents"]] == ["late", "early"]
    assert "▲1 waiting" in box.run("ls").stdout
    late.call("dismiss-agent")
    assert [item["session"] for item in box.call("list-inbox")["items"]] == ["early"]
    assert late.status() == ("needs_input",)
    late.type("1")
    late.ask("make install")
    assert "make install" in late.item()["context"][0]


def test_an_answer_reaches_only_the_question_that_was_read(pane):
    pane.start()
    pane.ask("ls")
    harmless = pane.item()["token"]
    pane.ask("rm -rf ~")
    assert "question_changed" in refusal(pane, harmless, choice=1)

    token = pane.item()["token"]
    assert "takes no text" in refusal(pane, token, text="no")
    assert "has 3 choices" in refusal(pane, token, choice=4)
    pane.type("x")  # somebody else has answered, and the same question has come again
    assert "question_changed" in refusal(pane, token, choice=1)

    token = pane.item()["token"]
    pane.call("answer-agent", token=token, choice=3)
    assert "question_changed" in refusal(pane, token, choice=3)
    pane.box.wait_until(lambda: pane.typed() == "x3")


@pytest.mark.parametrize("how", ["-n1", "-sn1", "-e"])
def test_a_prompt_gets_no_enter_that_the_next_would_take(pane, how):
    pane.type(f"read {how} -p 'One? [y/N] ' a; echo; read -p 'Two? [Y/n] ' b; echo got-$a-$b\n")
    pane.call("answer-agent", token=pane.item()["token"], choice=1)
    pane.box.wait_until(lambda: pane.status("message") == ("needs_input", "Two? [Y/n]"))
    pane.type("ye")
    pane.shows("] ye")
    pane.call("answer-agent", token=pane.item()["token"], choice=2)
    pane.shows("got-y-n")


@pytest.mark.parametrize("how", ["-n1", "-sn1"])
def test_a_question_on_the_line_of_an_answered_one_is_told_apart(pane, how):
    pane.type(f"read {how} -p 'One? [y/N] '; read {how} -p 'Two? [y/N] '; sleep 99\n")
    pane.call("answer-agent", token=pane.item()["token"], choice=1)
    pane.box.wait_until(lambda: "Two?" in pane.status("message")[1])
    assert "One?" not in pane.item()["message"]
    pane.type("n")
    pane.reach("none")


def test_a_password_prompt_ends_with_its_answer_though_the_cursor_stays(pane):
    pane.type("read -sp 'Password: '; echo; read -sp 'Password: '; sleep 99\n")
    pane.call("answer-agent", token=pane.item()["token"], text="wrong")
    pane.shows("Password:\nPassword:")
    pane.call("answer-agent", token=pane.item()["token"], text="right")
    pane.reach("none")


def reboot(box, saved):
    files = box.saved.glob
    box.wait_until(lambda: any(saved in file.read_text() for file in files("*/session.json")))
    box.cut_power()
    box.run("start-server")


def test_a_conversation_is_offered_after_a_reboot_and_outlasts_a_failure(box, pane):
    pane.type("export CLAUDE_CONFIG_DIR=/work-account\n")
    pane.start("--model opus 'delete it all' --verbose")
    for id in ("before-clear", "abc-1"):
        pane.call("agent-event", harness="claude-code", state="working", conversation=id)
    reboot(box, "abc-1")
    pane.shows("To resume its conversation: tuios resume-agent")
    assert pane.status() == ("none",)

    agent = box.write("bin/claude", "#!/bin/sh\necho failing; read x; exit 1")
    pane.type(f"cd /; {agent} --version\n")
    pane.reach("idle")
    pane.call("agent-event", harness="claude-code", state="idle", conversation="fresh")
    pane.type("\n")
    pane.reach("none")
    agent.unlink()
    box.run("resume-agent", "-w", pane.id)
    pane.shows("can't open file")
    pane.type("echo still''-here\n")
    box.wait_until_saved("still-here")
    reboot(box, "abc-1")

    agent.write_text(
        "import os, sys; print(sys.argv[1:], os.getcwd(), os.environ['CLAUDE_CONFIG_DIR'])"
    )
    box.wait_until(lambda: pane.text().rstrip().endswith("tuios resume-agent\n$"))
    pane.type("cd /; tuios resume-agent >~/ran\n")
    ran = box.home / "ran"
    arguments = ["--resume", "abc-1", "--model", "opus", "--verbose"]
    printed = box.wait_until(lambda: ran.exists() and ran.read_text())
    assert printed == f"{arguments} {box.cwd} /work-account\n"
