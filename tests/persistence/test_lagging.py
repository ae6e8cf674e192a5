"""A history that costs too much to write waits, and its screen does not."""

import itertools
from types import SimpleNamespace

import pytest

from tuios_py.daemon.persistence import screen_changes
from tuios_py.daemon.persistence.screen_changes import ScreenChanges
from tuios_py.vt import Terminal
from tuios_py.vt.saving import restore


def everything(terminal):
    end = terminal.screen_line + terminal.rows
    return [terminal.text_at(line) for line in range(terminal.first_line, end)]


class Saving:
    """A terminal that is saved into memory, in rounds that lie a second apart."""

    def __init__(self, clock, history):
        self.clock, self.terminal = clock, Terminal(200, 5, history)
        self.changes, self.numbers = ScreenChanges(self.terminal), itertools.count()
        self.snapshot = self.log = b""
        self.round()

    def print(self, lines):
        self.terminal.feed(b"".join(b"%0199d\r\n" % next(self.numbers) for _ in range(lines)))

    def round(self, had_output=True, may_lag=True):
        """Returns how many bytes it wrote."""
        self.clock.now += 1
        if not (change := self.changes.take(had_output, may_lag)):
            return 0
        added, whole = change.history()
        self.snapshot, self.log = change.snapshot, added if whole else self.log + added
        return len(added) + len(change.snapshot)

    def restored(self):
        return restore(self.snapshot, self.log)

    def is_whole(self):
        return everything(self.restored()) == everything(self.terminal)


@pytest.fixture
def saving(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(screen_changes, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return Saving(clock, history=25_000)


def test_a_flood_writes_under_a_megabyte_a_second_and_keeps_the_screen_current(saving):
    written = []
    for _ in range(20):
        saving.print(25_000)
        written.append(saving.round())
        assert saving.restored().lines() == saving.terminal.lines()
    assert 5e6 < sum(written) < 20e6
    assert saving.changes.is_behind
    assert everything(saving.restored())[-6] == "[lines were lost here]"
    saving.round(had_output=False)
    assert saving.is_whole()
    assert not saving.changes.is_behind


def test_slower_output_never_waits(saving):
    for _ in range(20):
        saving.print(3000)
        saving.round()
        assert not saving.changes.is_behind
    assert saving.is_whole()


def test_the_last_round_does_not_wait(saving):
    saving.print(25_000)
    saving.round(may_lag=False)
    assert saving.is_whole()


def test_cleared_text_leaves_the_disk_during_a_flood(saving):
    saving.terminal.feed(b"secret" + b"\r\n" * 9)
    saving.round()
    assert b"secret" in saving.log
    saving.terminal.feed(b"\x1b[3J")
    saving.print(25_000)
    saving.round()
    assert b"secret" not in saving.log


def test_a_long_history_is_written_once_its_width_rests(saving):
    saving.print(25_000)
    saving.round(may_lag=False)
    before = everything(saving.terminal)
    for cols in (150, 120, 100):
        saving.terminal.resize(cols, 5)
        assert saving.round() == 0
    assert everything(saving.restored()) == before
    while saving.terminal.rewrap_some():
        pass
    assert saving.round(had_output=False) > 5e6
    assert saving.is_whole()


def test_a_screen_that_scrolls_during_a_resize_opens_over_the_earlier_history(saving):
    saving.print(25_000)
    saving.round(may_lag=False)
    earlier = everything(saving.terminal)[:-5]
    saving.terminal.resize(20, 5)
    saving.terminal.feed(b"new\r\n" * 9)
    assert saving.round() < 10_000
    restored = saving.restored()
    assert restored.first_line >= 0
    assert "".join(everything(restored)) == "".join(earlier) + "[lines were lost he]" + "new" * 4


def test_the_daemon_catches_up_after_a_flood_with_no_further_output(box):
    box.write("load", "".join(f"{number:076}\n" for number in range(100_000)))
    script = "while [ ! -e go ]; do sleep 0.05; done; cat load; exec cat"
    box.run("new", "-d", "--scrollback-lines", "100000", "main", "--", "sh", "-c", script)
    box.wait_until(lambda: list(box.saved.glob("*/*.screen")), "the first save")
    box.write("go", "")
    box.wait_until_saved(f"{99_000:076}\n")
