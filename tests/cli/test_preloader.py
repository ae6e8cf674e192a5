"""A frontend that the preloader forks must be as one that the shell started."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from tuios_py.e2e.cases._steps import assert_restored, configure, enter, leader, start

from tuios_py.cli.preloader.context import READ_ONCE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a preloader")

PLAIN = {"TUIOS_NO_PRELOAD": "1"}


def detach(client):
    leader(client, "d")
    assert client.wait_for_exit().code == 0


def leave_preloader(box, **options):
    detach(start(box, "attach", "-c", "main", **options))
    return box.wait_until(lambda: box.preloader, "a preloader")


def is_forked(box, client):
    return box.frontend_of(client).pid != client.pid


def forked(box, *args, **options):
    client = start(box, *args, **options)
    assert is_forked(box, client)
    return client


def wait_until_ended(box, process):
    box.wait_until(lambda: process not in box.processes(), f"{process} to end")


@pytest.fixture
def site(box):
    """A module that every process in the sandbox loads."""
    module = box.write("site/sitecustomize.py", "")
    path = filter(None, [str(module.parent), box.env.get("PYTHONPATH")])
    box.env |= {"PYTHONPATH": os.pathsep.join(path)}
    box.run("new", "-d", "main")
    return module


def looks(client):
    """A blank's foreground does not show, and depends on which frames were skipped."""
    screen = client.screen()
    cells = [cell for row in screen.cells for cell in row]
    return [cell if cell.text.strip() else cell.style.bg for cell in cells], screen.cursor


def test_a_fork_shows_what_a_plain_frontend_shows(box):
    leave_preloader(box, env={"TERM": "linux", "NO_COLOR": "1"})
    configure(box, '[appearance]\ntheme = "dracula"\n')
    arguments = ("attach", "--border-style", "double")
    fork, plain = forked(box, *arguments), start(box, *arguments, env=PLAIN)
    assert not is_forked(box, plain)
    enter(fork, r"printf '\033[31m界-%s\n' $?")
    for client in (fork, plain):
        client.resize(100, 30)
    fork.wait_for(lambda t: "║界-0" in t.text and t.line(28).endswith("╝"))
    box.wait_until(lambda: looks(fork) == looks(plain), "the same screens")
    for client in (fork, plain):
        detach(client)
        assert client.text == "[detached from main]"
        assert_restored(client)
    refused = box.client("attach", "nowhere")
    assert refused.wait_for_exit().code == 1
    assert refused.text.startswith("tuios: ") and "nowhere" in refused.text


def test_a_fork_has_its_callers_surroundings_and_the_preloader_nobodys(box):
    box.run("new", "-d", "main")
    preloader = leave_preloader(box, env={"SECRET": "first"})
    folder = box.write("elsewhere/file", "").parent
    report = 'echo "<$SECRET $MINE $(umask) ${PWD##*/}>"'
    configure(box, f"[dock]\nleft = ['custom/a']\n[dock.custom.a]\ncommand = '{report}'\n")
    line = "umask 027; exec tuios new other"
    client = box.spawn(["sh", "-c", line], env={"MINE": "second"}, cwd=folder)
    client.wait_for_text("< second 0027 elsewhere>")
    assert box.frontend_of(client).cwd() == str(folder) and is_forked(box, client)
    enter(client, f"clear; {report}")
    client.wait_for_text("│< second 0027 elsewhere>")
    held = {str(each.readlink()) for each in Path(f"/proc/{preloader.pid}/fd").iterdir()}
    files = {each for each in held if not each.startswith("socket:")}
    assert files == {os.devnull, str(box.socket.parent)}
    assert preloader.cwd() == "/"


def test_the_caller_and_its_fork_end_together(box):
    leave_preloader(box)
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        client = forked(box)
        client.signal(signal.SIGTSTP)
        client.signal(number)
        assert client.wait_for_exit().code == 128 + number
        assert_restored(client)
    client = forked(box)
    box.frontend_of(client).kill()
    assert client.wait_for_exit().signal == signal.SIGKILL
    for end in (lambda each: each.signal(signal.SIGKILL), lambda each: each.hang_up()):
        client = forked(box)
        frontend = box.frontend_of(client)
        end(client)
        wait_until_ended(box, frontend)
        client.wait_for_exit()


def test_it_ends_with_its_daemon_whose_successor_a_fork_can_start(box):
    preloader = leave_preloader(box)
    client = forked(box)
    box.crash_daemon()
    wait_until_ended(box, preloader)
    client.wait_for_text("Reconnected")
    leave_preloader(box)
    box.run("kill-server")
    assert client.wait_for_exit().code == 1
    box.wait_until(lambda: not box.processes(), "every process to end")
    assert not list(box.socket.parent.glob("*.sock"))


def test_changed_code_is_never_served(box, site):
    old = leave_preloader(box)
    times = site.stat()
    site.write_text("import tuios_py.ui.drawing.widgets.dock as dock\ndock.Dock.draw = None\n")
    os.utime(site, ns=(times.st_atime_ns, times.st_mtime_ns))
    client = box.client("attach", size=(200, 9))
    assert client.wait_for_exit().code == 1
    assert "The frontend failed with TypeError" in client.text
    wait_until_ended(box, old)


@pytest.mark.parametrize("change", ["export TEXTUAL_FPS=5", "ulimit -n 99"])
def test_an_unlike_caller_replaces_the_preloader(box, change):
    old = leave_preloader(box)
    for expects_fork in (False, True):
        client = box.spawn(["sh", "-c", f"{change}; exec tuios attach"])
        client.wait_for_text("│$ ")
        assert is_forked(box, client) == expects_fork
        wait_until_ended(box, old)
        box.wait_until(lambda: box.preloader)


def test_the_caller_becomes_the_new_version_after_an_upgrade(box, site):
    leave_preloader(box)
    client = forked(box, "attach", "--border-style", "double")
    site.write_text("from tuios_py.protocol import attach\nattach.FRAME_FORMAT += 1\n")
    box.run("restart-server")
    box.run("send-text", "echo new-$((6 * 7))\n")
    client.wait_for_text("║new-42")
    assert not is_forked(box, client)
    detach(client)
    assert_restored(client)


def test_a_viewer_a_background_job_and_the_caller_of_a_stopped_preloader_go_without(box):
    preloader = leave_preloader(box)
    assert not is_forked(box, start(box, "attach", "--read-only"))
    shell = box.spawn(["bash"])
    enter(shell, "tuios attach &")
    (job,) = box.wait_until(psutil.Process(shell.pid).children)
    preloader.suspend()
    assert not is_forked(box, start(box))
    preloader.resume()
    box.wait_until(lambda: job.status() == psutil.STATUS_STOPPED, "job control to stop it")
    forked(box)


@pytest.mark.parametrize("leave", [detach, lambda client: client.hang_up()])
def test_the_terminal_that_starts_the_daemon_leaves_a_preloader_only_as_it_goes(box, leave):
    client = start(box)
    assert not box.preloader
    leave(client)
    box.wait_until(lambda: box.preloader, "a preloader")
    forked(box)


def test_a_private_daemon_and_a_script_get_no_preloader(box):
    assert box.client("new", "-d").wait_for_exit().code == 0
    start(box, "--standalone")
    assert not box.preloader


SPY = """
import json, os, sys
read, get = set(), os._Environ.__getitem__
os._Environ.__getitem__ = lambda self, name: read.add(name) or get(self, name)
import tuios_py.cli.start
tuios_py.cli.start._load()
print(json.dumps([*read]))
"""


def test_every_variable_that_loading_reads_is_compared():
    read = json.loads(subprocess.check_output([sys.executable, "-c", SPY]))
    assert "TEXTUAL_FPS" in read
    assert [name for name in read if not name.startswith(READ_ONCE)] == []


def test_the_caller_imports_little(box):
    leave_preloader(box)
    libraries = [each.path for each in psutil.Process(forked(box).pid).memory_maps()]
    assert not [path for path in libraries if "msgspec" in path or "mypyc" in path]


def test_a_runtime_folder_that_went_bad_does_not_spoil_a_detach(box):
    client = start(box)
    folder = Path(box.env["XDG_RUNTIME_DIR"], "tuios")
    moved = folder.rename(folder.with_name("moved"))
    folder.symlink_to(moved)
    try:
        detach(client)
    finally:
        folder.unlink()
        moved.rename(folder)
    assert "detached" in client.text
