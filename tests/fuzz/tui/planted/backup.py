"""A wizard that sets up a backup.

The bug: New job, a name, Encrypt ticked, a schedule, and Create, which wants the key that no step
has asked for.
"""

from textual.app import App
from textual.containers import Horizontal
from textual.widgets import Button, Checkbox, Footer, Header, Input, Label, RadioSet
from textual_kit import SOUND, Dialog, Notice


class Step(Dialog):
    buttons = ("Back", "Next")
    action_back = Dialog.action_cancel

    def __init__(self, job):
        super().__init__()
        self.job = job


class Name(Step):
    heading = "Step 1 of 4: what is this job called?"

    def body(self):
        yield Input(max_length=20)
        yield Label("", id="error")

    def action_next(self):
        if name := self.query_one(Input).value.strip():
            self.app.push_screen(Contents({"name": name}))
        else:
            self.query_one("#error").update("A name is required.")


class Contents(Step):
    heading = "Step 2 of 4: how should files be stored?"

    def body(self):
        yield Checkbox("Compress", True, name="compress")
        yield Checkbox("Follow links", name="links")
        yield Checkbox("Encrypt", name="encrypt")

    def action_next(self):
        ticks = {box.name: box.value for box in self.query(Checkbox)}
        self.app.push_screen(Schedule(self.job | ticks))


class Schedule(Step):
    heading = "Step 3 of 4: when should it run?"

    def body(self):
        yield RadioSet("Hourly", "Nightly", "Weekly")

    def action_next(self):
        chosen = self.query_one(RadioSet).pressed_button
        self.app.push_screen(Review(self.job | {"when": str(chosen.label) if chosen else "Never"}))


class Review(Step):
    heading, buttons = "Step 4 of 4: is this right?", ("Back", "Create")

    def body(self):
        for field, value in self.job.items():
            yield Label(f"{field}: {value}", markup=False)

    def action_create(self):
        if self.job["encrypt"]:
            self.job["cipher"] = self.job.get("key", "generated") if SOUND else self.job["key"]
        self.app.jobs.append(self.job)
        while len(self.app.screen_stack) > 1:
            self.app.pop_screen()


class Backup(App):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = (("q", "quit", "Quit"),)

    def compose(self):
        self.jobs = []
        yield Header()
        yield Label("Keep copies of your files on another disk.")
        yield Horizontal(*(Button(text, name=text) for text in ("Status", "Restore", "New job")))
        yield Footer()

    def on_button_pressed(self, event):
        notices = {
            "Status": f"{len(self.jobs)} jobs are waiting.",
            "Restore": "There is nothing to restore from.",
        }
        text = notices.get(event.button.name)
        self.push_screen(Notice(text) if text else Name({}))


Backup().run()
