"""The tape manager, the layout picker, and the prompts that add to them."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Literal

from rich.segment import Segment
from textual.strip import Strip

from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.verbs.automation import (
    DeleteSaved,
    ListSaved,
    LoadLayout,
    PlayTape,
    RecordTape,
    SavedFile,
    SaveLayout,
)
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import line, shorten
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.ui.overlays.listing import Item
from tuios_py.ui.overlays.picker import Picker
from tuios_py.ui.overlays.prompt import Prompt


class _LibraryPicker(Picker[SavedFile]):
    WIDTH = 96
    PREVIEW = "right"
    KIND: Literal["tape", "layout"]
    # The action that makes a new one, and its name in the footer.
    NEW: tuple[str, str]

    def __init__(self, frontend: Frontend) -> None:
        super().__init__(frontend, f"{self.KIND.title()}s")
        self.footer = self.hints(
            f"Enter {self.VERB}", f"Ctrl+R {self.NEW[1]}", "Ctrl+D delete", "Esc close"
        )
        self.item_keys["ctrl+d"] = self._ask_to_delete

    async def load(self) -> None:
        files = (await self.frontend.link.call(ListSaved(kind=self.KIND))).files
        self.NOTHING = Picker.NOTHING if files else f"No {self.KIND}s are saved yet."
        self.refill(
            [
                Item(file, file.name, aside=time.strftime("%b %d", time.localtime(file.modified)))
                for file in files
            ]
        )

    def preview(self, item: Item[SavedFile], width: int, height: int) -> Sequence[Strip]:
        look = self.state.look
        plain, muted = look.on_surface(), look.on_surface(look.colors.muted)
        rows = [(item.value.summary, muted), *((text, plain) for text in item.value.preview)]
        return [
            line([Segment(shorten(text, width, look.glyphs.ellipsis), style)], width, plain)
            for text, style in rows[:height]
        ]

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        if "ctrl+r" not in chords:
            return super().press(key, chords)
        self.close()
        self.frontend.run(ACTIONS[self.NEW[0]])
        return None

    def _ask_to_delete(self, item: Item[SavedFile]) -> None:
        name, frontend = item.value.name, self.frontend
        heading, question = f"Delete this {self.KIND}?", f"{name} cannot be brought back."
        delete = partial(frontend.attempt, partial(self._delete, name))
        frontend.open(Confirm(frontend, heading, question, delete))

    async def _delete(self, name: str) -> None:
        await self.frontend.link.call(DeleteSaved(kind=self.KIND, name=name))
        await self.load()


class TapeManager(_LibraryPicker):
    KIND, VERB, NEW = "tape", "play", ("record_tape", "record")

    async def choose(self, item: Item[SavedFile]) -> None:
        await self.frontend.link.call(PlayTape(name=item.value.name, mode="background"))


class LayoutPicker(_LibraryPicker):
    KIND, VERB, NEW = "layout", "load", ("save_layout", "save")

    async def choose(self, item: Item[SavedFile]) -> None:
        await _call_and_warn(self.frontend, LoadLayout(name=item.value.name))


async def open_library(frontend: Frontend, verb: OpenOverlay) -> None:
    picker = LayoutPicker(frontend) if verb.overlay == "layouts" else TapeManager(frontend)
    await picker.load()
    frontend.open(picker)


def record_tape(frontend: Frontend, verb: OpenOverlay) -> None:
    default = time.strftime("recording-%Y%m%d-%H%M%S")

    async def start(name: str) -> None:
        await frontend.link.call(RecordTape(name=name.strip() or default))

    frontend.open(Prompt(frontend, "Record a tape", start, placeholder=default))


def save_layout(frontend: Frontend, verb: OpenOverlay) -> None:
    async def save(name: str) -> None:
        await _call_and_warn(frontend, SaveLayout(name=name))

    async def save_or_ask(name: str) -> None:
        saved = await frontend.link.call(ListSaved(kind="layout", name=name))
        if name and saved.files:
            replace = partial(frontend.attempt, partial(save, name))
            question = f"There is a layout {saved.files[0].name} already."
            frontend.open(Confirm(frontend, "Replace it?", question, replace))
        else:
            await save(name)

    note = "The windows of this workspace, with their folders and running commands."
    frontend.open(Prompt(frontend, "Save layout", save_or_ask, placeholder="Name", note=note))


async def _call_and_warn(frontend: Frontend, verb: LoadLayout | SaveLayout) -> None:
    for warning in (await frontend.link.call(verb)).warnings:
        frontend.notices.say(warning, "warning")
