"""Damage to valid input: to its bytes, or to the values that they encode."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

_LONGEST = 1 << 18
_TOKEN = re.compile(rb"\w+|.", re.DOTALL)
_PIECES = [
    *(bytes([byte]) for byte in b"\0\x1b\r\n\t \"'`\\/@+-#=.,;:[]{}()*?|\x7f\x80\xc2\xff"),
    *(text.encode() for text in ["\ufeff", "\u2028", "\u0301", "\u200d", "界", "İ", "²", "٣"]),
    *[b"0", b"-1", b"65536", b"9" * 20, b"9" * 5000, b"1e999", b"nan", b"\\ud800", b"\\U00110000"],
]
_VALUES = [
    *[0, 1, -1, 2, 9, 255, 4000, 65535, 2**31, 2**63 - 1, -(2**63), 2**64 - 1, 1e300, 0.5],
    *[None, True, False, "", "\0", "\x1b[2J\n", "界" * 3000, "{0}[b]", "..", [], {}],
]


class Codec(NamedTuple):
    """Gets past a format's checksums and syntax, to the code that trusts its values."""

    decode: Callable[[bytes], Any]
    encode: Callable[[Any], bytes]


def mutate(random: Random, samples: Sequence[bytes], codec: Codec | None) -> bytes:
    data, times = random.choice(samples), random.choice([1, 1, 1, 2, 3, 8])
    if codec and random.random() < 0.8:
        document = codec.decode(data)
        for _ in range(times):
            _change_a_value(random, document)
        with suppress(TypeError, ValueError, OverflowError):  # the format cannot say it
            return codec.encode(document)
    for _ in range(times):
        data = _change_bytes(random, data, random.choice(samples))
    return data


def _change_bytes(random: Random, data: bytes, other: bytes) -> bytes:
    cuts = [0, *(token.end() for token in _TOKEN.finditer(data[:4000]))]
    at = random.randrange(len(cuts))
    start, stop = cuts[at], cuts[min(at + random.choice([0, 1, 1, 2, 9]), len(cuts) - 1)]
    borrowed = random.choice(_TOKEN.findall(other) or [b""])
    piece = random.choice(
        [b"", data[start:stop], borrowed, random.randbytes(2), *random.sample(_PIECES, 3)]
    )
    # A long run of one thing is what shows a quadratic scan or a deep recursion.
    repeats = random.choices([1, 2, 40, _LONGEST // (len(piece) + 1)], [40, 5, 4, 1])[0]
    tail = data[stop:] if random.random() < 0.95 else b""
    return (data[:start] + piece * repeats + tail)[: 2 * _LONGEST]


def _change_a_value(random: Random, document: Any) -> None:
    # By depth first, or the rows of a screen would draw all the fire.
    places = [*_places(document, 0)]
    if not places:
        return
    depth = random.choice(sorted({depth for depth, _, _ in places}))
    _, holder, key = random.choice([place for place in places if place[0] == depth])
    old = holder[key]
    choices = [random.choice(_VALUES)]
    match old:
        case bool():
            choices += [not old] * 3
        case int():
            choices += [old + 1, old - 1, old * 50, *random.sample(_VALUES[:12], 2)]
        case bytes():
            choices += [_change_bytes(random, old, old)] * 4
        case str():
            changed = _change_bytes(random, old.encode(), old.encode())
            choices += [changed.decode(errors="replace")] * 2
        case list():
            choices += [old[1:], old[:-1], old[::-1], old * 2]
        case dict():
            choices += [dict([*old.items()][1:])]
    new = random.choice(choices)
    holder[key] = new.copy() if isinstance(new, list | dict) else new


def _places(value: Any, depth: int) -> Iterator[tuple[int, Any, Any]]:
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield depth, value, key
            yield from _places(value[key], depth + 1)
