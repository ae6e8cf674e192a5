import json
import socket

import pytest


class Wire:
    """The control protocol with none of our own client code."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(15)
        self.socket.connect(str(path))
        self.lines = self.socket.makefile("rb")

    def read(self):
        return json.loads(self.lines.readline())

    def raw(self, line):
        self.socket.sendall(line + b"\n")
        return self.read()

    def ask(self, verb, /, **params):
        return self.raw(json.dumps({"verb": verb, "params": params}).encode())

    def call(self, verb, /, **params):
        reply = self.ask(verb, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def close(self):
        self.lines.close()
        self.socket.close()


@pytest.fixture
def connect(box):
    """Opens connections to a daemon that has one session, `main`."""
    box.run("new", "-d", "main")
    wires = []

    def open_one():
        wires.append(Wire(box.socket))
        return wires[-1]

    yield open_one
    for each in wires:
        each.close()


@pytest.fixture
def wire(connect):
    return connect()


@pytest.fixture
def shell(box, wire):
    """Runs a command in the pane of `main` to its end, and returns what the screen then shows."""

    def run(command):
        mark = box.cwd / "finished"
        mark.unlink(missing_ok=True)
        wire.call("send-text", session="main", text=f"clear; {command}; echo @$?; : >{mark}\n")
        box.wait_until(mark.exists, command)
        return box.wait_until(lambda: screen_before_status(wire))[0]

    return run


def screen_before_status(wire):
    content = wire.call("capture-pane", session="main")["content"]
    output, found, _ = content.rpartition("@0\n$")
    return [output] if found else None
