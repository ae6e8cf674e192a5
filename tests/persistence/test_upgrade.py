"""A live upgrade from the first release, whose daemon and keeper run from its own source."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from tuios_py.e2e.cases._steps import enter

RELEASE = "839832c"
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
        ["git", "archive", RELEASE], cwd=Path(__file__).parents[2], capture_output=True, check=True
    )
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
