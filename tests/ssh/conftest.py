import asyncio
import subprocess

import pytest
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.ssh import HOST, Machine

from tuios_py.ssh import keys, server


@pytest.fixture
def machine(box):
    return Machine(box)


@pytest.fixture
def laptop(machine):
    """Another machine, whose key `machine` admits."""
    with Sandbox() as box:
        laptop = Machine(box)
        machine.admit(laptop)
        yield laptop


@pytest.fixture
def run_ssh(machine):
    """OpenSSH's client without a terminal, to its end."""

    def run(port, *args, input="", **who):
        command = machine.ssh_command(port, *args, **who)
        options = {"capture_output": True, "text": True, "timeout": machine.box.timeout}
        return subprocess.run(command, input=input, env=machine.box.env, **options)

    return run


@pytest.fixture
def agent(box):
    """Starts an ssh-agent that holds one key, and returns the variable that leads to it."""

    def start(key):
        env = {"SSH_AUTH_SOCK": str(box.root / f"agent-{key.name}")}
        box.spawn([box.require("ssh-agent"), "-D", "-a", env["SSH_AUTH_SOCK"]]).wait_for_text("pid")
        subprocess.run(["ssh-add", "-q", key], env=box.env | env, check=True)
        return env

    return start


@pytest.fixture
def visit(machine, caplog):
    """Runs a coroutine against a server in this process, where a test can lower the limits."""
    caplog.set_level("INFO", server.log.name)
    keyring = keys.Keyring(machine.folder / "nobody", viewers=machine.authorized_keys)
    service = server.Service(HOST, 0, keys.host_key(machine.folder / "tuios_host_key"), keyring)

    async def run(visitor):
        serving = asyncio.create_task(server.serve(service))
        while "Listening" not in caplog.text:
            await asyncio.sleep(0.01)
        result = await visitor(int(caplog.text.split()[-1]))
        serving.cancel()
        return result

    return lambda visitor: asyncio.run(asyncio.wait_for(run(visitor), 15))
