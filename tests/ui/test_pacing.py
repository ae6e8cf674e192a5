import asyncio

from tuios_py.ui.host import pacing
from tuios_py.ui.host.pacing import WINDOW, Pacer


def on_a_loop(test):
    async def run():
        room = asyncio.Event()
        await asyncio.wait_for(test(Pacer(room.set), room), 15)

    def wrapper(monkeypatch):
        monkeypatch.setattr(pacing, "_PATIENCE", 0)
        monkeypatch.setattr(pacing, "_SLOWEST_BYTES_A_SECOND", 1e9)
        asyncio.run(run())

    return wrapper


@on_a_loop
async def test_a_host_that_never_answered_is_not_waited_for(pacer, room):
    assert pacer.note_write(10, must_ask=True)
    assert not pacer.note_write(100 * WINDOW)
    assert not pacer.is_ahead


@on_a_loop
async def test_a_large_write_waits_for_its_answer(pacer, room):
    pacer.answered()
    assert not pacer.note_write(100)
    assert pacer.note_write(WINDOW)
    assert pacer.is_ahead
    pacer.answered()
    assert room.is_set()
    assert not pacer.is_ahead


@on_a_loop
async def test_a_lost_answer_does_not_freeze_the_screen(pacer, room):
    pacer.answered()
    pacer.note_write(2 * WINDOW)
    await room.wait()
    assert pacer.note_write(2 * WINDOW)
    assert pacer.is_ahead


@on_a_loop
async def test_a_host_that_types_but_no_longer_answers_is_given_up_on(pacer, room):
    pacer.answered()
    pacer.note_write(2 * WINDOW)
    pacer.heard()
    await room.wait()
    assert not pacer.note_write(2 * WINDOW)
    assert not pacer.is_ahead
