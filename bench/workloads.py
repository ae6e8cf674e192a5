"""What the throughput benchmarks print."""

import random
from collections.abc import Callable, Iterator

COLS, ROWS = 200, 50
SIZE = 8_000_000

_WORDS = ["pane", "window", "daemon", "frame", "cursor", "history", "layout", "row", "cluster"]
_WIDE = ["端末", "窓を開く", "终端", "한국어", "😀", "👍🏽", "🇯🇵", "e\u0301te\u0301", "привет"]


def _plain(chance: random.Random) -> Iterator[str]:
    while True:
        yield " ".join(chance.choices(_WORDS, k=chance.randint(4, 20))) + "\n"


def _colored(chance: random.Random) -> Iterator[str]:
    while True:
        words = chance.choices(_WORDS, k=chance.randint(4, 20))
        yield " ".join(f"\x1b[38;5;{chance.randrange(256)}m{word}" for word in words) + "\x1b[m\n"


def _unicode(chance: random.Random) -> Iterator[str]:
    while True:
        yield " ".join(chance.choices(_WIDE, k=chance.randint(4, 20))) + "\n"


def _redraws(chance: random.Random) -> Iterator[str]:
    """A little smaller than the screen, so that it fits inside anybody's borders."""
    while True:
        for y in range(1, ROWS - 4):
            cells = (
                "\x1b[38;2;{};{};{};48;2;{};{};{}m".format(*chance.randbytes(6))
                + chance.choice(_WORDS)[:3].ljust(4)
                for _ in range((COLS - 4) // 4)
            )
            yield f"\x1b[{y}H{''.join(cells)}\x1b[m"


WORKLOADS: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "plain lines": _plain,
    "256-colour words": _colored,
    "CJK, emoji, marks": _unicode,
    "truecolour redraws": _redraws,
}


def generate(name: str) -> bytes:
    data = bytearray()
    lines = WORKLOADS[name](random.Random(0))
    while len(data) < SIZE:
        data += next(lines).encode()
    return bytes(data)
