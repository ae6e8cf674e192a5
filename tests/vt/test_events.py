"""What a terminal answers, and what it asks of its owner."""

import pytest

from tuios_py import __version__
from tuios_py.vt import Mode, Terminal
from tuios_py.vt.events import (
    Bell,
    ClipboardWrite,
    Notification,
    ProgramStatus,
    Progress,
    PromptMark,
    Reply,
    TitleChanged,
)
from tuios_py.vt.packing import packed_text, unpack
from tuios_py.vt.parser import MAX_STRING
from tuios_py.vt.row import OUTPUT, PROMPT
from tuios_py.vt.style import RGB

CSI, OSC, DCS, ST = "\x1b[", "\x1b]", "\x1bP", "\x1b\\"

REPLIES = {
    "DA1": (f"{CSI}c\x1bZ", f"{CSI}?62;22c" * 2),
    "DA2": (f"{CSI}>c", f"{CSI}>1;0;0c"),
    "an echoed reply": (f"{CSI}>1;0;0c", ""),
    "XTVERSION": (f"{CSI}>q", f"{DCS}>|tuios {__version__}{ST}"),
    "status": (f"{CSI}5n", f"{CSI}0n"),
    "position": (f"{CSI}2;3H{CSI}6n{CSI}?6n", f"{CSI}2;3R{CSI}?2;3;1R"),
    "position from the origin": (f"{CSI}2r{CSI}?6h{CSI}6n", f"{CSI}1;1R"),
    "DECRQM": (f"{CSI}?7$p{CSI}4$p{CSI}?99$p", f"{CSI}?7;1$y{CSI}4;2$y{CSI}?99;0$y"),
    "DECRQM of nothing": (f"{CSI}$p", f"{CSI}0;0$y"),
    "DECRQSS, pen": (f"{CSI}1;4:3;91;48;5;99m{DCS}$qm{ST}", f"{DCS}1$r0;1;4:3;91;48:5:99m{ST}"),
    "DECRQSS, rows": (f"{CSI}2;3r{DCS}$qr{ST}", f"{DCS}1$r2;3r{ST}"),
    "DECRQSS, columns": (f"{CSI}?69h{CSI}2;3s{DCS}$qs{ST}", f"{DCS}1$r2;3s{ST}"),
    "DECRQSS, shape": (f"{CSI}5 q{DCS}$q q{ST}", f"{DCS}1$r5 q{ST}"),
    "DECRQSS, protection": (f'{CSI}1"q{DCS}$q"q{ST}', f'{DCS}1$r1"q{ST}'),
    "DECRQSS repeats no request": (f"{DCS}$qtouch x{ST}", f"{DCS}0$r{ST}"),
    "XTGETTCAP": (f"{DCS}+q436f;5463{ST}", f"{DCS}1+r436F=323536{ST}{DCS}1+r5463{ST}"),
    "XTGETTCAP repeats no request": (f"{DCS}+qtouch x{ST}", f"{DCS}0+r{ST}"),
    "pixels": (f"{CSI}14t{CSI}16t", f"{CSI}4;64;80t{CSI}6;16;8t"),
    "cells": (f"{CSI}18t{CSI}19t", f"{CSI}8;4;10t{CSI}9;4;10t"),
    "size in band": (f"{CSI}?2048h", f"{CSI}48;4;10;64;80t"),
    "no title": (f"{OSC}0;touch x\a{CSI}20t{CSI}21t", ""),
    "empty clipboard": (f"{OSC}52;c;aGk=\a{OSC}52;c;?\a", f"{OSC}52;c;\a"),
    "empty selection": (f"{OSC}52;pc;?{ST}", f"{OSC}52;p;{ST}"),
    "no checksum": (f"x{CSI}1;1;1;1;1;1*y", ""),
    "kitty stack": (f"{CSI}>1u{CSI}>5u{CSI}?u{CSI}<u{CSI}?u", f"{CSI}?5u{CSI}?1u"),
    "kitty set, or, not": (f"{CSI}=3u{CSI}=4;2u{CSI}=1;3u{CSI}?u", f"{CSI}?6u"),
    "kitty stack overflows": (f"{CSI}>1u" * 9 + f"{CSI}<8u{CSI}?u", f"{CSI}?0u"),
    "kitty flags by screen": (f"{CSI}>1u{CSI}?1049h{CSI}?u", f"{CSI}?0u"),
    "modifyOtherKeys": (f"{CSI}>4;2m{CSI}?4m{CSI}>4n{CSI}?4m", f"{CSI}>4;2m{CSI}>4;0m"),
    "host's colours": (
        f"{OSC}10;?;?\a",
        f"{OSC}10;rgb:dddd/dddd/dddd\a{OSC}11;rgb:1010/2020/3030\a",
    ),
    "cursor's colour": (f"{OSC}12;red\a{OSC}12;?{ST}", f"{OSC}12;rgb:ffff/0000/0000{ST}"),
    "an empty field is skipped": (f"{OSC}10;;#fff\a{CSI}?996n", f"{CSI}?997;2n"),
    "a colour is reset": (f"{OSC}11;white\a{OSC}111\a{CSI}?996n", f"{CSI}?997;1n"),
    "palette": (f"{OSC}4;1;rgb:1/22/333;1;?\a", f"{OSC}4;1;rgb:1111/2222/3333\a"),
    "program status": (f"{OSC}7501;?\a{OSC}7501;?{ST}", f"{OSC}7501;?\a{OSC}7501;?{ST}"),
    "palette reset": (f"{OSC}4;0;red\a{OSC}104;0\a{OSC}4;0;?\a", f"{OSC}4;0;rgb:0101/0202/0303\a"),
}

EVENTS = {
    "bell": ("\a", [Bell()]),
    "title": (f"{OSC}0;a\a{OSC}2;a{ST}{OSC}2;界\a", [TitleChanged("a"), TitleChanged("界")]),
    "title without controls": (f"{OSC}2;a\n\u009bb\a", [TitleChanged("ab")]),
    "long title": (f"{OSC}2;{'x' * 9000}\a", [TitleChanged("x" * 1024)]),
    "title stack": (f"{CSI}22t{OSC}2;a\a{CSI}23t", [TitleChanged("a"), TitleChanged("")]),
    "clipboard": (f"{OSC}52;;aGk\a", [ClipboardWrite("c", b"hi")]),
    "clipboard, not base64": (f"{OSC}52;c;!!\a", []),
    "OSC 9": (f"{OSC}9;done\a", [Notification("", "done")]),
    "OSC 777": (f"{OSC}777;notify;make;a;b\a", [Notification("make", "a;b")]),
    "progress": (f"{OSC}9;4;1;250\a", [Progress(1, 100)]),
    "status": (f"{OSC}7501;state=done:id=\x9ba{ST}", [ProgramStatus("state=done:id=?a")]),
    "status, reset": ("\x1bc", [ProgramStatus("state=clear")]),
    "prompt": (f"{OSC}133;A\a{OSC}133;D;2\a", [PromptMark("A", None), PromptMark("D", 2)]),
}


def new_terminal():
    terminal = Terminal(10, 4)
    terminal.set_cell_size(8, 16)
    terminal.set_default_colors(0xDDDDDD, 0x102030, [0x010203])
    return terminal


def events_of(text, size):
    terminal, data = new_terminal(), text.encode()
    events = [e for at in range(0, len(data), size) for e in terminal.feed(data[at : at + size])]
    assert not terminal.unhandled
    return events


@pytest.mark.parametrize("size", [1, 65536])
@pytest.mark.parametrize("name", REPLIES)
def test_reply(name, size):
    query, reply = REPLIES[name]
    events = events_of(query, size)
    assert b"".join(e.payload for e in events if isinstance(e, Reply)) == reply.encode()


@pytest.mark.parametrize("size", [1, 65536])
@pytest.mark.parametrize("name", EVENTS)
def test_event(name, size):
    text, events = EVENTS[name]
    assert events_of(text, size) == events


def test_checksums_are_behind_an_option():
    terminal = Terminal(10, 4, checksums=True)
    assert terminal.feed(b"ab\x1b[7;1;1;2;1;3*y") == [Reply(b"\x1bP7!~FF7E\x1b\\")]


def test_a_program_hears_of_changes_that_it_asked_for():
    terminal = new_terminal()
    assert terminal.resize(9, 4) == terminal.set_default_colors(0, 1, []) == []
    terminal.feed(b"\x1b[?2048;2031h")
    assert terminal.resize(5, 2) == [Reply(b"\x1b[48;2;5;32;40t")]
    assert terminal.set_default_colors(0, 0xFFFFFF, []) == [Reply(b"\x1b[?997;2n")]


@pytest.mark.parametrize(
    ("url", "path"),
    [("file://host/a%20b", "/a b"), ("file:///a%0a", ""), ("http://host/a", ""), ("", "")],
)
def test_directory(url, path):
    terminal = new_terminal()
    terminal.feed(f"{OSC}7;{url}\a".encode())
    assert terminal.cwd == path


@pytest.mark.parametrize("mode", [Mode.INSERT, Mode.NEWLINE, Mode.SMOOTH_SCROLL, Mode.MOUSE_SGR])
def test_ansi_and_private_modes_are_told_apart(mode):
    terminal = new_terminal()
    terminal.feed(b"\x1b[4;20h")
    assert terminal.mode(mode) == (mode in (Mode.INSERT, Mode.NEWLINE))


def test_prompts_and_output_are_marked():
    terminal = new_terminal()
    terminal.feed(b"\x1b]133;A\a$ \x1b]133;B\als\r\n\x1b]133;C\afile")
    assert [terminal.row_at(line).flags for line in (0, 1)] == [PROMPT, OUTPUT]


def test_a_synchronised_frame_shows_when_it_is_whole():
    terminal = new_terminal()
    terminal.feed(b"old\x1b[?2026h\x1b[2J\rnew")
    assert packed_text(terminal.frame().rows[0]) == "old"
    terminal.feed(b"\x1b[?2026l")
    assert packed_text(terminal.frame().rows[0]) == "new"


def test_a_frame_spells_out_redefined_colours_and_reverse_video():
    terminal = new_terminal()
    terminal.feed(b"\x1b[31;58;5;1mx\x1b]4;1;#010203\a\x1b]11;#040506\a\x1b[?5h")
    cell = unpack(terminal.frame().rows[0], 10).cell(0)
    assert cell.foreground == cell.underline_color == RGB | 0x010203
    assert (cell.background, cell.inverse) == (RGB | 0x040506, True)


@pytest.mark.parametrize("start", [b"\x1b]52;c;", b"\x1bP$q", b"\x1b_"])
def test_an_endless_string_is_neither_kept_nor_acted_on(start):
    terminal = new_terminal()
    terminal.feed(start)
    for _ in range(3):
        terminal.feed(b"A" * (MAX_STRING // 2))
    assert not terminal.parser.string
    assert terminal.feed(b"\x1b\\x") == []
    assert terminal.lines()[0] == "x"


def test_unknown_sequences_are_consumed_and_noted():
    terminal = new_terminal()
    terminal.feed(b"\x1b[1y\x1b#6\x1bPq#0~\x1b\\\x1b]5555;x\a\x1b[?99hx")
    assert terminal.unhandled == ["CSI y", "ESC #6", "DCS q", "OSC 5555", "mode ?99"]
    assert terminal.lines()[0] == "x"
