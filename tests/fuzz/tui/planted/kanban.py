"""A task board.

The bug: a board, a card, Move, and Archive, which is offered but is no column.
"""

from textual.app import App
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Header, Input, OptionList
from textual_kit import SOUND, Dialog, Notice

COLUMNS = ["Backlog", "Doing", "Review", "Done"]
BOARDS = {
    "Website": [["Fix the footer", 0], ["Compress images", 1], ["Write release notes", 2]],
    "Garden": [["Prune the roses", 0], ["Order seeds", 3]],
    "Someday": [],
}


class Move(Dialog):
    heading = "Move the card to"

    def body(self):
        yield OptionList(*COLUMNS, "Archive")

    def on_option_list_option_selected(self, event):
        event.stop()
        if self.is_active:
            self.dismiss(str(event.option.prompt))


class Rename(Dialog):
    heading, buttons = "A new title", ("Save", "Cancel")

    def body(self):
        yield Input(placeholder="Title", max_length=30)

    def action_save(self):
        if self.is_active:
            self.dismiss(self.query_one(Input).value)

    def on_input_submitted(self):
        self.action_save()


class Card(Dialog):
    buttons = ("Rename", "Comments", "Move", "Cancel")

    def __init__(self, card):
        super().__init__()
        self.card, self.heading = card, f"Card: {card[0]}"

    def action_rename(self):
        def rename(title):
            self.card[0] = title or self.card[0]

        self.app.push_screen(Rename(), rename)

    def action_comments(self):
        self.app.push_screen(Notice("Nobody has commented yet."))

    def action_move(self):
        def move(column):
            if SOUND and column == "Archive":
                column = "Done"
            if column:
                self.card[1] = COLUMNS.index(column)

        self.app.push_screen(Move(), move)


class Board(Screen):
    BINDINGS = (
        ("e", "edit", "Edit card"),
        ("s", "sort", "Sort"),
        ("t", "totals", "Totals"),
        ("escape", "app.pop_screen", "Boards"),
    )

    def __init__(self, cards):
        super().__init__()
        self.cards = cards

    def compose(self):
        yield Header(show_clock=True)
        yield DataTable(cursor_type="row")
        yield Footer()

    def on_screen_resume(self):
        table = self.query_one(DataTable).clear(columns=True)
        table.add_columns("Task", "Column")
        table.add_rows((title.replace("[", "("), COLUMNS[column]) for title, column in self.cards)

    def action_edit(self):
        if self.cards:
            self.app.push_screen(Card(self.cards[self.query_one(DataTable).cursor_row]))

    def action_sort(self):
        self.cards.sort()
        self.on_screen_resume()

    def action_totals(self):
        self.app.push_screen(Notice(f"This board holds {len(self.cards)} cards."))


class Boards(Screen):
    BINDINGS = (("a", "about", "About"), ("q", "app.quit", "Quit"))

    def compose(self):
        yield Header(show_clock=True)
        yield OptionList(*BOARDS)
        yield Footer()

    def on_option_list_option_selected(self, event):
        self.app.push_screen(Board(BOARDS[str(event.option.prompt)]))

    def action_about(self):
        self.app.push_screen(Notice("Kanban keeps your tasks in columns."))


class Kanban(App):
    # The palette can save a screenshot, and these programs must touch no file.
    ENABLE_COMMAND_PALETTE = False

    def get_default_screen(self):
        return Boards()


Kanban().run()
