"""Images go where their rows go."""

import pytest

from tests.images.steps import GREEN, RED, Screen, chart, command, flat, iterm2, kitty, sixel
from tuios_py.images.graphics import view_of

WAYS = {"kitty": kitty, "sixel": sixel, "iterm2": iterm2}
HOME = "\x1b[H"


@pytest.fixture(params=WAYS)
def screen(request):
    return Screen("a\r\n", WAYS[request.param](chart(4, 3)), "\r\nb")


@pytest.mark.parametrize(
    ("then", "shown"),
    [
        ("", "a|0000|1111|2222|b"),
        ("\n\n", "1111|2222|b"),
        ("\x1b[3H\x1b[L", "a|0000||1111|2222"),
        ("\x1b[3;4r\x1b[S", "a|0000|2222||b"),
        ("\x1b[?69h\x1b[1;2s\x1b[T", "|a 00|0011|1122|22"),
        ("\x1b[2J", ""),
        (f"{HOME}\x1b[J", ""),
        ("\x1b[3H\x1b[J", "a|0000"),
        ("\x1bc", ""),
        ("\x1b[?1049h", ""),
        ("\x1b[?1049h\x1b[2J\x1b[?1049l", "a|0000|1111|2222|b"),
    ],
)
def test_with_its_rows(screen, then, shown):
    screen.feed(then)
    assert screen.map() == shown


def test_into_history_and_back(screen):
    screen.feed("\n" * 20)
    assert (screen.map(), screen.map(back=20)) == ("", "a|0000|1111|2222|b")
    assert not screen.graphics.collect(screen.terminal.state)
    screen.feed("\x1b[3J")
    assert screen.graphics.collect(screen.terminal.state)
    assert screen.store.size == 0


def test_a_resize_crops_and_loses_nothing(screen):
    screen.terminal.resize(2, 2)
    assert (screen.map(), screen.map(back=2)) == ("22|b", "00|11")
    screen.terminal.resize(2, 5)
    screen.terminal.resize(10, 5)
    assert screen.map() == "a|0000|1111|2222|b"


def test_an_image_on_wrapped_text_keeps_its_rows():
    screen = Screen("x" * 25, HOME, kitty(chart(2, 3), "a=T,C=1"), "\x1b[4H")
    screen.terminal.resize(30, 5)
    assert screen.rects() == [(0, 0, 2, 3)]
    screen.terminal.resize(10, 5)
    assert screen.map() == "00xxxxxxxx|11xxxxxxxx|22xxx"


def test_ctrl_l_moves_it_to_history(screen):
    screen.terminal.expect_clear()
    screen.feed(f"\r\x1b[K{HOME}\x1b[2J")
    assert (screen.map(), screen.map(back=4)) == ("", "a|0000|1111|2222")


@pytest.mark.parametrize(
    ("then", "as_text"),
    [
        ("x界", "   0"),
        (" ", " 000"),
        ("\x1b[2X", "  00"),
        ("\x1b[3G\x1b[K", "00"),
        ("\x1b[2@", "  0000"),
        ("\x1b[3P", "0"),
        ("x\r\x1b[P", "000"),
        ("\x1b[1;2;1;3${", "0  0"),
    ],
)
def test_sixel_is_text_and_kitty_is_a_layer(then, as_text):
    def columns(way):
        rects = Screen(way(chart(4, 1)), HOME, then).rects()
        return {x for left, _, cols, _ in rects for x in range(left, left + cols)}

    assert columns(sixel) == {x for x, mark in enumerate(as_text) if mark == "0"}
    assert columns(kitty) == {0, 1, 2, 3}


def test_what_hangs_over_the_bottom_scrolls_in():
    screen = Screen("\x1b[5H", kitty(chart(2, 3), "a=T,C=1"))
    assert screen.map() == "||||00"
    screen.feed("\n\n\n")
    assert screen.map() == "|00|11|22"


def test_each_screen_has_its_own():
    screen = Screen(kitty(flat(RED), "a=T,i=1"), "\x1b[?1049h", HOME)
    assert "ENOENT" in screen.feed(command("a=p,i=1"))
    screen.feed(kitty(flat(GREEN, 2), "a=T,i=1"), "\x1b[?1049l")
    assert screen.rects() == [(0, 0, 1, 1)]
    screen.feed("\x1b[?1049h")
    assert screen.rects() == []


def test_synchronised_output_holds_images_too():
    screen = Screen(kitty(flat(RED), "a=T,i=1,C=1"))
    before = view_of(screen.terminal)
    screen.feed("\x1b[?2026h", command("a=d,d=A"))
    assert view_of(screen.terminal) == before != ([], {})
    screen.feed("\x1b[?2026l")
    assert screen.rects() == []


@pytest.mark.parametrize("way", WAYS)
def test_the_frames_of_a_video_do_not_pile_up(way):
    screen = Screen(*[HOME.encode() + WAYS[way](flat((n, 0, 0))) for n in range(0, 255, 51)])
    assert len(screen.store.images) == 1
    assert screen.pixels().getpixel((0, 0)) == (204, 0, 0, 255)
