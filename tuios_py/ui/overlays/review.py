"""A project tape, shown in full before any of it runs."""

import time
from collections.abc import Sequence

from rich.cells import chop_cells
from rich.segment import Segment

from tuios_py.commands.verbs.automation import DecideProjectTape, ReviewProjectTape, TapeReview
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.input import Key, Mouse
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH
from tuios_py.ui.overlays.overlay import WHEEL_ROWS, Dialog, Lines
from tuios_py.wording import printable

_WIDTH = 76
_GUTTER = 5
_STANDINGS = {
    "new": "You have not trusted this tape.",
    "changed": "This tape has changed since you trusted it.",
    "trusted": "You trust this tape.",
    "denied": "You said never to this path.",
}
_STEPS = {"up": -1, "k": -1, "down": 1, "j": 1}
_PAGES = {"pgup": -1, "pgdown": 1, "space": 1, "home": -100_000, "end": 100_000}
# A review that opens unasked may land in the middle of `git status`, whose t is no answer.
_QUIET_SECONDS = 1.0


class Review(Dialog):
    def __init__(self, frontend: Frontend, review: TapeReview) -> None:
        super().__init__(frontend, "Project tape")
        self.footer = self.hints("r run once", "t trust and run", "n never", "Esc later")
        self._review = review
        self._top = 0
        self._last_key = time.monotonic()
        self._laid_out: tuple[int, Lines] = (0, [])

    def wanted_size(self) -> tuple[int, int]:
        width = min(_WIDTH, self.state.cols - EXTRA_WIDTH)
        return width, min(len(self._rows(width)) + 1, max(self.state.rows - EXTRA_HEIGHT - 2, 2))

    def body(self, width: int, height: int) -> Lines:
        look, rows = self.state.look, self._rows(width)
        self._top = max(0, min(self._top, len(rows) - (height - 1)))
        shown = rows[self._top : self._top + height - 1]
        unseen = len(rows) - self._top - len(shown)
        more = f"{unseen} more below: Down, Space or End" if unseen else ""
        return [*shown, [Segment(more, look.on_surface(look.colors.warning, True))]]

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        before, self._last_key = self._last_key, time.monotonic()
        may_be_stray = (
            self.state.config.tape.auto_review and self._last_key - before < _QUIET_SECONDS
        )
        chord = next(iter(chords), "")
        self._top += _STEPS.get(chord, 0) + _PAGES.get(chord, 0) * (self.body_area.height - 1)
        if chord in ("esc", "q", "ctrl+c"):
            self.cancel()
        elif chord in ("r", "t", "n") and not may_be_stray:
            return self._decide(chord)
        return None

    def point_inside(self, mouse: Mouse, x: int, y: int) -> None:
        self._top += WHEEL_ROWS.get(mouse.button, 0)

    async def _decide(self, key: str) -> None:
        self.close()
        await self.frontend.link.call(
            DecideProjectTape(
                sha256=self._review.sha256,
                decision="once" if key == "r" else "trust" if key == "t" else "never",
            )
        )

    def _rows(self, width: int) -> Lines:
        if self._laid_out[0] != width:
            self._laid_out = (width, self._lay_out(width))
        return self._laid_out[1]

    def _lay_out(self, width: int) -> Lines:
        """Long lines are wrapped and control characters spelled out, so that nothing can hide."""
        look, review = self.state.look, self._review
        colors = look.colors
        remarks = [
            (review.path, None),
            (
                _STANDINGS[review.standing],
                colors.success if review.standing == "trusted" else colors.warning,
            ),
            (review.effect, None),
            *((warning, colors.warning) for warning in review.warnings),
        ]
        rows = [
            [Segment(part, look.on_surface(color))]
            for text, color in remarks
            for part in _chopped(text, width)
        ]
        rows.append([])
        for number, text in enumerate(review.text.rstrip("\n").split("\n"), 1):
            for index, part in enumerate(_chopped(text, width - _GUTTER)):
                gutter = f"{'' if index else number:>{_GUTTER - 1}} "
                muted = look.on_surface(colors.muted)
                rows.append([Segment(gutter, muted), Segment(part, look.on_surface())])
        return rows


def _chopped(text: str, width: int) -> list[str]:
    return chop_cells(printable(text.expandtabs(4)), max(width, 2)) or [""]


async def review_tape(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(Review(frontend, await frontend.link.call(ReviewProjectTape())))
