"""Images in the page, judged by screenshots."""

import base64
import io

import pytest
from PIL import Image
from tuios_py.e2e.relay import Relay

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def kitty(keys, data):
    return f"\x1b_Ga=T,q=2,{keys};{base64.b64encode(data).decode()}\x1b\\\n"


def areas(tab):
    """The box of each colour's pixels, and how many there are."""
    shot = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    found = {}
    for color in (RED, GREEN, BLUE):
        others = [0 if level != wanted else 255 for wanted in color for level in range(256)]
        mask = shot.point(others).convert("L").point(lambda level: 255 * (level == 255))
        if box := mask.getbbox():
            found[color] = box, mask.histogram()[255]
    return found


def test_images_lie_on_their_cells_and_under_overlays(home, server, session, visit):
    halves = Image.new("RGB", (200, 100), RED)
    halves.paste(GREEN, (100, 0, 200, 100))
    halves.save(png := io.BytesIO(), "PNG")
    sixel = '\x1bPq"1;1;40;12#1;2;0;0;100#1!40~-!40~\x1b\\\n'
    home.write("images", "top\n" + kitty("f=100,c=100,r=8", png.getvalue()) + sixel + "shown\n")
    with Relay(server.port) as relay:
        tab = visit(session, url=f"http://localhost:{relay.port}/").wait_for("$")
        tab.run("clear; cat images")
        tab.wait_for("shown")
        shown = tab.wait(lambda: len(found := areas(tab)) == 3 and found, "three colours")
        (x, y), (next_x, _) = tab.point("top"), tab.point("op")
        width = round(next_x - x)
        height = tab.page.locator(".rows > div").first.bounding_box()["height"]
        left, top = x - width / 2, y + height / 2
        corners = [*shown[RED][0][:2], *shown[GREEN][0][2:]]
        wanted = [left, top, left + 100 * width, top + 8 * height]
        assert corners == pytest.approx(wanted, abs=1)
        assert shown[BLUE][1] == 40 * 12

        tab.keys.press("Control+b")
        tab.keys.press("Shift+P")
        tab.wait_for("Commands")
        assert 0 < areas(tab)[RED][1] < 0.8 * shown[RED][1]
        tab.keys.press("Escape")
        relay.cut()
        tab.page.get_by_text("Reconnecting").wait_for()
        relay.is_up = True
        tab.page.get_by_text("Reconnecting").wait_for(state="hidden")
        tab.wait(lambda: areas(tab) == shown, "the images, whole again")

        tab.run("clear")
        tab.wait(lambda: not areas(tab), "the images to go")
