"""Running a program from the session's PATH in a new window."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from rich.segment import Segment

from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.finding import ListPrograms
from tuios_py.commands.verbs.windows import NewWindow
from tuios_py.config.keymap import Table
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.overlays.editor import LineEditor
from tuios_py.ui.overlays.listing import Item, Pens, ranked
from tuios_py.ui.overlays.overlay import Lines
from tuios_py.ui.overlays.picker import Picker

_MOST_RECENT = 5
_recent: list[str] = []


async def launcher(frontend: Frontend, verb: OpenOverlay) -> None:
    listing = await frontend.link.call(ListPrograms())
    frontend.open(Launcher(frontend, listing.folders))


class Launcher(Picker[str]):
    """The first word finds the program. The rest are its arguments, as in a shell."""

    NOTHING = "No program on PATH matches."
    NOTE_LINES = 1

    def __init__(self, frontend: Frontend, folders: dict[str, list[str]]) -> None:
        homes = {name: folder for folder, names in folders.items() for name in names}
        recent = [name for name in _recent if name in homes]
        items = [Item(name, name, aside=homes.pop(name), group="Recent") for name in recent]
        names = sorted(homes, key=lambda name: (not name[0].isalpha(), name.casefold()))
        items += [Item(name, name, aside=homes[name], group="Programs") for name in names]
        super().__init__(frontend, "Launch", items, "A program, then any arguments")
        self.footer = self.hints("Enter run", "Ctrl+O run and stay", "Tab complete", "Esc close")
        self._word = self._complaint = ""

    def edited(self) -> None:
        """Typing the arguments leaves the choice alone."""
        self._complaint = ""
        if (word := self._words()[0]) != self._word:
            self._word = word
            super().edited()

    def find(self, query: str) -> list[Item[str]]:
        word = self._word
        if "/" in word:
            return [Item(word, word)]
        found = ranked(self.items, word)
        # The very name comes before one that differs from it in case.
        exact = [replace(item, group="") for item in found if item.value == word]
        return exact + [item for item in found if item.value != word]

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        chosen = self.listing.chosen
        if chosen and "tab" in chords and " " not in chosen.value:
            self.editor = LineEditor(f"{chosen.value} {self._words()[1]}")
            self.edited()
        elif chosen and {"enter", "ctrl+o"}.intersection(chords):
            return self.choose(chosen, stay="ctrl+o" in chords)
        else:
            return super().press(key, chords)
        return None

    def row(self, item: Item[str], width: int, pens: Pens) -> list[Segment]:
        half, muted = width // 2, self.state.look.colors.muted
        return [
            *pens.row(replace(item, aside=""), half),
            *pens.cell(item.aside, width - half, muted),
        ]

    def note(self, item: Item[str], width: int) -> Lines:
        look = self.state.look
        if self._complaint:
            return [[Segment(self._complaint, look.on_surface(look.colors.error))]]
        prompt = Segment("$ ", look.on_surface(look.colors.muted))
        return [[prompt, Segment(self._command_line(item), look.on_surface())]]

    async def choose(self, item: Item[str], stay: bool = False) -> None:
        """It closes only once the program has started, so that a slip can be mended."""
        line, argv = self._command_line(item), [item.value]
        if self._words()[1] or item.value.startswith("~"):
            argv = ["/bin/sh", "-c", line]
        try:
            shlex.split(line)
            await self.frontend.link.call(NewWindow(command=argv, stay=stay, hold=not stay))
        except ValueError:
            self._complaint = "A quote is still open. Close it, or put \\ before it."
        except TuiosError as error:
            self._complaint = str(error)
        else:
            _recent[:] = list(dict.fromkeys([item.value, *_recent]))[:_MOST_RECENT]
            self.close()
            self.frontend.set_mode(Table.TERMINAL)
        self.frontend.desktop.redraw()

    def _words(self) -> tuple[str, str]:
        word, _, arguments = self.editor.text.strip().partition(" ")
        return word, arguments.strip()

    def _command_line(self, item: Item[str]) -> str:
        program = item.value if "/" in item.value else shlex.quote(item.value)
        return f"{program} {self._words()[1]}".rstrip()
