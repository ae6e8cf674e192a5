"""subscribe and its events, over a raw socket."""

import json
import socket

import psutil


def told(subscriber, count):
    """The next events, each without the fields that differ from run to run."""
    events = [subscriber.read() for _ in range(count)]
    numbers = [event.pop("seq") for event in events]
    assert numbers == sorted(set(numbers))
    assert all(event.pop("time") > 1e18 for event in events)
    assert all(event.pop("pty_id", None) == event.get("window") for event in events)
    return [tuple(event.values()) for event in events]


def test_changes_are_told_in_order(connect, wire):
    first = wire.call("list-windows")["focused_window_id"]
    subscriber = connect()
    everything = wire.call("list-verbs", verb="subscribe")["verbs"][0]["params"][2]["accepted"]
    types = [each for each in everything if each not in ("output", "window-resized")]
    assert subscriber.call("subscribe", types=types)["type"] == "subscribed"

    id = wire.call("new-window", name="a", workspace=2, command=["cat"])["window_id"]
    wire.call("set-window", window=id, name="b")
    wire.call("move-window", window=id, workspace=1)
    wire.call("set-window", window=id, minimized=True)
    wire.call("set-window", window=id, minimized=False)
    wire.call("set-layout", tiling=False)
    wire.call("set-agent-state", window=id, state="done")
    wire.call("focus-window", window=id)
    wire.call("close-window", window=id)
    wire.call("kill-session", session="main")
    assert told(subscriber, 15) == [
        ("window-created", "main", id, "a"),
        ("workspace-switched", "main", 2, 1),
        ("window-focused", "main", id),
        ("window-retitled", "main", id, "b"),
        ("window-moved", "main", id, 1),
        ("window-minimized", "main", id),
        ("window-restored", "main", id),
        ("layout-changed", "main", 2, "floating"),
        ("agent-state", "main", id, "done"),
        ("workspace-switched", "main", 1, 2),
        ("window-focused", "main", id),
        ("window-closed", "main", id, "b", 1),
        ("window-focused", "main", first),
        ("window-closed", "main", first, "bash", 1),
        ("session-closed", "main"),
    ]


def test_what_a_program_does_is_told_to_those_who_asked_for_its_window(connect, wire):
    script = r"stty -echo; echo ready; read a; printf '\a\033[?1049h'; read b; exit 3"
    id = wire.call("new-window", name="it", command=["sh", "-c", script])["window_id"]
    wire.call("wait-for", condition="window-output", pattern="ready")
    subscriber = connect()
    subscriber.call("subscribe", window="it")
    subscriber.socket.shutdown(socket.SHUT_WR)  # as `echo ... | nc -U` does
    wire.call("send-text", window="0", text="echo elsewhere\n")
    wire.call("send-text", text="\n")
    assert told(subscriber, 3) == [
        ("bell", "main", id),
        ("mode-changed", "main", id, "alt-screen", True),
        ("output", "main", id, 9),
    ]
    wire.call("send-text", text="\n")
    assert told(subscriber, 2) == [
        ("window-exit", "main", id, 3),
        ("window-closed", "main", id, "it", 1),
    ]


def test_a_connection_subscribes_once_and_still_answers(connect, wire):
    assert wire.ask("unsubscribe")["error"]["code"] == "invalid_request"
    assert "bell" in wire.ask("subscribe", types=["ring"])["error"]["hint"]["accepted"]
    wire.call("subscribe", session="later", types=["session-created"])
    assert wire.ask("subscribe")["error"]["code"] == "invalid_request"
    other = connect()
    other.call("new-session", session="unwanted")
    other.call("new-session", session="later")
    assert told(wire, 1) == [("session-created", "later")]
    assert wire.call("unsubscribe") == {"type": "unsubscribed"}
    other.call("kill-session", session="later")
    other.call("new-session", session="later")
    assert wire.call("hello")["type"] == "hello"


def test_a_subscriber_that_does_not_read_gets_a_gap_and_holds_nobody_up(connect, wire):
    sleeper = connect()
    sleeper.call("subscribe", types=["window-retitled"], queue=5)
    names = [f"{number:0200}" for number in range(1500)]
    for name in names:
        wire.call("set-window", name=name)

    titles = []
    while titles[-1:] != names[-1:]:
        event = sleeper.read()
        titles += [None] * event["dropped"] if event["type"] == "gap" else [event["title"]]
    gap = titles.index(None)
    assert titles == names[:gap] + [None] * (len(names) - gap - 5) + names[-5:]


def test_peers_that_hang_up_leave_nothing_behind(box, connect, wire):
    wire.call("hello")
    daemon = psutil.Process(box.daemon_pid)
    descriptors = daemon.num_fds()
    forever = {"condition": "session-exists", "session": "never", "timeout": 0}
    for verb, params in [("subscribe", {"types": ["bell"]}), ("wait-for", forever)]:
        peer = connect()
        peer.call("hello")
        peer.socket.sendall(json.dumps({"verb": verb, "params": params}).encode() + b"\n")
        peer.close()
    box.wait_until(lambda: daemon.num_fds() == descriptors)


def test_requests_are_done_even_if_nobody_waits_for_the_replies(box, connect, wire):
    peer = connect()
    line = b'{"verb":"set-workspace-name","params":{"workspace":%d,"name":"x"}}\n'
    peer.socket.sendall(b"".join(line % number for number in range(1, 10)))
    peer.close()
    box.wait_until(lambda: len(wire.call("session-info")["workspace_names"]) == 9)
