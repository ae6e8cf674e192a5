"""The daemon or the keeper is killed, and the programs go on."""

import shutil
import socket

from tuios_py.e2e.cases._steps import configure

from tuios_py.panes import keeper

WAIT_THEN_EXIT = "until [ -e go ]; do sleep 0.02; done; exit 7"


def test_any_command_adopts_all_that_was_there(box, world):
    world.type("seq 100; export KEPT=yes")
    box.wait_until_saved("100")
    first = world.text()
    world.open("cat", name="second")
    world.open("cat", workspace=3, focus=False)
    box.call("set-workspace-name", workspace=3, name="logs")
    box.call("set-session-name", name="Release")
    box.call("set-option", key="appearance.scroll_lines", value="9")
    box.call("set-layout", rotate=True)
    before = world.describe()

    box.crash_daemon()
    assert box.run("get-config", "appearance.scroll_lines").stdout == "9\n"
    assert world.describe() == before
    assert world.text(window="0").split() == first.split()
    world.type("echo $KEPT-$TUIOS_RESTORED.", window="0")
    world.wait_for("yes-.", window="0")


def test_statuses_are_reported_from_before_and_after_the_adoption(box, world):
    early = world.open("sh", "-c", WAIT_THEN_EXIT)
    late = world.open("sh", "-c", "read line; exit 9")
    pids = world.pids()
    box.crash_daemon()
    box.write("go", "")
    world.wait_until_ended(pids[early])
    assert "in main exited with status 7" in box.run("ls").stderr
    assert early not in world.pids()
    world.type("", window=late)
    box.wait_until(lambda: late not in world.pids())


def test_a_new_keeper_takes_the_masters(box, world):
    doomed = world.open("sh", "-c", f"trap '' HUP; sleep 999 & {WAIT_THEN_EXIT}")
    closed = world.open("cat")
    pids, first = world.pids(), box.keeper
    first.kill()
    box.wait_until(lambda: box.keeper not in (None, first))
    world.say("alive", window="0")

    box.crash_daemon()
    box.run("ls")
    assert world.pids() == pids
    box.write("go", "")
    box.wait_until(lambda: doomed not in world.pids())
    box.call("close-window", window=closed)
    world.wait_until_ended(pids[closed])


def test_kill_server_ends_the_keeper_of_a_dead_daemon(box, world):
    box.crash_daemon()
    box.run("kill-server")
    box.wait_until(lambda: not box.processes())


def test_history_that_is_kept_off_the_disk_survives(box, world):
    world.say("secret")
    box.wait_until_saved("secret")
    configure(box, "[daemon]\nsave_history = false\n")
    world.type("seq 100")
    world.wait_for("100\n$")
    box.wait_until(lambda: [path.name for path in world.files()] == ["session.json"])
    box.call("kill-session", session=box.call("new-session")["session"])  # which saves at once
    before = world.text()
    box.crash_daemon()
    box.run("ls")
    assert world.text() == before
    box.run("kill-server")
    assert not any(b"secret" in data for data in world.files().values())


def test_programs_killed_with_the_daemon_come_back_as_after_a_reboot(box, world):
    world.say("precious")
    box.wait_until_saved("precious")
    (pid,) = world.pids().values()
    box.crash_daemon()
    world.process(pid).kill()
    world.wait_until_ended(pid)
    assert "every program in main was killed" in box.run("ls").stderr
    world.wait_for("precious\n$\n[restored]\n$")


def test_programs_outlive_a_layout_that_cannot_be_read(box, world):
    (pid,) = world.pids().values()
    id = box.call("session-info")["session_id"]
    box.crash_daemon()
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(box.socket.with_name("keeper.sock")))
        keeper.send(connection, ("hold", f"session/{id}", b'{"version": 99}', 0))
        keeper.send(connection, ("ping", 0))
        keeper.receive(connection)
    assert "from a newer tuios" in box.run("ls").stderr
    assert [row["pid"] for row in box.call("list-windows", session="recovered")["windows"]] == [pid]


def test_a_logout_that_deletes_the_runtime_folder_loses_nothing(box, world):
    pids, daemon = world.pids(), box.daemon_pid
    shutil.rmtree(box.socket.parent)
    box.run("ls")
    assert (box.daemon_pid, world.pids()) == (daemon, pids)

    for path in box.socket.parent.glob("tuios.sock*"):  # which leaves the keeper within reach
        path.unlink()
    box.run("ls")
    assert (box.daemon_pid, world.pids()) == (daemon, pids)

    box.crash_daemon()
    shutil.rmtree(box.socket.parent)
    box.run("ls")
    assert world.pids() == pids


def test_a_command_that_cannot_start_leaves_the_keeper_as_it_was(box, world):
    for command, reason in [("no-such-program", "No such file"), (str(box.cwd), "Permission")]:
        assert reason in box.run("new-window", "x", command, code=1).stderr
    box.crash_daemon()
    assert box.run("ls").stdout.count("\n") == 1
    assert len(world.pids()) == 1
