"""Images through a crash, a restart and a reboot, and when they may be on disk."""

import pytest
from tuios_py.e2e.cases._steps import configure, enter, start, windows
from tuios_py.e2e.ssh import Machine

from tests.images.steps import RED, Screen, cells_of, chart, chart_at, command, flat, kitty, sixel
from tuios_py.images.graphics import view_of
from tuios_py.images.on_demand import restore_with_images
from tuios_py.images.placeholders import PLACEHOLDER
from tuios_py.vt.saving import snapshot

NO_HISTORY = "[daemon]\nsave_history = false\n"


def on_disk(box):
    return list(box.saved.glob("*/*.image"))


def show(box, client):
    box.write("image", sixel(chart()))
    enter(client, f"clear; cat {box.cwd}/image; echo; echo shown$?")
    client.wait_for(lambda t: cells_of(t) == chart_at(1, 1))


def shows_it(box):
    box.client("attach", emulator="ghostty").wait_for(lambda t: cells_of(t) == chart_at(1, 1))


def test_a_restart_a_crash_and_a_reboot(box):
    client = start(box, emulator="ghostty")
    show(box, client)
    box.wait_until_saved("shown0")
    box.run("restart-server")
    enter(client, "echo restarted$?")
    client.wait_for(lambda t: "restarted0" in t.text and cells_of(t) == chart_at(1, 1))
    box.wait_until_saved("restarted0")
    box.crash_daemon()
    client.wait_for(lambda t: "Reconnected" in t.text)
    shows_it(box)
    box.cut_power()
    box.run("start-server")
    shows_it(box)
    assert [file.stat().st_mode & 0o777 for file in on_disk(box)] == [0o600]


def test_a_restart_in_the_middle_of_a_transfer(box):
    client = start(box, emulator="ghostty")
    data = kitty(chart(), "a=t,i=1,q=2") + kitty(chart(9, 6), "a=T") + command("a=p,i=1,q=2")
    box.write("one", data[:-9000])
    box.write("two", data[-9000:])
    enter(client, "stty -echo; clear; cat one; touch half; read; cat two")
    box.wait_until((box.cwd / "half").exists)
    box.run("restart-server")
    box.call("send-text", text="\n")
    client.wait_for(lambda t: cells_of(t) == chart_at(1, 1, 9, 6) | chart_at(10, 6))


def test_it_is_on_disk_only_while_it_is_in_reach_and_allowed(box):
    client = start(box, emulator="ghostty")
    show(box, client)
    box.wait_until(lambda: on_disk(box))
    enter(client, "clear")
    box.wait_until(lambda: not on_disk(box))
    client.wait_for(lambda t: b"d=I" in t.output)

    show(box, client)
    box.wait_until(lambda: on_disk(box))
    configure(box, NO_HISTORY)
    enter(client, "")
    box.wait_until(lambda: not on_disk(box))
    box.crash_daemon()
    client.wait_for(lambda t: "Reconnected" in t.text)
    shows_it(box)
    assert on_disk(box) == []


def test_it_moves_with_its_window_and_goes_with_the_history(box):
    show(box, start(box, "new", "old", emulator="ghostty"))
    box.wait_until(lambda: on_disk(box))
    window = windows(box)[0]["window_id"]
    other = start(box, "new", "new", emulator="ghostty")
    box.call("move-window", session="old", window=window, to_session="new")
    other.wait_for(lambda t: len(cells_of(t)) == 108)
    box.wait_until(lambda: len(list(box.saved.glob("*/session.json"))) == len(on_disk(box)) == 1)
    box.call("clear-history", session="new", window=window, screen=True)
    other.wait_for(lambda t: not t.images and b"d=I" in t.output)
    box.wait_until(lambda: not on_disk(box))


def test_over_ssh(box):
    machine = Machine(box)
    show(box, machine.attach(machine.start_sshd(), emulator="ghostty"))


PLACED = kitty(flat(RED), "a=T,i=1")
VIRTUAL = kitty(flat(RED), "a=T,U=1,i=1") + f"\x1b[38;5;1m{PLACEHOLDER}".encode()


@pytest.mark.parametrize(
    ("output", "is_saved"),
    [
        (PLACED + b"\n" * 50, True),
        (PLACED + b"\n" * 200, False),
        (PLACED + b"\x1b[?1049h", True),
        (PLACED + command("a=d"), False),
        (b"\x1b[?1049h" + PLACED, True),
        (b"\x1b[?1049h" + PLACED + b"\x1b[?1049l", False),
        (VIRTUAL + b"\n" * 50, True),
        (VIRTUAL + b"\rx", False),
        (sixel(flat(RED, 2)) + b"\rx", True),
        (sixel(flat(RED, 2)) + b"\rxx", False),
        (PLACED[:-9], False),
        (kitty(flat(RED), chunk=300)[:-20], False),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_what_is_in_reach(output, is_saved):
    screen = Screen(output)
    assert bool(screen.graphics.pictures(screen.terminal.state, hidden_too=False)) == is_saved
    assert b"/wAA/wAA" not in snapshot(screen.terminal, hidden_text=False)


def test_a_damaged_picture_costs_only_itself():
    screen = Screen("text", PLACED, sixel(chart(1, 1)))
    pictures = screen.graphics.pictures(screen.terminal.state, hidden_too=False)
    pictures[next(iter(screen.store.images)).picture.key] += b"x"
    terminal = restore_with_images(snapshot(screen.terminal), None, pictures.get)
    assert (terminal.lines()[0], [each.x for each in view_of(terminal).patches]) == ("text", [5])


@pytest.mark.parametrize("png", [False, True])
@pytest.mark.parametrize("restarts", [False, True])
def test_an_interrupted_program_is_run_again(png, restarts):
    whole = kitty(chart(3, 2), png=png, chunk=30)
    screen = Screen(whole[:150], "\x1b[m")
    if restarts:
        screen.terminal = restore_with_images(snapshot(screen.terminal), None, {}.get)
    screen.feed(whole)
    assert screen.pixels().crop((0, 0, 24, 32)).convert("RGB") == chart(3, 2)
