"""A mail reader, for the keyboard only.

The bug: folders, messages, a message, its parts, a name that is taken, and then Append on a
part that is not text.
"""

import curses
import time

from curses_kit import ENTER, SOUND, moved, prompt, put, put_list, read_key, run

FOLDERS = {
    "Inbox": [
        ("billing", "Your invoice for March", "The amount is due within thirty days.", {}),
        ("builds", "Nightly run passed", "All targets were built without warnings.", {}),
        (
            "facilities",
            "New floor plan",
            "Desks move on Friday. The drawing is attached.",
            {"notes.txt": "Pack your things.", "plan.png": b"\x89PNG"},
        ),
        ("library", "A book is overdue", "Please return it or renew the loan.", {}),
    ],
    "Sent": [("me", "Holiday request", "I would like the first week of June off.", {})],
    "Drafts": [],
    "Trash": [("offers", "Half price today", "Everything must go before midnight.", {})],
}
files = {"notes.txt": "", "plan.png": ""}


def frame(window, hints, title, status=""):
    window.erase()
    put(window, 0, 0, hints.ljust(200), curses.A_REVERSE)
    put(window, -2, 0, f"-- {title} -- {time.strftime('%a %H:%M:%S')} ".ljust(200, "-"))
    put(window, -1, 0, status)


def save(window, name, content):
    target = prompt(window, "Save to file: ", name)
    if not target:
        return "Cancelled."
    if target in files:
        put(window, -1, 0, "File exists: (o)verwrite, (a)ppend or (c)ancel?".ljust(70))
        while (key := read_key(window)) not in ("o", "a", "c", "\x1b"):
            pass
        if key == "a":
            files[target] += str(content) if SOUND else content
            return "Appended."
        if key != "o":
            return "Cancelled."
    files[target] = str(content)
    return "Saved."


def show_parts(window, body, attached):
    parts, selected, status = [("body", body), *attached.items()], 0, ""
    while True:
        frame(window, "q:Back  s:Save  i:Info", "Attachments", status)
        put_list(window, 2, 2, [f"{name:20}{len(data):5} B" for name, data in parts], selected)
        key = read_key(window)
        selected = moved(selected, key, len(parts))
        if key == "q":
            return
        if key == "s":
            status = save(window, *parts[selected])
        elif key == "i":
            status = "Plain text" if isinstance(parts[selected][1], str) else "Binary data"


def show_message(window, sender, subject, body, attached):
    status, headers = "", False
    while True:
        frame(window, "q:Back  r:Reply  f:Forward  h:Headers  v:Attachments", "Message", status)
        lines = [f"From: {sender}", f"Subject: {subject}"]
        lines += ["Precedence: bulk", "Encoding: quoted-printable"] if headers else []
        put_list(window, 2, 0, [*lines, "", body], None)
        key = read_key(window)
        if key == "q":
            return
        if key == "h":
            headers = not headers
        elif key in ("r", "f"):
            status = "Queued for sending." if prompt(window, "To: ") else "No recipient."
        elif key == "v":
            show_parts(window, body, attached)


def show_folder(window, name):
    messages, selected, status = FOLDERS[name], 0, ""
    while True:
        frame(window, "q:Back  Enter:Read  o:Order  /:Search", name, status)
        put_list(window, 2, 2, [f"{each[0]:14}{each[1]}" for each in messages], selected)
        key = read_key(window)
        selected = moved(selected, key, len(messages))
        if key == "q":
            return
        if key in ENTER and messages:
            show_message(window, *messages[selected])
        elif key == "o":
            messages.reverse()
        elif key == "/" and (wanted := prompt(window, "Search for: ")):
            hits = [index for index, each in enumerate(messages) if wanted in each[1]]
            selected, status = (hits[0], "") if hits else (selected, "Not found.")


def main(window):
    window.timeout(1000)
    names, selected, status = list(FOLDERS), 0, ""
    while True:
        frame(window, "q:Quit  Enter:Open  g:Get mail", "Folders", status)
        put_list(window, 2, 2, [f"{name:12}{len(FOLDERS[name])}" for name in names], selected)
        key = read_key(window)
        selected = moved(selected, key, len(names))
        if key == "q":
            return
        if key in ENTER:
            show_folder(window, names[selected])
        elif key == "g":
            status = "No new mail."


run(main)
