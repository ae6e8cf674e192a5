"""A package manager with function keys and Ctrl chords, for the keyboard only.

The bug: the menu, Sources, a source that packages came from, Remove, and its name typed to
confirm. The list of packages then looks up a source that is gone.
"""

import curses

from curses_kit import ENTER, ESCAPE, SOUND, moved, prompt, put, put_list, read_key, run

SOURCES = {"stable": True, "backports": True, "testing": False}
PACKAGES = {"archiver": "stable", "compiler": "backports", "pager": "stable", "zoneinfo": "stable"}
marked = set()


def frame(window, title, *hints):
    window.erase()
    put(window, 0, 0, f"  pkgman 2.4    {title}".ljust(200), curses.A_REVERSE)
    for index, hint in enumerate(hints):
        key, _, label = hint.partition(" ")
        put(window, -2, 16 * index, key, curses.A_REVERSE)
        put(window, -2, 16 * index + len(key) + 1, label)


def page(window, title, *lines):
    frame(window, title, "^X Close")
    put_list(window, 2, 2, lines, None)
    while read_key(window) not in ("\x18", ESCAPE):
        pass


def show_source(window, name):
    status = ""
    while True:
        frame(window, f"Source {name}", "^X Close", "^E Enable", "^R Refresh", "^K Remove")
        users = sum(source == name for source in PACKAGES.values())
        state = "enabled" if SOURCES[name] else "disabled"
        put_list(window, 2, 2, [f"State: {state}", f"Installed from here: {users}", status], None)
        key = read_key(window)
        if key in ("\x18", ESCAPE):
            return
        if key == "\x05":
            SOURCES[name] = not SOURCES[name]
        elif key == "\x12":
            status = "The index is up to date."
        elif key == "\x0b" and name == "stable":
            status = "The base system needs this source."
        elif key == "\x0b":
            put(window, 7, 2, "This cannot be undone.")
            if prompt(window, "Name of the source, to confirm: ", y=8, x=2) == name:
                del SOURCES[name]
                return
            status = "That name does not match."


def show_sources(window):
    selected = 0
    while True:
        names = list(SOURCES)
        frame(window, "Sources", "^X Close", "^N New")
        put_list(window, 2, 2, names, selected := min(selected, len(names) - 1))
        key = read_key(window)
        selected = moved(selected, key, len(names))
        if key in ("\x18", ESCAPE):
            return
        if key in ENTER:
            show_source(window, names[selected])
        elif key == "\x0e" and len(names) < 6 and (name := prompt(window, "New source: ")):
            SOURCES.setdefault(name, False)


def show_menu(window):
    items, selected = ["Upgrade all", "Clean cache", "History", "Sources", "About"], 0
    while True:
        put_list(window, 1, 1, [f"│ {item:14}│" for item in items], selected)
        key = read_key(window)
        selected = moved(selected, key, len(items))
        if key == ESCAPE:
            return None
        if key in ENTER:
            break
    if items[selected] == "Sources":
        return show_sources(window)
    texts = ["Nothing to upgrade.", "Freed 12 MB.", "Installed pager.", "", "A package manager."]
    return page(window, items[selected], texts[selected])


def describe(name):
    source = PACKAGES[name]
    enabled = SOURCES.get(source) if SOUND else SOURCES[source]
    return f"[{'x' if name in marked else ' '}] {name:14}{source if enabled else 'held':12}"


def main(window):
    names, selected = list(PACKAGES), 0
    while True:
        frame(window, "Packages", "F1 Help", "F2 Menu", "F3 Details", "F4 Mark", "F10 Quit")
        put_list(window, 2, 22, [describe(name) for name in names], selected)
        key = read_key(window)
        selected = moved(selected, key, len(names))
        if key == curses.KEY_F10:
            return
        if key == curses.KEY_F1:
            page(window, "Help", "Move with the arrows.", "Marked packages are upgraded first.")
        elif key == curses.KEY_F2:
            show_menu(window)
        elif key == curses.KEY_F3:
            page(window, names[selected], "Version 1.0", "Depends on nothing")
        elif key == curses.KEY_F4:
            marked.symmetric_difference_update({names[selected]})


run(main)
