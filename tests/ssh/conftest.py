import socket
import subprocess
from contextlib import ExitStack, closing

import pytest
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.ssh import Machine

from tuios_py.protocol.attach import Attach, Viewport
from tuios_py.protocol.frames import DaemonMessage
from tuios_py.protocol.framing import Unpacker, pack
from tuios_py.protocol.verbs.sessions import Origin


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


class Peer:
    """A client of the daemon that sends whatever a test tells it to."""

    def __init__(self, box):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(box.timeout)
        self._socket.connect(str(box.socket))
        self._stream = self._socket.makefile("rb")
        self._unpacker = Unpacker(DaemonMessage)

    def ask(self, line):
        self._socket.sendall(line)
        return self._stream.readline()

    def attach(self, session, **how):
        viewport = Viewport(80, 24)
        return self.ask(
            Attach(session=session, origin=Origin(b"", []), viewport=viewport, **how).to_line()
        )

    def send(self, *messages):
        self._socket.sendall(b"".join(map(pack, messages)))

    def __iter__(self):
        while data := self._stream.read1():
            yield from self._unpacker.feed(data)

    def close(self):
        self._stream.close()
        self._socket.close()


@pytest.fixture
def peer(box):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Peer(box)))
