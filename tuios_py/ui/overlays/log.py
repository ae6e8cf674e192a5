"""The daemon's log, and the notices that this client has shown."""

import re
import time
from dataclasses import replace

from rich.segment import Segment

from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.finding import ReadLog
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.listing import Item, Pens, contains
from tuios_py.ui.overlays.overlay import Lines
from tuios_py.ui.overlays.picker import Picker

_RECORD = re.compile(r"\S+ (\d\d:\d\d:\d\d)\S* ([A-Z]+) (.*)")
_LONGEST = 1000


async def toggle_logs(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(LogViewer(frontend, (await frontend.link.call(ReadLog())).lines))


class LogViewer(Picker[str]):
    """An item's value is its level, and its aside the time."""

    WIDTH, HEIGHT = 120, 36
    NOTE_LINES = 3

    def __init__(self, frontend: Frontend, lines: list[str]) -> None:
        items, level = [], ""
        for text in lines:
            # The lines of a traceback have the level of the record that they belong to.
            record = _RECORD.fullmatch(text)
            when, level, text = record.groups() if record else ("", level, text)
            items.append(Item(level.lower(), text[:_LONGEST], aside=when, group="Daemon"))
        for shown_at, notice in frontend.notices.past:
            when = time.strftime("%H:%M:%S", time.localtime(shown_at))
            items.append(Item(notice.level, notice.text, aside=when, group="Notices"))
        super().__init__(frontend, "Log", items, "Type to filter")
        self.footer = self.hints("Esc close")
        self.listing.step(len(items))

    def find(self, query: str) -> list[Item[str]]:
        return [
            replace(item, hits=_places(query, item.label))
            for item in self.items
            if contains(query, item.label, item.value, item.aside)
        ]

    def edited(self) -> None:
        super().edited()
        self.listing.step(len(self.items))

    def accept(self) -> None:
        """A click chooses a line, whose whole text then shows below."""

    def row(self, item: Item[str], width: int, pens: Pens) -> list[Segment]:
        colors = self.state.look.colors
        color = {"warning": colors.warning, "error": colors.error}.get(item.value, colors.muted)
        return [
            *pens.cell(item.aside, 9, colors.muted),
            *pens.cell(item.value if item.aside else "", 8, color),
            *pens.label(item, width - 17),
        ]

    def note(self, item: Item[str], width: int) -> Lines:
        return self.paragraph(item.label, width)


def _places(query: str, text: str) -> set[int]:
    found = (re.search(re.escape(word), text, re.IGNORECASE) for word in query.split())
    return {at for match in found if match for at in range(*match.span())}
