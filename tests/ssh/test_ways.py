"""What holds for each of the three ways in."""

import base64

import pytest
from tuios_py.e2e.cases._steps import Recorder, enter
from tuios_py.e2e.relay import Relay

WAYS = {
    "sshd": ("start_sshd", lambda m, port: m.ssh(port, "-t", "tuios attach -c work")),
    "tuios ssh": ("serve", lambda m, port: m.ssh(port, user="work")),
    "ssh://": ("start_sshd", lambda m, port: m.attach(port, "work", "-c")),
}


@pytest.fixture(params=WAYS)
def way(request, machine, laptop):
    """The server's port, and a function that brings a client to a prompt through a port."""
    server, connect = WAYS[request.param]

    def log_in(port):
        client = connect(laptop, port)
        client.wait_for_text("│$ ")
        return client

    return getattr(machine, server)(), log_in


def clients_are_attached(box):
    return box.call("list-sessions")["sessions"][0]["attached"]


def test_size_colours_copy_and_mouse_with_two_clients(box, way):
    port, log_in = way
    first, second = log_in(port), log_in(port)
    first.resize(100, 30)
    first.wait_for(lambda t: "TERMINAL" in t.line(29))
    enter(first, r"clear; stty size; printf '\033[38;2;1;2;3mX\033[m\033]52;c;aGVsbG8=\a\n'")
    for client in (first, second):
        client.wait_for_text("│27 98")
        client.wait_for_text("│X")
        assert client.cell(1, 2).style.fg == (1, 2, 3)
    box.wait_until(lambda: b"\x1b]52;c;" + base64.b64encode(b"hello") in first.output, "the copy")

    pane = Recorder(box, second, "\x1b[?1000h\x1b[?1006h")
    second.click(10, 5)
    pane.expect(b"\x1b[<0;10;5M\x1b[<0;10;5m")


def test_a_slow_link_skips_frames_and_a_cut_is_a_detach(box, way):
    port, log_in = way
    with Relay(port, delay=0.02, bits_a_second=1e6) as relay:
        client = log_in(relay.port)
        # On a smaller screen 60 frames a second would fit through the link.
        client.resize(200, 50)
        client.wait_for(lambda t: t.line(48).startswith("╰"))
        # The first key waits out the shell's own redraw after the resize.
        for typed in (":", ":;"):
            before = len(client.output)
            client.type(typed[-1])
            client.wait_for_text(f"│$ {typed}")
        assert len(client.output) - before < 100

        enter(client, "PS1='@ '; timeout 60 base64 -w 198 /dev/urandom")
        box.wait_until(lambda: len(client.output) > before + 150_000, "the flood")
        before = len(client.output)
        client.press("Ctrl+c")
        client.wait_for_text("│@ ")
        # Bytes, not seconds, which a busy machine would stretch: 0.6 s of this link.
        assert len(client.output) - before < 75_000

        relay.cut_after(700)
        screenful = "head -c 1200 /dev/urandom | base64; PS1='$ '; echo kept-$((6 * 7))\n"
        box.call("send-text", text=screenful)
        box.wait_until(lambda: not relay.is_up and not clients_are_attached(box), "the detach")
    log_in(port).wait_for_text("│kept-42")


def test_without_a_terminal_the_message_says_to_add_one(machine, run_ssh):
    for port in (machine.start_sshd(), machine.serve()):
        result = run_ssh(port, "tuios attach")
        assert (result.returncode, "Add -t to the ssh command." in result.stderr) == (1, True)


def test_old_panes_reach_the_agent_that_a_new_login_forwards(machine, agent):
    port = machine.start_sshd()
    machine.config.write_text(machine.config.read_text() + "ForwardAgent yes\n")
    logins = {
        "first": lambda env: machine.ssh(port, "-t", "tuios attach -c", env=env),
        "second": lambda env: machine.attach(port, env=env),
    }
    for name, log_in in logins.items():
        key = machine.make_key(name).split()[1]
        client = log_in(agent(machine.folder / name))
        client.wait_for_text("│$ ")
        enter(client, "clear; ssh-add -L | cut -c 13-")
        client.wait_for_text(key)
        client.close()
