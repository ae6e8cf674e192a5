"""Whether some text is on the screen: the one rule behind waits, expectations and tapes."""

from dataclasses import dataclass
from typing import Literal

from tuios_py.harness.matching import closest_line, closest_pair
from tuios_py.harness.screen import Region
from tuios_py.harness.view import View
from tuios_py.patterns import Pattern

__tracebackhide__ = True

Scope = Literal["screen", "line", "history"]
_SCOPES = {"screen": "", "line": " on the last line", "history": " in the history or on the screen"}


def show_text(wanted: str | Pattern) -> str:
    return repr(wanted) if isinstance(wanted, str) else f"/{wanted.pattern}/"


@dataclass(frozen=True)
class Search:
    wanted: str | Pattern
    scope: Scope = "screen"
    within: Region | None = None

    def __str__(self) -> str:
        region = f" within {self.within}" if self.within else ""
        return show_text(self.wanted) + _SCOPES[self.scope] + region

    def find(self, view: View) -> str | None:
        """The text that matches, which may be empty, or None."""
        lines, wanted = self._lines(view)[1], self.wanted
        text = "\n".join(lines)
        if not isinstance(wanted, str):
            found = wanted.search(text.rstrip("\n"))
            return found.group() if found else None
        # Lines have lost their trailing blanks, but a prompt such as `$ ` ends in one.
        stem = wanted.rstrip(" ")
        is_prompt = stem != wanted and any(line.endswith(stem) for line in lines)
        return wanted if wanted in text or is_prompt else None

    def closest(self, view: View) -> str:
        first_row, lines = self._lines(view)
        return closest_line(self.wanted, lines, first_row)

    def closest_pair(self, view: View) -> tuple[str | None, str | None]:
        return closest_pair(self.wanted, self._lines(view)[1])

    def _lines(self, view: View) -> tuple[int, list[str]]:
        """The number of the first row that is searched, and the rows."""
        if self.scope == "history":
            history = view.history
            return -len(history), history + view.lines
        top = self.within.on(view.size)[1].start if self.within else 0
        lines = view.lines_in(self.within) if self.within else view.lines
        if self.scope == "line":
            *above, last = "\n".join(lines).rstrip("\n").split("\n")
            return top + len(above), [last]
        return top, lines
