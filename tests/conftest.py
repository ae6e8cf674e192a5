import os
import shutil
import socket
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from tuios_py.e2e.sandbox import Sandbox

import tuios_py
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.protocol.attach import Attach, Viewport
from tuios_py.protocol.frames import DaemonMessage
from tuios_py.protocol.framing import Unpacker, pack


def pytest_sessionstart():
    """A compiled module shadows its source, so a stale one would test yesterday's code."""
    for compiled in Path(tuios_py.__file__).parent.glob("*/**/*.so"):
        source = compiled.with_name(compiled.name.partition(".")[0] + ".py")
        if not source.exists() or source.stat().st_mtime > compiled.stat().st_mtime:
            raise pytest.UsageError(f"{source} changed after it was compiled. Run: make build")


@pytest.fixture
def program():
    """Find a program that a test drives. Without it a user's run skips, and CI fails."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"this test drives {name}, which is not installed")
        return path

    return find


@pytest.fixture
def public_data():
    """The folder of third-party test data, which the repository does not carry."""
    folder = os.environ.get("TUIOS_TEST_DATA")
    if not folder:
        pytest.skip("set TUIOS_TEST_DATA to a folder of public test data to run this")
    return Path(folder)


@pytest.fixture
def box():
    """A private home and daemon. Leaving it fails the test if the daemon logged a traceback."""
    with Sandbox() as sandbox:
        yield sandbox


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
