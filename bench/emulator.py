"""The emulator alone, beside Ghostty's and pyte, in CPU time: `python -m bench.emulator`."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import cycle

import click
import pyte

from bench.workloads import COLS, ROWS, WORKLOADS, generate
from tuios_py.vt import Terminal

Feed = Callable[[bytes], object]

HISTORY = 10_000
LONG_HISTORY = 100_000
READ_SIZE = 65_536
# pyte gets the start of each workload, since the whole would take it minutes.
PYTE_SHARE = 40


def _tuios() -> Feed:
    return Terminal(COLS, ROWS, HISTORY).feed


def _ghostty() -> Feed:
    import pyghostty

    feed: Feed = pyghostty.Terminal(COLS, ROWS, HISTORY).feed
    feed(b"\x1b[?2027h")
    return feed


def _pyte() -> Feed:
    return pyte.ByteStream(pyte.HistoryScreen(COLS, ROWS, HISTORY)).feed


def _reads(data: bytes) -> list[bytes]:
    return [data[at : at + READ_SIZE] for at in range(0, len(data), READ_SIZE)]


def _cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.thread_time()
    work(*arguments)
    return time.thread_time() - start


def megabytes_per_second(start: Callable[[], Feed], data: bytes, runs: int) -> float:
    """The best run: other processes can only slow one down."""
    feeds, reads = (start() for _ in range(runs)), _reads(data)
    seconds = min(sum(_cpu_seconds(feed, read) for read in reads) for feed in feeds)
    return len(data) / seconds / 1e6


def _filled(data: bytes, history: int) -> Terminal:
    terminal = Terminal(COLS, ROWS, history)
    for read in cycle(_reads(data)):
        terminal.feed(read)
        if terminal.screen_line > history:
            break
    return terminal


def resize_pauses(terminal: Terminal, narrowest: int) -> Iterator[float]:
    """Each resize, and each step of the work that it puts off. Input is read in between."""
    for size in [(80, 24), (COLS, ROWS), (narrowest, ROWS), (300, 100)]:
        yield _cpu_seconds(terminal.resize, *size)
        while terminal.state.main.history.stale:
            yield _cpu_seconds(terminal.rewrap_some)


def kilobytes_held(data: bytes) -> float:
    tracemalloc.start()
    terminal = _filled(data, HISTORY)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del terminal
    return held / 1000


def _show(name: str, *cells: float | str) -> None:
    spelled = (cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells)
    click.echo(f"{name:<24}" + "".join(f"{cell:>24}" for cell in spelled))


@click.command()
@click.option("--runs", default=5, show_default=True, help="How many runs the best is of.")
@click.option("--narrowest", default=20, show_default=True, help="Columns to resize down to.")
def main(runs: int, narrowest: int) -> None:
    # As a PTY hands them over.
    workloads = {name: generate(name).replace(b"\n", b"\r\n") for name in WORKLOADS}
    _show("MB/s", "tuios", "Ghostty", "pyte")
    for name, data in workloads.items():
        _show(
            name,
            megabytes_per_second(_tuios, data, runs),
            megabytes_per_second(_ghostty, data, runs) if find_spec("pyghostty") else "missing",
            megabytes_per_second(_pyte, data[: len(data) // PYTE_SHARE], 1),
        )
    gc.collect()  # Or freeing pyte's screens counts as a pause of ours.
    _show("", f"kB, {HISTORY} lines", f"resize, {LONG_HISTORY}: ms")
    scrolling = {name: data for name, data in workloads.items() if b"\n" in data}
    for name, data in (scrolling | {"one endless line": b"endless " * READ_SIZE}).items():
        pause = max(resize_pauses(_filled(data, LONG_HISTORY), narrowest))
        _show(name, kilobytes_held(data), 1000 * pause)


if __name__ == "__main__":
    main()
