"""Labels on the URLs, paths and hashes of every pane in sight, which stand still meanwhile."""

from collections.abc import Iterator

from tuios_py.daemon.clients.feed import Feed
from tuios_py.daemon.core.views import Arrangement
from tuios_py.errors import TuiosError
from tuios_py.history.hints import Hint, hints, labels
from tuios_py.protocol.frames import Highlight


class Hinting:
    def __init__(self, feed: Feed, arrangement: Arrangement, opens: bool) -> None:
        self.opens = opens
        self._feed = feed
        self._views = {p.window: feed.view(p.window) for p in arrangement.placements}
        self._found = list(_in_plain_view(feed, arrangement))
        if not self._found:
            raise TuiosError("There is no URL, path or hash on the screen.")
        texts = list(dict.fromkeys(hint.text for _, hint, _ in self._found))
        self._labels = dict(zip(texts, labels(len(texts)), strict=False))
        self._typed = ""
        for view in self._views.values():
            view.frozen = view.frame()
        self._show()

    def type(self, character: str) -> str | None:
        """The text whose label is now complete. A character that fits no label is ignored."""
        typed = self._typed + character
        fitting = {label: text for text, label in self._labels.items() if label.startswith(typed)}
        if fitting and typed not in fitting:
            self._typed = typed
            self._show()
        return fitting.get(typed)

    def source_of(self, text: str) -> tuple[str, Hint]:
        """The window and the hint. If a link hides this text anywhere, it is that link."""
        found = [(window, hint) for window, hint, _ in self._found if hint.text == text]
        return min(found, key=lambda each: each[1].shown in (None, text))

    def toggle_opening(self) -> None:
        self.opens = not self.opens
        self._show()

    def erase(self) -> None:
        self._typed = ""
        self._show()

    def end(self) -> None:
        for window, view in self._views.items():
            view.frozen = None
            self._feed.view_changed(window)

    def _show(self) -> None:
        for window, view in self._views.items():
            view.labels, view.opens_hints = [], self.opens
            self._feed.view_changed(window)
        for window, hint, parts in self._found:
            view, label = self._views[window], self._labels.get(hint.text, "")
            if label and label.startswith(self._typed):
                rest = label.removeprefix(self._typed)
                x = max(0, min(parts[0].start, view.text.cols - len(rest)))
                view.labels += [*parts, Highlight(parts[0].y, x, x + len(rest), "label", rest)]


def _in_plain_view(
    feed: Feed, arrangement: Arrangement
) -> Iterator[tuple[str, Hint, list[Highlight]]]:
    """The likeliest first: the focused pane's, and the newest of each pane."""
    placements, focus = arrangement.placements, arrangement.workspace.focus
    for placement in sorted(placements, key=lambda each: each.window != focus):
        above = [each.frame for each in placements[placements.index(placement) + 1 :]]
        view = feed.view(placement.window)
        for hint in reversed(hints(view.text, view.rows)):
            parts = list(view.highlights(hint.span, "match"))
            x, y = placement.content.x + parts[0].start, placement.content.y + parts[0].y
            if not any(frame.contains(x, y) for frame in above):
                yield placement.window, hint, parts
