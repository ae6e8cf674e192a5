"""What the curses programs share: drawing that fits any size, a list and a prompt."""

import contextlib
import curses
import locale
import sys

SOUND = "--sound" in sys.argv
ENTER, ESCAPE = ("\n", "\r", curses.KEY_ENTER), "\x1b"
BACKSPACE = ("\x7f", "\b", curses.KEY_BACKSPACE)


def put(window, y, x, text, attribute=0):
    rows, cols = window.getmaxyx()
    with contextlib.suppress(curses.error):
        window.addnstr(y % rows if y < 0 else y, x, text, max(cols - x, 0), attribute)


def read_key(window):
    """None if the window's timeout has passed."""
    try:
        key = window.get_wch()
    except (curses.error, ValueError):
        return None
    if key == "\x03":
        raise KeyboardInterrupt
    return key


def put_list(window, top, left, items, selected):
    for index, item in enumerate(items):
        put(window, top + index, left, item, curses.A_REVERSE if index == selected else 0)


def moved(selected, key, count):
    step = {curses.KEY_DOWN: 1, "j": 1, curses.KEY_UP: -1, "k": -1}.get(key, 0)
    return max(min(selected + step, count - 1), 0)


def prompt(window, label, text="", y=-1, x=0):
    """A line of text, or None if the user cancels."""
    curses.curs_set(1)
    try:
        while True:
            put(window, y, x, " " * (window.getmaxyx()[1] - 2 * x - 1))
            put(window, y, x, label + text)
            key = read_key(window)
            if key in ENTER:
                return text
            if key == ESCAPE:
                return None
            if key in BACKSPACE:
                text = text[:-1]
            elif isinstance(key, str) and key.isprintable() and len(text) < 30:
                text += key
    finally:
        curses.curs_set(0)


def run(main):
    def start(window):
        curses.raw()
        curses.curs_set(0)
        curses.set_escdelay(25)
        main(window)

    locale.setlocale(locale.LC_ALL, "")
    with contextlib.suppress(KeyboardInterrupt):
        curses.wrapper(start)
