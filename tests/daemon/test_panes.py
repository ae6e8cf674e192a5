"""What a program finds in a pane, and what it cannot do to the daemon."""

import os
import sys
import time

import psutil
import pytest
from tuios_py.e2e.cases._steps import capture, enter, start, windows

INSPECT = """
import os, signal, termios
plain = (signal.SIG_DFL, signal.default_int_handler)
# Python itself ignores these two; the test looks at SIGPIPE another way.
numbers = set(range(1, 32)) - {signal.SIGPIPE, signal.SIGXFSZ, signal.SIGKILL, signal.SIGSTOP}
print([n for n in numbers if signal.getsignal(n) not in plain], signal.pthread_sigmask(0, []))
print(sorted(map(int, os.listdir("/dev/fd"))))
iflag, _, _, lflag, *_ = termios.tcgetattr(os.open("/dev/tty", os.O_RDWR))
print(bool(iflag & 0x4000), all(lflag & f for f in (termios.ICANON, termios.ECHO, termios.ISIG)))
"""


def test_a_pane_starts_clean_even_under_nohup(box):
    starter = box.spawn(
        ["sh", "-c", f"trap '' HUP INT QUIT USR2; exec 7</dev/null {box.tuios} new -d"]
    )
    assert starter.wait_for_exit().code == 0
    client = start(box)
    box.write("look.py", INSPECT)
    enter(client, f"clear; {sys.executable} look.py; yes | head -1; echo $PIPESTATUS")
    client.wait_for_text("│141")
    assert capture(box).split("\n")[:4] == ["[] set()", "[0, 1, 2, 3]", "True True", "y"]


def test_an_environment_and_a_folder_that_are_not_utf8(box):
    if sys.platform == "darwin":
        pytest.skip("macOS refuses such file names")
    folder = box.cwd / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    client = start(box, cwd=folder, env={"ODD": os.fsdecode(b"\xff")})
    client.send('\x02|printf %s "${PWD##*/}$ODD" | od -An -tx1\r')
    client.wait_for_text("63 61 66 e9 ff")


def test_closing_hangs_up_and_reaps_but_spares_nohup(box, wire, shell):
    shell("nohup sleep 998 >/dev/null 2>&1 & sleep 0.1")
    wire.call("send-text", text="sleep 999\n")
    bash = psutil.Process(windows(box)[0]["pid"])
    box.wait_until(lambda: [c.name() for c in bash.children()] == ["sleep", "sleep"])
    spared, doomed = sorted(bash.children(), key=lambda child: child.cmdline())
    wire.call("kill-session", session="main")
    box.wait_until(lambda: not bash.is_running() and doomed not in box.processes())
    assert spared in box.processes()
    assert box.keeper.children() == []


def test_descriptors_return_to_their_count(box, wire):
    daemon, keeper = psutil.Process(box.daemon_pid), box.keeper
    wire.call("hello")
    before = daemon.num_fds(), keeper.num_fds()
    for _ in range(200):
        wire.call("kill-session", session=wire.call("new-session")["session"])
    box.wait_until(lambda: daemon.num_fds() <= before[0])
    box.wait_until(lambda: (keeper.num_fds(), len(keeper.children())) == (before[1], 1))


ENDLESS = {
    "line": ("", "x" * 64),
    "OSC": ("\x1b]2;", "x" * 64),
    "combining marks": ("a", "\u0301" * 32),
    "unread queries": ("", "\x1b[c\x1bP$qm\x1b\\" + "\0" * 54),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_memory_levels_off(box, wire, name):
    opening, unit = ENDLESS[name]
    box.write("opening", opening)
    box.write("8mb", unit * (1 << 17))
    box.write(
        "flood",
        "stty raw -echo; cat opening 8mb 8mb; : >warm\n"
        "until [ -e go ]; do sleep 0.02; done; cat 8mb 8mb 8mb 8mb; : >done; sleep 999\n",
    )
    daemon = psutil.Process(box.daemon_pid)
    wire.call("send-text", text="sh flood\n")
    box.wait_until((box.cwd / "warm").exists, timeout=180)
    warm = daemon.memory_info().rss
    box.write("go", "")
    box.wait_until((box.cwd / "done").exists, timeout=180)
    assert daemon.memory_info().rss - warm < 4 << 20


def test_an_idle_session_wakes_no_process(box):
    client = start(box)
    enter(client, "echo quiet")
    processes = [psutil.Process(pid) for pid in (client.pid, box.daemon_pid, box.keeper.pid)]
    if sys.platform == "linux":
        box.client("attach").wait_for_text("quiet")
        processes.append(box.wait_until(lambda: box.preloader))
        second = box.client("attach")
        second.wait_for_text("quiet")
        processes += [psutil.Process(second.pid), box.frontend_of(second)]

    def sleeps_for_two_seconds():
        threads = [psutil.Process(thread.id) for each in processes for thread in each.threads()]
        before = [thread.num_ctx_switches() for thread in threads]
        time.sleep(2)  # the absence of any event is what is under test
        return before == [thread.num_ctx_switches() for thread in threads]

    box.wait_until(sleeps_for_two_seconds, "two seconds without a wake-up")


def test_the_title_follows_a_program_that_starts_in_silence(box):
    client = start(box)
    enter(client, "sleep 0.5; cat")
    client.wait_for_text("─ cat ─")


@pytest.mark.parametrize("size", [(40, 24), (80, 24), (120, 24)])
def test_a_pane_that_grows_taller_fills_with_history(box, size):
    client = start(box, size=(80, 10))
    enter(client, "seq 100")
    client.wait_for_regex(r"│100 .*\n│\$ ")
    client.resize(*size)
    client.wait_for(lambda t: t.find("│100 ") == (0, 20))


def test_a_shell_that_gives_up_is_quoted_but_not_one_that_is_told_to_exit(box):
    client = start(box, size=(120, 24))
    box.write(box.home / ".bashrc", "echo 'no such plugin'; exit 3\n")
    client.press("Ctrl+b", "c")
    client.wait_for_regex(r"(?s)exited with status 3: no.*plugin")
    enter(client, "exit 3")
    assert (client.wait_for_exit().code, client.text) == (0, "[session session-0 ended]")
