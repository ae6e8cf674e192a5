"""Who gets into `tuios ssh`, to which sessions, and for how long."""

import asyncio
import os

import asyncssh
import pytest
from tuios_py.e2e.cases._steps import assert_restored
from tuios_py.e2e.ssh import HOST

from tests.ssh.steps import WIDE, complaint
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Bridge
from tuios_py.ssh import keys


@pytest.fixture
def viewers(machine, laptop):
    """The laptop's key is in the owner's file too."""
    return machine.box.write(machine.folder / "viewers", laptop.public_key)


def role(keyring, laptop):
    options = keyring.validate(asyncssh.import_public_key(laptop.public_key), HOST, HOST)
    return options and ("owner" if options[keys.ADMISSION].is_owner else "viewer")


def test_a_viewer_whose_line_does_not_admit_them_is_not_the_owner(machine, laptop, viewers):
    port = machine.serve("--read-only-keys", str(viewers))
    for options in ('expiry-time="20200101"', 'from="192.0.2.1"'):
        viewers.write_text(f"{options} {laptop.public_key}")
        assert "was refused" in complaint(laptop.attach(port, **WIDE))
    assert machine.box.daemon_pid is None


def test_nor_is_one_whose_line_or_file_is_broken(machine, laptop, viewers):
    keyring, line = keys.Keyring(machine.authorized_keys, viewers), laptop.public_key
    assert role(keyring, laptop) == "viewer"
    for text in (
        f'expiry-time="tomorrow" {line}',
        f'command="attach {line}',
        f"cert-authority {line}",
        f"{line[:40]}\n{line[40:]}",
    ):
        viewers.write_text(text)
        assert role(keyring, laptop) is None, text
    viewers.write_text(line)
    for spoil in (lambda: viewers.chmod(0o666), viewers.unlink):
        spoil()
        assert (role(keyring, laptop), role(keyring, machine)) == (None, "owner")
    machine.box.write(viewers, f"# {line}")
    assert role(keyring, laptop) == "owner"


@pytest.mark.parametrize("way", ["ssh", "attach"])
def test_a_viewer_sees_only_what_is_shared(box, machine, laptop, viewers, way):
    for name in ("session-0", "demo", "talk", "lobby"):
        box.run("new", "-d", name)
    shared = (
        "--share",
        "demo",
        "--share",
        "talk",
        "--share",
        "later",
        "--default-session",
        "lobby",
    )
    port = machine.serve("--read-only-keys", str(viewers), *shared)

    def ask_for(name):
        if way == "ssh":
            return laptop.ssh(port, user=name, **WIDE)
        return laptop.attach(port, name, **WIDE)

    for name in ("demo", "talk", ""):
        viewer = ask_for(name)
        viewer.wait_for(lambda t, n=name or "lobby": "VIEWER" in t.line(23) and n in t.line(23))
        viewer.close()
    refusals = set()
    for name in ("session-0", "session-1", "later"):
        viewer = ask_for(name)
        refusals.add((viewer.wait_for_exit().code, viewer.text.replace(name, "NAME")))
    ((code, text),) = refusals
    assert code == 1
    assert "No session named 'NAME'. Ask its owner" in text


def test_a_keys_command_shares_one_session_and_no_flag_shares_none(box, machine, laptop, viewers):
    box.run("new", "-d", "demo")
    box.run("new", "-d", "secret")
    port = machine.serve("--read-only-keys", str(viewers))
    assert "No session is shared" in complaint(laptop.attach(port, "secret", **WIDE))
    viewers.write_text(f'command="attach demo" {laptop.public_key}')
    viewer = laptop.ssh(port, "-t", "attach secret", user="secret")
    viewer.wait_for(lambda t: "VIEWER" in t.line(23) and "demo" in t.line(23))

    # A key that can only watch is a viewer's, whichever file it is in.
    viewers.write_text("")
    machine.authorized_keys.write_text(f'command="tuios bridge --read-only" {laptop.public_key}')
    assert "No session is shared" in complaint(laptop.attach(port, "secret", **WIDE))


def test_a_session_that_is_shared_by_its_shown_name_is_found_again(box, machine, laptop, viewers):
    box.run("new", "-d", "session-0")
    box.call("set-session-name", session="session-0", name="shop")
    port = machine.serve("--read-only-keys", str(viewers), "--default-session", "shop")
    watching = [laptop.ssh(port, user="shop"), laptop.attach(port, "shop"), laptop.attach(port)]
    for viewer in watching:
        viewer.wait_for_text("VIEWER")
    box.run("restart-server")
    for viewer in watching:
        viewer.wait_for_text("Reconnected")

    box.call("set-session-name", session="session-0", name="private")
    for name in ("shop", "private", "session-0"):
        assert "No session named" in complaint(laptop.attach(port, name, **WIDE))


def test_a_viewer_who_reconnects_gets_only_what_is_still_shared(box, machine, laptop, viewers):
    box.run("new", "-d", "session-0")
    box.call("set-session-name", session="session-0", name="shop")
    port = machine.serve("--read-only-keys", str(viewers), "--default-session", "shop")
    watching = [laptop.ssh(port, user="shop"), laptop.attach(port, "shop"), laptop.attach(port)]
    for viewer in watching:
        viewer.wait_for_text("VIEWER")
    box.call("set-session-name", session="session-0", name="private")
    box.run("restart-server")
    for viewer in watching:
        viewer.wait_for(lambda t: t.exit_status or "Reconnected" in t.text)
        assert "No session named 'shop'" in viewer.text


def test_the_daemon_refuses_a_name_that_is_not_shared(box, peer):
    box.run("new", "-d", "session-0")
    viewer = peer()
    viewer.ask(Bridge(origin=Origin(b"", []), read_only=True, shared=["shop"]).to_line())
    for name in ("session-0", ""):
        assert b"session_not_found" in viewer.attach(name)


def test_taking_a_key_out_ends_its_connections(box, machine, laptop, viewers):
    box.run("new", "-d", "demo")
    viewers.write_text(machine.make_key("viewer"))
    port = machine.serve("--read-only-keys", str(viewers), "--share", "demo")
    staying = machine.ssh(port, user="demo")
    terminals = [laptop.ssh(port, user="demo"), machine.ssh(port, user="demo", key="viewer")]
    local = laptop.attach(port, "demo", **WIDE)
    for client in (staying, *terminals, local):
        client.wait_for_text("│$ ")
    idle = laptop.ssh(port, "-N")
    machine.server.wait_for(lambda t: t.text.count("Admitted") == 5)

    viewers.write_text("")
    machine.authorized_keys.write_text(f"# edited\n{machine.public_key.strip()} a new comment\n")
    for client in (*terminals, idle):
        assert client.wait_for_exit().code != 0
        assert "This key was taken out" in client.text
        assert_restored(client)
    assert "was refused" in complaint(local)
    staying.type("echo still-$((6 * 7))\r")
    staying.wait_for_text("still-42")


def test_an_owner_who_becomes_a_viewer_loses_the_connection(box, machine, laptop, viewers):
    viewers.write_text(machine.make_key("viewer"))
    port = machine.serve("--read-only-keys", str(viewers), "--share", "demo")
    client = laptop.attach(port, "demo", "--create")
    client.wait_for_text("│$ ")
    viewers.write_text(laptop.public_key)
    machine.server.wait_for_text("Admitted a viewer")
    client.wait_for_text("Reconnected")
    client.type("echo heckle\r")
    client.wait_until_read()
    box.call("send-text", session="demo", text="echo own-$((6 * 7))\n")
    client.wait_for_text("own-42")
    assert "heckle" not in client.text


def test_keys_are_checked_again_only_while_someone_is_connected(machine, visit):
    def timers():
        return [task for task in asyncio.all_tasks() if "_end_when_revoked" in repr(task)]

    async def come_and_go(port):
        assert not timers()
        mine = {"client_keys": machine.folder / "id_ed25519", "agent_path": None, "config": None}
        async with asyncssh.connect(HOST, port, known_hosts=str(machine.known_hosts), **mine):
            (timer,) = timers()
        await asyncio.wait([timer])
        assert timer.cancelled()

    visit(come_and_go)


@pytest.mark.parametrize("whose", ["owners", "viewers"])
@pytest.mark.parametrize("place", ["keys/inner/file", "keys/inner", "keys", "."])
@pytest.mark.parametrize("fault", ["group", "others", "owner"])
def test_a_key_file_that_another_user_could_change(machine, monkeypatch, whose, place, fault):
    home = machine.box.home
    monkeypatch.setenv("HOME", str(home))
    file = machine.box.write(home / "keys/inner/file", machine.public_key)
    link = machine.folder / "link"
    link.symlink_to(file)

    def keyring(path):
        return keys.Keyring(path, None) if whose == "owners" else keys.Keyring(home / "none", path)

    running = keyring(file)
    assert role(running, machine)
    if fault != "owner":
        (home / place).chmod(0o720 if fault == "group" else 0o702)
    elif os.getuid() == 0:
        os.chown(home / place, 12345, -1)
    else:
        pytest.skip("only root can give a file away")
    assert role(running, machine) is None
    for path in (file, link):
        with pytest.raises(TuiosError, match=f"Another user can add a key.* {home / place}( |$)"):
            keyring(path)


def test_a_key_file_may_be_below_a_sticky_folder_but_not_in_it(machine):
    sticky = machine.box.cwd
    inside, below = (machine.box.write(name, machine.public_key) for name in ("keys", "mine/keys"))
    sticky.chmod(0o1777)
    assert role(keys.Keyring(below, None), machine) == "owner"
    (sticky / "link").symlink_to(below)
    for path in (inside, sticky / "link"):
        with pytest.raises(TuiosError, match="Move it"):
            keys.Keyring(path, None)
