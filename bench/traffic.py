"""How many bytes the host is sent for everyday work."""

import time
from collections.abc import Callable

from bench import workloads
from bench.subjects import Subject
from bench.timing import Readings
from tuios_py.harness import Terminal

_TYPED = "echo the quick brown fox jumps over the lazy dog"
_LINES = 40
_REFRESHES = 10


def traffic(subject: Subject) -> Readings:
    with subject.attached() as run:
        host = run.host
        yield "bytes a typed key", _bytes_for(host, lambda: _type(host, _TYPED)) / len(_TYPED)

        run.box.write("text", workloads.generate("plain lines")[:100_000])
        host.type(f"\r{run.box.require('less')} text\r")
        _wait_for_title()
        yield "bytes a line in less", _bytes_for(host, lambda: _type(host, "j" * _LINES)) / _LINES

        host.type("q")
        host.type(f"{run.box.require('htop')} --delay=5\r")
        _wait_for_title()
        refreshing = _bytes_for(host, lambda: time.sleep(_REFRESHES / 2))
        yield "bytes a refresh of htop", refreshing / _REFRESHES


def _wait_for_title() -> None:
    """Multiplexers name the new program a moment later, which is not what is measured."""
    time.sleep(2)


def _type(host: Terminal, text: str) -> None:
    for character in text:
        host.type(character)
        host.wait_for_stable(quiet=0.04)


def _bytes_for(host: Terminal, work: Callable[[], None]) -> int:
    before = len(host.output)
    work()
    return len(host.output) - before
