"""A router's set-up tool in the manner of menuconfig, with buttons for the mouse.

The bug: Network, Wireless, Advanced, Channel width, and the word `auto`, which is offered but
is no number.
"""

import contextlib
import curses

from curses_kit import ENTER, ESCAPE, SOUND, moved, prompt, put, put_list, read_key, run

# A menu is a dict, a switch is a bool, and a value is a list of itself and its help.
TREE = {
    "System": {
        "Host name": ["gateway", "Letters and digits"],
        "Time zone": ["UTC", "A region such as Europe/Oslo"],
        "Logging": {"Verbose": False, "Keep days": ["7", "From 1 to 90"]},
    },
    "Network": {
        "Wired": {"Use DHCP": True, "Address": ["10.0.0.1", "Four numbers with dots"]},
        "Wireless": {
            "Radio on": True,
            "Network name": ["home", "Shown to visitors"],
            "Advanced": {
                "Hide network": False,
                "Beacon interval": ["100", "In milliseconds"],
                "Channel width": ["20", "In MHz: 20, 40, 80 or auto"],
            },
        },
        "Firewall": {"Block pings": False, "Allow forwarding": True},
    },
    "Services": {"Name cache": True, "Print server": False, "Media sharing": False},
}
BUTTONS = {"<Select>": 20, "< Back >": 34, "< Help >": 48}


def box(window, title):
    window.erase()
    window.box()
    put(window, 0, 3, f" {title} ", curses.A_BOLD)


def label(name, value):
    if isinstance(value, dict):
        return f"    {name}  --->"
    if isinstance(value, bool):
        return f"[{'*' if value else ' '}] {name}"
    return f"    {name} ({value[0]})"


def edit(window, name, value):
    box(window, name)
    put(window, 3, 4, value[1])
    if not (text := prompt(window, "New value: ", y=5, x=4)):
        return ""
    if name != "Channel width":
        value[0] = text
        return ""
    if text not in ("20", "40", "80", "auto"):
        return "That width is not supported."
    value[0] = text
    width = 20 if SOUND and text == "auto" else int(text)
    return f"There is room for {160 // width} channels."


def clicked(count):
    """The row or the button under a click."""
    with contextlib.suppress(curses.error):
        _, x, y, _, _ = curses.getmouse()
        if 3 <= y < 3 + count:
            return y - 3, 0
        for index, (text, left) in enumerate(BUTTONS.items()):
            if y == 14 and left <= x < left + len(text):
                return None, index
    return None, None


def show(window, title, menu):
    names, selected, button, status = list(menu), 0, 0, ""
    while True:
        box(window, title)
        put_list(window, 3, 6, [label(name, menu[name]) for name in names], selected)
        for index, (text, left) in enumerate(BUTTONS.items()):
            put(window, 14, left, text, curses.A_REVERSE if index == button else 0)
        put(window, 16, 4, status)
        key, pressed = read_key(window), None
        selected = moved(selected, key, len(names))
        if key in ("\t", curses.KEY_RIGHT, curses.KEY_LEFT):
            button = (button + (-1 if key == curses.KEY_LEFT else 1)) % len(BUTTONS)
        elif key in ENTER:
            pressed = button
        elif key == curses.KEY_MOUSE:
            row, pressed = clicked(len(names))
            selected = selected if row is None else row
        name = names[selected]
        if key == ESCAPE or pressed == 1:
            return
        if pressed == 2:
            status = "Changes take effect at once."
        elif pressed == 0 and isinstance(menu[name], dict):
            show(window, name, menu[name])
        elif pressed == 0 and isinstance(menu[name], bool):
            menu[name] = not menu[name]
        elif pressed == 0:
            status = edit(window, name, menu[name])


def main(window):
    curses.mousemask(curses.BUTTON1_PRESSED)
    curses.mouseinterval(0)
    show(window, "Router configuration", TREE)


run(main)
