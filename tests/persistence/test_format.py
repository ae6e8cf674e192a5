"""The files by themselves."""

import itertools
import os
from contextlib import suppress

import msgspec
import pytest

from tuios_py.saved.format import Newer, SavedWindow, Unreadable, encode, pack, unpack
from tuios_py.saved.store import ScreenUpdate, Store
from tuios_py.vt import Terminal
from tuios_py.vt.saving import HistoryLog, restore, snapshot

SESSION, WINDOW = "0" * 36, "1" * 36


class PowerCut(BaseException):
    pass


@pytest.mark.parametrize("lines", [3, 500], ids=["appending", "rewriting"])
def test_a_save_cut_off_at_any_step_leaves_the_old_one_or_the_new(tmp_path, monkeypatch, lines):
    def everything(terminal):
        end = terminal.screen_line + terminal.rows
        return [terminal.text_at(line) for line in range(terminal.first_line, end)]

    def save(count):
        terminal.feed(b"".join(b"%d\r\n" % next(numbers) for _ in range(count)))
        piece = log.take()
        update = ScreenUpdate(WINDOW, snapshot(terminal), piece.encode(), piece.whole)
        store.write_screens(SESSION, [update])

    def failing(call):
        def step(*args, **options):
            if next(steps) >= last_step:
                raise PowerCut
            return call(*args, **options)

        return step

    outcomes = []
    for last_step in range(20):
        store, terminal = Store(tmp_path / str(last_step)), Terminal(20, 4, history=100)
        log, numbers, steps = HistoryLog(terminal), itertools.count(), itertools.count()
        store.folder.mkdir()
        save(50)
        old = everything(terminal)
        with monkeypatch.context() as patch, suppress(PowerCut):
            for name in ("open", "fsync", "replace", "unlink"):
                patch.setattr(os, name, failing(getattr(os, name)))
            save(lines)
        found = everything(restore(*store.read_screen(SESSION, WINDOW)))
        outcomes.append([old, everything(terminal)].index(found))
    assert outcomes == sorted(outcomes)
    assert (outcomes[0], outcomes[-1]) == (0, 1)
    assert len(list((store.folder / SESSION).iterdir())) == 2


@pytest.mark.parametrize("rows", [1000, 1001, 1015, 1016, 2000, 70_000])
def test_a_history_that_is_encoded_in_parts(rows):
    terminal = Terminal(8, 1, history=rows)
    terminal.feed(b"".join(b"%d\r\n" % number for number in range(rows)))
    again = restore(snapshot(terminal), HistoryLog(terminal).take().encode())
    assert [again.text_at(line) for line in range(rows)] == list(map(str, range(rows)))


@pytest.mark.parametrize("write", [pack, encode])
@pytest.mark.parametrize("folder", ["/café", os.fsdecode(b"/caf\xe9")], ids=["text", "bytes"])
def test_a_note_is_read_as_it_was_written(write, folder):
    window = SavedWindow(folder, ["vim", "a b"])
    assert unpack(write(window), SavedWindow) == window
    with pytest.raises(Unreadable, match="damaged"):
        unpack(write(window)[:-3], SavedWindow)


def test_a_packed_note_of_a_later_release_says_so():
    with pytest.raises(Newer, match="format 99"):
        unpack(msgspec.msgpack.encode({"version": 99, "content": []}), SavedWindow)
