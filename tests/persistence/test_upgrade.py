"""A live upgrade from the first release, whose daemon and keeper run from its own source."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from tuios_py.e2e.cases._steps import enter

RELEASE = "839832c20556ebe0fc48ba4f6c90eef7fd2d75f7"
# Stands in for the old installation's `tuios`, and for the Python that this starts its daemon with.
# PYTHONPATH would not do, since the successor would inherit it.
LAUNCHER = """#!{python}
import os, runpy, sys
sys.path.insert(0, {source!r})
if sys.argv[1:4] == ["-P", "-m", "tuios_py"]:  # a client turns into the installed version
    os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
elif sys.argv[1] == "-P":
    del sys.argv[1:4]
    runpy.run_module("tuios_py.daemon", run_name="__main__")
else:
    sys.executable = sys.argv[0]
    runpy.run_module("tuios_py", run_name="__main__")
"""


@pytest.fixture(scope="module")
def old_tuios(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=Path(__file__).parents[2], capture_output=True
    )
    if archive.returncode:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"this checkout lacks the release. Run: git fetch --depth=1 origin {RELEASE}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    python = folder / "python"
    python.write_text(LAUNCHER.format(python=sys.executable, source=str(folder)))
    python.chmod(0o700)
    return python


def test_programs_screens_statuses_and_a_client_survive(box, world, old_tuios):
    box.run("kill-server")
    world.start_with_file_limit(old_tuios, 512)
    old_keeper = box.keeper
    assert str(old_tuios.parent) in " ".join(old_keeper.cmdline())
    client = box.spawn([old_tuios, "attach", "main"])
    client.wait_for_text("$")
    enter(client, "KEPT=yes; seq 100")
    world.wait_for("100\n$")
    early, late, closed = (
        world.open("sh", "-c", f"read line; exit {status}", workspace=2, focus=False)
        for status in (7, 8, 9)
    )
    pids, text = world.pids(), world.text()

    box.run("restart-server")
    assert (world.pids(), world.text()) == (pids, text)
    assert old_keeper.is_running()
    box.call("send-text", text="echo back-$KEPT\n")
    client.wait_for_text("back-yes")
    enter(client, "echo typed-$KEPT")
    client.wait_for_text("typed-yes")
    client.close()

    subprocess.run([box.tuios, "new", "-d", "private"], env=box.env, umask=0o077, check=True)
    world.type("echo $(umask) $(ulimit -n)", session="private")
    world.wait_for("0077 512", session="private")

    def status_of(window):
        wait = {"condition": "window-exit", "session": "main", "window": window}
        return box.call("wait-for", **wait)["exit_code"]

    world.type("", window=early)
    assert status_of(early) == 7
    box.crash_daemon()
    box.run("ls")
    world.type("", window=late)
    assert status_of(late) == 8
    box.call("close-window", session="main", window=closed)
    world.wait_until_ended(pids[closed])
    box.run("kill-session", "main")
    world.wait_until_ended(old_keeper.pid)
    world.say("alive", session="private")


@pytest.mark.parametrize("victim", ["old", "new"])
def test_either_keeper_may_be_killed_afterwards(box, world, old_tuios, victim):
    box.run("kill-server")
    world.start_with_file_limit(old_tuios, 512)
    old_keeper = box.keeper
    ending, closed = world.open("sh", "-c", "read line"), world.open("cat")
    pids = world.pids()
    box.run("restart-server")
    (new_keeper,) = (p for p in box.processes() if "-S" in p.cmdline() and p != old_keeper)
    psutil.Process.kill(old_keeper if victim == "old" else new_keeper)
    world.wait_until_ended(old_keeper.pid)
    assert world.pids() == pids
    world.type("", window=ending)
    box.wait_until(lambda: ending not in world.pids())
    box.call("close-window", window=closed)
    world.wait_until_ended(pids[closed])


def test_1040_panes_survive_the_old_keepers_select(box, world, old_tuios):
    box.run("kill-server")
    world.start_with_file_limit(old_tuios, 2048)
    world.open_many(1040)
    programs = world.programs()
    box.run("restart-server")
    assert (world.programs(), world.file_limit()) == (programs, 2048)
    box.crash_daemon()
    box.run("ls")
    assert world.programs() == programs


def arrange(box, world):
    """Every layout, a zoom, a minimised window, names, and a focus that is not on the newest."""

    def call(verb, **params):
        return box.call(verb, session="main", **params)

    call("set-session-name", name="Shop 界")
    call("set-session-accent", accent="#123456")
    layouts = [{"mode": mode} for mode in ("bsp", "master-stack", "scrolling")] + [
        {"tiling": False}
    ]
    for number, layout in enumerate(layouts, 1):
        call("select-workspace", workspace=number)
        call("set-workspace-name", workspace=number, name=f"space {number}")
        call("set-layout", **layout)
        first, _, last = (world.open(name=f"w{number}{letter}") for letter in "abc")
        call("set-window", window=last, accent="red", minimized=number == 4)
        call("focus-window", window=first)
    call("set-workspace-order", order=[3, 1, 2, 4, 5, 6, 7, 8, 9])
    call("focus-window", window="w1a")
    call("set-layout", rotate=True)
    call("focus-window", window="w2b")
    call("run-command", command="ToggleZoom")
    world.type(r"printf '\033[31m%s\033[m\n' red-界; seq 200", window="w2b")
    world.wait_for("200\n$", window="w2b")


def appearance(box):
    """Leaves the session on its last workspace, with nothing zoomed."""

    def listing(verb, key, *fields):
        return [[row.get(each) for each in fields] for row in box.call(verb)[key]]

    def frames():
        fields = ("window_id", "custom_name", "accent", "workspace", "minimized", "focused")
        return listing("list-windows", "windows", *fields, "x", "y", "width", "height")

    def info(*fields):
        return list(map(box.call("session-info").__getitem__, fields))

    names = ("session_name", "display_name", "accent", "workspace_names", "workspace_order")
    seen = [info("current_workspace", *names), frames()]
    box.call("run-command", command="ToggleZoom")
    assert frames() != seen[-1]
    for number in range(1, 5):
        box.call("select-workspace", workspace=number)
        seen += [info("tiling_mode", "layout_mode", "master_ratio"), frames()]
    return seen


@pytest.mark.parametrize("how", ["restart-server", "crash", "kill-server"])
def test_a_session_of_the_release_opens_whole(box, world, old_tuios, how):
    box.run("kill-session", "main")
    box.run("kill-server")
    world.start_with_file_limit(old_tuios, 512)
    box.call("new-session", session="main")
    arrange(box, world)
    before = appearance(box)
    box.call("focus-window", window="w2b")
    box.call("run-command", command="ToggleZoom")
    text = box.call("capture-pane", window="w2b", scrollback=True, styled=True)["content"]
    assert "31mred-界" in text
    box.wait_until_saved("199\n200")

    if how == "crash":
        box.crash_daemon()
    else:
        box.run(how)
    assert "Shop 界" in box.run("start-server").stdout + box.run("ls").stdout
    after = box.call("capture-pane", window="w2b", scrollback=True, styled=True)["content"]
    assert after.startswith(text[: text.index("\n200")])
    assert appearance(box) == before
