"""Selecting with the mouse: a drag takes cells, a double click words, a triple click lines."""

from tuios_py.history.selection import Selection, Unit
from tuios_py.history.text import Point
from tuios_py.history.view import View
from tuios_py.input.mouse import MULTIPLE_CLICK_SECONDS

_UNITS = (Unit.CELL, Unit.WORD, Unit.LINE)


class Drag:
    """From a press to its release, during which output does not move the view.

    `x` and `y` count from the view's corner.
    """

    def __init__(
        self, view: View, x: int, y: int, now: float, last: "Drag | None", word_characters: str
    ) -> None:
        self.view = view
        self._pressed_on = self._pointer = (x, y)
        self._pressed_at = now
        self._clicks: int = last._clicks + 1 if last and self._repeats(last) else 0
        self._was_live = view.offset == 0
        self._first_top = view.top
        view.hold(self)
        unit = _UNITS[self._clicks % len(_UNITS)]
        self._selection = Selection(self.point, self.point, unit, word_characters)
        self._earlier, view.selection = view.selection, None
        if unit is not Unit.CELL:
            view.selection = self._selection

    @property
    def point(self) -> Point:
        x, y = self._pointer
        return self.view.text.clamp(Point(self.view.top + y, x))

    def extend_earlier_selection(self) -> None:
        if self._earlier and not self._clicks:
            self.view.selection = self._selection = self._earlier
            self.follow()

    def move(self, x: int, y: int) -> None:
        self._pointer = (x, y)
        self.follow()

    def follow(self) -> None:
        """Select up to whatever is under the pointer now."""
        self._selection.head = self.point
        if self.view.cursor:
            self.view.cursor = self.point
        if self._selection.head != self._selection.anchor:
            self.view.selection = self._selection

    def end(self) -> None:
        view = self.view
        catch_up = self._was_live and view.top == self._first_top and view.cursor is None
        view.keep_selection()
        view.let_go(self)
        if catch_up:
            view.scroll_to(0)

    def _repeats(self, last: "Drag") -> bool:
        soon = self._pressed_at - last._pressed_at < MULTIPLE_CLICK_SECONDS
        return (
            soon and last.view is self.view and last._pressed_on == last._pointer == self._pointer
        )
