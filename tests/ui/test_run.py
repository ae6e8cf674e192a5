import signal
import sys

import psutil
import pytest
from tuios_py.e2e.cases._steps import assert_restored, capture, enter, leader, start, window_mode

FAULTY = """
from tuios_py.cli.main import main
from tuios_py.ui.input import keyboard
from tuios_py.ui.drawing.widgets import dock

def fail(*arguments):
    raise ZeroDivisionError

{victim} = fail
main()
"""


@pytest.mark.parametrize("victim", ["keyboard.Keyboard.press", "dock.Dock.draw"])
def test_a_fault_in_the_frontend_restores_the_terminal_and_spares_the_session(box, victim):
    healthy = start(box)
    faulty = box.spawn(
        [sys.executable, "-c", FAULTY.format(victim=victim), "attach"], size=(200, 9)
    )
    if "press" in victim:
        faulty.wait_for_text("TERMINAL")
        faulty.type("x")
    assert faulty.wait_for_exit().code == 1
    (line,) = faulty.text.splitlines()
    assert "ZeroDivisionError" in line and line.endswith("The session is unharmed: tuios attach")
    assert_restored(faulty)
    enter(healthy, "echo alive-$?")
    healthy.wait_for_text("alive-0")


def test_a_goodbye_is_heard_though_a_key_crosses_it(box):
    client = start(box)
    client.signal(signal.SIGSTOP)
    box.wait_until(lambda: psutil.Process(client.pid).status() == psutil.STATUS_STOPPED)
    client.type("x" * 20)
    box.run("kill-session", "session-0")
    client.signal(signal.SIGCONT)
    client.wait_for_exit()
    assert client.text == "[session session-0 was killed]"


def test_a_client_cannot_be_suspended(box):
    shell = box.spawn(["bash"])
    enter(shell, "tuios")
    shell.wait_for_text("│$ ")
    psutil.Process(shell.pid).children()[0].send_signal(signal.SIGTSTP)
    enter(shell, "echo alive-$?")
    shell.wait_for_text("│alive-0")


LIKE_MACOS = """
import errno, os, select, selectors

class Kqueue(selectors.DefaultSelector):
    def register(self, file, *arguments):
        number = file if isinstance(file, int) else file.fileno()
        if os.fstat(number).st_rdev == os.stat("/dev/tty").st_rdev:
            raise OSError(errno.EINVAL, "Invalid argument")
        return super().register(file, *arguments)

selectors.DefaultSelector = Kqueue
select.select = None
from tuios_py.cli.main import main
main()
"""


@pytest.mark.parametrize("redirection", ["</dev/tty", "</dev/tty >/dev/tty"])
def test_attaching_where_dev_tty_cannot_be_waited_on(box, redirection):
    box.run("new", "-d", "main")
    command = f'exec "$0" -c "$1" attach {redirection}'
    client = box.spawn(["sh", "-c", command, sys.executable, LIKE_MACOS])
    client.wait_for_text("│$ ")
    enter(client, "echo alive-$?")
    client.wait_for_text("alive-0")
    window_mode(client)  # a lone Esc is told from a sequence by looking for more input
    leader(client, "d")
    assert client.wait_for_exit().code == 0
    assert_restored(client)


def test_a_client_that_misses_its_visit_to_another_session_keeps_no_old_rows(box):
    client = start(box)
    box.run("new", "-d", "other")
    enter(client, "seq 100 110")
    client.wait_for_text("│110")

    def run(command, result):
        box.call("send-text", session="session-0", text=f"{command}\r")
        box.wait_until(lambda: result in capture(box, session="session-0"))

    client.signal(signal.SIGSTOP)
    for number in (1, 2):  # as many frames as may be on their way
        run(f"echo {number}-$?", f"{number}-0")
    box.call("switch-session", session="session-0", name="other")
    run("clear; echo cleared-$?", "cleared-0")
    box.call("switch-session", session="other", name="session-0")
    client.signal(signal.SIGCONT)
    client.wait_for(lambda t: "│cleared-0" in t.text and "│105" not in t.text)
