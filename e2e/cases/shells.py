"""A pane's program finds what it would find in a plain terminal."""

import shlex

from tuios_py.e2e.cases._steps import (
    capture,
    configure,
    enter,
    leader,
    split,
    start,
    wait_until_gone,
    windows,
)


def _wait_for_line(box, client, command, line):
    enter(client, f"clear; {command}")
    box.wait_until(lambda: line in capture(box).splitlines(), f"the line {line!r}")


def control_characters_carry_over(box):
    client = box.spawn(["sh", "-c", "stty erase ^H intr undef; exec tuios"])
    client.wait_for_text("│$ ")
    enter(client, "echo go-$?; read word; echo got-$word")
    client.wait_for_text("go-0")
    client.send(b"ab\x08c\r")
    client.wait_for_text("got-ac")

    box.stop_daemon()
    client = start(box)
    client.wait_for_text("[restored]")
    enter(client, "stty -a")
    client.wait_for(lambda t: "intr = <undef>" in t.text and "erase = ^H" in t.text)


def a_split_keeps_the_way_through_a_symbolic_link(box):
    for name in ("one", "two"):
        (box.cwd / f"real-{name}").mkdir()
        (box.cwd / name).symlink_to(f"real-{name}")
    client = start(box, cwd=box.cwd / "one", env={"PWD": str(box.cwd / "one")})
    split(client)
    _wait_for_line(box, client, "echo in-${PWD##*/}; cd ../two", "in-one")
    box.wait_until(lambda: box.call("get-window")["cwd"].endswith("two"))
    split(client, "-")
    _wait_for_line(box, client, "echo in-${PWD##*/}", "in-two")


def the_preferred_shell_takes_arguments(box):
    configure(box, f'[appearance]\npreferred_shell = "{box.require("bash")} -l"\n')
    box.run("config", "check")
    _wait_for_line(box, start(box), "shopt -q login_shell; echo login-$?", "login-0")


def a_pane_without_an_agent_gets_a_later_one(box):
    client = start(box)
    _wait_for_line(box, client, "echo agent-${SSH_AUTH_SOCK-none}", "agent-none")
    leader(client, "d")
    client.wait_for_exit()
    client = start(box, env={"SSH_AUTH_SOCK": str(box.write("agent", "an agent\n"))})
    enter(client, "")
    _wait_for_line(box, client, "cat $SSH_AUTH_SOCK", "an agent")


def a_terminal_opened_from_a_pane_is_not_inside_it(box):
    start(box, "new", "main")
    inherited = {"TUIOS_PANE_ID": windows(box)[0]["window_id"], "TUIOS_SESSION": "main"}
    other = box.client("attach", "main", env=inherited)
    other.send(b"echo early-$?\r")
    other.wait_for_text("│early-0")


def another_pty_in_a_pane_is_inside_it(box):
    client = start(box, "new", "main")
    relay = "import pty; pty.spawn(['tuios', 'attach', 'main'])"
    enter(client, f"python3 -c {shlex.quote(relay)}")
    client.wait_for_text("inside session 'main'")


def an_editor_that_suspends_itself_is_continued(box):
    # Nothing is typed before it is back: Neovim 0.7 can deadlock on keys while it suspends.
    counting = "let n = 0 | au VimResume * let n += 1 | call setline(1, 'back-' . n)"
    box.write("file", "the text\n")
    client = start(box)
    box.call("new-window", command=[box.require("nvim"), "--clean", "-n", "-c", counting, "file"])
    client.wait_for_text("the text")
    for count, keys in enumerate(["\x1a", ":suspend\r"], 1):
        client.send(keys)
        client.wait_for_text(f"back-{count}")


def ctrl_l_keeps_the_screen_and_clear_does_not(box):
    client = start(box)
    for shell in ("true", "env PS1='$ ' bash --norc"):  # with the prompt's marks, and without
        client.type(f"clear; {shell}")
        client.wait_for_text(f"clear; {shell}")  # or the first prompt would pass for the next
        client.press("Enter")
        client.wait_for(lambda t: t.line(1).startswith("│$  ") and "│$" not in t.line(2))
        enter(client, "seq 1001 1004")
        client.wait_for(lambda t: t.line(6).startswith("│$ "))
        client.press("Ctrl+l")
        wait_until_gone(client, "│1004")
        assert "1001\n1002\n1003\n1004\n" in capture(box, scrollback=True)
        enter(client, r"clear; for n in 1 2 3; do printf '\033[H\033[2Jframe%s' $n; done; echo")
        client.wait_for_text("│frame3")
        assert capture(box, scrollback=True).split() == ["frame3", "$"]


def tabs_stay_tabs(box):
    client = start(box)
    # Other words than below, since its window may still be on the screen.
    assert box.run("run", "--", "printf", r"six\tten\n").stdout == "six\tten\n"
    enter(client, r"clear; printf 'one\ttwo\n'")
    client.wait_for_text("│one     two")
    assert capture(box).startswith("one\ttwo\n")
    assert capture(box, styled=True).startswith("one\ttwo\n")
    client.drag((1, 1), (11, 1))
    client.wait_for(lambda t: t.clipboard == "one\ttwo")
