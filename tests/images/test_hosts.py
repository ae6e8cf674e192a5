"""The whole app, on hosts that draw images in each way.

Starting it costs more than most checks do, so a test runs several in one session.
"""

import os
import random
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from PIL import Image
from tuios_py.e2e.cases._steps import configure, emit, enter, leader, split, start, windows

from tests.images.steps import (
    BLUE,
    GREEN,
    RED,
    cells_of,
    chart,
    chart_at,
    command,
    flat,
    iterm2,
    kitty,
    sixel,
)
from tuios_py.images.placeholders import PLACEHOLDER
from tuios_py.protocol.frames import Frame, PicturePart
from tuios_py.protocol.messages import PartTaken, Shown

# Our emulator takes all three protocols, so it is told which to get. The others are asked.
HOSTS = {
    "kitty": ("ghostty", "auto", b"\x1b_Ga=p"),
    "sixel": ("tuios", "sixel", b"\x1bP0;1q"),
    "iterm2": ("tuios", "iterm2", b"\x1b]1337;File"),
    "blocks": ("pyte", "auto", b"48;2;0;0;51"),
}


def attach(box, form, *args, more=""):
    emulator, option, _ = HOSTS[form]
    configure(box, f'[host]\nimages = "{option}"\n{more}')
    client = box.client(*args, emulator=emulator, timeout=40)
    client.wait_for_text("$")
    return client


def wait_for_cells(client, wanted):
    client.wait_for(lambda t: cells_of(t) == wanted)


def noise(width, height, seed=0):
    return Image.frombytes(
        "RGB", (width, height), random.Random(seed).randbytes(width * height * 3)
    )


def start_over(box, client):
    """A new shell on an empty screen."""
    box.call("respawn-window", kill=True)
    enter(client, "clear")
    client.wait_for(lambda t: t.line(1).strip("│ ") == "$" and not t.line(2).strip("│ "))
    wait_for_cells(client, {})


def check_an_image_is_shown_cropped_moved_and_taken_away(box, client, form):
    image = (sixel if form == "kitty" else kitty)(chart())
    box.write("image", b"\x1b[H\x1b[2J\x1b[3;30H" + image + b"\x1b[12H")
    enter(client, "cat image")
    wait_for_cells(client, whole := chart_at(30, 3))
    client.wait_for(lambda t: HOSTS[form][2] in t.output)

    leader(client, "P")
    client.wait_for(lambda t: cells_of(t) != whole and "Split" in t.text)
    client.wait_for(lambda t: all(t.cell(*at).text == " " for at in cells_of(t)))
    assert cells_of(client).items() < whole.items()
    client.press("Esc")
    wait_for_cells(client, whole)

    split(client)
    wait_for_cells(client, {(x, y): cell for (x, y), cell in whole.items() if x < 39})
    assert client.cell(39, 4).text == "│"
    enter(client, "exit")
    wait_for_cells(client, whole)

    enter(client, "seq 13")
    wait_for_cells(client, {at: cell for at, cell in chart_at(30, -2).items() if at[1] > 0})
    client.mouse("Press", "WheelUp", 5, 15)
    wait_for_cells(client, chart_at(30, 1))
    enter(client, "clear")
    wait_for_cells(client, {})


def check_a_late_answer_still_counts(box, client):
    emit(box, client, kitty(chart()))
    wait_for_cells(client, chart_at(1, 1))
    client.send(b"\x1b_Gi=31;OK\x1b\\")
    client.wait_for(lambda t: b"\x1b_Ga=p" in t.output and t.cell(1, 1).style.bg is None)


def check_it_moves_aside_for_the_sidebar(box, client):
    emit(box, client, b"mark\x1b[2;50H" + kitty(chart()))
    wait_for_cells(client, chart_at(50, 2))
    leader(client, "b")
    x, _ = client.wait_for(lambda t: (at := t.find("│mark")) and at[0] > 0 and at)
    moved = {at: cell for at, cell in chart_at(x + 50, 2).items() if at[0] < 79}
    assert 0 < len(moved) < 108
    wait_for_cells(client, moved)
    leader(client, "b")


def check_text_stays_over_an_image_and_no_placeholder_reaches_the_host(box, client):
    virtual = kitty(chart(2, 1), "a=T,U=1,i=7,c=2,r=1,q=2")
    text = f"\x1b[1;2Hx\x1b[3H\x1b[38;5;7m{PLACEHOLDER * 2}\x1b[38;5;8m{PLACEHOLDER}\x1b[mend"
    emit(box, client, kitty(chart(3, 1), "a=T,z=-1") + virtual + text.encode())
    wait_for_cells(client, {(1, 1): (0, 0), (3, 1): (2, 0)} | chart_at(1, 3, 2, 1))
    assert (client.line(1)[:4], client.line(3)[:7]) == ("│ x ", "│   end")
    assert PLACEHOLDER.encode() not in client.output


def check_it_is_sent_once_and_is_gone_on_exit(box, client, form):
    began = len(client.output)
    box.write("image", kitty(chart(9, 6), "a=T,i=77,q=2"))
    enter(client, "clear; cat image; echo")
    wait_for_cells(client, chart_at(1, 1, 9, 6))
    before = len(client.output)
    for number in range(3):
        enter(client, f"echo line$(({number}))")
        client.wait_for_text(f"line{number}")
    if form == "kitty":
        box.call("select-workspace", workspace=2)
        wait_for_cells(client, {})
        box.call("select-workspace", workspace=1)
        client.resize(70, 22)
        client.wait_for(lambda t: t.cell(69, 3).text == "│")
    wait_for_cells(client, chart_at(1, 1, 9, 6))
    assert not re.search(rb"a=t|\x1bP0;1q", client.output[before:])
    assert b"i=77" not in client.output
    leader(client, "d")
    client.wait_for_exit()
    assert (client.images, client.dirty_modes()) == ([], [])
    sent, freed = (set(re.findall(b"%b,i=(\\d+)" % key, client.output)) for key in (b"a=t", b"d=I"))
    assert sent == freed
    assert client.output[began:].count(b"a=t") == (form == "kitty")


@pytest.mark.parametrize("form", HOSTS)
def test_an_image_on_each_host(box, form):
    client = attach(box, form)
    check_an_image_is_shown_cropped_moved_and_taken_away(box, client, form)
    if form == "blocks":
        check_a_late_answer_still_counts(box, client)
    if form == "kitty":
        check_it_moves_aside_for_the_sidebar(box, client)
    if form == "sixel":
        check_text_stays_over_an_image_and_no_placeholder_reaches_the_host(box, client)
    if form in ("kitty", "sixel"):
        start_over(box, client)
        check_it_is_sent_once_and_is_gone_on_exit(box, client, form)


@pytest.mark.parametrize("form", ["kitty", "sixel"])
def test_it_follows_a_drag_and_lies_under_another_window(box, form):
    client = attach(box, form, more="[startup]\ntiled = false\n")
    emit(box, client, kitty(chart()))
    x, y = min(client.wait_for(lambda t: len(cells_of(t)) == 108 and cells_of(t)))
    client.mouse("Press", "Left", x + 5, y - 1)
    client.mouse("Drag", "Left", x + 3, y + 1)
    wait_for_cells(client, whole := chart_at(x - 2, y + 2))
    client.mouse("Release", "Left", x + 3, y + 1)
    box.call("new-window")
    over = windows(box)[1]
    columns, rows = (
        range(over[a], over[a] + over[b]) for a, b in (("x", "width"), ("y", "height"))
    )
    left = {(x, y): cell for (x, y), cell in whole.items() if x not in columns or y not in rows}
    assert 0 < len(left) < len(whole)
    wait_for_cells(client, left)


def test_the_last_row_gets_blocks_since_sixel_would_scroll_it(box):
    bare = '[appearance]\nborder_style = "hidden"\ndockbar_position = "hidden"\n'
    client = attach(box, "sixel", more=bare)
    emit(box, client, b"top\x1b[19H" + kitty(chart()))
    wait_for_cells(client, chart_at(0, 18))
    assert (client.line(0), max(each.y + each.rows for each in client.images)) == ("top", 23)


def check_a_session_without_images_loads_none_of_this(box, client):
    enter(client, "echo done$?")
    client.wait_for_text("done0")
    for process in box.processes():
        assert not any("/PIL/" in each.path for each in process.memory_maps())
    assert b"\x1b_G" not in client.output
    modules = "import sys, tuios_py.daemon.server, tuios_py.ui.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", modules], text=True)
    needed = {"geometry", "limits", "on_demand", "picture", "placeholders", "rows"}
    assert set(re.findall(r"tuios_py\.(?:ui\.)?images\.(\w+)", loaded)) == needed
    assert "image_feed" not in loaded


def test_unlike_terminals_both_see_it_and_a_viewer_too(box):
    first = start(box, "new", "main", emulator="ghostty")
    check_a_session_without_images_loads_none_of_this(box, first)
    emit(box, first, iterm2(chart()))
    others = [
        box.client("attach", "main", emulator="pyte"),
        box.client("attach", "--read-only", "main"),
    ]
    for client in (first, *others):
        wait_for_cells(client, chart_at(1, 1))


def check_a_host_that_lags_gets_the_last_frame_and_keeps_no_other(box, client):
    box.write("first", b"\x1b[H" + kitty(flat(RED, 20, 10)))
    frames = [b"\x1b[H" + kitty(noise(160, 160, seed)) for seed in range(40)]
    box.write("video", b"".join([*frames, b"\x1b[H", kitty(flat(GREEN, 20, 10))]))
    enter(client, "cat first; read; cat video; touch done")
    client.wait_for(lambda t: t.images)
    with client.paused():
        client.press("Enter")
        box.wait_until((box.cwd / "done").exists)
    client.wait_for(lambda t: [each.pixels.getpixel((9, 9))[:3] for each in t.images] == [GREEN])
    assert client.output.count(b"a=t") < 8
    client.wait_for(lambda t: t.output.count(b"a=t") == t.output.count(b"d=I") + 1)


def check_an_echo_overtakes_a_picture_on_its_way_to_the_host(box, client):
    before = client.output.count(b"a=t")
    emit(box, client, kitty(flat(BLUE), "a=T"), "stty echo; read -n1; cat large; exec cat")
    box.write("large", b"\x1b[3H" + kitty(noise(900, 900), "a=T,c=9,r=9") + b"ready")
    client.wait_for(lambda t: t.images)
    with client.frozen():  # so that the host reads no further than the check has looked
        client.type(" ")
        client.wait_for(lambda t: t.output.count(b"a=t") == before + 2)
        with client.paused():
            client.type("§")
            box.wait_until(lambda: "§" in box.call("capture-pane")["content"])
    client.wait_for(lambda t: len(t.images) == 2)
    assert client.output.index("§".encode()) < client.output.rindex(b"\x1b_Gm=0")


def test_text_shows_while_the_image_after_it_has_stalled(box):
    client = attach(box, "kitty")
    os.mkfifo(pipe := box.cwd / "pipe")
    emit(box, client, b"ready", f"exec cat {pipe}")
    client.wait_for(lambda t: t.line(1).strip("│ ") == "ready")
    with pipe.open("wb", buffering=0) as program:
        client.wait_for_stable(quiet=0.4)  # or a change of title would bring the text along
        program.write(b"stalled" + kitty(noise(99, 99))[:1500])
        client.wait_for_text("stalled")


def test_a_slow_kitty_host(box):
    client = attach(box, "kitty")
    check_a_host_that_lags_gets_the_last_frame_and_keeps_no_other(box, client)
    start_over(box, client)
    check_an_echo_overtakes_a_picture_on_its_way_to_the_host(box, client)


def test_a_host_on_this_machine_gets_shared_memory(box):
    client = attach(box, "kitty")
    client._emulator.read_shared_memory()
    emit(box, client, kitty(image := noise(160, 160)))
    (shown,) = client.wait_for(lambda t: t.images)
    assert shown.pixels.convert("RGB").tobytes() == image.tobytes()
    assert len(client.output) < 20_000
    names = [
        b64decode(each).decode() for each in re.findall(rb"t=s[^;]*;([^\x1b]*)", client.output)
    ]
    assert len(names) == 2
    box.wait_until(lambda: not any(Path(f"/dev/shm{name}").exists() for name in names))


def check_frames_overtake_a_picture_on_its_way_to_a_client(box, peer):
    box.write("image", kitty(image := noise(300, 300)))
    box.call("send-text", text=f"cat {box.cwd}/image\n")
    (client := peer()).attach("main")
    parts, has_typed, is_echoed = [], False, False
    for message in client:
        if isinstance(message, PicturePart):
            parts.append(message.data)
            if not has_typed:
                has_typed = box.call("send-text", text="§")
            elif is_echoed:
                client.send(PartTaken())
        elif isinstance(message, Frame):
            client.send(Shown())
            if not is_echoed and any(
                "§".encode() in r for p in message.panes for r in p.rows.values()
            ):
                is_echoed = True
                assert sum(map(len, parts)) <= 20_000
                client.send(*[PartTaken()] * len(parts))
            if any(pane.status.images for pane in message.panes):
                break
    assert b"".join(parts) == image.tobytes()


def check_queries_are_answered_in_order_with_no_client(box):
    asked = kitty(noise(200, 200), "a=T,i=1", png=True) + command("a=p,i=2") + b"\x1b[c\x1b[16t"
    box.write("asked", asked)
    box.call("send-text", text=f"cd {box.cwd}; stty raw -echo; cat asked; cat >answers\n")
    wanted = rb"\x1b_Gi=1;OK\x1b\\\x1b_Gi=2;ENOENT[^\x1b]*\x1b\\\x1b\[\?62;4;22c\x1b\[6;20;10t"
    answers = box.cwd / "answers"
    box.wait_until(lambda: answers.exists() and re.fullmatch(wanted, answers.read_bytes()))


def check_an_answer_waits_for_a_program_that_goes_raw_after_asking(box):
    asked = command("a=q,i=1,s=1,v=1", b"abcd") + b"\x1b[5n"
    steps = (
        f"os.write(1, {asked!r}); time.sleep(0.02); tty.setraw(0); print(open(0, 'rb').read(15))"
    )
    said = box.run("run", "--", sys.executable, "-c", f"import os, time, tty; {steps}").stdout
    assert r"\x1b_Gi=1;OK\x1b\\\x1b[0n" in said


def check_what_follows_an_image_is_not_lost_when_the_program_ends(box):
    file = box.write(
        "image", (kitty(Image.new("RGB", (2000, 1000)), "a=T,r=1", png=True) + b"x") * 3
    )
    assert box.run("run", "--", "cat", str(file)).stdout.count("x") == 3


def test_with_no_terminal(box, peer):
    box.run("new", "-d", "main")
    check_queries_are_answered_in_order_with_no_client(box)
    check_an_answer_waits_for_a_program_that_goes_raw_after_asking(box)
    check_what_follows_an_image_is_not_lost_when_the_program_ends(box)
    first = windows(box)[0]["window_id"]
    box.call("new-window")
    box.call("close-window", window=first)
    check_frames_overtake_a_picture_on_its_way_to_a_client(box, peer)
