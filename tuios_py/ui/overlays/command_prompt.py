"""The prompt for any command, with completion, help and history."""

import asyncio
from collections.abc import Sequence

from rich.segment import Segment
from textual.geometry import Offset, Region

from tuios_py.commands.actions import lines_for
from tuios_py.commands.completion import Candidate, Source, Spot, locate
from tuios_py.commands.line import parse
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend, Script, handle
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import shorten
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH
from tuios_py.ui.overlays import command_history
from tuios_py.ui.overlays.command_names import fetch
from tuios_py.ui.overlays.editor import LineEditor
from tuios_py.ui.overlays.listing import Item
from tuios_py.ui.overlays.overlay import Lines
from tuios_py.ui.overlays.picker import Picker
from tuios_py.wording import printable

_LONGEST = 4096
_MOST_ROWS = 8
_HISTORY_STEPS = {"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1}
_COMPLETION_STEPS = {"tab": 1, "shift+tab": -1}


def open_prompt(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.notices.dismiss_all()  # they would cover the line
    frontend.open(CommandPrompt(frontend, verb.text))


class CommandPrompt(Picker[Candidate]):
    """Enter runs the text as it is typed. The list only feeds Tab."""

    WIDTH = 96
    NOTHING = ""

    def __init__(self, frontend: Frontend, text: str) -> None:
        super().__init__(frontend, "Run a command", placeholder="A command or an action")
        self.footer = self.hints("Enter run", "Tab complete", "Up history", "Esc close")
        self.editor = LineEditor(limit=_LONGEST)
        self.editor.insert(text)
        self._fetched: dict[Source, list[Candidate]] = {}
        self._fetching: asyncio.Task[None] | None = None
        # The text before the cursor when the candidates were listed, and what it ends in.
        self._head, self._spot = "", Spot("", "")
        self._is_cycling = False
        self.edited()

    def edited(self) -> None:
        self._mistake = ""
        # While Up and Down are in use: the lines that they go through, and which is shown.
        self._recalled: list[str] = []
        self._recalled_at = 0
        self._list_candidates()

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        if "enter" in chords:
            return self._run()
        for chord in chords:
            if chord in _COMPLETION_STEPS:
                return self._complete(_COMPLETION_STEPS[chord])
            if chord in _HISTORY_STEPS:
                self._recall(_HISTORY_STEPS[chord])
                return None
        outcome = super().press(key, chords)
        self._follow_cursor()
        return outcome

    async def _run(self) -> None:
        text = self.editor.text
        try:
            if text.strip():
                for line in lines_for(text):
                    parse(line).check()
                command_history.remember(text, self.state.config)
                if waiting := handle(Script((text,)), self.frontend):
                    await waiting
        except TuiosError as error:
            self._mistake = str(error)
            self.frontend.desktop.redraw()
        else:
            self.close()

    def _recall(self, step: int) -> None:
        """Through the earlier lines that start with what was typed."""
        if not self._recalled:
            typed = self.editor.text
            earlier = [
                it for it in command_history.recall() if it.startswith(typed) and it != typed
            ]
            self._recalled, self._recalled_at = [*earlier, typed], len(earlier)
        self._recalled_at = max(0, min(self._recalled_at + step, len(self._recalled) - 1))
        self.editor = LineEditor(limit=_LONGEST)
        self.editor.insert(self._recalled[self._recalled_at])
        self._mistake = ""
        self._list_candidates()

    # Completion

    def accept(self) -> None:
        """Take the chosen candidate, and go on to the next word."""
        if chosen := self.listing.chosen:
            # A folder may go on, and a placeholder may be inside quotes.
            ending = "" if chosen.value.word.endswith(("/", "}")) else " "
            self.editor.replace_head(self._spot.completed(chosen.value) + ending)
            self.edited()

    async def _complete(self, step: int) -> None:
        """Each further Tab puts the next candidate in the place of the last."""
        self._follow_cursor()
        while self._fetching:
            await self._fetching
        if len(self.listing.items) == 1:
            self.accept()
        elif self.listing.items:
            if self._is_cycling or step < 0:
                self.listing.step(step, wrap=True)
            self.editor.replace_head(
                self._spot.completed(self.listing.items[self.listing.index].value)
            )
            self._head, self._is_cycling = self.editor.head, True
            self._mistake, self._recalled = "", []
        self.frontend.desktop.redraw()

    def _follow_cursor(self) -> None:
        if self.editor.head != self._head:
            self._list_candidates()

    def _list_candidates(self) -> None:
        self._head, self._is_cycling = self.editor.head, False
        self._spot = spot = locate(self._head)
        if spot.source and spot.source not in self._fetched and not self._fetching:
            self._fetching = self.while_open(self._fetch(spot.source))
        found = spot.candidates(self._fetched.get(spot.source, []) if spot.source else [])
        self.listing.fill(Item(it, printable(it.word), printable(it.detail)) for it in found)

    async def _fetch(self, source: Source) -> None:
        try:
            self._fetched[source] = await fetch(self.frontend.link, source)
        except TuiosError:
            self._fetched[source] = []  # running the line will say why
        self._fetching = None
        if self._spot.source:
            self._list_candidates()
            self.frontend.desktop.redraw()

    # Drawing

    def position(self, width: int, height: int) -> Offset:
        """Its top stays put while the list grows and shrinks."""
        return Offset((self.state.cols - width) // 2, max(0, (self.state.rows - 16) // 3))

    def wanted_size(self) -> tuple[int, int]:
        width = super().wanted_size()[0]
        rows = min(len(self.listing.items), _MOST_ROWS)
        height = 1 + len(self._help(width)) + (rows + 1 if rows else 0)
        return width, min(height, self.state.rows - EXTRA_HEIGHT - self.position(0, 0).y)

    def field_width(self, width: int) -> int:
        return width

    def body(self, width: int, height: int) -> Lines:
        area = self._areas(width, height)[0]
        lines = [self.field(width), *self._help(width)]
        return [*lines, self.rule(width), *self._list(width, area.height)] if area else lines

    def _areas(self, width: int, height: int) -> tuple[Region, Region, Region]:
        top = 2 + len(self._help(width))
        return Region(0, top, max(0, width), max(0, height - top)), Region(), Region()

    def _help(self, width: int) -> list[list[Segment]]:
        """The mistake; or else the command's usage, and what the word being typed is for."""
        look, spot = self.state.look, self._spot
        if problem := self._mistake or spot.problem:
            return self.paragraph(printable(problem), width, look.colors.error)
        if spot.verb is None:
            return []
        usage = shorten(syntax_of(spot.verb).usage, width, look.glyphs.ellipsis)
        notes = [spot.verb.summary()]
        if spot.parameter:
            notes.append(f"{spot.parameter.name}: {spot.parameter.description}")
        if self.state.rows < 16 or self.state.cols - EXTRA_WIDTH < 50:
            notes = [shorten(notes[-1], width, look.glyphs.ellipsis)]
        return [
            [Segment(usage, look.on_surface(look.colors.accent))],
            *(row for note in notes for row in self.paragraph(note, width, look.colors.muted)),
        ]
