"""One line of text being typed, with the keys of readline."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from rich.cells import cell_len

from tuios_py.input import Key
from tuios_py.vt.unicode import clusters, is_control

LIMIT = 1000


class LineEditor:
    """The cursor stands between clusters, so no key splits an emoji or strands an accent."""

    def __init__(self, text: str = "", limit: int = LIMIT) -> None:
        self._limit = max(limit, len(text))
        self._clusters: list[str] = clusters(text)
        self._cursor = len(self._clusters)
        self._first_shown = 0
        self._killed = ""
        self._undo: list[tuple[list[str], int]] = []

    @property
    def text(self) -> str:
        return "".join(self._clusters)

    @property
    def head(self) -> str:
        """The text before the cursor."""
        return "".join(self._clusters[: self._cursor])

    def replace_head(self, text: str) -> None:
        self._replace(0, self._cursor, text)

    def press(self, key: Key, chords: Sequence[str]) -> None:
        chord = next((chord for chord in chords if chord in _KEYS), None)
        if chord is None:
            self.insert(key.text)
        else:
            _KEYS[chord](self)

    def insert(self, text: str) -> None:
        """Line breaks and tabs become spaces. Other controls, and what is too much, are dropped."""
        room = self._limit - len(self.text)
        text = " ".join(text[: 2 * room].strip("\r\n").splitlines()).replace("\t", " ")
        if text := "".join(each for each in text if not is_control(ord(each)))[:room]:
            self._replace(self._cursor, self._cursor, text)

    def view(self, width: int) -> tuple[str, int]:
        """The part that shows in `width` cells, and the cursor's column in it."""
        columns = [0, *accumulate(map(cell_len, self._clusters))]
        first = min(self._first_shown, self._cursor)
        while first < self._cursor and columns[self._cursor] - columns[first] >= width:
            first += 1
        while first and columns[-1] - columns[first - 1] < width:
            first -= 1
        self._first_shown = first
        ends = zip(self._clusters[first:], columns[first + 1 :], strict=True)
        shown = "".join(cluster for cluster, end in ends if end - columns[first] <= width)
        return shown, columns[self._cursor] - columns[first]

    def click(self, column: int) -> None:
        """Put the cursor on a column of the last view."""
        ends = accumulate(map(cell_len, self._clusters[self._first_shown :]))
        self._move(self._first_shown + sum(end <= column for end in ends))

    def _move(self, to: int) -> None:
        self._cursor = max(0, min(to, len(self._clusters)))

    def _replace(self, start: int, stop: int, text: str = "") -> None:
        self._undo = [*self._undo[-99:], (self._clusters, self._cursor)]
        before = "".join(self._clusters[: max(start, 0)]) + text
        # What is typed may join the cluster on either side.
        self._clusters = clusters(before + "".join(self._clusters[stop:]))
        self._move(len(clusters(before)))

    def _kill(self, to: int) -> None:
        start, stop = sorted((self._cursor, to))
        if start < stop:
            self._killed = "".join(self._clusters[start:stop])
            self._replace(start, stop)

    def _word_edge(self, step: int, in_word: Callable[[str], bool] = str.isalnum) -> int:
        at, ahead = self._cursor, min(step, 0)
        for wanted in (False, True):
            while 0 <= at + ahead < len(self._clusters):
                if in_word(self._clusters[at + ahead][0]) != wanted:
                    break
                at += step
        return at

    def _transpose(self) -> None:
        at = min(self._cursor, len(self._clusters) - 1)
        if at > 0:
            self._replace(at - 1, at + 1, self._clusters[at] + self._clusters[at - 1])

    def _undo_edit(self) -> None:
        if self._undo:
            self._clusters, self._cursor = self._undo.pop()


_EDITS: dict[str, Callable[[LineEditor], None]] = {
    "left ctrl+b": lambda it: it._move(it._cursor - 1),
    "right ctrl+f": lambda it: it._move(it._cursor + 1),
    "home ctrl+a": lambda it: it._move(0),
    "end ctrl+e": lambda it: it._move(len(it._clusters)),
    "alt+b ctrl+left alt+left": lambda it: it._move(it._word_edge(-1)),
    "alt+f ctrl+right alt+right": lambda it: it._move(it._word_edge(1)),
    "backspace shift+backspace ctrl+h": lambda it: it._replace(it._cursor - 1, it._cursor),
    "delete ctrl+d": lambda it: it._replace(it._cursor, it._cursor + 1),
    "ctrl+u": lambda it: it._kill(0),
    "ctrl+k": lambda it: it._kill(len(it._clusters)),
    "ctrl+w": lambda it: it._kill(it._word_edge(-1, lambda each: not each.isspace())),
    "alt+backspace ctrl+backspace": lambda it: it._kill(it._word_edge(-1)),
    "alt+d ctrl+delete": lambda it: it._kill(it._word_edge(1)),
    "ctrl+y": lambda it: it.insert(it._killed),
    "ctrl+t": LineEditor._transpose,
    "ctrl+_ ctrl+/ ctrl+z": LineEditor._undo_edit,
}
_KEYS = {chord: edit for chords, edit in _EDITS.items() for chord in chords.split()}
