"""Seeded kitty commands, to our emulator and Ghostty's: replies, cursor, placements, pixels."""

import os
import random

import pytest
from PIL import Image

from tests.images.steps import command, kitty
from tuios_py.harness.emulators import create_emulator

pytest.importorskip("pyghostty")

SEEDS = int(os.environ.get("TUIOS_IMAGE_SEEDS", 150))
COLS, ROWS = 30, 12


def steps(seed):
    """It leaves out what Ghostty does in its own way.

    Ghostty orders images without an id as it likes, takes no query in chunks, scrolls by at most a
    screen for one image, and moves an image that scrolls off the alternate screen to the corner.
    """
    rng = random.Random(seed)

    def some(**choices):
        return "".join(f",{k}={rng.choice(v)}" for k, v in choices.items() if rng.random() < 0.3)

    def placement():
        scale = some(c=[2, 3, 4], r=[2, 3, 4])
        crop = some(x=[1, 2], y=[2, 4], w=[7, 9, 99], h=[9, 17, 99])
        return scale + crop + some(X=[1, 7], Y=[3, 15], z=[-1, 1, 2], C=[1], p=[1, 2])

    for _ in range(14):
        id, choice = rng.randint(1, 3), rng.random()
        yield f"\x1b[{rng.randint(1, ROWS)};{rng.randint(1, COLS)}H".encode()
        if choice < 0.35:
            mode, size = rng.choice(["RGB", "RGBA"]), (rng.randint(10, 40), rng.randint(16, 34))
            image = Image.frombytes(mode, size, rng.randbytes(size[0] * size[1] * len(mode)))
            keys = f"a={rng.choice('TTTt')},i={id}{placement()}"
            yield kitty(image, keys, png=rng.random() < 0.3, deflate=rng.random() < 0.3, chunk=600)
        elif choice < 0.65:
            yield command(f"a=p,i={id}{placement()}")
        elif choice < 0.8:
            kind = rng.choice("aAiIcCpPqQxXyYzZrR")
            x, y = (id, 3) if kind in "rR" else (rng.randint(1, COLS), rng.randint(1, ROWS))
            yield command(f"a=d,d={kind},i={id},x={x},y={y}{some(z=[1, 2], p=[1, 2])}")
        elif choice < 0.83:
            yield from (b"\x1b[?1049h", b"\x1b[?1049l")
        elif choice < 0.86:
            yield b"\x1b[2J\x1b[3J" + command("a=d,d=R,x=1,y=3")
        else:
            yield rng.choice([b"\n" * 5, b"\x1b[2S", b"text", b"\x1b[2K", b"\x1b[9X"])


def state(emulator, step):
    replies = emulator.feed(step).partition(b":")[0].removesuffix(b"\x1b\\")
    images = [(str(image), hash(image.pixels.tobytes())) for image in emulator.images()]
    return replies, emulator.cursor(), sorted(images)


def test_both_show_the_same():
    shown = 0
    for seed in range(SEEDS):
        ours, theirs = (create_emulator(name, COLS, ROWS) for name in ("tuios", "ghostty"))
        for step in steps(seed):
            got = state(ours, step)
            assert got == state(theirs, step), f"seed {seed}: {step[:90]}"
            shown += len(got[2])
    assert shown > 20 * SEEDS
