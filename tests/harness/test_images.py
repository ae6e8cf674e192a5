import json
import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.images.steps import flat, kitty
from tuios_py.harness import Terminal

MAGENTA = (255, 0, 255)


@pytest.fixture
def program(tmp_path):
    (file := tmp_path / "image").write_bytes(
        b"\x1b[2;3H" + kitty(flat(MAGENTA, 4, 2), "a=T,z=-1", png=True)
    )
    return ["cat", str(file)]


@pytest.mark.parametrize("emulator", ["tuios", "ghostty"])
def test_images_are_listed_and_drawn(program, emulator, tmp_path):
    with Terminal(program, emulator=emulator, size=(10, 4)) as terminal:
        terminal.wait_for_exit()
        (image,) = terminal.images
        for name in ("a.png", "a.svg"):
            terminal.screenshot(tmp_path / name)
        terminal.save_recording(tmp_path / "a.gif")
    assert (image.x, image.y, image.cols, image.rows, image.z) == (2, 1, 4, 2, -1)
    assert image.pixels.getcolors() == [(32 * 32, (*MAGENTA, 255))]
    (element,) = ElementTree.parse(tmp_path / "a.svg").findall("{*}image")
    assert [element.get(name) for name in ("x", "y", "width", "height")] == ["18", "18", "36", "36"]
    embedded = BytesIO(b64decode(element.get("href").partition(",")[2]))
    for file in (tmp_path / "a.png", tmp_path / "a.gif", embedded):
        colors = Image.open(file).convert("RGB").getcolors(1 << 16)
        assert next(count for count, color in colors if color == MAGENTA) >= 32 * 32


def test_snap_lists_them(program):
    def snap(*flags):
        argv = [
            Path(sys.executable).with_name("tuitest"),
            "snap",
            "--images",
            *flags,
            "--",
            *program,
        ]
        return subprocess.run(argv, capture_output=True, text=True, check=True).stdout

    assert snap().strip() == "image 4x2 at 2,1 z=-1"
    assert json.loads(snap("--json"))["images"] == [{"x": 2, "y": 1, "cols": 4, "rows": 2, "z": -1}]
