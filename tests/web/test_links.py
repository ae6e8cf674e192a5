"""A link that drops, falls silent or is slow, and a tab that is hidden."""

import json

from tuios_py.e2e.relay import Relay
from tuios_py.e2e.web import WebServer

from tests.web.driving import Recorder


def frames_of(tab):
    """A list that gains each frame which the page is sent on its next sockets."""
    frames = []

    def note(data):
        if data.startswith('{"type":"rows"'):
            frames.append(json.loads(data))

    tab.page.on("websocket", lambda socket: socket.on("framereceived", note))
    return frames


def test_a_dropped_link_loses_and_doubles_no_key(home, server, session, visit):
    recorder = Recorder(home, session)
    with Relay(server.port) as relay:
        url = f"http://localhost:{relay.port}/"
        tab = visit(session, url=url, alone=True).wait_for("recording")
        client = home.call("list-clients")["clients"][0]["client_id"]
        # Cut at all sorts of places: in a key, in its confirmation, in the greeting.
        for round, count in enumerate([1, 15, 40, 90, 150]):
            relay.cut_after(count)
            tab.keys.type(text := f"round {round} goes on")
            tab.page.get_by_text("Reconnecting").wait_for()
            tab.keys.type(", unheard.")
            relay.is_up = True
            tab.page.evaluate("dispatchEvent(new Event('online'))")
            recorder.expect(f"{text}, unheard.")

        # As after sleep: neither end is told.
        tab.page.clock.install()
        relay.is_silent = True
        tab.keys.type("into the void")
        tab.page.clock.fast_forward(9000)
        tab.page.get_by_text("Reconnecting").wait_for()
        relay.is_silent = False
        tab.page.clock.fast_forward(9000)
        recorder.expect("into the void")
        assert [each["client_id"] for each in home.call("list-clients")["clients"]] == [client]


def test_after_the_servers_restart_only_doubtful_keys_wait(home, session, visit):
    recorder = Recorder(home, session)
    first = WebServer(home)
    with Relay(first.port) as relay:
        tab = visit(session, url=f"http://localhost:{relay.port}/").wait_for("recording")
        relay.is_silent = True
        tab.keys.type("doubtful")
        relay.cut()
        first.stop()
        home.call("new-window", session=session)  # which a new client would be focused on
        with WebServer(home, port=first.port):
            relay.is_silent, relay.is_up = False, True
            tab.page.get_by_text("may have arrived already").wait_for()
            recorder.expect("")
            tab.page.get_by_text("Send them").click()
            tab.keys.type("!")
            recorder.expect("doubtful!")


def test_a_slow_link_skips_frames_and_a_hidden_tab_gets_none(home, server, session, visit):
    with Relay(server.port, delay=0.1, bits_a_second=1e6) as relay:
        tab = visit(session, url=f"http://localhost:{relay.port}/")
        frames = frames_of(tab)
        tab.wait_for("$")
        tab.run("seq 1000000; echo flood$?")
        tab.wait_for("flood0")
        assert "1000000" in tab.pane()
        assert 0 < len(frames) < 200

        tab.set_hidden(True)
        recorder = Recorder(home, session)
        tab.keys.press("x")  # once this is through, so is the word that the tab is hidden
        recorder.expect("x")
        home.call("set-agent-state", session=session, state="needs_input")
        tab.wait(lambda: "▲1" in tab.page.title(), "the title")
        frames.clear()
        home.call("set-window", session=session, name="renamed")
        home.call("set-agent-state", session=session, state="none")
        tab.wait(lambda: "▲1" not in tab.page.title(), "the title")
        assert frames == []
        tab.set_hidden(False)
        tab.wait_for("renamed")
