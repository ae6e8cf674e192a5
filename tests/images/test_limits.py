"""Sizes, memory, and the files that a program may name."""

import os
import tracemalloc
import uuid
import zlib
from base64 import b64encode
from multiprocessing import resource_tracker, shared_memory

import pytest
from PIL import Image

from tests.images.steps import RED, Screen, command, file_of, flat, kitty
from tests.images.test_png import chunk, head
from tests.images.test_png import file as png_file
from tuios_py.images.flow import SendWindow
from tuios_py.images.store import Budget, Store

ZEROS = zlib.compress(bytes(30 << 20))
HUGE_PNG = file_of(Image.new("1", (6000, 6000)))
BOMBS = {
    "a side": command("a=T,i=1,s=10001,v=1", b"abcd"),
    "pixels": command("a=T,i=1,s=9000,v=9000,o=z", ZEROS),
    "zlib": command("a=T,i=1,s=100,v=100,o=z", ZEROS),
    "PNG": command("a=T,i=1,f=100", HUGE_PNG),
    "PNG in zlib": command(
        "a=T,i=1,f=100,o=z", zlib.compress(file_of(flat(RED)) + bytes(30 << 20))
    ),
    "PNG's rows": command("a=T,i=1,f=100", png_file(head(), chunk(b"IDAT", ZEROS))),
    "endless chunks": command("a=T,i=1,s=1,v=1,m=1")
    + command("m=1", bytes(3000)) * 50
    + command("m=0"),
    "iTerm2": b"\x1b]1337;File=inline=1:%b\a"
    % b64encode(file_of(Image.new("1", (6000, 6000)), "GIF")),
    "sixel's size": b'\x1bPq"1;1;9000;9000~\x1b\\',
    "sixel's repeat": b"\x1bPq!99999999~\x1b\\",
    "sixel's bands": b"\x1bPq" + b"-" * 2000 + b"~\x1b\\",
    "sixel over itself": b"\x1bPq" + b"!9999~$" * 11_000 + b"\x1b\\",
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_it_is_decoded(name, monkeypatch):
    screen, decoded = Screen(), []
    monkeypatch.setattr("PIL.ImageFile.ImageFile.load", decoded.append)
    tracemalloc.start()
    replies = screen.feed(BOMBS[name], "ok")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ("EFBIG" in replies) == BOMBS[name].startswith(b"\x1b_")
    assert (screen.map(), decoded) == ("ok", [])
    assert peak < 12 << 20


def test_an_image_may_be_longer_than_any_other_string():
    data = b64encode(file_of(flat(RED)) + bytes(4 << 20))
    assert Screen(b"\x1b]1337;File=inline=1:%b\a" % data).rects() == [(0, 0, 1, 1)]


def test_the_oldest_go_first(monkeypatch):
    def send(screen, *ids):
        screen.feed(*[kitty(flat((id, 0, 0)), f"a=T,i={id}") for id in ids])

    def ids(screen):
        return [image.id for image in screen.store.images]

    size, evicted = 8 * 16 * 3, []
    monkeypatch.setattr(Store.__init__, "__defaults__", (3 * size,))
    budget, one, other = Budget(4 * size), Screen(), Screen()
    one.store.on_evicted = lambda: evicted.append(ids(one))
    for screen in (one, other):
        screen.store.join(budget)
    send(one, 1, 2, 3, 4)
    assert (ids(one), sorted(one.rects())) == ([2, 3, 4], [(x, 0, 1, 1) for x in (1, 2, 3)])
    send(other, 5, 6)
    assert (evicted, ids(other)) == ([[3, 4]], [5, 6])
    one.store.join(None)
    assert budget.size == 2 * size


def test_placements_are_limited():
    screen = Screen(kitty(flat(RED), "i=1"), command("a=p,i=1,q=2") * 4200)
    assert len(screen.store.placements) == 4096


@pytest.mark.parametrize(("bytes_a_second", "trip"), [(125_000, 0.2), (50e6, 0.003)])
def test_a_link_is_kept_full_with_a_short_queue(bytes_a_second, trip):
    now = free_at = 0
    window, answers, waits, sent = SendWindow(lambda: now), [], [], 0
    while len(waits) < 2000:
        while window.has_room:
            waits.append(max(free_at - now, 0))
            window.sent(size := window.part_size)
            free_at, sent = max(free_at, now) + size / bytes_a_second, sent + size
            answers.append(free_at + trip)
        now = answers.pop(0)
        window.confirmed()
    assert sent / now > 0.8 * bytes_a_second
    assert max(waits) < 0.15


@pytest.fixture
def screen():
    screen = Screen()
    screen.graphics.kitty_protocol.reads_files = True
    return screen


def name(screen, path, keys="t=f,f=100"):
    return screen.feed(command(f"a=T,i=1,{keys}", os.fsencode(path)))[7:-2]


def test_a_file_is_read_whole_or_in_part(screen, tmp_path):
    (path := tmp_path / "a b").write_bytes(b"head" + file_of(flat(RED, 2)) + b"tail")
    (link := tmp_path / "link").symlink_to(path)
    assert name(screen, link, f"t=f,f=100,O=4,S={path.stat().st_size - 8}") == "OK"
    assert screen.rects() == [(0, 0, 2, 1)]
    assert name(Screen(), path, "t=f,s=1,v=1").startswith("EBADF")


@pytest.mark.parametrize(("file", "stays"), [("tty-graphics-protocol-1", False), ("mine", True)])
def test_a_temporary_file_is_deleted_only_if_named_as_one(
    screen, tmp_path, monkeypatch, file, stays
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (path := tmp_path / file).write_bytes(file_of(flat(RED)))
    (link := tmp_path / "tty-graphics-protocol-link").symlink_to(path)
    assert name(screen, link, "t=t,f=100") == "OK"
    assert path.exists() == stays


def test_shared_memory(screen):
    memory = shared_memory.SharedMemory(f"t{uuid.uuid4().hex[:20]}", create=True, size=3)
    resource_tracker.unregister(f"/{memory.name}", "shared_memory")
    memory.buf[:3] = bytes(RED)
    memory.close()
    assert name(screen, f"/{memory.name}", "t=s,f=24,s=1,v=1") == "OK"
    assert screen.pixels().getpixel((0, 0))[:3] == RED
    assert name(screen, f"/{memory.name}", "t=s,f=24,s=1,v=1").startswith("EBADF")


def test_every_refusal_of_a_path_reads_the_same(screen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (good := tmp_path / "good").write_bytes(file_of(flat(RED)))
    (tmp_path / "text").write_text("text")
    (tmp_path / "huge").write_bytes(HUGE_PNG)
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "device").symlink_to("/dev/zero")
    os.mkfifo(tmp_path / "pipe")
    with good.open() as opened:
        paths = [tmp_path / each for each in ("no", "text", "huge", "loop", "device", "pipe", ".")]
        paths += ["good", f"/dev/fd/{opened.fileno()}", f"{good}\0", f"{good}/x", "/" + "x" * 9000]
        replies = {name(screen, path) for path in paths}
    replies.add(name(screen, "/proc/self/status", "t=f,s=1,v=1"))
    assert name(Screen(), good) in replies
    monkeypatch.setattr(os, "geteuid", lambda: good.stat().st_uid + 1)
    replies.add(name(screen, good))
    assert replies == {"EBADF:that names no image that may be read"}
    assert screen.rects() == []
