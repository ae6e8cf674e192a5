"""Every option of config.toml. A change is saved and applied at once."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.segment import Segment

from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.config.options import OPTIONS
from tuios_py.config.schema import Option, Value, to_toml
from tuios_py.config.settings import THEME
from tuios_py.config.themes import list_themes
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.core.saving import change_option
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.overlays.listing import Item, Pens, ranked
from tuios_py.ui.overlays.overlay import Lines
from tuios_py.ui.overlays.picker import Picker
from tuios_py.ui.overlays.prompt import Prompt
from tuios_py.ui.overlays.themes import ThemePicker

_TURNS = {"left": -1, "right": 1}


def open_settings(frontend: Frontend, verb: OpenOverlay) -> None:
    page = SettingsPage(frontend)
    page.paste(verb.text)
    frontend.open(page)


class SettingsPage(Picker[Option]):
    WIDTH, HEIGHT = 72, 36
    NOTE_LINES = 2

    def __init__(self, frontend: Frontend) -> None:
        settable = (option for option in OPTIONS.values() if not option.is_file_only)
        options = sorted(settable, key=lambda option: bool(option.no_effect))
        super().__init__(frontend, "Settings", [*map(_item, options)], "Type to search")
        arrows = self.state.look.glyphs.arrows[:2]
        self.footer = self.hints("Enter change", f"{arrows} step", "Ctrl+R default", "Esc close")

    def find(self, query: str) -> list[Item[Option]]:
        """Without their headings, options such as `done` need their table beside them."""
        found = ranked(self.items, query)
        return [item if item.group else replace(item, detail=item.value.table) for item in found]

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        chosen = self.listing.chosen
        if chosen and (turn := next((_TURNS[c] for c in chords if c in _TURNS), 0)):
            self._step(chosen.value, turn)
        elif chosen and "ctrl+r" in chords:
            self._set(chosen.value, chosen.value.default)
        else:
            return super().press(key, chords)
        return None

    def accept(self) -> None:
        if self.listing.chosen is None:
            return
        frontend, option = self.frontend, self.listing.chosen.value
        if option.path == THEME:
            frontend.open(ThemePicker(frontend))
        elif option.kind == "bool" or option.choices:
            self._step(option, 1)
        else:
            value = option.get(self.state.config)
            text = value if isinstance(value, str) else to_toml(value) if value != () else ""
            takes = (
                'one text, or several as ["a", "b"]' if option.kind == "list" else option.accepted
            )
            note = f"{option.help} Takes {takes}."
            frontend.open(
                Prompt(frontend, option.path, partial(self._enter, option), text, note=note)
            )

    def row(self, item: Item[Option], width: int, pens: Pens) -> list[Segment]:
        look, option = self.state.look, item.value
        value = option.get(self.state.config)
        mark = (" " if value == option.default else look.glyphs.activity, look.colors.warning)
        text = _shown(value)
        if pens.chosen and (option.path == THEME or self._values(option)):
            text = f"{look.glyphs.arrows[0]} {text} {look.glyphs.arrows[1]}"
        color = look.colors.success if value is True else look.colors.accent
        label_width = width * 3 // 5
        return [
            *line(pens.row(replace(item, mark=mark), label_width - 1), label_width, pens.of()),
            *pens.cell(
                text, width - label_width, look.colors.muted if value in (False, "", ()) else color
            ),
        ]

    def note(self, item: Item[Option], width: int) -> Lines:
        look, option = self.state.look, item.value
        help = f"It has no effect: {option.no_effect}." if option.no_effect else option.help
        facts = f"{option.path}, by default {_shown(option.default)}"
        return [*self.paragraph(help, width), [Segment(facts, look.on_surface(look.colors.muted))]]

    def _values(self, option: Option) -> Sequence[Value]:
        """What the arrows step through."""
        if option.kind == "int":
            low, high = option.range or (-1, 3600)
            return range(low, high + 1, 1 if high < 10_000 else 10 if low == 0 else 100)
        return (False, True) if option.kind == "bool" else option.choices

    def _step(self, option: Option, by: int) -> None:
        value, values = option.get(self.state.config), self._values(option)
        if option.path == THEME:
            values = ["", *(theme.id for theme in list_themes())]
        if isinstance(values, range) and isinstance(value, int):
            to = value + by * values.step
            # Where 0 stands for the default, it would bounce back.
            to += by if to == 0 and option.zero_is_default else 0
            self._set(option, max(values.start, min(to, values.stop - 1)))
        elif values:
            at = values.index(value) if value in values else 0
            self._set(option, values[(at + by) % len(values)])

    def _enter(self, option: Option, text: str) -> None:
        given: object = text
        if option.kind == "list" and text.lstrip().startswith(('["', "['", "[]")):
            try:
                given = tomllib.loads(f"list = {text}")["list"]
            except tomllib.TOMLDecodeError:
                raise TuiosError("That list is not complete.", 'Write it as ["a", "b"].') from None
        self._set(option, given)

    def _set(self, option: Option, given: object) -> None:
        change_option(self.frontend, option.path, given)


def _item(option: Option) -> Item[Option]:
    label = option.key.replace("_", " ").replace("-", " ").capitalize()
    label = re.sub(r"(?i)\b(ascii|cpu|ram|fps)\b", lambda word: word[0].upper(), label)
    table = option.table.replace(".", ": ").capitalize()
    group = "Without effect" if option.no_effect else table
    return Item(option, label, group=group, keywords=f"{option.path} {option.help}")


def _shown(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ("; ".join(value) if isinstance(value, tuple) else str(value)) or "not set"
