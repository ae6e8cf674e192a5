"""A search of every pane: how soon it shows, and what it costs somebody who types meanwhile."""

import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bench.scaling import plain_lines
from bench.subjects import HISTORY, Run, Subject, Tuios, wait_for_prompt
from bench.timing import Readings, echo_times, percentiles, time_command, time_input

_PANES = 20
_SEARCHES = 9
# Each pane's oldest line has the needle, so that all of every history is read.
_QUERIES = {
    "rare text": ("needle", False, str(_PANES)),
    "common text": ("e", False, "200+"),
    "regex": (r"ne+dle\s\d+$", True, str(_PANES)),
}
_BUSY: dict[str, dict[str, object]] = {
    "text": {"pattern": "needle", "literal": True},
    "regex": {"pattern": r"(\w+\s?)+needle"},
}


def search(subject: Subject) -> Readings:
    if not isinstance(subject, Tuios):
        return
    with subject.attached() as run:
        _fill_panes(run)
        for name, query in _QUERIES.items():
            times = [_time_search(run, *query) for _ in range(_SEARCHES)]
            yield f"search {_PANES} panes, {name}, ms", statistics.median(times) * 1000
        yield from percentiles("echo between searches", echo_times(run.host))
        for name, params in _BUSY.items():
            with _searching(run, params):
                yield from percentiles(f"echo during {name} searches", echo_times(run.host))


def _fill_panes(run: Run) -> None:
    """A session each, so that every pane is as wide as the host; and one more to type in."""
    run.box.write("lines", b"needle 1\n" + plain_lines(HISTORY))
    for number in range(1, _PANES + 1):
        time_command(run.host, "cat lines")
        run.host.send("\x02N")
        run.host.wait_for_text(f" session-{number} ")
        wait_for_prompt(run.host)
    run.host.wait_for_stable(quiet=3)  # for saving to disk


def _time_search(run: Run, query: str, is_regex: bool, count: str) -> float:
    """From the query, pasted whole, until its count of hits shows."""
    host = run.host
    host.send("\x02/" + "\x12" * is_regex)
    host.wait_for_text("Search every pane")
    host.wait_for_stable(quiet=0.05)
    pasted = f"\x1b[200~{query}\x1b[201~"
    seconds = time_input(host, pasted, lambda screen: f" {count} │" in screen.text)
    host.press("Ctrl+c")
    host.wait_for(lambda screen: "Search every pane" not in screen.text)
    return seconds


@contextmanager
def _searching(run: Run, params: dict[str, object]) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.is_set():
            run.box.call("search", **params)

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
