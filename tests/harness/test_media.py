"""Asciicasts, PNGs and GIFs show what the screen showed."""

import json

import pytest
from PIL import Image, ImageSequence

from tuios_py.harness import HarnessError
from tuios_py.harness.emulators import EMULATORS, create_emulator
from tuios_py.harness.tape import Player, parse_tape

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
PAINTER = r"""sh -c 'while read c; do printf "\033[48;2;${c}m\033[2J\033[H$c"; done'"""


@pytest.fixture
def play(tmp_path):
    def play(text):
        with Player(cwd=tmp_path, timeout=20) as player:
            player.play(parse_tape(text))

    return play


def paint(color):
    code = ";".join(map(str, color))
    return f"Type {code}\nKey Enter\nWait /{code}/\nSleep 200ms\n"


@pytest.mark.parametrize("emulator", EMULATORS)
def test_an_asciicast_plays_to_the_same_screen(tuitest, tmp_path, emulator):
    script = r"printf 'a\347\225'; read x; printf '\214\n'; stty size; printf 0123456789"
    terminal = tuitest.spawn(["sh", "-c", script], size=(30, 5), emulator=emulator, timeout=20)
    terminal.wait_for_text("a")
    terminal.resize(8, 6)
    terminal.type("password\r")
    terminal.wait_for_exit()
    terminal.save_recording(tmp_path / "run.cast")

    header, *events = map(json.loads, (tmp_path / "run.cast").read_text().splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 30, 5)
    assert [time for time, *_ in events] == sorted(time for time, *_ in events)
    assert "password" not in str(events)
    screen = create_emulator("ghostty", 30, 5)
    for _, kind, data in events:
        if kind == "r":
            screen.resize(*map(int, data.split("x")))
        else:
            screen.feed(data.encode())
    assert screen.lines() == terminal.lines == ["a界", "6 8", "01234567", "89", "", ""]


def test_a_png_has_each_cell_in_its_place(play, tmp_path):
    cells = r"\033[?25l\033[48;2;255;0;0m \033[m界\033[38;2;0;255;0m█\033[8m█\033[28mW"
    play(f"Set Size 6 1\nSpawn printf '{cells}'\nExpectExit 0\nScreenshot new/s.png")
    image = Image.open(tmp_path / "new/s.png")
    width = (image.width - 32) // 6

    def colors(x):
        cell = image.crop((16 + x * width, 16, 16 + (x + 1) * width, image.height - 16))
        return {color for _, color in cell.getcolors(999)}

    assert (colors(0), colors(3), colors(4)) == ({RED}, {GREEN}, {(16, 16, 16)})
    assert colors(5) > {GREEN, (16, 16, 16)}


def test_a_gif_leaves_out_what_is_hidden(play, tmp_path):
    hidden = f"Hide\n{paint(GREEN)}{paint(RED)}Show\nSleep 200ms\n"
    play(f"Output a.gif\nSet Size 20 3\nSpawn {PAINTER}\n{hidden}Spawn {PAINTER}\n{paint(BLUE)}")
    frames = ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))
    colors = [frame.convert("RGB").getpixel((100, 60)) for frame in frames]
    assert [color for color in colors if color != (16, 16, 16)] == [RED, BLUE]


def test_typing_speed_sends_one_key_at_a_time():
    tape = parse_tape("Set TypingSpeed 20ms\nSpawn cat\nType abc\nKey d Enter\nWait /abcd/ @20s")
    with Player() as player:
        player.play(tape)
    _, typed, pressed, _ = player.terminal.trace.steps
    assert typed.ended - typed.started >= 0.06
    assert (typed.sent, pressed.sent) == (b"abc", b"d\r")


def test_a_character_that_no_font_has_is_named_once(play, caplog):
    play("Spawn echo a\U0010fff0\U0010fff0\nExpectExit 0\nScreenshot a.png\nScreenshot b.png")
    assert [message.partition(",")[0] for message in caplog.messages] == ["no font has U+10FFF0"]


def test_a_missing_font_is_named(play, monkeypatch):
    monkeypatch.setenv("TUITEST_FONT", "/no/such.ttf")
    with pytest.raises(HarnessError, match=r"cannot load the font /no/such\.ttf"):
        play("Spawn cat\nScreenshot a.png")
