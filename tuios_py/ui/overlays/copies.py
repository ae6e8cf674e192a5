"""The recent copies, to paste one of."""

from collections.abc import Sequence

from rich.segment import Segment
from textual.strip import Strip

from tuios_py.commands.verbs.buffers import BufferRow, DeleteBuffer, ListBuffers
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.copying import PasteBuffer
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.overlays.listing import Item
from tuios_py.ui.overlays.picker import Picker
from tuios_py.wording import REPLACEMENT, counted, printable

_LABEL_LENGTH = 200


async def choose_copy(frontend: Frontend, verb: OpenOverlay) -> None:
    if not (rows := (await frontend.link.call(ListBuffers())).buffers):
        raise TuiosError("Nothing has been copied yet.")
    frontend.open(Copies(frontend, rows))


class Copies(Picker[BufferRow]):
    WIDTH, HEIGHT = 100, 26
    PREVIEW = "below"

    def __init__(self, frontend: Frontend, rows: list[BufferRow]) -> None:
        super().__init__(frontend, "Recent copies", [*map(_item, rows)], "Filter")
        self.footer = self.hints("Enter paste", "Ctrl+X forget", "Esc close")
        self.item_keys["ctrl+x"] = self._forget

    def _forget(self, item: Item[BufferRow]) -> None:
        self.frontend.execute(DeleteBuffer(name=item.value.name))
        self.refill([each for each in self.items if each.value is not item.value])

    def preview(self, item: Item[BufferRow], width: int, height: int) -> Sequence[Strip]:
        plain, rows = self.state.look.on_surface(), item.value.sample.expandtabs().splitlines()
        return [line([Segment(printable(row, REPLACEMENT), plain)], width, plain) for row in rows]

    def choose(self, item: Item[BufferRow]) -> None:
        self.frontend.execute(PasteBuffer(name=item.value.name))


def _item(row: BufferRow) -> Item[BufferRow]:
    label = printable(" ".join(row.sample.split())[:_LABEL_LENGTH], REPLACEMENT)
    size = counted(row.size, "byte")
    aside = f"{size}, from a program" if row.from_pane else size
    return Item(row, label, aside=aside, keywords=row.name)
