"""Real programs in a pane, and tuios in real terminals."""

import os
import subprocess
import sys
from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageGrab, ImageStat
from tuios_py.e2e.cases._steps import enter, start

from tests.images.steps import RED, cells_of, chart, file_of, kitty, sixel

PYTHON = sys.executable
RICH = "from rich import print; from textual_image.renderable import {0}; print({0}('chart.png'))"
PLOT = (
    "import matplotlib.pyplot as p; p.figure(figsize=(2, 1), facecolor='red'); p.plot(); p.show()"
)
# Debian 12's chafa and timg ask the terminal nothing, so they are told, as their manuals say.
# So is textual-image, which waits for an answer for less time than a busy machine may take.
PROGRAMS = {
    "img2sixel": ["img2sixel chart.png"],
    "chafa": [
        f"chafa -f {form} -s 18x6 --stretch chart.png" for form in ("sixel", "kitty", "iterm")
    ],
    "timg": ["timg -pk chart.png", "timg -pi chart.png"],
    "kitty": [f"kitty +kitten icat {how} chart.png" for how in ("", "--transfer-mode stream")],
    PYTHON: [f'{PYTHON} -c "{RICH.format(name)}"' for name in ("SixelImage", "TGPImage")],
}


def is_the_chart(image):
    """Programs scale and dither as they like."""
    small = image.convert("RGB").resize((18, 6), Image.Resampling.BOX)
    return max(ImageStat.Stat(ImageChops.difference(small, chart(cell=(1, 1)))).mean) < 12


def shown(client):
    canvas = Image.new("RGBA", (80 * 8, 24 * 16))
    for image in client.images:
        canvas.paste(image.pixels, (image.x * 8, image.y * 16))
    return canvas.crop(canvas.getbbox())


def test_programs(box):
    """From a script, since a program that asks the terminal something swallows what is typed."""
    for program in PROGRAMS:
        box.require(program)
    plot = f'MPLBACKEND=kitcat {PYTHON} -c "{PLOT}"'
    commands = [*(command for each in PROGRAMS.values() for command in each), plot]
    steps = (
        f"clear; {command}; echo; echo end{n}.; until [ -e {n} ]; do sleep 0.05; done"
        for n, command in enumerate(commands)
    )
    # An answer that came too late for one program would mislead the next.
    drain = "\nstty -echo -icanon min 0 time 0; cat >/dev/null; stty icanon min 1\n"
    box.write("script", "".join(drain + step for step in steps))
    box.write("chart.png", file_of(chart()))
    box.timeout = 60
    client = start(box, emulator="ghostty")
    enter(client, "sh script")
    for n, command in enumerate(commands):
        print(command)
        client.wait_for_text(f"end{n}.")
        is_right = (
            (lambda image: image.getpixel((1, 1))[:3] == RED) if command == plot else is_the_chart
        )
        client.wait_for(lambda t, is_right=is_right: t.images and is_right(shown(t)))
        box.write(str(n), "")


def test_an_animation_shows_its_first_frame_and_leaves_no_reply_for_the_shell(box):
    box.require("kitty")
    first = chart()
    first.save(file := BytesIO(), "GIF", save_all=True, append_images=[first.rotate(180)])
    box.write("chart.gif", file.getvalue())
    box.timeout = 60
    client = start(box, emulator="ghostty")
    enter(client, 'kitty +kitten icat chart.gif; echo ready$?; read line; echo "<$line>"')
    client.wait_for_text("ready0")
    client.wait_for(lambda t: t.images and is_the_chart(shown(t)))
    client.wait_for_stable(1.2)  # for which a reply may wait
    enter(client, "typed")
    assert client.wait_for_regex("<[^$]*>") == "<typed>"


def test_libsixel_reads_our_sixel(box):
    box.write(box.root / "config/tuios/config.toml", '[host]\nimages = "sixel"\n')
    client = start(box)
    box.write("image", kitty(chart()))
    enter(client, "cat image")
    client.wait_for(lambda t: len(cells_of(t)) == 108)
    rows = []
    for string in client.output.split(b"\x1bP0;1q")[1:]:
        box.write("sent", b"\x1bP0;1q" + string.partition(b"\x1b")[0] + b"\x1b\\")
        subprocess.run(
            [box.require("sixel2png"), "-i", "sent", "-o", "read"], cwd=box.cwd, check=True
        )
        rows.append(Image.open(box.cwd / "read").convert("RGB").tobytes())
    assert b"".join(rows) == chart().tobytes()


@pytest.fixture
def display(box):
    argv = [
        box.require("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "900x600x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(
        argv, env=box.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as x:
        try:
            yield f":{int(x.stdout.readline())}"
        finally:
            x.terminate()


TERMINALS = {
    "kitty": (["-o", "initial_window_width=880", "-o", "initial_window_height=580"], sixel),
    "xterm": (["-ti", "vt340", "-geometry", "100x30", "-e"], kitty),
}


@pytest.mark.skipif(sys.platform != "linux", reason="it needs X11")
@pytest.mark.parametrize("name", TERMINALS)
def test_in_a_real_terminal(box, display, name):
    """Each is sent the protocol that it lacks. TUIOS_SCREENSHOTS is a folder for the pictures."""
    arguments, protocol = TERMINALS[name]
    magenta = (255, 0, 255)
    box.timeout = 60
    box.write("image", protocol(Image.new("RGB", (480, 150), magenta)))

    def wait_for_pixels(step, is_right):
        def look():
            screenshot = ImageGrab.grab(xdisplay=display)
            if folder := os.environ.get("TUIOS_SCREENSHOTS"):
                screenshot.save(f"{folder}/{name}-{step}.png")
            counts = {color: count for count, color in screenshot.getcolors(1 << 20)}
            return is_right(counts.get(magenta, 0))

        box.wait_until(look, f"the image to be {step}")

    environment = {"DISPLAY": display, "LIBGL_ALWAYS_SOFTWARE": "1"}
    shell = ["sh", "-c", "tuios new main; touch left; exec cat"]
    box.spawn([box.require(name), *arguments, *shell], env=environment)
    box.wait_until(lambda: box.daemon_log and box.call("list-clients")["clients"])
    box.call("send-text", text="clear; cat image; echo\n")
    wait_for_pixels("whole", lambda count: count == 480 * 150)
    box.call("send-keys", keys="PREFIX P")
    wait_for_pixels("under the palette", lambda count: 0 < count < 400 * 150)
    box.call("send-keys", keys="Escape")
    wait_for_pixels("whole again", lambda count: count == 480 * 150)
    box.call("send-text", text="clear\n")
    wait_for_pixels("erased", lambda count: count == 0)
    # xterm draws an image that it still holds wherever the cursor has been.
    box.call("send-text", text="cat image; echo")
    box.wait_until(lambda: "$ cat image; echo" in box.call("capture-pane")["content"])
    box.call("send-text", text="\n")
    wait_for_pixels("back", lambda count: count == 480 * 150)
    box.run("detach")
    box.wait_until((box.cwd / "left").exists)
    wait_for_pixels("gone on exit", lambda count: count == 0)
