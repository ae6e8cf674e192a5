"""Images, from a pane to a host with kitty graphics. Only tuios is measured."""

import base64
import random
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from typing import Any, cast

from PIL import Image, ImageChops
from tuios_py.e2e.relay import Relay
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.ssh import Machine

from bench import workloads
from bench.slow_link import BITS_A_SECOND, DELAY_SECONDS
from bench.subjects import Run, Subject, Tuios, wait_for_prompt
from bench.timing import Readings, echo_times, percentiles, time_command, time_input
from tuios_py.harness import Terminal

# A host on this machine reads shared memory, as kitty and Ghostty do. Any other gets base64.
_WAYS = ("local", "inline")
_FRAMES = 30
_STREAM_SECONDS = 4
_FLOODS = 7
_NO_GUESSES = "[host]\npredict_echo = false\n"
# Plays frames, which are files, at a rate. If its writes fall behind, it goes on at once.
_PLAYER = f"""
import itertools, os, sys, time
frames = [open(f"frame{{n}}", "rb").read() for n in range({_FRAMES})]
while not os.path.exists("go"):
    time.sleep(0.05)
due = time.monotonic()
for frame in itertools.cycle(frames):
    sys.stdout.buffer.write(frame)
    sys.stdout.flush()
    due = max(due + 1 / int(sys.argv[1]), time.monotonic())
    time.sleep(max(due - time.monotonic(), 0))
"""


def _photograph(size: tuple[int, int], seed: int) -> Image.Image:
    """Smooth shapes under grain, which compress about as badly as a photograph does."""
    rng = random.Random(seed)
    shapes = Image.frombytes("RGB", (16, 9), rng.randbytes(16 * 9 * 3)).resize(size)
    grain = Image.frombytes("RGB", size, rng.randbytes(size[0] * size[1] * 3))
    return ImageChops.add(shapes, grain.point(lambda value: value // 32))


def _kitty(keys: str, data: bytes) -> bytes:
    text = base64.b64encode(data)
    heads = {0: f"a=T,q=2,{keys},".encode()}
    return b"".join(
        b"\x1b_G%bm=%d;%b\x1b\\" % (heads.get(at, b""), at + 4096 < len(text), text[at : at + 4096])
        for at in range(0, len(text), 4096)
    )


@cache
def _png(seed: int) -> bytes:
    _photograph((1920, 1080), seed).save(file := BytesIO(), "PNG")
    return file.getvalue()


@cache
def _frame(seed: int) -> bytes:
    return b"\x1b[H" + _kitty("f=24,s=640,v=360,C=1", _photograph((640, 360), seed).tobytes())


def images_still(subject: Subject) -> Readings:
    """The first image of a session also loads Pillow, and asks the host what it can show."""
    if not isinstance(subject, Tuios):
        return
    yield "1920x1080 PNG: its size, MB", len(_png(0)) / 1e6
    for way in _WAYS:
        with _attached(subject, way) as run:
            for seed, name in enumerate(["first", "second"]):
                run.box.write("image", _kitty("f=100,c=160,r=45", _png(seed)))
                run.host.type("clear\rcat image")
                run.host.wait_for(lambda screen: not screen.images)
                run.host.wait_for_stable()
                yield f"{way}: the {name} PNG, ms", 1000 * time_input(run.host, "\r", _has_image)


@contextmanager
def _attached(subject: Subject, way: str) -> Iterator[Run]:
    with subject.attached() as run:
        if way == _WAYS[0]:
            cast(Any, run.host)._emulator.read_shared_memory()
        yield run


def _has_image(screen: Terminal) -> bool:
    return bool(screen.images)


def images_stream(subject: Subject) -> Readings:
    for way in _WAYS if isinstance(subject, Tuios) else ():
        with _attached(subject, way) as run:
            _start_player(run, 24)
            usual = echo_times(run.host)
            yield from percentiles(f"{way}: usual echo", usual)
            yield f"{way}: 640x360 at 24, frames a second", _frames_a_second(run)
            beside = echo_times(run.host)
            yield from percentiles(f"{way}: echo beside it", beside)
            ratio = statistics.median(beside) / statistics.median(usual)
            yield f"{way}: that p50 / the usual", ratio
        with _attached(subject, way) as run:
            _start_player(run, 1000)
            yield f"{way}: unpaced, frames a second", _frames_a_second(run)


def _start_player(run: Run, rate: int) -> None:
    for seed in range(_FRAMES):
        run.box.write(f"frame{seed}", _frame(seed))
    run.box.write("player.py", _PLAYER)
    run.host.type(f"clear; {sys.executable} player.py {rate}\r")
    run.host.wait_for_stable()
    run.host.send(Tuios.split)
    wait_for_prompt(run.host)


def _frames_a_second(run: Run) -> float:
    """A frame counts when it is placed, which is after the host has all of it."""
    run.box.write("go", "")
    run.host.wait_for(_has_image)
    time.sleep(1)
    placed, counted = 0, time.perf_counter()
    with run.host.frozen():
        transcript = run.host.trace.transcript
        seen = transcript.total
    for _ in range(10 * _STREAM_SECONDS):  # in steps, since only the latest output is kept
        time.sleep(0.1)
        with run.host.frozen():
            placed += transcript.between(seen, transcript.total).count(b"a=p")
            seen = transcript.total
    return placed / (time.perf_counter() - counted)


def images_slow_link(subject: Subject) -> Readings:
    """Through the relay of slow_link.py, while a picture takes about ten seconds to cross it."""
    if not isinstance(subject, Tuios):
        return
    for way in ("sshd", "ssh://"):
        with Sandbox(emulator="ghostty", timeout=60) as box:
            machine = Machine(box)
            # A guess would show before the link has had any part in it.
            box.write(box.root / "config/tuios/config.toml", _NO_GUESSES)
            pixels = _photograph((640, 360), 0).tobytes()
            image = box.write("image", _kitty("f=24,s=640,v=360,c=20,r=5", pixels))
            with Relay(machine.start_sshd(), DELAY_SECONDS, BITS_A_SECOND) as relay:
                if way == "sshd":
                    host = machine.ssh(relay.port, "-t", str(box.tuios))
                else:
                    host = machine.attach(relay.port)
                wait_for_prompt(host)
                host.wait_for_stable(quiet=1)
                yield f"{way}: echo, ms", 1000 * _echo(host)
                host.type(f"\x15cat {image}; cat\r")
                started, times = time.perf_counter(), []
                host.wait_for(lambda screen: screen.cursor.y > 4)
                while not host.images:
                    times.append(_echo(host))
                yield f"{way}: 0.7 MB image, s", time.perf_counter() - started
                yield f"{way}: worst echo meanwhile, ms", 1000 * max(times)


def _echo(host: Terminal) -> float:
    count = host.text.count("§")
    return time_input(host, "§", lambda screen: screen.text.count("§") > count)


def images_flood(subject: Subject) -> Readings:
    """What text pays, in a pane beside an image and in one that holds one, against no image."""
    if not isinstance(subject, Tuios):
        return
    data = workloads.generate("plain lines")
    small = _photograph((320, 180), 0).tobytes()
    with subject.attached() as plain, subject.attached() as pictured:
        for run in (plain, pictured):
            run.box.write("load", data)
            run.box.write("image", _kitty("f=24,s=320,v=180", small) if run is pictured else b"")
            run.host.type("cat image\r")
            run.host.send(Tuios.split)
            wait_for_prompt(run.host)
        pictured.host.wait_for(_has_image)
        pairs = [
            [time_command(run.host, "cat image load") for run in (plain, pictured)]
            for _ in range(_FLOODS)
        ]
    without, with_images = (min(times) for times in zip(*pairs, strict=True))
    yield "cat with no image, MB/s", len(data) / 1e6 / without
    yield "cat after and beside an image, MB/s", len(data) / 1e6 / with_images
