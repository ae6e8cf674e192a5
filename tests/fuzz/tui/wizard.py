"""Screens in a row, each with one way on: wizard.py [--sound] [--slow]. Ctrl+C exits with 130.

It starts in a few milliseconds, shows a counter like a clock, and echoes what is typed.
"""

import os
import re
import sys
import termios
import time
import tty

# What each screen says, and the input that leads on from it.
SCREENS = [
    ("Welcome to the orchard\r\n\r\n^T Trees", "\x14"),
    ("Which of them shall be pruned?\r\n\r\n" + " " * 50 + "[ Walnut ]", "click"),
    ("Type 'secateurs' to begin\r\n\r\nTool: ", "secateurs"),
    ("Branches are falling everywhere\r\n\r\nF7 Sweep   F8 Burn", None),
]
EVENT = re.compile(r"\x1b\[[0-?]*[@-~]|\x1bO.|.", re.DOTALL)
CLICK_ON_WALNUT = re.compile(r"\x1b\[<0;5[3-8];3M")


def sweep():
    return 1 // ("--sound" in sys.argv)


def burn():
    return 1 // ("--sound" in sys.argv)


def main():
    place, typed = 0, ""
    while True:
        text, way_on = SCREENS[place]
        cursor = "h" if way_on == "secateurs" else "l"
        clock = f"\x1b[24H{time.perf_counter_ns() % 10**6:06}"
        os.write(1, f"\x1b[2J{clock}\x1b[H{text}{typed}\x1b[?25{cursor}".encode())
        for event in EVENT.findall(os.read(0, 4096).decode(errors="ignore")):
            way_on = SCREENS[place][1]
            if event == "\x03":
                return 130
            if way_on is None:
                {"\x1b[18~": sweep, "\x1b[19~": burn}.get(event, int)()
            elif way_on == "secateurs" and event != "\r":
                typed = typed[:-1] if event == "\x7f" else typed + event * event.isalnum()
                typed = typed[:20]
            else:
                given = "click" if CLICK_ON_WALNUT.fullmatch(event) else typed or event
                place, typed = place + (given == way_on), ""


if __name__ == "__main__":
    if "--slow" in sys.argv:
        # Input that comes before the first screen ends it.
        os.write(1, b"Loading")
        tty.setraw(0, termios.TCSANOW)
        time.sleep(0.5)
        os.set_blocking(0, False)
        if sys.stdin.buffer.read():
            os.abort()
        os.set_blocking(0, True)
    saved = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    os.write(1, b"\x1b[?1000;1006h")
    try:
        sys.exit(main())
    finally:
        os.write(1, b"\x1b[?1000;1006l\x1b[?25h\r\n")
        termios.tcsetattr(0, termios.TCSANOW, saved)
