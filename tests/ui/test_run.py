import signal
import sys

import psutil
import pytest
from tuios_py.e2e.cases._steps import assert_restored, enter, start

FAULTY = """
from tuios_py.cli.main import main
from tuios_py.ui import keyboard
from tuios_py.ui.widgets import dock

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
