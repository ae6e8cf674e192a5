"""What every pane runs while tuios is fuzzed. It shows its input and obeys none of it.

F5 to F12 make it do what real programs do to a terminal: with Ctrl it shows images, and with Alt
it acts as an agent. It has no timers, so its screen is at rest whenever its input is.
"""

import binascii
import codecs
import os
import re
import selectors
import signal
import struct
import termios
import tty
import zlib

# Every image is one chart of this many cells, each of 8x16 pixels and in a colour of its own.
CHART = (12, 4)
# What it prints as the command of one of the dock's cells.
CELL_TEXTS = {"once": "\x1b[33m天気\x1b[m\x1b[2J[b]", "stream": "1\npushed"}

_PROMPT = "\x1b]133;A\a\x1b[32m>\x1b[m \x1b]133;B\a"
_SAMPLE = (
    "\x1b[1;31mred\x1b[m \x1b[4:3;48;2;9;40;90m漢字かな\x1b[m e\u0301 👩\u200d👩\u200d👦 ⚠\ufe0f "
    "\x1b]8;;https://example.invalid/\x1b\\link\x1b]8;;\x1b\\ ./src/a.py:12 3fa9c1d0 [b] "
)
_INPUT = re.compile(r"\x1b\[[0-?]{0,30}[@-~]|.", re.DOTALL)
# What each key switches on and off.
_SWITCHES = {
    "\x1b[17~": ("\x1b[?1049h", "\x1b[?1049l"),
    "\x1b[18~": ("\x1b[?1003;1006h", "\x1b[?1003;1006l"),
    "\x1b[19~": ("\x1b[?1;1004;2004h\x1b=\x1b[>1u", "\x1b[?1;1004;2004l\x1b>\x1b[<u"),
    "\x1b[20~": ("\x1b[?25l", "\x1b[?25h\x1b[5 q"),
}
_OUTPUTS = {
    "\r": f"\r\n\x1b]133;C\a{_SAMPLE}\r\n\x1b]133;D;0\a{_PROMPT}",
    "\x1b[15~": "".join(f"\r\n{n} {_SAMPLE * (n % 3)}" for n in range(90)) + f"\r\n{_PROMPT}",
    "\x1b[21~": "\x1b]2;[b]題名 👋🏽 with a long, long, long tail\a\a\x1b]52;c;aGk=\a",
    "\x1b[23~": "\x1b]9;done: 漢字\a",
    "\x1b[24~": f"\x1b[H\x1b[2J\x1b[3J{_PROMPT}",
    # Leaving overlays, detaching and attaching send these, and must change nothing.
    **dict.fromkeys(["\x1b", "\x1b[27u", "\x1b[I", "\x1b[O", "\x1b[<35;1;1M"], ""),
}
_STATUS = "\x1b]7501;state={}:app=pane:msg=W2Jd5ryi5a2X\x1b\\"
_RUNNING = "\r\n\x1b]133;C\a"
_OUTPUTS |= {
    "\x1b[15;3~": _STATUS.format("working:progress=40"),
    "\x1b[17;3~": _STATUS.format("blocked:kind=question"),
    "\x1b[18;3~": _STATUS.format("done"),
    "\x1b[19;3~": _STATUS.format("error"),
    "\x1b[20;3~": _STATUS.format("idle"),
    "\x1b[21;3~": f"{_RUNNING}Remove 漢字? [y/n] ",
    "\x1b[23;3~": f"{_RUNNING}Password: ",
    # A question only where TUIOS_AGENT names Claude Code.
    "\x1b[24;3~": f"{_RUNNING}Do you want to go on?\r\n❯ 1. Yes\r\n  2. Yes, always\r\n  3. No\r\n",
}
_KITTY = "\x1b_Ga=T,f=100,q=2,c=12,r=4{};{{png}}\x1b\\"
_PLACEHOLDERS = "".join(f"\r\n\U0010eeee{row}" + "\U0010eeee" * 11 for row in "\u0305\u030d\u030e")
_IMAGES = {
    "\x1b[15;5~": _KITTY.format(""),
    "\x1b[17;5~": _KITTY.format(",z=-1,C=1") + _SAMPLE,
    "\x1b[18;5~": "\x1bPq{sixel}\x1b\\",
    "\x1b[19;5~": "\x1b]1337;File=inline=1;width=12;height=4;preserveAspectRatio=0:{png}\a",
    "\x1b[20;5~": _KITTY.format(",U=1,i=7") + f"\x1b[38;5;7m{_PLACEHOLDERS}\x1b[m",
    "\x1b[21;5~": "\x1b_Ga=d,d=A,q=2\x1b\\",
}
_ALTERNATE, _EXIT, _MENU = "\x1b[17~", "\x1b[24;5~", "\x1b[24;3~"
# With Shift, F5, F6, F12 and the exit wait for the next resize, so as to come under an overlay.
_LATER = {f"\x1b[{n};2~": f"\x1b[{n}~" for n in (15, 17, 24)} | {"\x1b[24;6~": _EXIT}


def color_of(column: int, row: int) -> tuple[int, int, int]:
    """Of a cell of the chart. These are whole percents too, as sixel needs."""
    return round(column * 8 * 2.55), round(row * 24 * 2.55), 204


def _png() -> str:
    cols, rows = CHART
    lines = (b"".join(bytes(color_of(x, y)) * 8 for x in range(cols)) for y in range(rows))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", 8 * cols, 16 * rows, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join((b"\0" + line) * 16 for line in lines)),
        b"IEND",
    ]
    body = b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
    return binascii.b2a_base64(b"\x89PNG\r\n\x1a\n" + body, newline=False).decode()


def _sixel() -> str:
    (cols, rows), bands = CHART, []
    for top in range(0, 16 * rows, 6):
        passes = []
        for y in range(rows):
            if bits := sum(1 << n for n in range(6) if (top + n) // 16 == y):
                colors = (f"#{y * cols + x};2;{8 * x};{24 * y};80" for x in range(cols))
                passes.append("".join(f"{color}!8{chr(63 + bits)}" for color in colors))
        bands.append("$".join(passes))
    return f'"1;1;{8 * cols};{16 * rows}' + "-".join(bands)


def _full_screen() -> str:
    """Wide characters up to every edge, so that whatever covers the pane cuts some in half."""
    cols, rows = os.get_terminal_size()
    lines = ((str(y % 10) * (y % 2) + "界" * cols)[: (cols + y % 2) // 2] for y in range(rows))
    body = "".join(f"\x1b[{y + 1}H\x1b[3{y % 8}m{line}" for y, line in enumerate(lines))
    return f"\x1b[2J{body}\x1b[m\x1b[H"


def _answer(key: str, switched: set[str]) -> str:
    if key in _SWITCHES:
        switched ^= {key}
        if key == _ALTERNATE:
            os.close(os.open(f"{os.environ['TMPDIR']}/{os.environ['TUIOS_WINDOW_ID']}", os.O_CREAT))
        drawn = _full_screen() if key == _ALTERNATE and key in switched else ""
        return _SWITCHES[key][key not in switched] + drawn
    if key == _MENU:
        switched.add(key)
    elif _MENU in switched and key in ("1", "2", "3"):
        switched.remove(_MENU)
        return f"\x1b[H\x1b[2J{_PROMPT}"
    if key in _IMAGES:
        return _IMAGES[key].format(png=_png(), sixel=_sixel())
    return _OUTPUTS.get(key, "".join("^" if c < " " or "\x7f" <= c < "\xa0" else c for c in key))


def _note(data: bytes) -> None:
    """The oracles read what has reached a pane from this file."""
    if folder := os.environ.get("FUZZ_INPUT_FOLDER"):
        name = f"{folder}/{os.environ['TUIOS_WINDOW_ID']}"
        file = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        os.write(file, data)
        os.close(file)


def main() -> None:
    if cell := os.environ.get("TUIOS_DOCK_COMPONENT"):
        print(CELL_TEXTS[cell])
        return
    tty.setraw(0, termios.TCSANOW)
    resized, waker = os.pipe()
    os.set_blocking(waker, False)
    # A Python handler runs too late for a signal that comes just before the wait.
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    signal.signal(signal.SIGWINCH, lambda *_: None)
    selector = selectors.DefaultSelector()
    for descriptor in (0, resized):
        selector.register(descriptor, selectors.EVENT_READ)
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    switched: set[str] = set()
    output, put_off = _PROMPT + _OUTPUTS["\r"], list[str]()
    while True:
        print(output, end="", flush=True)
        if any(key.fd == resized for key, _ in selector.select()):
            os.read(resized, 4096)
            output = _full_screen() if _ALTERNATE in switched else ""
            keys, put_off = put_off, []
        else:
            _note(data := os.read(0, 1 << 16))
            output, keys = "", _INPUT.findall(decoder.decode(data)) if data else [_EXIT]
            put_off += [_LATER[key] for key in keys if key in _LATER]
        if _EXIT in keys:
            return
        output += "".join(_answer(key, switched) for key in keys)


if __name__ == "__main__":
    main()
