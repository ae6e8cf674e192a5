"""Descriptor limits, and the system calls that behave otherwise on macOS."""

import errno
import fcntl
import os
import socket

import pytest

from tuios_py.panes import keeper
from tuios_py.saved import durable


def test_1040_panes_under_the_limit_that_macos_starts_with(box, world):
    box.run("kill-server")
    world.start_with_file_limit(box.tuios, 256)
    world.open_many(1040)
    programs = world.programs()
    assert world.file_limit() == 256

    box.run("restart-server")
    assert (world.programs(), world.file_limit()) == (programs, 256)
    first = box.keeper
    first.kill()
    box.wait_until(lambda: box.keeper not in (None, first))
    assert (world.programs(), world.file_limit()) == (programs, 256)
    box.crash_daemon()
    box.run("ls")
    assert (world.programs(), world.file_limit()) == (programs, 256)


def test_a_descriptor_waits_for_room_in_the_buffer():
    class NearlyFull(socket.socket):
        refusals = 3

        def sendmsg(self, *args):
            if self.refusals:
                self.refusals -= 1
                raise OSError(errno.EMSGSIZE, "Message too long")
            return super().sendmsg(*args)

    ours, theirs = socket.socketpair()
    with NearlyFull(fileno=ours.detach()) as sender, theirs:
        keeper.send(sender, ("held", b"note"), [sender.fileno()])
        message, (fd,) = keeper.receive(theirs)
        os.close(fd)
    assert (message, sender.refusals) == (("held", b"note"), 0)


@pytest.mark.parametrize(
    ("failure", "calls"),
    [(0, ["full"] * 2), (errno.ENOTSUP, ["full", "fsync"] * 2), (errno.EIO, ["full"])],
)
def test_a_file_and_its_folder_get_a_full_sync(tmp_path, monkeypatch, failure, calls):
    made = []

    def control(fd, request):
        made.append({51: "full"}[request])
        if failure:
            raise OSError(failure, os.strerror(failure))

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda fd: made.append("fsync"))
    if failure == errno.EIO:
        with pytest.raises(OSError, match="Input/output"):
            durable.replace(tmp_path / "file", b"text")
    else:
        durable.replace(tmp_path / "file", b"text")
    assert (made, (tmp_path / "file").exists()) == (calls, failure != errno.EIO)
