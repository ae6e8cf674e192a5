"""Finding, starting and losing the daemon."""

import fcntl
import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from tuios_py.e2e.cases._steps import assert_restored, enter, leader, split, start

from tuios_py.config import paths
from tuios_py.protocol.client import DaemonSocket, NoDaemon


def names(box, **options):
    return [line.partition(":")[0] for line in box.run("ls", **options).stdout.splitlines()]


def test_the_daemon_is_detached_and_private(box, wire):
    daemon = psutil.Process(box.daemon_pid)
    assert daemon.terminal() is None
    assert os.getsid(daemon.pid) not in (os.getsid(0), daemon.pid)
    assert daemon.cwd() == "/"
    assert box.socket.parent.stat().st_mode & 0o777 == 0o700
    assert "already running" in box.run("daemon", code=1).stderr


def test_clients_that_start_at_once_share_one_daemon(box):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: box.run("new", "-d", name), "abcd"))
    assert sorted(names(box)) == list("abcd")
    box.wait_until(lambda: sum("tuios_py.daemon" in p.cmdline() for p in box.processes()) == 1)


def test_a_runtime_folder_too_long_for_a_socket_address(box):
    env = {"XDG_RUNTIME_DIR": str(box.root / ("x" * 120))}
    box.run("new", "-d", "far", env=env)
    assert names(box, env=env) == ["far"]
    box.run("kill-server", env=env)


def test_a_deleted_socket_comes_back(box, wire):
    pid = box.daemon_pid
    box.socket.unlink()
    assert names(box) == ["main"]
    assert box.daemon_pid == pid
    assert box.socket.is_socket()


def test_a_stale_socket_and_pid_are_not_believed(box):
    box.socket.parent.mkdir(mode=0o700)
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(box.socket))
    # SIGUSR1 would end this very process.
    box.socket.with_name("tuios.sock.pid").write_text(f"{os.getpid()}\n")
    assert box.run("ls", code=3).stderr.endswith("Start a session with: tuios\n")
    box.run("new", "-d", "fresh")
    assert names(box) == ["fresh"]


def test_a_stale_pid_in_a_locked_file_gets_no_signal(box, monkeypatch):
    """As when a daemon has taken the lock, and then failed to write its pid."""
    bystander = box.spawn(["cat"])
    monkeypatch.setenv(paths.PRIVATE_RUNTIME, str(box.socket.parent))
    monkeypatch.setattr("tuios_py.protocol.client.PATIENCE", 0.2)
    box.socket.parent.mkdir(mode=0o700)
    with box.write(box.socket.with_name("tuios.sock.pid"), f"{bystander.pid}\n").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(NoDaemon, match="did not answer"):
            DaemonSocket.if_running()
    assert psutil.Process(bystander.pid).status() == psutil.STATUS_SLEEPING


def test_a_client_keeps_dialling_and_can_detach_meanwhile(box):
    client = start(box)
    box.socket.unlink()
    box.socket.mkdir()
    os.kill(box.daemon_pid, signal.SIGKILL)
    client.wait_for(lambda t: "Reconnecting" in t.text and "Cannot listen" in t.text)
    leader(client, "d")
    assert client.wait_for_exit().code == 0
    assert client.text == "[detached from session-0]"
    assert_restored(client)


@pytest.fixture
def impostor(box):
    """Listens where the daemon should, and gives every request the same reply."""
    box.socket.parent.mkdir(mode=0o700)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(box.socket))
        listener.listen()

        def answer_once(reply):
            with listener.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(reply + b"\n")

        yield lambda reply: threading.Thread(target=answer_once, args=[reply], daemon=True).start()


def test_garbage_from_the_socket_is_one_line(box, impostor):
    impostor(b"\xff\x00 nonsense")
    (line,) = box.run("ls", code=3).stderr.splitlines()
    assert "is not this version of tuios" in line


def test_a_daemon_of_another_version_is_named(box, impostor):
    impostor(
        b'{"result":{"type":"hello","protocol":1,"min_protocol":1,"daemon_version":"9.9",'
        b'"pid":1,"sessions":1,"frame_format":9999}}'
    )
    client = box.client(size=(200, 5))
    assert client.wait_for_exit().code == 1
    assert "The running daemon is tuios 9.9" in client.text
    assert "tuios restart-server" in client.text


@pytest.mark.parametrize("fault", ["open", "link", "foreign"])
def test_a_folder_that_is_not_private_is_refused(box, fault):
    folder = box.socket.parent
    if fault == "link":
        folder.symlink_to(box.home)
    else:
        folder.mkdir()
        folder.chmod(0o755 if fault == "open" else 0o700)
    if fault == "foreign":
        if os.getuid():
            pytest.skip("only root can give a folder away")
        os.chown(folder, 12345, -1)
    (line,) = box.run("new", "-d", code=1).stderr.splitlines()
    assert {"open": "chmod", "link": "Remove it", "foreign": "another user"}[fault] in line
    assert not box.socket.exists()


def test_the_daemon_imports_nothing_late(box):
    """Or an upgrade of the package under it would mix two versions."""
    daemon = box.client("daemon", env={"PYTHONPROFILEIMPORTTIME": "1"})
    daemon.wait_for_text("Listening on")
    client = start(box)
    split(client)
    enter(
        client, r"printf '界\033]7;file:///tmp\a\033]2;x\a\033]52;c;eA==\a'; tuios kill-session y"
    )
    client.wait_for_text("No session")
    client.resize(50, 20)
    box.run("set-config", "appearance.scrollbar.thumb", "▌")
    box.run("kill-server")
    daemon.wait_for_exit()
    assert b"import time" not in daemon.output.partition(b"Listening on")[2]


def test_relative_xdg_folders_mean_the_same_to_the_daemon(box):
    relative = {"XDG_RUNTIME_DIR": "../run", "XDG_STATE_HOME": "../state"}
    box.run("new", "-d", "main", env=relative)
    assert box.run("ls", env=relative).stdout.startswith("main:")
    box.wait_until_saved("$")
