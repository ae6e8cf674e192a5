"""`attach ssh://` runs the user's `ssh`, so what their config says holds. The server is sshd."""

import getpass
import subprocess
import sys

import psutil
import pytest
from tuios_py.e2e.cases._steps import enter, leader
from tuios_py.e2e.relay import Relay
from tuios_py.e2e.ssh import HOST

from tests.ssh.steps import WIDE, add_config, complaint, detach, ssh_processes
from tuios_py.ssh.address import Address
from tuios_py.ssh.invocation import Invocation

RELAY = f"""#!{sys.executable}
import contextlib, os, socket, sys, threading
with contextlib.suppress(OSError), open("/dev/tty", "w") as terminal:
    terminal.write("scribble")
far = socket.create_connection((sys.argv[1], sys.argv[2]))
def send():
    while data := os.read(0, 4096):
        far.sendall(data)
threading.Thread(target=send).start()
while data := far.recv(4096):
    os.write(1, data)
threading.Event().wait()
"""


@pytest.fixture
def port(machine, laptop):
    port = machine.start_sshd()
    add_config(laptop, f"Host far\n HostName {HOST}\n")
    return port


def attach(laptop, port, **options):
    return laptop.box.client("attach", f"ssh://far:{port}", **WIDE, **options)


def logins(machine):
    return machine.server.output.count(b"Accepted publickey")


def test_revoked_host_keys(box, machine, laptop, port):
    add_config(laptop, f"RevokedHostKeys {laptop.box.write('revoked', machine.host_key)}\n")
    assert "is revoked" in complaint(attach(laptop, port))
    assert logins(machine) == 0


def test_a_changed_key_in_a_file_named_after_the_host(machine, laptop, port):
    laptop.config.write_text(f"HostName {HOST}\nUserKnownHostsFile {laptop.folder}/known-%h\n")
    known = laptop.box.write(laptop.folder / f"known-{HOST}", f"[{HOST}]:{port} {laptop.host_key}")
    client = attach(laptop, port)
    assert f"delete line 1 of {known}" in complaint(client)
    assert "has changed" in client.text
    assert "yes/no" not in client.text
    assert logins(machine) == 0


@pytest.mark.parametrize(
    "lines",
    [
        'Match exec "false"\n User no-such-user\nMatch exec "test %n = far"\n User {me}\n'
        "Host *\n User no-such-user",
        "ServerAliveInterval 1m",
        "Match final all\n User no-such-user\nHost far\n User {me}",
        "RemoteCommand false\nRequestTTY force\nSessionType none\nStdinNull yes\n"
        "ForkAfterAuthentication yes\nLogLevel DEBUG3",
    ],
    ids=["Match exec", "ServerAliveInterval", "Match final", "meant for other logins"],
)
def test_a_valid_config_logs_in(machine, laptop, port, lines):
    add_config(laptop, lines.format(me=getpass.getuser()) + "\n")
    client = attach(laptop, port)
    client.wait_for_text("│$ ")
    assert f"Accepted publickey for {getpass.getuser()} " in machine.server.text
    detach(client)
    assert client.text == "[detached from session-0]"


def test_the_agent_that_a_variable_names(laptop, port, agent):
    env = agent((laptop.folder / "id_ed25519").rename(laptop.folder / "moved"))
    add_config(laptop, "IdentityAgent SSH_AUTH_SOCK\n")
    attach(laptop, port, env=env).wait_for_text("│$ ")


def test_a_proxy_in_the_home_folder_is_kept_off_the_terminal_and_ended(laptop, port):
    laptop.box.write(laptop.box.home / "relay", RELAY).chmod(0o700)
    add_config(laptop, "ProxyCommand ~/relay %h %p\n")
    client = attach(laptop, port)
    client.wait_for_text("│$ ")
    assert any("relay" in " ".join(each.cmdline()) for each in laptop.box.processes())
    detach(client)
    assert b"scribble" not in client.output
    laptop.box.wait_until(lambda: not laptop.box.processes(), "the proxy to end")


def test_a_master_that_runs_is_used_and_left_running(machine, laptop, port):
    add_config(laptop, f"ControlMaster auto\nControlPath {laptop.box.root}/master\n")
    first = attach(laptop, port)
    first.wait_for_text("│$ ")
    # Had we become the master, this login would end with our detach.
    other = laptop.box.spawn(["ssh", "-p", str(port), "far", "echo in; cat"])
    other.wait_for_text("in")
    detach(first)

    (laptop.folder / "id_ed25519").unlink()
    second = attach(laptop, port)
    second.wait_for_text("│$ ")
    detach(second)
    assert logins(machine) == 2
    assert [each.pid for each in ssh_processes(laptop)] == [other.pid]


def test_a_master_persists_with_its_proxy_if_the_config_asks(machine, laptop, port):
    laptop.box.write(laptop.box.home / "relay", RELAY).chmod(0o700)
    add_config(laptop, f"ControlMaster auto\nControlPath {laptop.box.root}/master\n")
    add_config(laptop, "ControlPersist 60\nProxyCommand ~/relay %h %p\n")
    for _ in range(2):
        client = attach(laptop, port)
        client.wait_for_text("│$ ")
        detach(client)
    assert logins(machine) == 1


def test_a_dead_link_is_noticed_behind_a_master_that_does_not_notice(machine, laptop, port):
    add_config(laptop, f"ControlPath {laptop.box.root}/master\nServerAliveCountMax 1\n")
    with Relay(port) as relay:
        master = laptop.box.spawn(["ssh", "-M", "-p", str(relay.port), "far", "echo in; cat"])
        master.wait_for_text("in")
        client = attach(laptop, relay.port)
        client.wait_for_text("│$ ")
        # Only sshd's end of the master's connection stops, so a new connection works.
        (stopped,) = psutil.Process(machine.server.pid).children()
        serving = [stopped, *stopped.children()]
        try:
            for each in serving:
                each.suspend()
            client.wait_for_text("Reconnected", timeout=30)
        finally:
            for each in serving:
                each.resume()
        enter(client, "echo back-$((6 * 7))")
        client.wait_for_text("back-42")
        assert logins(machine) == 2
        leader(client, "d")
        assert client.wait_for_exit().code == 0


@pytest.mark.parametrize(
    "lines, seconds",
    [
        ("", 12),
        ("BatchMode yes", 12),
        ("ServerAliveCountMax 9", 30),
        ("Host other\n ServerAliveInterval 0", 12),
        ("ServerAliveInterval 1m", None),
        ("ServerAliveInterval 0", None),
        ("Match final all\n ServerAliveInterval 0", None),
    ],
)
def test_the_users_keepalive_wins(machine, monkeypatch, lines, seconds):
    add_config(machine, lines + "\n")
    monkeypatch.setenv("PATH", machine.box.env["PATH"])
    invocation = Invocation(Address("far"), "true")
    assert invocation.longest_silence == seconds
    assert "serveralive" not in " ".join(invocation.argv(False)).lower()


def test_a_name_is_never_an_option(machine, monkeypatch):
    """`Address.parse` refuses these first. This is the second guard."""
    monkeypatch.setenv("PATH", machine.box.env["PATH"])
    program, *arguments = Invocation(Address("far", user="me"), "true").argv(False)
    for name in ("me", "far"):
        hostile = ["-oPort=1" if each == name else each for each in arguments]
        result = subprocess.run([program, "-G", *hostile], capture_output=True, text=True)
        assert "port 1\n" not in result.stdout
