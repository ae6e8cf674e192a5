"""A small Textual app for the harness to drive."""

from textual.app import App
from textual.containers import Horizontal
from textual.widgets import Button, Footer, Header, Input, Label, OptionList


class Form(App):
    TITLE = "Order"
    BINDINGS = (("ctrl+q", "quit", "Quit"),)
    CSS = "Horizontal { height: 3 } OptionList { height: 6 }"
    saves = 0

    def compose(self):
        yield Header()
        yield Input(placeholder="Your name")
        yield OptionList("apples", "pears", "plums")
        yield Horizontal(Button("Save", variant="primary"), Button("Break", id="break"))
        yield Label("Nothing yet", id="status")
        yield Footer()

    def on_button_pressed(self, event):
        if event.button.id == "break":
            raise LookupError("the order is lost")
        self.saves += 1
        self.query_one("#status").update(f"Stored {self.saves} for {self.query_one(Input).value}")

    def on_option_list_option_selected(self, event):
        self.query_one("#status").update(f"Chose {event.option.prompt}")


if __name__ == "__main__":
    Form().run()
