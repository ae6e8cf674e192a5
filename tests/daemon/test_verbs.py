"""The window, workspace, session and option verbs, with no client attached."""


def rows(wire, *fields):
    return [tuple(row[name] for name in fields) for row in wire.call("list-windows")["windows"]]


def code(wire, verb, **params):
    return wire.ask(verb, **params)["error"]["code"]


def test_windows_are_opened_arranged_and_closed(box, wire):
    right = wire.call("split-window", direction="vertical", name="right")["window_id"]
    wire.call("split-window", direction="horizontal", name="low")
    assert rows(wire, "x", "y", "width") == [(0, 0, 40), (40, 0, 40), (40, 12, 40)]
    assert wire.call("focus-window", direction="up")["focused_window_id"] == right
    assert wire.call("focus-window", relative="prev")["window"]["index"] == 0
    assert wire.call("resize", width=30, height=23) == {
        "type": "resized",
        "width": 30,
        "height": 23,
    }

    moved = wire.call("move-window", window="low", workspace=3)
    assert (moved["from_workspace"], moved["workspace"], moved["current_workspace"]) == (1, 3, 1)
    changed = wire.call("set-window", window="right", name="side", minimized=True)
    assert changed.items() >= {"type": "window_set", "custom_name": "side"}.items()
    assert rows(wire, "minimized", "workspace") == [(False, 1), (True, 1), (False, 3)]
    assert wire.call("focus-window", window="low")["current_workspace"] == 3
    wire.call("close-window")
    assert rows(wire, "display_name") == [("bash",), ("side",)]
    assert code(wire, "close-window") == "no_windows"


def test_a_new_window_runs_its_argv_in_its_folder(box, wire):
    argv = ["sh", "-c", 'echo "$0" >out; exec cat', "a  b;$x"]
    made = wire.call("new-window", command=argv, cwd=str(box.home), workspace=2, focus=False)
    assert (made["workspace"], made["focused"]) == (2, False)
    out = box.home / "out"
    assert box.wait_until(lambda: out.exists() and out.read_text()) == "a  b;$x\n"


def test_a_headless_session_follows_its_only_window(wire, shell):
    wire.call("resize", width=132, height=42)
    assert shell("stty size") == "40 130\n"


def test_workspaces_layout_and_labels(wire):
    wire.call("set-workspace-name", workspace=2, name="logs")
    assert wire.call("set-workspace-order", order=[2, 9])["workspace_order"][:3] == [2, 9, 1]
    assert wire.call("select-workspace", workspace=2)["window_count"] == 0
    second = wire.call("list-workspaces")["workspaces"][1]
    assert second == {"workspace": 2, "name": "logs", "window_count": 0, "current": True}
    assert wire.call("set-layout", tiling=False)["tiling_mode"] == "floating"
    wire.call("set-session-name", name="Work")
    wire.call("set-session-accent", accent="Bright-Red")
    expected = {"session_name": "main", "display_name": "Work", "accent": "bright_red"}
    expected |= {"workspace_names": {"2": "logs"}, "tiling_mode": "floating"}
    assert wire.call("session-info").items() >= expected.items()


def test_options_and_themes(wire):
    assert wire.call("get-option", key="border_style")["source"] == "default"
    assert wire.call("set-option", key="shared_borders", value="on")["value"] == "true"
    option = wire.call("get-option", key="appearance.shared_borders")
    assert (option["value"], option["source"], option["default"]) == ("true", "session", "false")
    (row,) = wire.call("list-options", prefix="shared")["options"]
    assert row["session_value"] == "true"
    assert not wire.call("set-option", key="startup.tiled", value="no")["applied"]
    wire.call("set-option", key="theme", value="Nord")
    listing = wire.call("list-themes", filter="gruv")
    assert (listing["themes"], listing["active"]) == (["gruvbox-dark", "gruvbox-light"], "nord")
    assert wire.call("list-themes", theme="nord")["palette"]["bg"] == "#2e3440"


def test_keys_reach_the_pane_as_its_modes_ask(box, wire, shell):
    got = box.write("got", "")
    wire.call("send-text", text=r"stty raw -echo; printf '\033[?1hre''ady'; cat >got" + "\n")
    box.wait_until(lambda: "ready" in wire.call("capture-pane")["content"])
    wire.call("send-keys", keys="Hi,SPACE é界+ ctrl+c Alt+x del up a+b F1 Enter")
    wire.call("send-keys", keys="up, \t\x01", raw=True)
    wire.call("send-keys", keys="up a", literal=True)
    expected = "Hi é界+\x03\x1bx\x1b[3~\x1bOAa+b\x1bOP\rup, \t\x01up a".encode()
    box.wait_until(lambda: len(got.read_bytes()) >= len(expected))
    assert got.read_bytes() == expected


REFUSALS = [
    ("new-window", {"cwd": "/no/such"}, "invalid_params"),
    ("new-window", {"workspace": 100}, "invalid_params"),
    ("new-window", {"name": "a\x1b[2J"}, "invalid_params"),
    ("new-window", {"command": ["no-such-program"]}, "command_failed"),
    ("new-window", {"command": ["a\0"]}, "command_failed"),
    ("split-window", {"direction": "up"}, "invalid_params"),
    ("focus-window", {}, "invalid_params"),
    ("focus-window", {"window": "nobody"}, "window_not_found"),
    ("set-window", {}, "invalid_params"),
    ("set-layout", {}, "invalid_params"),
    ("resize", {"width": 0, "height": 1}, "invalid_params"),
    ("set-session-accent", {"accent": "mauve"}, "invalid_params"),
    ("send-keys", {"keys": "PREFIX c"}, "needs_client"),
    ("send-keys", {"keys": "ctrl+nothing"}, "invalid_params"),
    ("send-keys", {"keys": "x" * 5000}, "invalid_params"),
    ("set-option", {"key": "nothing"}, "option_not_found"),
    ("set-option", {"key": "theme", "value": "nothing"}, "option_not_found"),
    ("set-option", {"key": "max_fps", "value": "fast"}, "invalid_params"),
    ("list-options", {"section": "nothing"}, "invalid_params"),
]


def test_a_refusal_has_its_code_and_changes_nothing(wire):
    before = rows(wire, "window_id", "width", "display_name")
    assert [(v, p, code(wire, v, **p)) for v, p, _ in REFUSALS] == REFUSALS
    assert rows(wire, "window_id", "width", "display_name") == before
