"""`tuios attach ssh://...`"""

import asyncio
import socket
from contextlib import closing, suppress

import asyncssh
import pytest
from tuios_py.e2e.cases._steps import assert_restored, configure, enter, leader, start
from tuios_py.e2e.relay import Relay
from tuios_py.e2e.ssh import HOST

from tests.ssh.steps import WIDE, add_config, complaint, detach, ssh_processes
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.daemon.net.bridged import localize
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Attach, Bridge, Viewport
from tuios_py.ssh.address import Address
from tuios_py.ssh.bridge import READY
from tuios_py.ssh.requests import bridge_command


@pytest.mark.parametrize(
    "url, address",
    [
        ("ssh://Box", Address("Box")),
        ("SSH://me@box:2222/", Address("box", 2222, "me")),
        ("ssh://me@corp@[::1]:22/a%20b #2?", Address("::1", 22, "me@corp", "a b #2?")),
    ],
)
def test_addresses(url, address):
    assert Address.parse(url) == address


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "/work",
        "a:0",
        "a:99999",
        "a:work",
        "me:pw@a",
        "-oX",
        "-oX@a",
        "%2DoX@a",
        "me@-oX",
        "[-oX]",
        "$(x)",
        "%60x@a",
        "[::1",
    ],
)
def test_bad_addresses(rest):
    with pytest.raises(TuiosError, match="Write it as ssh://"):
        Address.parse(f"ssh://{rest}")


def test_an_unknown_host_asks_and_a_changed_key_refuses(box, machine, laptop):
    port = machine.serve()
    # Neither a broken line nor the key of the same host's port 22 is in the way.
    others = f"broken\n{HOST} {laptop.host_key}"
    laptop.known_hosts.write_text(others)
    fingerprint = asyncssh.import_public_key(machine.host_key).get_fingerprint()

    def answer(text):
        client = laptop.attach(port, **WIDE)
        client.wait_for_text("continue connecting (yes/no")
        assert fingerprint in client.text
        enter(client, text)
        return client

    assert "is not trusted" in complaint(answer("no"))
    assert (laptop.known_hosts.read_text(), box.daemon_pid) == (others, None)
    answer("y").wait_for_text("│$ ")
    laptop.ssh(port).wait_for_text("│$ ")

    laptop.known_hosts.write_text(f"[{HOST}]:{port} {laptop.host_key}")
    assert "has changed" in complaint(laptop.attach(port, **WIDE))
    other_kind = asyncssh.generate_private_key("ecdsa-sha2-nistp256").export_public_key().decode()
    laptop.known_hosts.write_text(f"[{HOST}]:{port} {other_kind}")
    assert "has changed" in complaint(laptop.attach(port, **WIDE))


def test_each_refusal_names_its_cause(box, machine, laptop):
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        assert "Connection refused" in complaint(laptop.attach(closed.getsockname()[1], **WIDE))
    nowhere = {"env": {"PATH": "/nowhere"}, **WIDE}
    assert "There is no ssh on the PATH" in complaint(
        laptop.attach(machine.start_sshd(), **nowhere)
    )
    bare = machine.start_sshd("SetEnv PATH=/nowhere HOME=/nowhere")
    assert "There is no tuios" in complaint(laptop.attach(bare, **WIDE))
    port = machine.serve()
    assert "add --create" in complaint(laptop.attach(port, "typo", **WIDE))
    machine.authorized_keys.write_text(machine.public_key)
    add_config(laptop, "LogLevel QUIET\n")
    assert "was refused" in complaint(laptop.attach(port, **WIDE))
    add_config(laptop, "ProxyCommand /no/such/proxy\n")
    assert "/no/such/proxy: No such file" in complaint(laptop.attach(port, **WIDE))
    add_config(laptop, "Prot 22\n")
    assert "Bad configuration option: prot" in complaint(laptop.attach(port, **WIDE))
    assert not laptop.box.processes()


def test_one_login_finds_tuios_in_local_bin_and_brings_its_own_umask(box, machine, laptop):
    box.run("new", "-d")  # so that the daemon's umask is not the login's
    (box.home / ".local/bin").mkdir(parents=True)
    (box.home / ".local/bin/tuios").symlink_to(box.tuios)
    banner = box.write("banner", "Welcome\x1b[?666h\n")
    command = 'umask 027; PATH=/usr/bin:/bin; eval "$SSH_ORIGINAL_COMMAND"'
    port = machine.start_sshd(f"ForceCommand {command}", f"Banner {banner}")
    client = laptop.box.spawn(["sh", "-c", f"umask 000; tuios attach ssh://{HOST}:{port}/new -c"])
    client.wait_for_text("│$ ")
    enter(client, "umask")
    client.wait_for_text("│0027")
    assert machine.server.text.count("Accepted publickey") == 1
    assert b"Welcome" in client.output
    assert b"\x1b[?666h" not in client.output


@pytest.mark.parametrize("umask", [None, 0o000])
def test_the_umask_is_the_bridges_whatever_the_client_says(umask):
    attach = Attach(origin=Origin(b"", [], umask=umask), viewport=Viewport())
    assert localize(attach, Bridge(origin=Origin(b"/", [], umask=0o027))).origin.umask == 0o027


def test_ctrl_c_at_a_question_leaves_nothing_behind(machine, laptop):
    machine.authorized_keys.write_text(laptop.make_key("id_ed25519", passphrase="sesame"))
    client = laptop.attach(machine.start_sshd())
    client.wait_for_text("Enter passphrase")
    client.press("Ctrl+c")
    assert client.wait_for_exit().code == 130
    assert_restored(client)
    laptop.box.wait_until(lambda: not laptop.box.processes(), "ssh to end")
    assert not list(laptop.box.root.rglob("askpass"))


def test_one_passphrase_serves_the_jump_host_the_host_and_a_reconnect(machine, laptop):
    machine.authorized_keys.write_text(laptop.make_key("id_ed25519", passphrase="sesame"))
    port = machine.start_sshd()
    with Relay(port) as relay:
        add_config(laptop, f"HostName {HOST}\nHost far\n ProxyJump gate:{relay.port}\n")
        client = laptop.box.client("attach", f"ssh://far:{port}")
        client.wait_for_text("Enter passphrase")
        enter(client, "sesame")
        client.wait_for_text("│$ ")
        relay.cut()
        relay.is_up = True
        client.wait_for_text("Reconnected")
        detach(client)
        laptop.box.wait_until(lambda: not laptop.box.processes(), "both ssh to end")


def test_a_reconnect_asks_nothing(machine, laptop):
    with Relay(machine.start_sshd()) as relay:
        client = laptop.attach(relay.port, **WIDE)
        client.wait_for_text("│$ ")
        laptop.known_hosts.write_text("")
        relay.cut()
        relay.is_up = True
        assert client.wait_for_exit().code == 1
    assert "To reconnect, ssh needs an answer to: The authenticity of host" in client.text
    assert client.output.count(b"authenticity") == 1
    assert_restored(client)
    assert laptop.known_hosts.read_text() == ""
    assert not ssh_processes(laptop)


def test_config_agent_and_jump_host_serve_and_local_settings_apply(box, machine, laptop, agent):
    jump, port = machine.start_sshd(), machine.serve()
    # The key is in the agent alone, and the configured file is missing.
    env = agent((laptop.folder / "id_ed25519").rename(laptop.folder / "moved"))
    add_config(
        laptop,
        f"Host far\n HostName {HOST}\n Port {port}\n User work\n ProxyJump gate\n"
        f" IdentityFile ~/missing\nHost gate\n HostName {HOST}\n Port {jump}\n",
    )
    configure(
        laptop.box, '[appearance]\nborder_style = "double"\n[keybindings]\nleader_key = "ctrl+a"'
    )
    client = laptop.box.client("attach", "ssh://far", env=env | {"SECRET": "mine"})
    client.wait_for_text("║$ ")
    assert "Accepted publickey" in machine.box.terminals[0].text
    enter(client, "echo [$SECRET] $HOME")
    client.wait_for_text(f"[] {box.home}")
    client.press("Ctrl+a", "d")
    client.wait_for_text("[detached from work]")
    assert laptop.box.daemon_pid is None


def test_the_local_clipboard_gets_what_the_user_copies_and_no_more(box, machine, laptop):
    copies = laptop.box.write("copies", "")
    configure(laptop.box, f'[clipboard]\npane_writes = false\ncommand = "cat >>{copies}"')
    client = laptop.attach(machine.serve())
    client.wait_for_text("│$ ")
    line = r"clear; printf '\033]52;c;cGFuZQ==\a'; echo mouse keys$?"
    box.run("send-keys", "--raw", line)
    box.run("send-keys", "Enter")
    client.wait_for(lambda t: "│mouse keys0" in t.line(1) and "│$ " in t.line(2))
    assert b"\x1b]52;" not in client.output

    leader(client, "[")
    client.type("k0wv$\r")
    box.wait_until(lambda: copies.read_text() == "keys0", "the yank")
    client.drag((1, 1), (5, 1))
    box.wait_until(lambda: copies.read_text() == "keys0mouse", "the selection")


def test_a_silent_link_is_noticed_and_the_view_restored(box, machine, laptop):
    box.write(box.home / ".bashrc", "echo a greeting; PS1='$ '")
    machine.authorized_keys.write_text(laptop.make_key("id_ed25519", passphrase="sesame"))
    add_config(laptop, "ServerAliveInterval 1\nServerAliveCountMax 1\n")
    with Relay(machine.start_sshd()) as relay:
        client = laptop.attach(relay.port)
        for tries, passphrase in enumerate(("wrong", "sesame")):
            client.wait_for(lambda t, tries=tries: t.text.count("Enter passphrase") > tries)
            enter(client, passphrase)
        client.wait_for_text("│$ ")
        assert b"sesame" not in client.output
        enter(client, "seq 100")
        client.wait_for(lambda t: t.line(21).startswith("│$ "))
        client.mouse("Press", "WheelUp", 5, 5)
        client.wait_for(lambda t: t.line(21).startswith("│98"))

        relay.is_silent = True
        client.wait_for_text("Reconnecting")
        relay.cut()
        relay.is_silent, relay.is_up = False, True
        client.wait_for_text("Reconnected")
        client.wait_for_stable()
        assert client.line(21).startswith("│98")

        relay.cut()
        client.wait_for_text("Reconnecting")
        detach(client)
        assert not ssh_processes(laptop)


@pytest.mark.parametrize("method", ["password_auth", "kbdint_auth"])
def test_a_password_is_asked_for_once(machine, method):
    machine.box.run("new", "-d")
    logins = []

    class Server(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

        def validate_password(self, username, password):
            return password == "sesame"

    async def bridge(process):
        logins.append(process.command)
        reader, writer = await asyncio.open_unix_connection(machine.box.socket)
        process.stdout.write(READY)

        async def pump(source, sink):
            with suppress(asyncssh.Error, OSError), closing(sink):
                while data := await source.read(4096):
                    sink.write(data)

        await asyncio.gather(pump(reader, process.stdout), pump(process.stdin, writer))

    def log_in_twice(port):
        with Relay(port) as relay:
            client = machine.attach(relay.port)
            for tries, password in enumerate(("wrong", "sesame")):
                client.wait_for(lambda t, tries=tries: t.text.lower().count("password:") > tries)
                enter(client, password)
            client.wait_for_text("│$ ")
            relay.cut()
            relay.is_up = True
            client.wait_for_text("Reconnected")
            leader(client, "d")
            assert client.wait_for_exit().code == 0

    async def serve():
        methods = {"password_auth": False, "kbdint_auth": False, method: True}
        options = {"server_host_keys": machine.folder / "tuios_host_key", "encoding": None}
        async with asyncssh.listen(
            HOST, 0, server_factory=Server, process_factory=bridge, **methods, **options
        ) as listener:
            await asyncio.to_thread(log_in_twice, listener.get_port())

    asyncio.run(serve())
    assert logins == [bridge_command(read_only=False)] * 2


def test_only_ssh_loads_asyncssh(box):
    client = start(box, env={"PYTHONPROFILEIMPORTTIME": "1"})
    help = box.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    for imports in (client.output.decode(), help.stderr):
        assert "tuios_py.errors" in imports
        assert "asyncssh" not in imports
