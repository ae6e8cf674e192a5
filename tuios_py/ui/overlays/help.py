"""Every key of the live keymap, in each mode."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from rich.segment import Segment

from tuios_py.commands.actions import Action
from tuios_py.config.keymap import Keymap, Table, display
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.overlays import fuzzy
from tuios_py.ui.overlays.listing import Item, Pens, contains
from tuios_py.ui.overlays.picker import Picker

# What no keymap holds, by heading.
_FIXED = {
    "Copy mode": {
        "Move": "h j k l  w b e  0 ^ $  { }  %  H M L  gg G",
        "Page": "Ctrl+U Ctrl+D  Ctrl+B Ctrl+F",
        "Find in the line": "f F t T  ; ,",
        "Search": "/ ?  n N",
        "Select characters, lines, a block": "v V Ctrl+V",
        "Previous or next prompt": "[ ]",
        "Select the output of a command": "o",
        "Copy; copy and leave": "y Enter",
        "Leave": "q Esc i",
    },
    "In the inbox": {
        "Give a choice": "1 to 9",
        "Allow, allow always, reject": "a A X",
        "Type a reply": "r Tab",
        "Go there; dismiss": "Enter d",
    },
    "Mouse": {
        "Select and copy": "Drag, double click or triple click",
        "Move a window": "Drag its title, or Alt+drag",
        "Resize a window": "Drag a border, or right-drag",
        "Open a menu": "Click the right button",
        "Open a URL or file": "Ctrl+click",
        "Scroll the history": "Wheel",
        "Pan scrolling columns": "Alt+wheel",
        "Broadcast to a pane": "Ctrl+Shift+click",
    },
}
_COLUMNS = (Table.LEADER, Table.WINDOW, Table.TERMINAL)


@dataclass(frozen=True)
class Topic:
    action: Action | None
    # One for each of the columns, or one that spans them.
    keys: tuple[str, ...]


class Help(Picker[Topic]):
    WIDTH, HEIGHT = 104, 44
    VERB = "run"

    def __init__(self, frontend: Frontend) -> None:
        items = list(_topics(frontend.state.keymap))
        super().__init__(frontend, "Help", items, "Type to search")

    def find(self, query: str) -> list[Item[Topic]]:
        return [
            replace(item, hits=found.positions if found else ())
            for item in self.items
            if contains(query, item.label, item.group, item.keywords, *item.value.keys)
            for found in [fuzzy.match(query, item.label)]
        ]

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        if "?" in chords and not self.editor.text:
            self.close()
            return None
        return super().press(key, chords)

    def accept(self) -> Outcome:
        chosen = self.listing.chosen
        return super().accept() if chosen and chosen.value.action else None

    def choose(self, item: Item[Topic]) -> None:
        if item.value.action:
            self.frontend.run(item.value.action)

    def rule(self, width: int) -> list[Segment]:
        pens = Pens(self.state.look, chosen=False)
        leader = f"{display(self.state.keymap.leader)}, then"
        titles = ("", leader, *(table.summary for table in _COLUMNS[1:]))
        cells = zip(titles, _widths(width - 3), strict=True)
        muted = self.state.look.colors.muted
        return [*pens.cell("", 1), *(s for text, n in cells for s in pens.cell(text, n, muted))]

    def row(self, item: Item[Topic], width: int, pens: Pens) -> list[Segment]:
        look = self.state.look
        # Not from `width`, which grows when the scrollbar goes.
        first, *rest = _widths(self.body_area.width - 3)
        segments = list(line(pens.label(item, first - 1), first, pens.of()))
        keys = item.value.keys
        for text, room in zip(keys, rest if len(keys) > 1 else [sum(rest)], strict=True):
            segments += pens.cell(look.spelled(text, room - 1), room, look.colors.accent)
        return segments


def _widths(width: int) -> list[int]:
    width = max(width, 0)
    label, leader = min(36, width * 5 // 12), width * 7 // 32
    window = (width - label - leader) // 2
    return [label, leader, window, width - label - leader - window]


def _topics(keymap: Keymap) -> Iterator[Item[Topic]]:
    keys: dict[tuple[Action, bool], dict[Table, list[str]]] = {}
    for table in Table:
        if (route := keymap.route(table)) is None or table in (Table.PLAYBACK, Table.COPY):
            continue
        for entry in keymap.entries(table):
            if isinstance(entry.target, Action):
                column = keys.setdefault((entry.target, entry.is_folded), {})
                ways = (" ".join([*route[1:], key]) for key in entry.keys)
                column.setdefault(table if table in _COLUMNS else Table.LEADER, []).extend(ways)
    for action, is_folded in product(keymap.actions, (True, False)):
        if columns := keys.get((action, is_folded)):
            cells = tuple("  ".join(columns.get(table, [])) for table in _COLUMNS)
            topic = Topic(None if is_folded else action, cells)
            title = action.family if is_folded else action.title
            yield Item(topic, title, group=action.group, keywords=action.name)
    for entry in keymap.entries(Table.COPY):
        yield Item(Topic(None, ("  ".join(entry.keys),)), entry.summary, group="Copy mode")
    for group, rows in _FIXED.items():
        for label, text in rows.items():
            yield Item(Topic(None, (text,)), label, group=group)
