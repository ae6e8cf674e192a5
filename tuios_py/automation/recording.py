"""Writes down keys and commands as a tape that does the same."""

import re

from tuios_py.automation.parser import MAX_STEPS
from tuios_py.automation.syntax import quote
from tuios_py.automation.verbs import KEY_NAMES, MOST_REPEATS
from tuios_py.config.files import MAX_BYTES
from tuios_py.durations import format_duration
from tuios_py.input import Key, Mod, NamedKey, chords_of, parse_chord

# Shorter gaps are typing; longer ones are the user being away.
_PAUSES = (0.5, 10.0)
_ROOM_FOR_A_LINE = 2048
_SPELLINGS = {parse_chord(name): name for name in KEY_NAMES} | {
    mod: mod.title() for mod in ("ctrl", "alt", "shift", "super")
}


class Recording:
    """Each method takes the time, in seconds on any one clock."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._size = 0
        self._last_time: float | None = None
        self._typed = ""
        self._pressed = ("", 0)

    @property
    def is_full(self) -> bool:
        """Whether more could make a tape that is too large to be played."""
        size = self._size + 4 * len(self._typed)
        return len(self._lines) > MAX_STEPS - 10 or size > MAX_BYTES - _ROOM_FOR_A_LINE

    def text(self) -> str:
        self._flush()
        return "".join(f"{line}\n" for line in self._lines)

    def press(self, key: Key, now: float) -> None:
        self._pause(now)
        if key.text and not key.held & ~Mod.SHIFT:
            if not self._typed:
                self._flush()
            self._typed += key.text
        elif re.fullmatch(r"Alt\+[1-9]", spelling := _spell(key)):
            # In a tape that chord changes the workspace, so its bytes stand for it.
            self.add(f"Type {quote(chr(NamedKey.ESCAPE) + spelling[-1])}", now)
        elif spelling:
            if self._pressed[0] != spelling or self._pressed[1] == MOST_REPEATS:
                self._flush()
            self._pressed = (spelling, self._pressed[1] + 1)

    def paste(self, data: bytes, now: float) -> None:
        line = f"Paste {quote(data[:MAX_BYTES].decode(errors='replace').replace(chr(0), ''))}"
        self.add(line, now)

    def replace_last(self, old: str, new: str) -> bool:
        """Says whether it did, which it does only if nothing has come after `old`."""
        if is_last := self._lines[-1:] == [old] and not (self._typed or self._pressed[1]):
            self._size -= len(self._lines.pop().encode()) + 1
            self._append(new)
        return is_last

    def add(self, line: str, now: float) -> None:
        self._pause(now)
        self._flush()
        fits = self._size + len(line.encode()) < MAX_BYTES - _ROOM_FOR_A_LINE // 2
        self._append(line if fits else f"# A {line.split()[0]} was too long to record.")

    def note(self, remark: str) -> None:
        """A comment, unless it was just made."""
        self._flush()
        if self._lines[-1:] != [f"# {remark}"]:
            self._append(f"# {remark}")

    def _pause(self, now: float) -> None:
        gap = 0 if self._last_time is None else now - self._last_time
        self._last_time = now
        if gap >= _PAUSES[0]:
            self._flush()
            self._append(f"Sleep {format_duration(round(min(gap, _PAUSES[1]), 1))}")

    def _flush(self) -> None:
        spelling, count = self._pressed
        if self._typed:
            self._append(f"Type {quote(self._typed)}")
        elif count:
            self._append(spelling if count == 1 else f"{spelling} {count}")
        self._typed, self._pressed = "", ("", 0)

    def _append(self, line: str) -> None:
        self._lines.append(line)
        self._size += len(line.encode()) + 1


def _spell(key: Key) -> str:
    """Empty for a key that a tape cannot name."""
    chord = next(iter(chords_of(key)), "")
    spelling = "+".join(_SPELLINGS.get(part, part) for part in chord.split("+"))
    nameable = spelling in KEY_NAMES or spelling.startswith(("Ctrl+", "Alt+", "Shift+", "Super+"))
    return spelling if nameable and not key.held & (Mod.HYPER | Mod.META) else ""
