"""A tiny editor with a bug of your choice: notepad.py [BUG...]. Ctrl+C quits."""

import codecs
import os
import selectors
import signal
import sys
import termios
import time
import tty

BUGS = set(sys.argv[1:])
F5, F6, F7, F8, F9 = (b"\x1b[%d~" % number for number in (15, 17, 18, 19, 20))
decoder = codecs.getincrementaldecoder("utf-8")("replace")
text, hoard, status = "", [], "READY"


def draw():
    cols = os.get_terminal_size().columns
    if "narrow" in BUGS:
        hoard.append(len(text) // (cols - 1))
    os.write(1, f"\x1b[H\x1b[2J{text[-300:]}\r\n{status[:cols]}".encode())


def handle(data):
    global text, status
    if "key" in BUGS and F5 in data:
        os.abort()
    if "hang" in BUGS and F6 in data:
        time.sleep(1000)
    while "deaf" in BUGS and F7 in data:
        os.read(0, 4096)
    if "leak" in BUGS and F8 in data:
        hoard.append(b"x" * (64 << 20))
    if "status" in BUGS and F9 in data:
        status = ""
    decoded = data.decode(errors="replace") if "utf8" in BUGS else decoder.decode(data)
    text += "".join(character for character in decoded if character.isprintable())


saved = termios.tcgetattr(0)
tty.setraw(0, termios.TCSANOW)
resized, waker = os.pipe()
os.set_blocking(waker, False)
# A Python handler runs too late for a signal that comes just before the wait.
signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
signal.signal(signal.SIGWINCH, lambda *_: None)
selector = selectors.DefaultSelector()
for descriptor in (0, resized):
    selector.register(descriptor, selectors.EVENT_READ)
os.write(1, b"\x1b[?1049h\x1b[?1002h")
while True:
    draw()
    if any(key.fd == resized for key, _ in selector.select()):
        os.read(resized, 4096)
        continue
    data = os.read(0, 16 if "utf8" in BUGS else 4096)
    handle(data)
    if not data or b"\x03" in data:
        break
os.write(1, b"\x1b[?1049l" if "dirty" in BUGS else b"\x1b[?1002l\x1b[?1049l")
termios.tcsetattr(0, termios.TCSANOW, saved)
