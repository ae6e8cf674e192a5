"""Images, from a pane to a host with kitty graphics. Only tuios is measured."""

import base64
import itertools
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from typing import Any, cast
from unittest.mock import patch

from PIL import Image, ImageChops
from tuios_py.e2e.relay import Relay
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.ssh import Machine

from bench import workloads
from bench.slow_link import BITS_A_SECOND, DELAY_SECONDS
from bench.subjects import Bare, Run, Subject, Tuios, wait_for_prompt
from bench.timing import Readings, echo_times, percentiles, time_input
from tuios_py.harness import Terminal, transcript

# A host on this machine reads shared memory, as kitty and Ghostty do. Any other gets base64.
_WAYS = ("local", "inline")
# The last chunk of a file, or the name of the shared memory that holds it.
_LAST_COMMAND = re.compile(rb"\x1b_G(?:m=0|a=t,[^;]*t=s)[^\x1b]*\x1b\\")
# A frame counts when it is placed, which is after the host has all of it.
_PLACEMENT = re.compile(rb"\x1b_Ga=p,")
_LONGEST_COMMAND = 4200
_FRAMES = 30
_STREAM_SECONDS = 4
_FLOODS, _FLOOD_BYTES = 90, 1 << 20
_FLOOD_LOOP = (
    "while read n; do cat image; echo ready$n.; read; cat load;"
    " printf '\\033[H\\033[2Jend%s.\\n' $n; done"
)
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
    """The first image of a session also loads code, and asks the host what it can show."""
    if not isinstance(subject, Tuios):
        return
    yield "1920x1080 PNG: its size, MB", len(_png(0)) / 1e6
    for way in (*_WAYS, "no tuios"):
        with _attached(subject if way in _WAYS else Bare(), way) as run:
            for seed, name in enumerate(["first", "second"]):
                run.box.write("image", _kitty("f=100,c=160,r=45", _png(seed)))
                run.host.type("clear\rcat image")
                run.host.wait_for(lambda screen: not screen.images)
                run.host.wait_for_stable()
                arrived, decoded = _time_image(run.host)
                yield f"{way}: the {name} PNG has arrived, ms", 1000 * arrived
                yield f"{way}: the {name} PNG is decoded, ms", 1000 * decoded


def _time_image(host: Terminal) -> tuple[float, float]:
    """Until the host has read the end of the file, and until it has decoded and placed it."""

    def decoded_at(screen: Terminal) -> float | None:
        now = time.perf_counter()
        return now if screen.images else None

    with _arrivals(host, _LAST_COMMAND) as arrivals:
        started = time.perf_counter()
        host.send("\r")
        decoded = host.wait_for(decoded_at)
    return arrivals[0] - started, decoded - started


@contextmanager
def _arrivals(host: Terminal, command: re.Pattern[bytes]) -> Iterator[list[float]]:
    """When the host read each such command."""
    emulator = cast(Any, host)._emulator
    times: list[float] = []
    feed, tail = emulator.feed, b""

    def note(data: bytes) -> bytes:
        nonlocal tail
        found = command.finditer(recent := tail + data)
        times.extend(time.perf_counter() for each in found if each.end() > len(tail))
        tail = recent[-_LONGEST_COMMAND:]
        return cast(bytes, feed(data))

    # Trimming a long transcript would freeze the host for a third of a second.
    with patch.object(emulator, "feed", note), patch.object(transcript, "KEPT_BYTES", 1 << 18):
        yield times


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
        with _attached(subject, way) as run, _arrivals(run.host, _PLACEMENT) as frames:
            _start_player(run, 24)
            usual = echo_times(run.host)
            yield from percentiles(f"{way}: usual echo", usual)
            yield f"{way}: 640x360 at 24, frames a second", _play(run, frames)
            frames.clear()
            beside = echo_times(run.host)
            yield f"{way}: frames a second meanwhile", _rate(frames)
            yield from percentiles(f"{way}: echo beside it", beside)
            ratio = statistics.median(beside) / statistics.median(usual)
            yield f"{way}: that p50 / the usual", ratio
        with _attached(subject, way) as run, _arrivals(run.host, _PLACEMENT) as frames:
            _start_player(run, 1000)
            yield f"{way}: unpaced, frames a second", _play(run, frames)


def _start_player(run: Run, rate: int) -> None:
    for seed in range(_FRAMES):
        run.box.write(f"frame{seed}", _frame(seed))
    run.box.write("player.py", _PLAYER)
    run.host.type(f"clear; {sys.executable} player.py {rate}\r")
    run.host.wait_for_stable()
    run.host.send(Tuios.split)
    wait_for_prompt(run.host)


def _play(run: Run, frames: list[float]) -> float:
    run.box.write("go", "")
    run.host.wait_for(_has_image)
    time.sleep(1)
    frames.clear()
    time.sleep(_STREAM_SECONDS)
    return _rate(frames)


def _rate(times: list[float]) -> float:
    return (len(times) - 1) / (times[-1] - times[0])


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
    """What text pays, in a pane that holds an image and lies beside another, against no image.

    The machine's speed drifts, so sessions take short turns and each round gives a ratio. A second
    session with no image shows how much of that is noise.
    """
    if not isinstance(subject, Tuios):
        return
    data = workloads.generate("plain lines")[:_FLOOD_BYTES]
    image = _kitty("f=24,s=320,v=180", _photograph((320, 180), 0).tobytes())
    with subject.attached() as plain, subject.attached() as control, subject.attached() as pictured:
        runs = plain, control, pictured
        for run in runs:
            run.box.write("load", data)
            run.box.write("image", image if run is pictured else b"")
            run.host.type("cat image\r")
            run.host.send(Tuios.split)
            wait_for_prompt(run.host)
            run.host.type(f"{_FLOOD_LOOP}\r")
        pictured.host.wait_for(_has_image)
        orders = itertools.cycle(itertools.permutations(range(len(runs))))
        rounds = [{n: _flood(runs[n], mark) for n in next(orders)} for mark in range(_FLOODS)]
    yield "cat with no image, MB/s", len(data) / 1e6 / statistics.median(each[0] for each in rounds)
    for n, name in ((2, "cat after and beside an image"), (1, "the control, with none")):
        ratio = statistics.median(each[n] / each[0] for each in rounds)
        yield f"{name}: % longer", 100 * (ratio - 1)


def _flood(run: Run, mark: int) -> float:
    run.host.send(f"{mark}\r")
    run.host.wait_for_text(f"ready{mark}.")
    run.host.wait_for_stable(quiet=0.02)
    return time_input(run.host, "\r", lambda screen: f"end{mark}." in screen.line(1))
