"""What we rely on in Textual's private parts. When one of these fails, Textual has changed."""

import asyncio
import inspect

import pytest
from textual.app import App
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import Layout, WidgetPlacement
from textual.screen import Screen
from textual.widget import Widget

from tuios_py.paint import write_text
from tuios_py.ui.drawing.internals import DirectApp, DirectScreen
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.vt import Row


@pytest.mark.parametrize(("ours", "theirs"), [(DirectScreen, Screen), (DirectApp, App)])
def test_each_private_method_that_we_replace_is_still_there(ours, theirs):
    replaced = [
        name
        for name, member in vars(ours).items()
        if inspect.isfunction(member) and name.startswith("_") and not name.startswith("__")
    ]
    assert replaced
    for name in replaced:
        mine, original = (inspect.signature(getattr(owner, name)) for owner in (ours, theirs))
        assert list(mine.parameters) == list(original.parameters), name


class Block(Widget):
    def __init__(self, area, letter):
        super().__init__()
        self.area, self.letter = area, letter

    def render_lines(self, crop):
        row = Row(self.area.width)
        write_text(row, 0, row.cols, self.letter * row.cols, 0)
        return [RowStrip(b"", row, crop.x, crop.right)] * crop.height


class AsTheySay(Layout):
    def arrange(self, parent, children, size, greedy=True):
        return [
            WidgetPlacement(child.area, NULL_OFFSET, NULL_SPACING, child, order)
            for order, child in enumerate(children)
        ]


class Sheet(DirectScreen):
    layout = AsTheySay()

    def __init__(self):
        super().__init__()
        self.ready = asyncio.Event()

    def on_mount(self):
        self.ready.set()

    def host_size(self):
        return Size(6, 3)

    def composited(self, pieces):
        self.pieces = [(x, y, strip.row.text(strip.start, strip.stop)) for x, y, strip in pieces]


def test_the_compositor_cuts_our_strips_and_repaints_only_what_is_named():
    async def composite():
        app, errors = DirectApp(), []
        sheet = Sheet()
        back, front = Block(Region(0, 0, 6, 3), "a"), Block(Region(2, 1, 2, 1), "b")
        async with app.showing(sheet, errors.append):
            await sheet.ready.wait()
            await sheet.mount(back, front)
            sheet.composite_all()
            whole = sheet.pieces
            front.letter = "c"
            sheet.composite([front.area])
        assert errors == []
        return whole, sheet.pieces

    whole, part = asyncio.run(composite())
    assert whole == [(0, 0, "aaaaaa"), (0, 1, "aa"), (2, 1, "bb"), (4, 1, "aa"), (0, 2, "aaaaaa")]
    assert part == [(2, 1, "cc")]


def test_a_task_starts_after_its_caller_on_every_python(monkeypatch):
    made_eagerly = []

    def eager(loop, work, **options):
        made_eagerly.append(work)
        return asyncio.Task(work, loop=loop, **options)

    # Python 3.11 has no such factory for Textual to find.
    monkeypatch.setattr(asyncio, "eager_task_factory", eager, raising=False)

    async def show():
        sheet = Sheet()
        async with DirectApp().showing(sheet, pytest.fail):
            await asyncio.create_task(sheet.ready.wait())
            await asyncio.create_task(asyncio.sleep(0))

    asyncio.run(show())
    assert made_eagerly == []
