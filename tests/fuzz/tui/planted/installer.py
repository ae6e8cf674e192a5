"""An installer made of prompt_toolkit's ready-made dialogs. It installs nothing.

The bug: Install, the licence, Custom, a swap size, and a word that is offered in place of a number.
"""

import sys

from prompt_toolkit.shortcuts import (
    button_dialog,
    checkboxlist_dialog,
    input_dialog,
    message_dialog,
    radiolist_dialog,
    yes_no_dialog,
)

SOUND = "--sound" in sys.argv


def choices(*names):
    return [(name, name) for name in names]


def partition():
    """The gigabytes that are left for files, or None to go back."""
    while True:
        size = input_dialog("Swap", "Gigabytes of swap, or 'none' to do without:").run()
        if size is None:
            return None
        if size == "none":
            return 64 if SOUND else 64 - size
        if size.isascii() and size.isdigit() and len(size) < 3:
            return max(64 - int(size), 0)
        message_dialog("Swap", "That is not a size.").run()


def install():
    if not yes_no_dialog("Licence", "Do you accept the terms?").run():
        return
    layouts = choices("Whole disk", "Beside another system", "Custom")
    layout = radiolist_dialog("Disk", "How should the disk be divided?", values=layouts).run()
    room = partition() if layout == "Custom" else 60
    if layout is None or room is None:
        return
    extras = choices("Office", "Games", "Printing")
    if checkboxlist_dialog("Software", "Pick any extras.", values=extras).run() is not None:
        message_dialog("Finished", f"{room} GB are free for your files.").run()


while True:
    buttons = choices("Language", "Check disk", "Install", "Quit")
    match button_dialog("Welcome", "What would you like to do?", buttons).run():
        case "Language":
            languages = choices("English", "Deutsch", "Suomi")
            radiolist_dialog("Language", "For menus and messages:", values=languages).run()
        case "Check disk":
            message_dialog("Check disk", "No errors were found.").run()
        case "Install":
            install()
        case _:
            break
