"""What scripts and agents do, as somebody who is attached sees it."""

from tuios_py.e2e.cases._steps import configure, enter, leader, start, wait_until_gone


def an_agent_that_needs_input_is_shown_and_jumped_to(box):
    configure(box, "[notifications.agent]\nsettle_seconds = 0\n")
    box.run("new", "-d", "away")
    client = start(box, "new", "here")
    box.call("new-window", session="here", name="helper", workspace=2, focus=False)
    enter(client, r"printf '\033]9;4;1;10\a'")
    client.wait_for_text("● bash")

    box.run("set-agent-state", "needs_input", "-s", "here", "-w", "helper", "-m", "May I?")
    client.wait_for_text("helper needs input: May I?")
    client.wait_for_text(" 2▲")
    assert b"\x1b]9;tuios: helper needs input: May I?\x1b\\" in client.output
    box.call("set-agent-state", session="away", state="needs_input")
    leader(client, "F")
    client.wait_for_regex(r"helper .*▲ needs input")
    client.press("Esc")
    wait_until_gone(client, "Windows")

    leader(client, "j")
    client.wait_for_text("▲ helper")
    leader(client, "j")
    client.wait_for_regex(r"▲ bash(?s:.*) away ")


def run_shows_its_command_beside_the_caller(box):
    client = start(box)
    script = "echo bu''ilding; until [ -e go ]; do sleep 0.05; done; exit 3"
    enter(client, f'clear; tuios run --name job -- sh -c "{script}"; echo status $?')
    client.wait_for_regex(r"││building")
    box.write("go", "")
    client.wait_for_regex(r"(?m)^│building +│\n│status 3")
    enter(client, "tuios run --keep --name kept false")
    client.wait_for_text("kept [exited 1]")
