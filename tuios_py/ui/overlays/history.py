"""The pickers that look into history: a search of every pane, and the commands of one."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.strip import Strip

from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.copying import CopyOutput, EnterCopyMode
from tuios_py.commands.verbs.history import Hit, ListCommands, Search, ShellCommand, ShellCommands
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.look import ink
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.overlays.listing import Item, Pens
from tuios_py.ui.overlays.picker import Picker
from tuios_py.vt.unicode import clusters
from tuios_py.wording import counted

_HITS = 200
_CONTEXT = 5
_OUTPUT_ROWS = 20


async def browse_commands(frontend: Frontend, verb: OpenOverlay) -> None:
    listing = await frontend.link.call(ListCommands(window=verb.window, output=_OUTPUT_ROWS))
    if listing.commands:
        frontend.open(CommandBrowser(frontend, listing))
        return
    frontend.notices.say("No commands marked: see tuios shell-integration")
    frontend.execute(EnterCopyMode(window=verb.window))


class HistorySearch(Picker[Hit]):
    WIDTH, HEIGHT = 120, 30
    PREVIEW = "below"

    def __init__(self, frontend: Frontend) -> None:
        super().__init__(frontend, "Search every pane")
        self._truncated = False
        self._use_regex(False)

    def _use_regex(self, regex: bool) -> None:
        self._regex = regex
        self.NOTHING = ""
        self.placeholder = "A regular expression" if regex else "Text, in any case"
        self.heading = "Search every pane" + " by regex" * regex
        other = "Ctrl+R text" if regex else "Ctrl+R regex"
        self.footer = self.hints("Enter jump", other, "Esc close")

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        if "ctrl+r" not in chords:
            return super().press(key, chords)
        self._use_regex(not self._regex)
        self.edited()
        return None

    async def find(self, query: str) -> Sequence[Item[Hit]]:
        self.NOTHING = "Nothing matches." if query else ""
        self._truncated = False
        if not query:
            return []
        regex = self._regex
        found = await self.frontend.link.call(
            Search(
                pattern=query, literal=not regex, ignore_case=True, limit=_HITS, context=_CONTEXT
            )
        )
        if regex != self._regex:
            return await self.find(query)
        self._truncated = found.truncated
        headings = self._headings(found.hits)
        return [Item(hit, hit.text, group=headings[hit.window_id]) for hit in found.hits]

    def _headings(self, hits: list[Hit]) -> dict[str, str]:
        """By window. Those that would read the same are numbered."""
        headings, seen = {}, Counter[str]()
        for window, hit in {hit.window_id: hit for hit in hits}.items():
            place = (hit.session, str(hit.workspace), hit.window)
            name = f" {self.state.look.glyphs.pointer} ".join(place)
            seen[name] += 1
            headings[window] = f"{name} ({seen[name]})" if seen[name] > 1 else name
        return headings

    def count(self) -> str:
        return super().count() + "+" * self._truncated

    def row(self, item: Item[Hit], width: int, pens: Pens) -> Sequence[Segment]:
        hit = item.value
        text, start, end = self._around_match(hit, width - len(str(hit.line)) - 1)
        return pens.row(Item(hit, text, aside=str(hit.line), hits=range(start, end)), width)

    def preview(self, item: Item[Hit], width: int, height: int) -> Sequence[Strip]:
        look, hit = self.state.look, item.value
        plain, muted = look.on_surface(), look.on_surface(look.colors.muted)
        text, start, end = self._around_match(hit, width)
        match = Segment(text[start:end], ink(look.colors.on_match, look.colors.current_match, True))
        rows = [
            *([Segment(row, muted)] for row in hit.before[::-1][: height // 2][::-1]),
            [Segment(text[:start], plain), match, Segment(text[end:], plain)],
            *([Segment(row, muted)] for row in hit.after),
        ]
        return [line(row, width, plain) for row in rows]

    def choose(self, item: Item[Hit]) -> None:
        hit = item.value
        match = hit.text[hit.start : hit.end]
        self.frontend.execute(
            EnterCopyMode(
                session=hit.session,
                window=hit.window_id,
                row=hit.row,
                column=hit.column,
                alternate=hit.alternate,
                match=match,
            )
        )

    def _around_match(self, hit: Hit, width: int) -> tuple[str, int, int]:
        """The line, less as much of its start as would push the match out of sight."""
        if cell_len(hit.text[: hit.end]) < width:
            return hit.text, hit.start, hit.end
        lead = clusters(hit.text[: hit.start])[-max(1, width // 6) :]
        before = self.state.look.glyphs.ellipsis * ("".join(lead) != hit.text[: hit.start])
        before += "".join(lead)
        return before + hit.text[hit.start :], len(before), len(before) + hit.end - hit.start


class CommandBrowser(Picker[ShellCommand]):
    WIDTH, HEIGHT = 120, 30
    PREVIEW = "below"

    def __init__(self, frontend: Frontend, listing: ShellCommands) -> None:
        items = [
            Item(each, each.text, aside=counted(each.output_rows, "row"))
            for each in listing.commands
        ]
        super().__init__(frontend, "Commands", items, "Filter")
        self.footer = self.hints("Enter jump", "Ctrl+Y copy output", "Esc close")
        self.item_keys["ctrl+y"] = self._copy_output
        self._session, self._window = listing.session, listing.window_id

    def _copy_output(self, item: Item[ShellCommand]) -> None:
        self.close()
        self.frontend.execute(CopyOutput(window=self._window, row=item.value.row))

    def preview(self, item: Item[ShellCommand], width: int, height: int) -> Sequence[Strip]:
        plain = self.state.look.on_surface()
        return [line([Segment(row, plain)], width, plain) for row in item.value.output]

    def choose(self, item: Item[ShellCommand]) -> None:
        place = EnterCopyMode(session=self._session, window=self._window, row=item.value.row)
        self.frontend.execute(place)
