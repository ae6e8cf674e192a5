"""The harness works with high descriptors, and with the errors that macOS gives."""

import errno
import fcntl
import os
import sys
import termios

import pytest

from tuios_py.harness import ExitStatus

CROWDED = """
import os, resource
resource.setrlimit(resource.RLIMIT_NOFILE, (2048, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
while os.dup(0) < 1100: pass
from tuios_py.cli.tuitest.main import main
main()
"""


@pytest.fixture
def crowded(tuitest, tmp_path):
    def start(*args):
        argv = [sys.executable, "-c", CROWDED, *args]
        return tuitest.spawn(argv, cwd=tmp_path, kernel_termios=True, timeout=30)

    return start


def test_a_tape_plays_with_descriptors_past_1023(crowded, tmp_path):
    tape = "Spawn cat\nType hi\nKey Enter\nSleep 1ms\nWait /hi/ @20s\nExpectNoCrash\n"
    (tmp_path / "t.tape").write_text(tape)
    assert crowded("run", "t.tape").wait_for_exit() == ExitStatus(code=0)


def test_recording_with_descriptors_past_1023(crowded, tmp_path):
    host = crowded("record", "-o", "t.tape", "sh", "-c", "echo ready; read x")
    host.wait_for_text("ready")
    host.wait_for_stable(0.3)
    host.type("hi\r")
    assert host.wait_for_exit() == ExitStatus(code=0)
    assert host.dirty_termios() == []
    assert "Type hi\nKey Enter\n" in (tmp_path / "t.tape").read_text()


@pytest.mark.parametrize("code", [errno.ENOTTY, errno.EBADF, errno.EIO])
def test_a_revoked_terminal_has_no_unread_input(tuitest, monkeypatch, code):
    terminal = tuitest.spawn(["sleep", "99"], timeout=20)
    terminal.type("never read\n")
    ioctl = fcntl.ioctl

    def revoked(descriptor, request, *args):
        if request == termios.FIONREAD:
            raise OSError(code, os.strerror(code))
        return ioctl(descriptor, request, *args)

    monkeypatch.setattr(fcntl, "ioctl", revoked)
    terminal.wait_until_read()
    terminal.wait_for_idle(0.01)
