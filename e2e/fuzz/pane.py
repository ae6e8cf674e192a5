"""What every pane runs while tuios is fuzzed. It shows its input and obeys none of it.

F5 to F12 make it do what real programs do to a terminal. It has no timers, so its screen is at
rest whenever its input is.
"""

import codecs
import os
import re
import selectors
import signal
import termios
import tty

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
_ALTERNATE, _EXIT = "\x1b[17~", "\x1b[24;5~"
# With Shift, F5, F6, F12 and the exit wait for the next resize, so as to come under an overlay.
_LATER = {f"\x1b[{n};2~": f"\x1b[{n}~" for n in (15, 17, 24)} | {"\x1b[24;6~": _EXIT}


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
    return _OUTPUTS.get(key, "".join("^" if c < " " or "\x7f" <= c < "\xa0" else c for c in key))


def main() -> None:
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
            data = os.read(0, 1 << 16)
            output, keys = "", _INPUT.findall(decoder.decode(data)) if data else [_EXIT]
            put_off += [_LATER[key] for key in keys if key in _LATER]
        if _EXIT in keys:
            return
        output += "".join(_answer(key, switched) for key in keys)


if __name__ == "__main__":
    main()
