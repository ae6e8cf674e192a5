"""The programs are gone, and the sessions come back from the disk."""

import json
import os
import resource
import shutil
import signal
import sys
import uuid
from pathlib import Path

import psutil
import pytest
from tuios_py.e2e.cases._steps import windows

from tuios_py.saved.format import encode

FIXTURES = Path(__file__).with_name("saved")


def layout(world):
    listing, *rest = world.describe()
    kept = ("window_id", "workspace", "x", "y", "width", "height", "focused", "minimized")
    return [[row.get(name) for name in kept] for row in listing["windows"]], rest


def test_a_power_cut(box, world):
    folder = box.cwd / os.fsdecode(b"caf\xe9 x" if sys.platform == "linux" else b"cafe x")
    folder.mkdir()
    script = box.write("job", 'echo "ran: $1" >>"$0.log"; echo started; sleep 999')
    world.open("cat", name="pet", workspace=2, focus=False)
    box.call("set-workspace-name", workspace=2, name="zoo")
    box.call("set-option", key="appearance.scroll_lines", value="9")
    world.type(rf"cd caf*; printf '\033[31mred\033[m\n'; seq 50; sh {script} '$HOME; x'")
    box.wait_until(lambda: any(b"$HOME; x" in data for data in world.files().values()))
    box.wait_until_saved("started")
    before, text = layout(world), world.text(styled=True)

    box.cut_power()
    assert box.run("ls", code=3).stdout.startswith("main: 2 windows, 80x24")
    assert json.loads(box.run("ls", "--json", code=3).stdout)[0]["saved"]
    box.run("resurrect", "main")
    assert layout(world) == before
    assert box.run("get-config", "appearance.scroll_lines").stdout == "9\n"
    assert world.text(styled=True).startswith(text.rstrip())
    assert "This was running: cat\n" in world.text(window="pet")
    world.wait_for("To run it again: tuios rerun\n$")
    assert psutil.Process(windows(box)[0]["pid"]).cwd() == str(folder)

    log = script.with_suffix(".log")
    world.type("echo restored=$TUIOS_RESTORED")
    world.wait_for("restored=1")
    assert log.read_text() == "ran: $HOME; x\n"
    world.type("tuios rerun")
    box.wait_until(lambda: log.read_text() == "ran: $HOME; x\n" * 2)


def test_a_shutdown_that_ends_the_programs_first(box, world):
    (shell,) = world.pids()  # whose window would stay in any case
    world.open("sh", "-c", "echo pre''cious; exec cat")
    box.call("close-window", window=shell)
    box.wait_until_saved("precious")
    daemon = world.process(box.daemon_pid)
    world.process(*world.pids().values()).send_signal(signal.SIGHUP)
    box.wait_until(lambda: not world.names())
    daemon.terminate()
    world.wait_until_ended(daemon.pid)
    box.run("start-server")
    assert "precious" in world.text()


def test_a_session_that_ends_or_is_killed_stays_gone(box, world):
    for name in ("ends", "dormant", "offline"):
        box.call("new-session", session=name)
    box.run("kill-server")
    box.run("kill-session", "offline")
    assert "Did you mean 'dormant'" in box.run("kill-session", "dormnt", code=3).stderr
    box.run("start-server", "--no-restore")
    assert world.names() == []
    box.run("kill-session", "dormant")
    for name in ("main", "ends"):
        box.call("resurrect-session", session=name)
    box.call("new-session", session="fails")  # a restored shell that fails at once would stay
    box.wait_until(lambda: len(world.store.ids()) == 3)
    world.type("exit 0", session="ends")
    world.type("exit 1", session="fails")
    box.wait_until(lambda: len(world.store.ids()) == 1)
    box.run("kill-session", "main")
    assert [path.name for path in box.saved.iterdir()] == ["lock"]


def test_a_name_that_was_used_again_overwrites_nothing(box, world):
    world.say("older")
    box.run("kill-server")
    (older,) = world.store.ids()
    (box.saved / older).rename(box.root / older)  # as if set aside, and moved back later
    box.run("new", "-d", "main")
    world.say("newer")
    box.run("kill-server")
    (box.root / older).rename(box.saved / older)
    box.run("start-server")
    assert "newer" in world.text()
    assert "older" in world.text(session="main-2")


def test_a_shell_that_cannot_start_leaves_the_save_alone(box, world):
    world.say("precious")
    box.run("kill-server")
    complaint = box.run("resurrect", "main", env={"SHELL": "/no/shell"}, code=1).stderr
    assert "Cannot restore 'main': '/no/shell'" in complaint
    box.run("resurrect", "main")
    assert "precious" in world.text()


def test_bad_files_are_set_aside_and_block_nothing(box, world):
    ids = {}
    for name in ("cut", "flipped", "newer", "screen"):
        box.call("new-session", session=name)
        ids[name] = box.call("session-info", session=name)["session_id"]
    world.say("precious")
    box.run("kill-server")

    def spoil(name, pattern, change):
        (path,) = (box.saved / ids[name]).glob(pattern)
        path.write_bytes(change(path.read_bytes()))

    spoil("cut", "*.json", lambda data: data[:100])
    spoil("flipped", "*.json", lambda data: data.replace(b'"current": 1', b'"current": 0'))
    spoil("newer", "*.json", lambda data: data.replace(b'"version": 1', b'"version": 2'))
    spoil("screen", "*.screen", lambda data: data[:-1] + b"?")
    assert box.run("resurrect").stderr.count("session.json is") == 3

    complaints = box.run("new", "-d", "fresh").stderr
    assert complaints.count("set aside") == 4
    assert complaints.count("from a newer tuios") == 1
    assert world.names() == ["main", "screen", "fresh"]
    assert "precious" in world.text()
    assert len(list(box.saved.glob("set-aside/*/*/session.json"))) == 3
    box.run("kill-server")
    assert len(list(box.saved.glob("*/*.screen.set-aside"))) == 1


def test_a_second_daemon_keeps_its_hands_off_even_while_the_first_is_dead(box, world):
    world.say("precious")
    box.wait_until_saved("precious")
    pids = world.pids()
    box.crash_daemon()
    before = world.files()
    assert json.loads((box.saved / "lock").read_text())["socket"] == str(box.socket)

    other = {"XDG_RUNTIME_DIR": str(box.root / "other")}
    assert f"The daemon at {box.socket} has" in box.run("new", "-d", "second", env=other).stderr
    assert box.run("ls", env=other).stdout.count("\n") == 1
    assert "'second' would be lost" in box.run("kill-server", env=other, code=1).stderr
    assert "not being saved" in box.run("kill-server", "--force", env=other).stderr
    assert str(box.socket) in box.run("kill-session", "main", env=other, code=1).stderr
    assert world.files() == before
    assert box.run("ls").stderr == ""
    assert world.pids() == pids


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
def test_a_disk_that_takes_no_more(box, world):
    world.say("earlier")
    box.wait_until_saved("earlier")
    daemon = psutil.Process(box.daemon_pid)
    daemon.rlimit(resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    world.type("seq 5000")
    box.wait_until(lambda: "warnings" in box.call("list-sessions"))
    assert "not being saved: File too large" in box.run("ls").stderr
    assert "earlier" in box.saved_text()
    assert not list(box.saved.glob("*/*.draft"))
    world.say("later")

    daemon.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    box.wait_until_saved("later")
    box.wait_until(lambda: "warnings" not in box.call("list-sessions"))

    daemon.rlimit(resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    world.say("last")
    assert "not being saved" in box.run("kill-server", "--force").stderr
    assert box.daemon_log.count("being saved again") == 1
    assert "later" in box.saved_text()


def test_only_what_changed_is_written_and_all_of_it_privately(box, world):
    def stamps():
        return {path.name: (path.stat().st_ino, path.stat().st_size) for path in world.files()}

    def save_now():
        box.call("kill-session", session=box.call("new-session")["session"])

    (busy,) = world.pids()
    quiet = world.open(workspace=2, focus=False)
    world.say("quiet", window=quiet)
    world.type("seq 1000")
    world.wait_for("1000\n$")
    save_now()
    before = stamps()
    world.say("more")
    save_now()
    after = stamps()
    (history,) = (name for name in before if name.startswith(busy) and name.endswith("history"))
    assert after[history][0] == before[history][0]
    assert 0 < after[history][1] - before[history][1] < 500
    assert all(after[name] == before[name] for name in before if name.startswith(quiet))
    assert {path.stat().st_mode & 0o777 for path in box.saved.rglob("*") if path.is_file()} == {
        0o600
    }
    assert not any(b"TUITEST_SANDBOX" in data for data in world.files().values())


def test_the_saved_folder_is_made_again_if_deleted(box, world):
    world.say("first")
    box.wait_until_saved("first")
    shutil.rmtree(box.saved.rename(box.root / "deleted"))  # in one step, since a save may be due
    world.say("second")
    box.wait_until_saved("first\n$ echo s''econd\nsecond")


@pytest.mark.parametrize("version", sorted(path.name for path in FIXTURES.iterdir()))
def test_every_released_format_opens(box, version):
    shutil.copytree(FIXTURES / version, box.saved)
    assert box.run("resurrect", "fixture").stderr == ""
    info = box.call("session-info")
    assert (info["display_name"], info["workspace_names"]) == ("Format one", {"2": "logs"})
    assert [(w["display_name"], w["workspace"], w["x"], w["width"]) for w in windows(box)] == [
        ("left", 1, 0, 40),
        ("right", 1, 40, 40),
        ("tail", 2, 0, 80),
    ]
    left = box.call("capture-pane", window="left", scrollback=True, styled=True)["content"]
    assert "31mred 界" in left
    assert "\n".join(map(str, range(1, 61))) in left
    assert "running: sleep 999" in box.call("capture-pane", window="tail")["content"]
    assert psutil.Process(windows(box)[0]["pid"]).cwd() == "/usr"


def test_naming_a_session_that_is_only_saved_says_how_to_bring_it_back(box, world):
    box.run("kill-server")
    box.run("start-server", "--no-restore")
    assert "tuios resurrect -d main" in box.run("list-windows", "-s", "main", code=1).stderr
    assert "Saved: main." in box.run("resurrect", "mian", code=1).stderr


def test_a_folder_entered_in_silence_is_saved(box, world):
    (box.cwd / "elsewhere").mkdir()
    # Long after the last output, and by a script, whose steps nothing announces.
    world.type(f"sh {box.write('job', 'sleep 5; cd elsewhere; sleep 999')}")
    box.wait_until(lambda: any(b"/elsewhere" in data for data in world.files().values()))


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
def test_nothing_but_force_ends_sessions_that_cannot_be_saved(box, world):
    box.call("new-session", session="quiet")
    box.call("send-text", session="quiet", text="echo q''uiet\n")
    box.wait_until_saved("quiet\n$")
    pids, daemon = world.pids(), psutil.Process(box.daemon_pid)
    daemon.rlimit(resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    world.type("seq 5000")
    world.wait_for("5000\n$")
    refusal = box.run("kill-server", code=1).stderr
    assert "because 'main' would be lost. Sessions are not being saved: File too large" in refusal
    assert "kill-server --force" in refusal
    assert world.pids() == pids

    daemon.terminate()
    world.wait_until_ended(daemon.pid)
    box.run("ls")
    assert (world.pids(), "5000\n$" in world.text()) == (pids, True)

    psutil.Process(box.daemon_pid).rlimit(resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    world.say("lost")
    assert "Stopped without saving 'main'" in box.call("kill-server", force=True)["warning"]
    box.wait_until(lambda: not box.processes())


def test_screens_whose_record_is_missing_are_set_aside(box, world):
    box.run("kill-server")
    (record,) = box.saved.glob("*/session.json")
    record.unlink()
    assert "set aside" in box.run("new", "-d", "fresh").stderr
    assert len(list(box.saved.glob("set-aside/*/*/*.screen"))) == 1


def test_two_saved_sessions_that_share_a_window_id_both_come_back(box, world):
    world.say("precious")
    box.run("kill-server")
    (saved,), _ = world.store.survey()
    twin = str(uuid.uuid4())
    shutil.copytree(box.saved / saved.model.id, box.saved / twin)
    saved.model.id, saved.model.name = twin, "twin"
    world.store.write(twin, encode(saved))
    box.run("start-server")
    box.crash_daemon()
    box.run("ls")
    world.say("one")
    world.say("other", session="twin")
    assert "other" not in world.text()
    assert all("precious" in world.text(session=name) for name in ("main", "twin"))
    assert not world.pids().keys() & {row["window_id"] for row in windows(box, session="twin")}


def test_a_state_folder_that_could_never_be_written(box):
    """A file in its place stands for a read-only disk, since permissions do not stop root."""
    obstacle = box.write(box.saved, "")
    box.run("start-server")
    box.call("new-session", session="main")
    box.call("send-text", text="echo p''recious\n")
    box.wait_until(lambda: "precious\n$" in box.call("capture-pane")["content"])
    assert "because 'main' would be lost" in box.run("kill-server", code=1).stderr
    obstacle.unlink()
    box.wait_until_saved("precious")  # though nothing has changed since
    box.run("kill-server")
