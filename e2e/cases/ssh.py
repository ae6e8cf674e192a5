"""Sessions over SSH, on our own server, with OpenSSH's client."""

from tuios_py.e2e.cases._steps import assert_restored, enter, leader, start
from tuios_py.e2e.relay import Relay


def _machine(box):
    # Late, so that a run without these cases does not load asyncssh.
    from tuios_py.e2e.ssh import Machine

    return Machine(box)


def a_remote_session_outlasts_a_cut_link(box):
    machine = _machine(box)
    with Relay(machine.serve()) as relay:
        client = machine.attach(relay.port, "far", "--create")
        client.wait_for_text("│$ ")
        enter(client, "echo over-$((6 * 7))")
        client.wait_for_text("over-42")
        relay.cut()
        client.wait_for_text("Reconnecting")
        enter(client, "echo meanwhile-$((6 * 7))")
        client.wait_until_read()
        relay.is_up = True
        client.wait_for_text("Reconnected")
        enter(client, "echo back-$((6 * 7))")
        client.wait_for_text("back-42")
        assert "over-42" in client.text
        assert client.text.count("meanwhile-42") == 1
        leader(client, "d")
        assert client.wait_for_exit().code == 0
        assert client.text == "[detached from far]"
        assert_restored(client)


def a_viewer_watches_scrolls_and_leaves(box):
    owner = start(box, "new", "demo")
    viewer = box.client("attach", "--read-only", "demo", size=(100, 30))
    viewer.wait_for_text("VIEWER")
    enter(viewer, "echo heckle")
    viewer.wait_for_text("Read-only")
    enter(owner, "seq 100; stty size")
    for client in (owner, viewer):
        client.wait_for_text("│21 78")
    viewer.press("Home")
    viewer.wait_for_text("│$ seq 100")
    assert "│21 78" in owner.text
    assert "heckle" not in viewer.text
    viewer.press("q")
    assert viewer.wait_for_exit().code == 0
    assert_restored(viewer)


def a_stock_ssh_client_lands_in_the_session_that_it_names(box):
    machine = _machine(box)
    client = machine.ssh(machine.serve(), user="build")
    client.wait_for_text("│$ ")
    assert "build" in client.line(23)
    client.resize(100, 30)
    client.wait_for(lambda t: "TERMINAL" in t.line(29))
    enter(client, "stty size")
    client.wait_for_text("│27 98")
    leader(client, "d")
    assert client.wait_for_exit().code == 0
    assert_restored(client)
