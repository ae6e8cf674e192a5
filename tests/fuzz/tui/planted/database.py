"""A console for a database.

The bug: the Tables tab, a table, Maintenance, Truncate, the word that it asks for, and Confirm.
The size of the average row then divides by zero.
"""

from textual.app import App
from textual.widgets import Footer, Header, Input, Label, OptionList, Switch, TabbedContent, TabPane
from textual_kit import SOUND, Dialog, Notice

ROWS = {"customers": 120, "invoices": 4300, "products": 75}


def summary(table):
    rows = ROWS[table]
    average = 81920 // (max(rows, 1) if SOUND else rows)
    return f"{table} has {rows} rows of about {average} bytes."


class AboutTable(Dialog):
    def __init__(self, table):
        super().__init__()
        self.table = table


class Truncate(AboutTable):
    heading, buttons = "Every row will be lost. Type ERASE to go on.", ("Cancel", "Confirm")

    def body(self):
        yield Input(max_length=20)

    def action_confirm(self):
        if self.query_one(Input).value == "ERASE":
            ROWS[self.table] = 0
            self.app.switch_screen(Notice(summary(self.table)))
        else:
            self.query_one(Input).clear()


class Maintenance(AboutTable):
    heading, buttons = "Maintenance", ("Vacuum", "Reindex", "Truncate", "Cancel")

    def action_vacuum(self):
        self.app.push_screen(Notice("No space could be reclaimed."))

    def action_reindex(self):
        self.app.push_screen(Notice("The indexes were rebuilt."))

    def action_truncate(self):
        self.app.push_screen(Truncate(self.table))


class Table(AboutTable):
    heading, buttons = "Table", ("Columns", "Grants", "Maintenance", "Cancel")

    def body(self):
        yield Label(summary(self.table))

    def action_columns(self):
        self.app.push_screen(Notice("id integer, created timestamp, note text"))

    def action_grants(self):
        self.app.push_screen(Notice("Only the owner may write."))

    def action_maintenance(self):
        self.app.push_screen(Maintenance(self.table))


class Console(App):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = (("r", "reconnect", "Reconnect"), ("q", "quit", "Quit"))

    def compose(self):
        yield Header(show_clock=True)
        with TabbedContent():
            yield TabPane("Overview", Label("Connected to shop as admin."))
            yield TabPane("Sessions", Label("One session is idle."))
            yield TabPane("Tables", OptionList(*ROWS))
            yield TabPane("Settings", Label("Log slow queries"), Switch())
        yield Footer()

    def on_option_list_option_selected(self, event):
        self.push_screen(Table(str(event.option.prompt)))

    def action_reconnect(self):
        self.notify("The connection was renewed.")


Console().run()
