"""`tuios attach ssh://...`"""

import asyncio
import socket
from contextlib import closing, suppress

import asyncssh
import pytest
from tuios_py.e2e.cases._steps import assert_restored, capture, configure, enter, leader, start
from tuios_py.e2e.relay import Relay
from tuios_py.e2e.ssh import HOST

from tuios_py.errors import TuiosError
from tuios_py.ssh.address import Address
from tuios_py.ssh.bridge import READY

WIDE = {"size": (250, 24)}


def complaint(client):
    assert client.wait_for_exit().code != 0
    assert_restored(client)
    return client.text.splitlines()[-1]


def add_config(machine, text):
    machine.config.write_text(machine.config.read_text() + text)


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
    "rest", ["", "/work", "a:0", "a:99999", "a:work", "me:pw@a", "-oX", "$(x)", "%60x@a", "[::1"]
)
def test_bad_addresses(rest):
    with pytest.raises(TuiosError, match="Write it as ssh://"):
        Address.parse(f"ssh://{rest}")


def test_an_unknown_host_asks_and_a_changed_key_refuses(box, machine, laptop):
    port = machine.serve()
    # Neither a broken line nor the key of the same host's port 22 is in the way.
    others = f"broken\n{HOST} {laptop.host_key.strip()}"
    laptop.known_hosts.write_text(others)
    fingerprint = asyncssh.import_public_key(machine.host_key).get_fingerprint()

    def answer(text):
        client = laptop.attach(port, **WIDE)
        client.wait_for_text("Trust it?")
        assert fingerprint in client.text
        enter(client, text)
        return client

    assert "is not trusted" in complaint(answer("no"))
    assert (laptop.known_hosts.read_text(), box.daemon_pid) == (others, None)
    answer("yes").wait_for_text("│$ ")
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
    bare = machine.start_sshd("SetEnv PATH=/nowhere HOME=/nowhere")
    assert "There is no tuios" in complaint(laptop.attach(bare, **WIDE))
    port = machine.serve()
    assert "add --create" in complaint(laptop.attach(port, "typo", **WIDE))
    machine.authorized_keys.write_text(machine.public_key)
    assert "was refused" in complaint(laptop.attach(port, **WIDE))
    add_config(laptop, "ProxyCommand /no/such/proxy\n")
    assert "/no/such/proxy: No such file" in complaint(laptop.attach(port, **WIDE))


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
            client.wait_for(lambda t, tries=tries: t.text.count("Passphrase for") > tries)
            enter(client, passphrase)
        client.wait_for_text("│$ ")
        assert b"sesame" not in client.output
        enter(client, "seq 100")
        client.wait_for(lambda t: t.line(21).startswith("│$ "))
        client.mouse("Press", "WheelUp", 5, 5)
        client.wait_for(lambda t: t.line(21).startswith("│98"))

        relay.is_silent = True
        client.wait_for_text("Reconnecting")
        enter(client, "echo blind")
        client.wait_until_read()
        relay.cut()
        relay.is_silent, relay.is_up = False, True
        client.wait_for_text("Reconnected")
        client.wait_for_stable()
        assert client.line(21).startswith("│98")
        assert "blind" not in capture(box)

        relay.cut()
        client.wait_for_text("Reconnecting")
        leader(client, "d")
        assert client.wait_for_exit().code == 0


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
                client.wait_for(lambda t, tries=tries: t.text.count("Password for") > tries)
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
    assert logins == ["tuios bridge"] * 2


def test_only_ssh_loads_asyncssh(box):
    client = start(box, env={"PYTHONPROFILEIMPORTTIME": "1"})
    help = box.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    for imports in (client.output.decode(), help.stderr):
        assert "tuios_py.errors" in imports
        assert "asyncssh" not in imports
