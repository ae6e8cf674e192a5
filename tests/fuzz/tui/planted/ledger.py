"""Household accounts, with a menu bar and dialogs.

The bug: the Reports menu, Spending, the period that has no entries, and Largest.
"""

import sys

from prompt_toolkit import Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import Float, HSplit, Layout
from prompt_toolkit.widgets import (
    Button,
    Dialog,
    Label,
    MenuContainer,
    MenuItem,
    RadioList,
    TextArea,
)

SOUND = "--sound" in sys.argv
ENTRIES = [("Groceries", 54, "week"), ("Rent", 900, "month"), ("Bicycle repair", 35, "month")]
PERIODS = {"month": "This month", "week": "This week", "year": "Last year"}
dialogs = []


def close():
    if dialogs:
        root.floats.remove(dialogs.pop())
    app.layout.focus(dialogs[-1].content if dialogs else register)


def show(title, body, **buttons):
    choices = [Button(text, handler) for text, handler in {**buttons, "Close": close}.items()]
    dialogs.append(Float(Dialog(body, title, choices)))
    root.floats.append(dialogs[-1])
    app.layout.focus(dialogs[-1].content)


def notice(title, text):
    return lambda: show(title, Label(text))


def add_entry():
    payee = TextArea(multiline=False, width=30)

    def add():
        ENTRIES.append((payee.text[:20] or "Unnamed", 10, "week"))
        register.text = listing()
        close()

    show("New entry", HSplit([Label("Payee"), payee]), Add=add)


def spending():
    periods = RadioList(list(PERIODS.items()))

    def report():
        amounts = [amount for _, amount, when in ENTRIES if when == periods.current_value]

        def largest():
            top = max(amounts, default=0) if SOUND else max(amounts)
            show("Largest expense", Label(f"It came to {top}."))

        count = notice("Count", f"There were {len(amounts)} payments.")
        show("Result", Label(f"You spent {sum(amounts)} in all."), Count=count, Largest=largest)

    show("Choose a period", periods, Run=report)


def listing():
    return "\n".join(f"{payee:24}{amount:6}" for payee, amount, _ in ENTRIES)


keys = KeyBindings()
keys.add("c-q")(lambda event: event.app.exit())
keys.add("f10")(lambda event: dialogs or event.app.layout.focus(root.window))
register = TextArea(listing(), read_only=True)
MENUS = {
    "File": {"Backup": notice("Backup", "A copy was made."), "Exit": lambda: app.exit()},
    "Entries": {"Add": add_entry, "Reconcile": notice("Reconcile", "The books balance.")},
    "Reports": {"Balance": notice("Balance", "You have 1200 left."), "Spending": spending},
    "Help": {"About": notice("About", "A small ledger.")},
}
root = MenuContainer(
    HSplit([register, Label("F10 Menu   Ctrl-Q Quit", style="reverse")]),
    [
        MenuItem(title, children=[MenuItem(text, handler) for text, handler in items.items()])
        for title, items in MENUS.items()
    ],
)
app = Application(Layout(root, register), key_bindings=keys, mouse_support=True, full_screen=True)
app.run()
