"""What each protocol shows and answers."""

import random
from base64 import b64encode

import pytest
from PIL import Image

from tests.images.steps import (
    BLUE,
    GREEN,
    RED,
    Screen,
    chart,
    command,
    file_of,
    flat,
    iterm2,
    kitty,
    sixel,
)
from tuios_py.images.decoding import from_base64
from tuios_py.images.placeholders import PLACEHOLDER
from tuios_py.vt import Terminal

NOISE = Image.frombytes("RGB", (21, 19), random.Random(1).randbytes(21 * 19 * 3))
MARKS = "\u0305\u030d\u030e\u0310"


def reply(text):
    return f"\x1b_G{text}\x1b\\"


WAYS = {
    "RGB": kitty(NOISE),
    "RGBA": kitty(NOISE.convert("RGBA")),
    "PNG": kitty(NOISE, png=True),
    "compressed": kitty(NOISE, deflate=True),
    "compressed PNG": kitty(NOISE, png=True, deflate=True),
    "chunks, each padded": kitty(NOISE, chunk=100),
    "no padding": kitty(NOISE, png=True).replace(b"=\x1b", b"\x1b"),
    "an empty first chunk": command("a=T,f=24,s=21,v=19,m=1") + command("m=0", NOISE.tobytes()),
    "after a transfer that was cut off": command("a=T,s=9,v=9,m=1", b"abc") + kitty(NOISE),
    "put later": kitty(NOISE, "a=t,i=5") + command("a=p,i=5"),
    "put by number": kitty(flat(RED), "I=3") + kitty(NOISE, "I=3") + command("a=p,I=3"),
    **{f"iTerm2 {kind}": iterm2(NOISE, format=kind) for kind in ("PNG", "BMP", "TIFF")},
    "iTerm2 in parts": b"\x1b]1337;MultipartFile=inline=1\a"
    + b"".join(b"\x1b]1337;FilePart=%c\a" % byte for byte in b64encode(file_of(NOISE)))
    + b"\x1b]1337;FileEnd\a",
}


@pytest.mark.parametrize("way", WAYS)
def test_every_pixel_arrives(way):
    screen = Screen("\x1b[2;3H", WAYS[way])
    assert screen.rects() == [(2, 1, 3, 2)]
    assert screen.pixels().getbbox() == (16, 16, 37, 35)
    assert screen.pixels().crop((16, 16, 37, 35)).convert("RGB").tobytes() == NOISE.tobytes()
    assert screen.cursor == (5, 2)


@pytest.mark.parametrize(
    ("mode", "format"),
    [
        ("P", "GIF"),
        ("L", "JPEG"),
        ("I;16", "PNG"),
        ("LA", "PNG"),
        ("CMYK", "JPEG"),
        ("RGB", "WEBP"),
    ],
)
def test_files_of_other_kinds_keep_their_colour(mode, format):
    grey = Image.new("L", (8, 16), 128)
    image = Image.new(mode, grey.size, 128 * 257) if mode == "I;16" else grey.convert(mode)
    shown = Screen(iterm2(image, format=format)).pixels().getpixel((4, 8))
    assert shown == pytest.approx((128, 128, 128, 255), abs=2)


@pytest.mark.parametrize("chunk", [3072, 3071, 98_303, 98_304, 500_000])
def test_long_base64_may_be_padded_or_broken_anywhere(chunk):
    data = random.Random(chunk).randbytes(400_001)
    chunks = [b64encode(data[at : at + chunk]) for at in range(0, len(data), chunk)]
    for text in (b"".join(chunks), b"\r\n".join(chunks), b"".join(chunks).rstrip(b"=")):
        assert from_base64(bytearray(text)) == data


def test_a_photograph_is_turned_as_its_camera_says():
    (exif := Image.Exif())[0x112] = 6
    data = b64encode(file_of(flat(RED, 4, 1), "JPEG", exif=exif))
    assert Screen(b"\x1b]1337;File=inline=1:%b\a" % data).rects() == [(0, 0, 2, 2)]


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (command("a=q,i=31,s=1,v=1,f=24", b"abc"), "i=31;OK"),
        (kitty(flat(RED), "a=T,i=1,p=2"), "i=1,p=2;OK"),
        (kitty(flat(RED), "I=9"), "i=1,I=9;OK"),
        (command("a=p,i=4,q=1"), "i=4;ENOENT"),
        (kitty(flat(RED), "a=q,i=4,q=1") + command("a=p,i=4"), "i=4;ENOENT"),
        (kitty(flat(RED), "i=1,I=2"), "i=1,I=2;EINVAL"),
        (command("i=1,s=2,v=2", b"abc"), "i=1;ENODATA"),
        (command("i=1,f=7,s=1,v=1", b"abcd"), "i=1;EINVAL"),
        (command("i=1,f=100", file_of(NOISE)[:-40]), "i=1;EBADPNG"),
        (b"\x1b_Gi=1,s=1,v=1;$(rm)\x1b\\", "i=1;EINVAL"),
        (command("i=1,s=1,v=1,o=z", b"abcd"), "i=1;EINVAL"),
        (kitty(flat(RED), "a=T,i=1,x=8"), "i=1;EINVAL"),
        (kitty(flat(RED), "a=f,i=1", chunk=30), "i=1;ENOTSUP"),
        (command("a=c,i=1"), "i=1;ENOTSUP"),
        (kitty(flat(RED), "a=T,i=1,P=2"), "i=1;ENOTSUP"),
        (kitty(flat(RED)) + kitty(flat(RED), "i=1,q=1") + command("a=p,i=2,q=2"), ""),
        (command("i=1,q=rm"), ""),
        (kitty(flat(RED), "i=1,q=1") + command("a=a,i=1,s=3"), ""),
    ],
)
def test_kitty_replies(sent, answer):
    replies = Screen().feed(sent)
    assert replies.count("\x1b_G") == bool(answer)
    assert replies[3:-2].partition(":")[0] == answer


def test_queries():
    asked = "\x1b[c\x1b[?1;1S\x1b[?2;1S\x1b]1337;ReportCellSize\a"
    assert Screen().feed(asked) == (
        "\x1b[?62;4;22c\x1b[?1;0;1024S\x1b[?2;0;80;80S\x1b]1337;ReportCellSize=16.0;8.0;1.0\x1b\\"
    )


def test_a_terminal_without_a_handler_claims_nothing():
    events = Terminal(9, 9).feed(kitty(flat(RED), "a=q,i=1") + b"\x1b[?1;1S\x1b[c")
    assert [event.payload for event in events] == [b"\x1b[?62;22c"]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("", "0000|1111|2222"),
        ("y=16,h=16,w=16", "11"),
        ("c=8,r=3", "00000000|11111111|22222222"),
        ("y=32,c=8", "22222222|22222222"),
        ("y=32,r=2", "22222222|22222222"),
        ("h=16,X=6,Y=12", "| 0000"),
    ],
)
def test_cropping_and_scaling(keys, shown):
    assert Screen(kitty(chart(4, 3), f"a=T,{keys}")).map() == shown


def test_z_order_and_blending():
    def top(*layers):
        sent = [kitty(flat(color), f"a=T,C=1,{keys}") for color, keys in layers]
        return Screen(*sent).pixels().getpixel((0, 0))[:3]

    assert top((RED, "z=2"), (GREEN, "z=1")) == RED
    assert top((RED, "i=2"), (GREEN, "i=1")) == RED
    assert top((RED, ""), (GREEN, "")) == GREEN
    assert top((RED, ""), ((*BLUE, 128), "")) == (127, 0, 128)


def test_the_lowest_images_lie_under_coloured_cells():
    screen = Screen(kitty(chart(4, 1), "a=T,C=1,z=-2000000000"), "a\x1b[41mb\x1b[mc")
    assert screen.rects() == [(2, 0, 2, 1), (0, 0, 1, 1)]


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("", ""),
        ("d=i,i=1", "c"),
        ("d=i,i=1,p=2", "ac"),
        ("d=n,I=7", "ab"),
        ("d=c", "ab"),
        ("d=p,x=2,y=2", "bc"),
        ("d=q,x=2,y=2,z=1", "abc"),
        ("d=q,x=5,y=1,z=1", "ac"),
        ("d=x,x=1", "b"),
        ("d=y,y=2", "c"),
        ("d=z,z=1", "ac"),
        ("d=r,x=2,y=9", "ab"),
    ],
)
def test_deletes(keys, left):
    places = {"a": (0, 0, 2, 2), "b": (4, 0, 2, 2), "c": (0, 3, 2, 2)}
    screen = Screen(
        kitty(flat(RED, 2, 2), "a=T,i=1,p=1"),
        "\x1b[1;5H",
        command("a=p,i=1,p=2,z=1"),
        "\x1b[4H",
        kitty(flat(GREEN, 2, 2), "a=T,I=7,C=1"),
        command(f"a=d,{keys}"),
    )
    assert sorted(screen.rects()) == sorted(places[name] for name in left)


def test_only_a_capital_delete_frees_the_image():
    screen = Screen(kitty(flat(RED), "a=T,i=1"), command("a=d,d=a"))
    assert screen.feed(command("a=p,i=1")) == reply("i=1;OK")
    assert "ENOENT" in screen.feed(command("a=d,d=A"), command("a=p,i=1"))
    assert screen.store.size == 0


def test_an_id_that_is_used_again_replaces():
    screen = Screen(kitty(flat(RED), "a=T,i=1,p=1"), command("a=p,i=1,p=1"))
    assert screen.rects() == [(1, 0, 1, 1)]
    screen.feed(kitty(flat(GREEN), "i=1"))
    assert (screen.rects(), len(screen.store.images)) == ([], 1)


@pytest.mark.parametrize(
    ("id", "text", "shown"),
    [
        (7, f"\x1b[38;5;7m#{MARKS[0]}{MARKS[0]}#{MARKS[0]}{MARKS[1]}", "00"),
        (7, f"\x1b[38;5;7m#{MARKS[1]}###\r\n#{MARKS[0]}{MARKS[2]}#", "111?|0?"),
        (0x010203, f"\x1b[38;2;1;2;3mx#{MARKS[1]}#", "x11"),
        (0x02000007, f"\x1b[38;5;7m#{MARKS[1]}{MARKS[0]}{MARKS[2]}#", "11"),
        (7, "\x1b[38;5;7;58;5;4m#\x1b[58;5;5m#", "0?"),
        (7, "\x1b[38;5;8m##", "??"),
    ],
)
def test_placeholders(id, text, shown):
    screen = Screen(kitty(chart(3, 2), f"a=T,U=1,i={id},p=4,c=3,r=2"))
    assert (screen.rects(), screen.cursor) == ([], (0, 0))
    screen.feed(text.replace("#", PLACEHOLDER), command("a=d"))
    assert screen.map().replace(PLACEHOLDER, "?") == shown


def test_a_sixel_that_is_cut_short_takes_only_the_rows_that_came():
    screen = Screen('\x1bPq"1;1;8;1000#2~-~-~-~\x1b\\')
    assert (screen.pixels().getbbox(), screen.cursor) == ((0, 0, 1, 24), (0, 1))


def test_sixel_pixels():
    screen = Screen("\x1b[2;3H", sixel(chart(3, 2)))
    assert screen.pixels().crop((16, 16, 40, 48)).convert("RGB").tobytes() == chart(3, 2).tobytes()
    assert screen.cursor == (2, 2)


@pytest.mark.parametrize(
    ("data", "box", "color"),
    [
        ("#2!5~", (0, 0, 5, 6), (204, 33, 33)),
        ("#9;1;120;50;100!3?A", (3, 1, 4, 2), RED),
        ("#9;1;0;50;100-@", (0, 6, 1, 7), BLUE),
        ("#1;2;100;0;0~~$#2;2;0;1\n00;0!\r\n2~", (0, 0, 2, 6), GREEN),
        ('"1;1;2;2#1;2;0;0;999!9~', (0, 0, 9, 6), BLUE),
    ],
)
def test_sixel_commands(data, box, color):
    pixels = Screen(f"\x1bPq{data}\x1b\\").pixels()
    assert (pixels.getbbox(), pixels.getpixel(box[:2])[:3]) == (box, color)


@pytest.mark.parametrize(
    ("arguments", "size"),
    [
        (";width=8", (64, 64)),
        (";height=50%", (40, 40)),
        (";width=16px;height=3", (16, 16)),
        (";width=2;height=3;preserveAspectRatio=0", (16, 48)),
        (";width=auto;height=nonsense", (32, 32)),
    ],
)
def test_iterm2_sizes(arguments, size):
    assert Screen(iterm2(flat(RED, 4, 2), arguments)).pixels().getbbox() == (0, 0, *size)


def test_iterm2_fits_a_wide_image_and_drops_a_download():
    assert Screen(iterm2(flat(RED, 40, 8))).rects() == [(0, 0, 10, 2)]
    assert Screen(iterm2(flat(RED)).replace(b"inline=1", b"inline=0")).rects() == []
