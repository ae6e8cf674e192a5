"""The strip with which a narrow client, which shows one window at a time, goes to another."""

from itertools import accumulate

from textual.geometry import Region

from tuios_py.commands.verbs.agents import most_urgent
from tuios_py.protocol.frames import WindowLabel, WorkspaceLabel
from tuios_py.ui.drawing.strips import shorten
from tuios_py.ui.drawing.widgets.bar import Bar, Item
from tuios_py.wm.geometry import clamp

_TITLE_WIDTHS = (4, 16)
# What a tab takes besides its title: a space, its number, a colon and a mark.
_TAB_EXTRA = 4


class WindowTabs(Bar):
    def place(self) -> Region:
        state = self.state
        if state.single and not state.popup and state.placements and state.placements[-1].frame.y:
            return Region(state.desk_left, state.origin[1], state.room[0], 1)
        return Region()

    def items(self) -> list[tuple[int, Item]]:
        """As many tabs as fit around the focused one. An item at each end stands for the rest."""
        state = self.state
        numbered = enumerate(state.scene.windows if state.scene else [], start=1)
        shown = [(number, window) for number, window in numbered if not window.minimized]
        windows = [window for _, window in shown]
        focus = next((at for at, window in enumerate(windows) if window.id == state.focus), None)
        if focus is None:
            return []
        width = clamp(state.room[0] // len(windows) - _TAB_EXTRA, *_TITLE_WIDTHS)
        tabs = [self._tab(number, window, width) for number, window in shown]

        items = [tabs[focus]]
        for count in range(1, min(len(tabs), state.room[0] // _TAB_EXTRA) + 1):
            start = clamp(focus - count // 2, 0, len(tabs) - count)
            stop = start + count
            before, after = self._rest(windows[:start][::-1], 0), self._rest(windows[stop:], 1)
            wider = [*before, *tabs[start:stop], *after]
            if sum(item.width for item in wider) <= state.room[0]:
                items = wider
        columns = accumulate((item.width for item in items), initial=0)
        return list(zip(columns, items, strict=False))

    def _tab(self, number: int, window: WindowLabel, width: int) -> Item:
        look = self.state.look
        text = f"{number}:{shorten(window.title, width, look.glyphs.ellipsis)}"
        if window.id == self.state.focus:
            color = look.accent(window.accent) or look.colors.accent
            return Item(self._pill(text, color), window=window.id)
        return Item(self._marked(text, window), window=window.id)

    def _rest(self, windows: list[WindowLabel], side: int) -> list[Item]:
        """Their count and their most urgent mark. A click goes to the first, the nearest."""
        if not windows:
            return []
        bell, activity = any(w.bell for w in windows), any(w.activity for w in windows)
        summary = WorkspaceLabel(0, "", bell, activity, most_urgent(w.agent_state for w in windows))
        text = f"{self.state.look.glyphs.arrows[side]}{len(windows)}"
        return [Item(self._marked(text, summary), window=windows[0].id)]
