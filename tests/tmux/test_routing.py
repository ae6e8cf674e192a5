"""Who answers a call to `tmux`."""

import subprocess
import sys

from tuios_py.e2e.cases._steps import capture, configure

ASK = 'echo "<$TMUX_PANE|$(tmux -V)>"\n'


def answer(box, session):
    box.call("send-text", session=session, text=ASK)
    lines = box.wait_until(
        lambda: [row for row in capture(box, session=session).split("\n") if row[:1] == "<"]
    )
    return lines[0]


def test_the_shim_is_off_until_it_is_asked_for(box, program):
    real = subprocess.check_output([program("tmux"), "-V"], text=True).strip()
    box.run("tmux-shim", "--", "tuios", "new", "-d", "plain")
    assert answer(box, "plain") == f"<|{real}>"
    box.run("new", "-d", "wrapped")
    box.call("send-text", session="wrapped", text="PS1=; exec tuios tmux-shim\n")
    assert answer(box, "wrapped") == "<%1|tmux 3.6>"
    configure(box, "[tmux]\nshim = true\n")
    # The sandbox's .bashrc sets PATH anew, as many do.
    box.run("new", "-d", "always")
    assert answer(box, "always") == "<%2|tmux 3.6>"


def test_a_call_for_a_real_server_goes_there(box, program):
    program("tmux")
    socket, env = box.root / "real", {"TMUX_TMPDIR": str(box.root)}
    script = f"""
        tmux new -d -s ours sleep 600
        tmux -f /dev/null -S {socket} new -d -s by-path sleep 600
        tmux -f /dev/null -L named new -d -s by-name sleep 600
        tmux -L default ls -F '#S'
        tmux -L named ls -F '#S'
        (
            export TMUX_TMPDIR={box.cwd}
            tmux -f /dev/null new -d -s by-folder sleep 600
            tmux ls -F '#S'; tmux kill-server
        )
        export TMUX={socket},1,0
        tmux ls -F '#S'
        tuios tmux ls -F '#S'
        tmux kill-server; tmux -L named kill-server
    """
    done = box.run("tmux-shim", "sh", "-ec", script, env=env)
    names = ["ours", "by-name", "by-folder", "by-path", "ours"]
    assert (done.stdout.split(), done.stderr) == (names, "")


def test_a_call_loads_less_than_send_text_does(box):
    box.run("new", "-d")

    def loaded(*words):
        command = [sys.executable, "-X", "importtime", box.tuios, *words]
        lines = subprocess.run(command, env=box.env, capture_output=True, text=True).stderr
        return {line.rpartition("|")[2].strip() for line in lines.splitlines()}

    plain = loaded("send-text", " ")
    assert not any(name.startswith("tuios_py.tmux") for name in plain)
    for words in (["send-keys", " "], ["list-panes", "-F", "#{pane_id}"]):
        shimmed = loaded("tmux", *words)
        assert "click" not in shimmed
        assert len(shimmed) < len(plain)
