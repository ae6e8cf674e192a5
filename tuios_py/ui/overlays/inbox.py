"""The inbox: all that waits or has finished unseen, to answer in place, go to or dismiss."""

import asyncio
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rich.segment import Segment
from textual.geometry import Offset, Region
from textual.strip import Strip

from tuios_py.commands.verbs.clients import OpenOverlay, SwitchSession
from tuios_py.commands.verbs.finding import Preview
from tuios_py.commands.verbs.inbox import AnswerAgent, DismissAgent, InboxItem, ListInbox
from tuios_py.errors import TuiosError
from tuios_py.input import Key, Mouse
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import RowStrip, as_row, inlay, line, shorten
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH
from tuios_py.ui.overlays.listing import Item, Listing, Pens
from tuios_py.ui.overlays.overlay import WHEEL_ROWS, Dialog, Lines, is_click
from tuios_py.ui.overlays.prompt import Prompt
from tuios_py.vt.packing import packed_text
from tuios_py.wording import age

_RENEW_SECONDS = 0.4
# A key that comes sooner than this after a new question was meant for the one before.
_READING_SECONDS = 0.5
_WIDTH, _HEIGHT = 124, 34
_STEPS = {"j": 1, "down": 1, "k": -1, "up": -1, "g": -999, "home": -999, "G": 999, "end": 999}
_ALWAYS = r"always|don't ask|session|all edits"
# Which choice each of these keys stands for, going by its label.
_SHORTCUTS = {
    "a": rf"(?!.*({_ALWAYS}))(yes|allow)\b",
    "A": rf"(yes|allow)\b.*({_ALWAYS})",
    "X": r"(no|reject|deny|skip)\b",
}


async def open_inbox(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(InboxPage(frontend, (await frontend.link.call(ListInbox())).items))


class InboxPage(Dialog):
    """The list, below it the chosen item's question and choices, and below those its pane."""

    def __init__(self, frontend: Frontend, items: list[InboxItem]) -> None:
        super().__init__(frontend, "Inbox")
        self._listing: Listing[str] = Listing()
        self._items: dict[str, InboxItem] = {}
        self._rows: list[bytes] = []
        self._refusal = ""
        self._has_moved = asyncio.Event()
        self._fill(items)
        self._changed_at = 0.0  # the first question may be answered at once
        self.while_open(self._watch())

    @property
    def _chosen(self) -> InboxItem | None:
        return self._items[chosen.value] if (chosen := self._listing.chosen) else None

    # Keeping it current

    def _fill(self, items: list[InboxItem]) -> None:
        before, at = self._chosen, self._listing.index
        self._items = {item.window_id: item for item in items}
        self._listing.fill(map(self._entry, items))
        self._listing.step(at)
        self._listing.select(before.window_id if before else "")
        if (now := self._chosen) and now.token != (before and before.token):
            self._changed_at = time.monotonic()
        if (now and now.window_id) != (before and before.window_id):
            self._rows = []

    def _entry(self, item: InboxItem) -> Item[str]:
        return Item(
            item.window_id,
            f"{item.session_label}/{item.name}",
            item.message or item.state.replace("_", " "),
            age(time.time() - item.agent_state_at / 1e9),
            mark=self.state.look.agent_mark(item.state),
        )

    async def _renew(self) -> None:
        link, before = self.frontend.link, (self._listing.items, self._chosen, self._rows)
        with suppress(TuiosError):  # the link may be down, or the window closed
            self._fill((await link.call(ListInbox())).items)
            if item := self._chosen:
                picture = await link.call(Preview(session=item.session, window=item.window_id))
                if (now := self._chosen) and now.window_id == item.window_id:
                    self._rows = [row for pane in picture.panes for row in pane.rows]
        if before != (self._listing.items, self._chosen, self._rows):
            self.frontend.desktop.redraw()

    async def _watch(self) -> None:
        # Not `True`: `wait_for` can swallow a cancellation that comes with its result.
        while self in self.frontend.overlays:
            self._has_moved.clear()
            await self._renew()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_moved.wait(), _RENEW_SECONDS)

    # Input

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        chord, item = chords[0] if chords else "", self._chosen
        self._refusal = ""
        if chord in ("esc", "q", "ctrl+c"):
            self.cancel()
        elif chord in _STEPS:
            self._step(_STEPS[chord])
        elif item is None:
            return None
        elif chord == "enter":
            self.close()
            self.frontend.execute(SwitchSession(name=item.session, window=item.window_id))
        elif chord == "d":
            return self._send(DismissAgent(session=item.session, window=item.window_id))
        elif chord in ("r", "tab") and item.takes_text:
            self.frontend.open(Reply(self.frontend, item, self))
        elif chord in _SHORTCUTS:
            labels = enumerate(item.choices, 1)
            fitting = (n for n, label in labels if re.match(_SHORTCUTS[chord], label, re.I))
            return self._choose(item, next(fitting, 0))
        elif chord in tuple("123456789"):
            return self._choose(item, int(chord))
        return None

    def point_inside(self, mouse: Mouse, x: int, y: int) -> Outcome:
        listed, asked = self._heights(*self.body_area.size)
        rows, item = self._listing.in_view(listed), self._chosen
        if mouse.button.is_wheel:
            self._step(WHEEL_ROWS.get(mouse.button, 0) // 3)
        elif is_click(mouse) and y < len(rows) and isinstance(index := rows[y], int):
            if index == self._listing.index:
                return self.press(Key(0), ["enter"])
            self._step(index - self._listing.index)
        elif is_click(mouse) and item and listed < y <= listed + asked:
            return self._choose(item, y - listed - asked + len(item.choices))
        return None

    def _step(self, by: int) -> None:
        before = self._listing.index
        self._listing.step(by)
        if self._listing.index != before:
            self._rows, self._changed_at = [], 0.0
            self._has_moved.set()

    def _choose(self, item: InboxItem, number: int) -> Outcome:
        if not 1 <= number <= len(item.choices):
            return None
        if time.monotonic() < self._changed_at + _READING_SECONDS:
            self._refusal = "This question has only just come up, so nothing was sent."
            return None
        return self._send(AnswerAgent(session=item.session, token=item.token, choice=number))

    async def _send(self, verb: AnswerAgent | DismissAgent) -> None:
        try:
            await self.frontend.link.call(verb)
        except TuiosError as error:
            self._refusal = str(error)
        await self._renew()
        self.frontend.desktop.redraw()

    # Drawing

    def wanted_size(self) -> tuple[int, int]:
        cols, rows = self.state.cols - EXTRA_WIDTH, self.state.rows - EXTRA_HEIGHT
        if not self._items:
            return 36, 1
        width = min(_WIDTH, max(cols * 7 // 8, min(cols, 76)))
        return max(width, 0), max(min(_HEIGHT, max(rows * 5 // 6, min(rows, 21))), 0)

    def _heights(self, width: int, height: int) -> tuple[int, int]:
        """Of the list, and of the question with its choices."""
        return min(len(self._items), max(height // 4, 1)), len(self._question(width))

    def _question(self, width: int) -> list[list[Segment]]:
        look, item = self.state.look, self._chosen
        if item is None:
            return []
        color = look.colors.error if self._refusal else None
        lines = self.paragraph(self._refusal or item.message, width, color, bold=True)
        return lines[:3] + [
            [
                Segment(f" {number} ", look.pill(look.colors.accent)),
                Segment(f" {shorten(label, width - 4, look.glyphs.ellipsis)}", look.on_surface()),
            ]
            for number, label in enumerate(item.choices, 1)
        ]

    def body(self, width: int, height: int) -> Lines:
        look, listing, item = self.state.look, self._listing, self._chosen
        if item is None:
            self.heading, self.footer = "Inbox", "Esc close"
            return [[Segment("Nothing needs you.", look.on_surface(look.colors.muted))]]
        answer = f"1-{len(item.choices)} answer" if item.choices else ""
        reply = "r reply" if item.takes_text else ""
        self.heading = f"Inbox {listing.index + 1}/{len(self._items)}"
        self.footer = self.hints(answer, reply, "Enter go", "d dismiss", "Esc close")
        lines: list[Sequence[Segment]] = []
        for index in listing.in_view(self._heights(width, height)[0]):
            pens = Pens(look, index == listing.index)
            edge = Segment(look.glyphs.chosen if pens.chosen else " ", pens.of())
            row = pens.row(listing.items[int(index)], max(0, width - 2))
            lines.append(list(line([edge, *row], width, pens.of())))
        return [*lines, self.rule(width), *self._question(width), self.rule(width)]

    def draw(self, width: int, height: int) -> list[Strip]:
        strips = super().draw(width, height)
        inner = Region(0, 0, width, height).shrink((1, EXTRA_WIDTH // 2, 1, EXTRA_WIDTH // 2))
        top = inner.y + sum(self._heights(*inner.size)) + 2
        rows = list(self._rows)
        while rows and not packed_text(rows[-1]).strip():
            rows.pop()
        if self._items and inner.width > 0 and (room := inner.bottom - top) > 0:
            for y, packed in enumerate([*rows[-room:], *[b""] * room][:room], top):
                strips[y] = under = as_row(strips[y])
                inlay(under.row, inner.x, RowStrip.of(packed, inner.width))
        return strips


class Reply(Prompt):
    """A line for one question. It stays, with its text, if that question has gone."""

    def __init__(self, frontend: Frontend, item: InboxItem, page: InboxPage) -> None:
        heading = f"Reply to {item.session_label}/{item.name}"
        super().__init__(
            frontend, heading, partial(_reply, frontend, item), note=item.message[:200]
        )
        self._page, self._is_secret = page, item.kind == "auth"

    def position(self, width: int, height: int) -> Offset:
        """Over the list, so that the pane stays in sight."""
        return Offset(super().position(width, height).x, self._page.place().y + 1)

    def field(self, width: int) -> list[Segment]:
        pointer, *typed = super().field(width)
        if not (self._is_secret and self.editor.text):
            return [pointer, *typed]
        stars = "*" * min(len(self.editor.text), max(width - pointer.cell_length - 1, 0))
        return [pointer, Segment(stars, self.state.look.on_surface())]


async def _reply(frontend: Frontend, item: InboxItem, text: str) -> None:
    await frontend.link.call(AnswerAgent(session=item.session, token=item.token, text=text))
