import json
import re
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest

from tuios_py import __version__
from tuios_py.commands.envelope import VerbError
from tuios_py.daemon.commands.caller import find_window


def test_hello(box, wire):
    result = wire.call("hello", client="test", version="1", protocol=1)
    assert (
        result.items()
        >= {
            "type": "hello",
            "protocol": 1,
            "min_protocol": 1,
            "daemon_version": __version__,
            "pid": box.daemon_pid,
            "sessions": 1,
        }.items()
    )
    assert wire.ask("hello", protocol=99)["error"]["code"] == "protocol_mismatch"


@pytest.mark.parametrize("id", [1, 0, "text", [1, {"a": 2}]])
def test_the_id_comes_back(wire, id):
    for verb in ("hello", "nonsense"):
        assert wire.raw(json.dumps({"id": id, "verb": verb}).encode())["id"] == id


def test_lines_are_answered_in_order_even_after_the_peer_stops_writing(wire):
    lines = [b'{"id":%d,"verb":"hello"}' % n for n in range(1, 200)]
    wire.socket.sendall(b"\r\n \n".join(lines))
    wire.socket.shutdown(socket.SHUT_WR)
    assert [json.loads(line)["id"] for line in wire.lines] == list(range(1, 200))


def test_list_sessions_and_windows(wire):
    (session,) = wire.call("list-sessions")["sessions"]
    listing = wire.call("list-windows")
    (window,) = listing["windows"]
    assert session.items() >= {"name": "main", "window_count": 1, "attached": False}.items()
    assert session["windows"][0]["id"] == window["window_id"] == listing["focused_window_id"]
    assert [window[key] for key in ("index", "x", "y", "width", "height")] == [0, 0, 0, 80, 23]
    assert (window["title"], window["focused"], window["minimized"]) == ("bash", True, False)
    assert listing["workspace_windows"] == [1, 0, 0, 0, 0, 0, 0, 0, 0]


def test_a_window_is_found_by_id_index_prefix_and_title(wire):
    id = wire.call("list-windows")["focused_window_id"]
    for name in (id, "0", id[:8], "bash"):
        assert wire.call("capture-pane", window=name)["type"] == "pane_content"
    error = wire.ask("capture-pane", window="bsah")["error"]
    assert (error["code"], error["hint"]["did_you_mean"]) == ("window_not_found", "bash")


def test_capture_pane(wire, shell):
    shell(r"printf '\033[3J'; seq 30; printf '\033[31mred\033[m\n'")

    def capture(**params):
        return wire.call("capture-pane", **params)["content"].split("\n")

    assert capture()[:2] == ["13", "14"]
    assert capture(lines=3) == ["red", "@0", "$"]
    assert capture(source="recent", start=2, end=4, lines=1) == ["2", "3", "4"]
    assert capture(scrollback=True) == capture(source="recent")
    assert capture(ansi=True, lines=3)[0] == "\x1b[31mred\x1b[m"


BAD_LINES = {
    "not JSON": (b"GET / HTTP/1.1", "invalid_request"),
    "not UTF-8": (b'{"verb":"\xff"}', "invalid_request"),
    "binary": (bytes(range(11, 256)), "invalid_request"),
    "not an object": (b"[1]", "invalid_request"),
    "no verb": (b"{}", "invalid_request"),
    "deep nesting": (b'{"verb":"hello","params":' + b"[" * 200_000, "invalid_request"),
    "over the limit": (b'{"verb":"' + b"x" * (17 << 20) + b'"}', "invalid_request"),
    "verb not text": (b'{"verb":7}', "invalid_request"),
    "parameter not UTF-8": (b'{"verb":"hello","params":{"client":"\xff"}}', "invalid_request"),
    "long id": (b'{"verb":"hello","id":[' + b"[]," * 9999 + b"0]}", "invalid_request"),
    "unknown verb": (b'{"verb":"helo"}', "unknown_verb"),
    "params not an object": (b'{"verb":"hello","params":3}', "invalid_params"),
    "unknown parameter": (b'{"verb":"hello","params":{"x":1}}', "invalid_params"),
    "missing parameter": (b'{"verb":"send-text"}', "invalid_params"),
    "wrong type": (b'{"verb":"send-text","params":{"text":1}}', "invalid_params"),
    "unknown session": (b'{"verb":"list-windows","params":{"session":"x"}}', "session_not_found"),
}


def test_bad_lines_get_an_error_and_harm_nothing(wire, shell):
    codes = {name: wire.raw(line)["error"]["code"] for name, (line, _) in BAD_LINES.items()}
    assert codes == {name: code for name, (_, code) in BAD_LINES.items()}
    assert shell("echo alive") == "alive\n"


def test_a_line_full_of_brackets_is_never_made_into_objects(box, wire):
    def peak():
        status = Path(f"/proc/{box.daemon_pid}/status")
        if not status.exists():
            pytest.skip("only Linux tells a process's peak memory")
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) << 10

    before, brackets = peak(), b"[" + b"[]," * 5_000_000 + b"0]"
    for params in (brackets, b'{"command":%s}' % brackets, b'{"other":%s}' % brackets):
        line = b'{"verb":"new-window","params":%s}' % params
        assert wire.raw(line)["error"]["code"] == "invalid_params"
    argv = b'{"verb":"new-window","params":{"command":[%s"a"]}}' % (b'"ab",' * 3_000_000)
    assert "at most 4 MiB" in wire.raw(argv)["error"]["message"]
    assert peak() - before < 10 * len(brackets)  # as lists they take 24 times their size


def test_null_is_a_parameter_left_out(wire):
    assert wire.call("capture-pane", window=None, lines=None)["source"] == "visible"
    assert "result" in wire.raw(b'{"verb":"hello","params":null}')


def test_list_verbs_describes_what_the_daemon_takes(wire):
    listing = wire.call("list-verbs")
    assert {"timeout", "internal"} < {row["code"] for row in listing["error_codes"]}
    for row in listing["verbs"]:
        error = wire.ask(row["verb"], nonsense=1)["error"]
        assert error["hint"].get("accepted", []) == [each["name"] for each in row["params"]]
    (row,) = wire.call("list-verbs", verb="wait-for")["verbs"]
    params = {each.pop("name"): each for each in row["params"]}
    assert params["condition"]["required"] and "window-idle" in params["condition"]["accepted"]
    assert (params["timeout"]["type"], params["timeout"]["default"]) == ("integer", 30000)
    assert wire.ask("list-verbs", verb="wait")["error"]["hint"]["did_you_mean"] == "wait-for"


def test_errors_name_the_fix(wire):
    assert wire.ask("move-window", workspace=100)["error"]["message"] == (
        "Bad workspace for move-window: Expected `int` <= 99."
    )
    assert wire.ask("list-window")["error"]["hint"]["did_you_mean"] == "list-windows"
    assert wire.ask("send-text", txet="")["error"]["hint"]["did_you_mean"] == "text"
    assert wire.ask("capture-pane", source="all")["error"]["hint"]["param"] == "source"
    hint = wire.ask("list-windows", session="a b")["error"]["hint"]
    assert (hint["available"], hint["command"]) == (["main"], "tuios new 'a b'")


@pytest.mark.parametrize("garbage", [b"\xff\xff\xff\xff", b"\x00\x00\x00\x03abc"])
def test_garbage_after_attaching_drops_only_that_client(connect, shell, garbage):
    client = connect()
    client.call("attach", origin={"cwd": "", "environment": []}, viewport={})
    client.socket.sendall(garbage)
    assert b"could not read this client" in client.lines.read()
    assert shell("echo alive") == "alive\n"


def test_a_name_beats_a_short_prefix_of_another_id(wire):
    """Ids are random, and db, fe and e2e are names."""
    first = wire.call("list-windows")["focused_window_id"]
    second = wire.call("new-window", name=first[:3], command=["cat"])["window_id"]
    assert wire.call("get-window", window=first[:3])["window_id"] == second
    wire.call("new-window", name=first[:3], command=["cat"])
    assert wire.ask("get-window", window=first[:3])["error"]["code"] == "window_not_found"
    wire.call("set-window", name=first[:8])
    assert wire.call("get-window", window=first[:8])["window_id"] == first


def test_an_index_that_is_missing_is_not_a_prefix():
    window = SimpleNamespace(id="7a", title="sh", label="sh", model=SimpleNamespace(name=""))
    session = SimpleNamespace(label="main", listed=lambda: [window])
    assert find_window(session, "0") is window
    with pytest.raises(VerbError, match="No window"):
        find_window(session, "7")
