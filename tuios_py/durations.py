"""Durations as Go writes them, which both kinds of tape use."""

import math
import re
from decimal import Decimal

_UNITS = {"ns": -9, "us": -6, "µs": -6, "μs": -6, "ms": -3}
_SECONDS = {unit: Decimal(10) ** power for unit, power in _UNITS.items()} | {
    unit: Decimal(seconds) for unit, seconds in {"s": 1, "m": 60, "h": 3600}.items()
}
_DURATION_PART = re.compile(
    rf"([0-9]{{1,20}}(?:\.[0-9]{{0,20}})?|\.[0-9]{{1,20}})({'|'.join(_SECONDS)})"
)
_LONGEST_DURATION = 1000 * 3600


def parse_duration(text: str) -> float:
    """Seconds from `250ms` or `1m30s`. Raises ValueError."""
    parts = _DURATION_PART.findall(text[:100])
    if not parts or "".join(map("".join, parts)) != text:
        raise ValueError(f"{text[:40]!r} is not a duration; write one like 250ms, 5s or 1m30s")
    seconds = round(float(sum(Decimal(number) * _SECONDS[unit] for number, unit in parts)), 9)
    if not 0 < seconds <= _LONGEST_DURATION:
        raise ValueError("a duration must be more than zero and at most 1000h")
    return seconds


def parse_duration_or_zero(text: str) -> float:
    return 0 if text[:1] == "0" and text[1:] in ("", *_SECONDS) else parse_duration(text)


def format_duration(seconds: float) -> str:
    number, unit = (f"{seconds * 1000:.6f}", "ms") if seconds < 1 else (f"{seconds:.9f}", "s")
    return number.rstrip("0").rstrip(".") + unit


def parse_milliseconds(text: str) -> int:
    """A bare number is seconds, and 0 is no limit, as for timeout(1)."""
    return math.ceil(parse_duration_or_zero(f"{text}s" if text[-1:].isdigit() else text) * 1000)
