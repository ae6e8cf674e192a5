"""`tuios ssh`, met with OpenSSH's client."""

import asyncio
import socket
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import asyncssh
import psutil
import pytest
from tuios_py.e2e.cases._steps import assert_restored, enter, leader
from tuios_py.e2e.ssh import HOST

from tuios_py.ssh import server

DENIED = "Permission denied (publickey)"
HELLO = '{"verb": "hello"}\n'


def session_names(box):
    return [session["name"] for session in box.call("list-sessions")["sessions"]]


def test_it_starts_only_with_a_key_and_makes_its_own_once(box, machine):
    machine.authorized_keys.write_text("# nobody yet\n")
    assert f"cat id_ed25519.pub >> {machine.authorized_keys}" in box.run("ssh", code=1).stderr

    # As an editor on Windows saves it.
    machine.authorized_keys.write_bytes(f"\ufeff{machine.public_key.strip()} me\r\n".encode())
    path = machine.folder / "tuios_host_key"
    path.unlink()
    started = box.client("ssh", "--port", "0", size=(200, 10))
    port = started.wait_for_regex(r"port \d+").split()[1]
    listening = psutil.Process(started.pid).net_connections()
    assert listening
    assert {each.laddr.ip for each in listening} <= {"127.0.0.1", "::1"}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    fingerprint = subprocess.check_output([box.require("ssh-keygen"), "-lf", path], text=True)
    assert fingerprint.split()[1] in started.text

    made = path.read_bytes()
    assert "Address already in use" in box.run("ssh", "--port", port, code=1).stderr
    assert path.read_bytes() == made


def test_a_restriction_is_honoured_or_the_key_is_refused(box, machine, run_ssh):
    box.run("new", "-d", "work")
    port = machine.serve()
    assert DENIED in run_ssh(port, "-o", "PubkeyAuthentication=no").stderr
    line = machine.make_key("other")
    assert DENIED in run_ssh(port, key="other").stderr

    def answer(options, *args):
        machine.authorized_keys.write_text(f"{options} {line}")
        result = run_ssh(port, *args, key="other", input=HELLO if "tuios bridge" in args else "")
        return result.stdout + result.stderr

    assert "daemon_version" in answer('from="127.0.0.0/8",no-agent-forwarding', "tuios bridge")
    assert "daemon_version" in answer('restrict,command="tuios bridge"', "tuios bridge")
    for options in (
        'from="192.0.2.1"',
        'expiry-time="20200101"',
        'command="rsync --server ."',
        'command=""',
        "cert-authority",
        "unheard-of",
    ):
        assert DENIED in answer(options, "tuios bridge"), options
    for options in ("no-pty", "restrict", "NO-PTY"):
        for command in ("attach", "tuios bridge"):
            assert "may not have a terminal" in answer(options, command), options
    assert "daemon_version" not in answer('command="tuios attach work"', "tuios bridge")

    machine.authorized_keys.write_text(f'restrict,pty,command="attach --read-only work" {line}')
    client = machine.ssh(port, "-t", "attach other", key="other")
    client.wait_for(lambda t: "VIEWER" in t.line(23) and "work" in t.line(23))
    assert session_names(box) == ["work"]


def test_it_offers_nothing_but_sessions(box, machine, run_ssh):
    port = machine.serve()
    for command in ("touch made", "attach a; touch made", "tuios ls", "attach --theme x", "'"):
        assert "runs no commands" in run_ssh(port, command).stderr
    assert "cannot name a session" in run_ssh(port, "-tt", f"attach ssh://{HOST}:{port}").stderr
    assert "subsystem request failed" in run_ssh(port, "-s", "sftp").stderr
    assert "forwarding failed" in run_ssh(port, "-W", f"{HOST}:{port}").stderr
    for listen in (f"{HOST}:0", str(box.cwd / "made")):
        forward = ("-N", "-o", "ExitOnForwardFailure=yes", "-R", f"{listen}:{HOST}:{port}")
        assert "forwarding failed" in run_ssh(port, *forward).stderr
    assert not list(box.cwd.iterdir())


def test_names_are_data_and_sessions_outlast_the_server(box, machine):
    port = machine.serve("--default-session", "lobby", "--border-style", "ascii")
    name = "$(touch made) --help"
    variables = 'SetEnv=LANG="$(touch made)" BASH_ENV=x LC_CTYPE=C.UTF-8'
    client = machine.ssh(port, "-t", "-o", variables, f"attach '{name}'")
    client.wait_for_text("|$ ")
    enter(client, "echo $LANG,$BASH_ENV,$LC_CTYPE.")
    client.wait_for_text("|C.UTF-8,,C.UTF-8.")
    machine.ssh(port).wait_for_text("lobby")
    assert session_names(box) == [name, "lobby"]
    assert not list(box.cwd.iterdir())

    machine.server.press("Ctrl+c")
    assert machine.server.wait_for_exit().code == 0
    client.wait_for_exit()
    assert_restored(client)
    assert session_names(box) == [name, "lobby"]


def test_an_ephemeral_session_ends_with_its_login(box, machine):
    client = machine.ssh(machine.serve("--ephemeral"), user="work")
    client.wait_for_text("│$ ")
    assert box.daemon_pid is None
    client.close()
    box.wait_until(lambda: [each.pid for each in box.processes()] == [machine.server.pid])


def test_fifty_connections_leave_nothing_behind(box, machine, run_ssh):
    box.run("new", "-d", "work")
    port = machine.serve()
    machine.make_key("unknown")
    lasting = [psutil.Process(machine.server.pid), psutil.Process(box.daemon_pid)]

    def census():
        pids = {each.pid for each in box.processes()}
        return pids, [(each.num_fds(), len(each.children())) for each in lasting]

    def detach():
        client = machine.ssh(port, user="work")
        client.wait_for_text("│$ ")
        leader(client, "d")
        assert client.wait_for_exit().code == 0

    def vanish():
        command = machine.ssh_command(port, "-tt", "-v", user="work")
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, env=box.env, **pipes) as ssh:
            assert any(b"Entering interactive session" in line for line in ssh.stderr)
            assert any(b"pledge: f" in line or b"shell request" in line for line in ssh.stderr)
            ssh.kill()

    def bridge():
        assert "daemon_version" in run_ssh(port, "tuios bridge", input=HELLO).stdout

    def be_refused():
        assert DENIED in run_ssh(port, key="unknown").stderr

    def ask_too_much():
        assert run_ssh(port, "-tt", "ls").returncode == 1

    before = census()
    visits = [detach] * 3 + [bridge] * 5 + [vanish] * 22 + [be_refused, ask_too_much] * 10
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda visit: visit(), visits))
    box.wait_until(lambda: census() == before, f"the census to return to {before}")
    assert "Traceback" not in machine.server.output.decode()


def test_those_who_do_not_log_in_are_capped_and_dropped(visit, monkeypatch):
    monkeypatch.setattr(server, "MOST_UNAUTHENTICATED", 3)
    monkeypatch.setattr(server, "LOGIN_SECONDS", 0.5)

    async def hear(end):
        reader, writer = await asyncio.open_connection(sock=end)
        with closing(writer):
            return await reader.read()

    async def loiter(port):
        # All before the server's next turn, so that no deadline passes between two.
        ends = [socket.create_connection((HOST, port)) for _ in range(5)]
        return await asyncio.gather(*map(hear, ends))

    assert sum(heard.startswith(b"SSH-2.0") for heard in visit(loiter)) == 3


def test_viewers_are_capped_even_if_they_only_log_in(machine, run_ssh, visit, monkeypatch):
    monkeypatch.setattr(server, "MOST_VIEWERS", 1)

    async def crowd(port):
        mine = {"client_keys": machine.folder / "id_ed25519", "agent_path": None, "config": None}
        async with asyncssh.connect(HOST, port, known_hosts=str(machine.known_hosts), **mine):
            return await asyncio.to_thread(run_ssh, port, "-N")

    assert "viewers already" in visit(crowd).stderr


@pytest.mark.parametrize("name, mode", [("authorized_keys", 0o666), ("tuios_host_key", 0o644)])
def test_a_key_file_that_is_open_to_others_is_refused(box, machine, name, mode):
    (machine.folder / name).chmod(mode)
    fix = box.run("ssh", "--port", "0", code=1).stderr.partition("Run: ")[2]
    subprocess.run(fix, shell=True, check=True)
    machine.serve()
