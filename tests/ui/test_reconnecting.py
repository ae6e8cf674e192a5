"""What is typed while the daemon is away arrives once and in order, or waits for the user."""

import signal
import threading

import psutil
import pytest
from tuios_py.e2e.cases._steps import Recorder, enter, leader, split, start, wait_until_gone

HELD = "is held back"


def restart(box):
    box.run("restart-server")


def crash(box):
    box.crash_daemon()


@pytest.fixture
def client(box):
    return start(box, size=(100, 24))


def test_keys_typed_all_through_a_restart_arrive_once_and_in_order(box, client):
    pane, typed = Recorder(box, client), ""
    for _ in range(2):
        restarting = threading.Thread(target=restart, args=[box])
        restarting.start()
        while restarting.is_alive():
            typed += (word := f"{len(typed)} ")
            client.type(word)
            restarting.join(0.01)
    pane.expect(typed.encode())


def test_keys_that_a_daemon_never_read_are_sent_to_the_next(box, client):
    pane = Recorder(box, client)
    client.type("rm -r project/")
    pane.expect(b"rm -r project/")
    leader(client, "?")  # by when the daemon has noted that much
    client.wait_for_text("Help")
    client.press("Ctrl+c")
    box.call("hello")
    psutil.Process(box.daemon_pid).suspend()
    client.type("build/")
    crash(box)
    client.type("cache/x\r")
    pane.expect(b"build/cache/x\r")


@pytest.mark.parametrize("choice, arrives", [("Enter", b"cache/x\r!"), ("Backspace", b"!")])
def test_after_a_possible_gap_nothing_arrives_until_the_user_chooses(box, client, choice, arrives):
    pane = Recorder(box, client)
    psutil.Process(box.daemon_pid).suspend()
    client.type("build/")
    leader(client, "Z")
    client.wait_for_text("does nothing")
    for log in box.socket.parent.glob("input-*"):
        log.unlink()
    crash(box)
    client.wait_for_text(HELD)
    client.type("cache/x\r")
    leader(client, choice)
    wait_until_gone(client, HELD)
    client.type("!")
    pane.expect(arrives)


def test_the_banner_offers_to_discard_what_waits(box, client):
    pane, keeper = Recorder(box, client), box.keeper
    keeper.suspend()  # the next daemon waits for it
    crash(box)
    client.wait_for_text("Backspace")
    client.type("regretted")
    leader(client, "Backspace")
    client.wait_for_text("Discarded")
    client.type("kept")
    keeper.resume()
    pane.expect(b"kept")


def test_keys_do_not_go_to_another_pane_than_they_were_typed_at(box, client):
    pane = Recorder(box, client)
    split(client)
    doomed, keeper = box.call("list-windows")["windows"][1]["pid"], box.keeper
    enter(client, "echo ready-$((6 * 7)); exec cat")
    client.wait_for_text("ready-42")
    keeper.suspend()
    crash(box)
    client.wait_for_text("Reconnecting")
    client.type("rm *\r")
    psutil.Process(doomed).send_signal(signal.SIGKILL)
    keeper.resume()
    client.wait_for_text(HELD)
    leader(client, "Backspace", "Ctrl+b", "1", "!")
    pane.expect(b"!")


@pytest.mark.parametrize("interrupt", [restart, crash])
def test_copy_mode_survives(box, client, interrupt):
    enter(client, "seq -f 'row%g end' 300")
    box.wait_until_saved("row300")
    leader(client, "[")
    client.type("?row100\rv")
    client.wait_for_text("VISUAL")
    interrupt(box)
    client.wait_for(lambda t: "Reconnected" in t.text and "VISUAL" in t.text)
    client.type("ey")
    client.wait_for_text("Copied row100")
