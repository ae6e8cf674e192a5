import json
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

FIXTURES = Path(__file__).parents[1] / "automation/layouts"


@pytest.fixture
def folder(box):
    return shutil.copytree(FIXTURES, box.root / "config/tuios/layouts")


def run(wire, command, *args, session="main"):
    return wire.call("run-command", session=session, command=command, args=list(args))


def shown(wire, session="main"):
    return [
        row for row in run(wire, "ListWindows", session=session)["windows"] if not row["minimized"]
    ]


def shape(wire, session="main"):
    fields = ("x", "y", "width", "height", "display_name", "focused")
    return sorted(tuple(row[field] for field in fields) for row in shown(wire, session))


def wait_for_text(box, wire, window, text):
    box.wait_until(lambda: text in wire.call("capture-pane", window=window)["content"], text)


def test_a_go_layout_loads_and_nothing_is_typed(box, wire, folder):
    wire.call("new-window", name="busy", command=["cat"])
    run(wire, "LoadLayout", "go-fields")
    assert [(row["x"], row["width"], row["height"]) for row in shown(wire)] == [
        (0, 20, 23),
        (20, 60, 23),
    ]
    wait_for_text(box, wire, "greeter", "<$HOME; two words>\n$")
    greeter = run(wire, "GetWindow", "greeter")
    assert psutil.Process(greeter["pid"]).cwd() == "/usr"
    assert not greeter["has_foreground_process"]
    assert run(wire, "GetWindow", "busy")["minimized"]
    assert wire.call("capture-pane", window="busy")["content"].strip() == ""


def test_loading_twice_reuses_the_windows(box, wire, folder):
    run(wire, "LoadLayout", "version-2")
    first = run(wire, "ListWindows")
    assert first["total"] == 3
    assert [(row["x"], row["height"]) for row in first["windows"]] == [(0, 23), (48, 6), (48, 17)]
    assert run(wire, "GetSessionInfo")["layout_mode"] == "master-stack"
    sleeper = first["focused_window_id"]
    assert first["windows"][1]["title"] == "sleep"
    box.wait_until(lambda: run(wire, "GetWindow", sleeper)["running"] == "sleep")
    run(wire, "LoadLayout", "version-2")
    assert [row["pid"] for row in shown(wire)][:2] == [row["pid"] for row in first["windows"]][:2]

    [job] = psutil.Process(run(wire, "GetWindow", sleeper)["pid"]).children()
    wire.call("send-keys", window=sleeper, keys="ctrl+z")
    wait_for_text(box, wire, sleeper, "^Z")
    box.wait_until(lambda: job.status() == psutil.STATUS_SLEEPING, "the job to be continued")
    wire.call("send-keys", window=sleeper, keys="ctrl+c")
    wait_for_text(box, wire, sleeper, "$")
    assert psutil.Process(run(wire, "GetWindow", sleeper)["pid"]).children() == []


def test_a_command_does_not_run_in_the_wrong_folder(box, wire, folder):
    slot = {"x": 0, "y": 0, "width": 9, "height": 9, "working_dir": "/gone", "command": "sleep 9"}
    (folder / "gone.json").write_text(json.dumps({"windows": [slot]}))
    [warning] = run(wire, "LoadLayout", "gone")["warnings"]
    assert warning == "There is no folder /gone, so sleep 9 was not started."
    assert [row.get("running", "") for row in shown(wire)] == [""]


def runs_cat(process):
    with suppress(psutil.Error):
        return "cat" in process.cmdline()


def test_a_layout_that_cannot_start_changes_nothing(box, wire, folder):
    wire.call("set-window", name="only")
    before = shape(wire)
    (broken := box.write("broken", "#!/no/such/shell\n")).chmod(0o755)
    wire.call("set-option", key="preferred_shell", value=str(broken))
    place = "Pane 0 0 40 20 '' /usr"
    reply = wire.ask("play-tape", text=f"{place} cat\n{place}\nArrange floating")
    assert "Cannot start the shell" in reply["error"]["message"]
    assert (shape(wire), run(wire, "ListWindows")["total"]) == (before, 1)
    assert run(wire, "GetSessionInfo")["tiling_mode"] == "tiling"
    box.wait_until(lambda: not any(runs_cat(each) for each in box.processes()))


def test_save_then_load_or_export_gives_the_same_workspace(box, wire, folder):
    odd = box.cwd / "it's $odd"
    odd.mkdir()
    wire.call("set-window", name="first")
    wire.call("split-window", direction="vertical", name="job", cwd=str(odd))
    wire.call("split-window", direction="horizontal", name='say "hi"')
    wire.call("send-text", window="job", text="sleep 600 | grep 'a b'\n")
    shell = psutil.Process(run(wire, "GetWindow", "job")["pid"])
    box.wait_until(lambda: {child.name() for child in shell.children()} == {"sleep", "grep"})

    for mode in ["floating", "bsp", "master-stack", "scrolling"]:
        wire.call(
            "set-layout",
            session="main",
            **({"tiling": False} if mode == "floating" else {"mode": mode}),
        )
        run(wire, "FocusWindow", "job")
        run(wire, "Action", "resize_master_grow")
        run(wire, "Action", "resize_height_grow")
        run(wire, "SaveLayout", "my work")
        exported = box.run("layout", "export", "my work").stdout
        for way, tape in {"load": "LoadLayout 'my work'", "export": exported}.items():
            wire.call("new-session", session=way)
            assert wire.call("play-tape", session=way, text=tape)["warnings"] == []
            assert shape(wire, way) == shape(wire), (mode, way)
            copy = psutil.Process(run(wire, "GetWindow", "job", session=way)["pid"])
            assert copy.cwd() == str(odd)
            box.wait_until(
                lambda copy=copy: any(c.cmdline()[-1:] == ["a b"] for c in copy.children(True))
            )
            wire.call("kill-session", session=way)
    assert (folder / "my_work.json").stat().st_mode & 0o777 == 0o600


def test_a_misspelt_field_is_named(box, wire):
    slot = '{"x": 0, "y": 0, "width": 9, "height": 9, "title": "", "shell": "", "comand": "top"}'
    text = f'{{"auto_tilling": true, "tiling_scheme": "", "windows": [{slot}, {slot}]}}'
    box.write(box.root / "config/tuios/layouts/Typo.JSON", text)
    for command in ("load", "export"):
        first, second = box.run("layout", command, "Typo").stderr.splitlines()
        assert "'auto_tilling' is not a field. Did you mean auto_tiling?" in first
        assert "'comand' is not a field. Did you mean command?" in second


@pytest.mark.parametrize(("count", "tiling"), [(60, True), (70, False)])
def test_every_window_is_saved_and_comes_back(box, wire, count, tiling):
    """Only 56 tiles fit in 80x24, so some must be minimised to make room."""
    wire.call("set-layout", tiling=tiling)
    wire.call("set-window", name="w0")
    for number in range(1, count):
        wire.call("new-window", name=f"w{number}", command=["cat"])
        if number % 6 == 0:
            wire.call("set-window", window=f"w{number}", minimized=True)

    def windows(session):
        rows = run(wire, "ListWindows", session=session)["windows"]
        return sorted((row["display_name"], row["minimized"]) for row in rows)

    saved = windows("main")
    assert len(saved) == count
    box.run("layout", "save", "many")
    wire.call("new-session", session="copy")
    box.run("layout", "load", "-s", "copy", "many")
    assert windows("copy") == saved
    wire.call("play-tape", session="main", text=box.run("layout", "export", "many").stdout)
    assert windows("main") == saved


def test_a_layout_of_minimised_windows_only(box, wire):
    wire.call("play-tape", text="MinimizedPane 0 0 9 9 away\nArrange master-stack")
    assert [row["display_name"] for row in run(wire, "ListWindows")["windows"]] == ["away"]
    assert shown(wire) == []


def test_a_layout_too_large_to_load_is_not_saved(box, wire, folder):
    wire.call("new-window", command=["sh", "-c", "cat; :", *["x" * 4000] * 70])
    assert "could not be read again" in box.run("layout", "save", "big", code=1).stderr
    assert not (folder / "big.json").exists()
