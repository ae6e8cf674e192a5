"""The layer of a Terminal that reads its screen and its modes."""

from wcwidth import wcswidth

from tuios_py.harness.emulators import HISTORY
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.modes import DIRTY_MODES, Modes
from tuios_py.harness.program import Program
from tuios_py.harness.screen import Cell, Cursor, Region, Screen, crop, framed, visible_text

__tracebackhide__ = True


class View(Program):
    def __str__(self) -> str:
        with self._lock:
            state = self.exit_status or "is running"
            if crash := self.crash():
                state = f"{state} after {crash}"
            return f"{self.trace.command} {state}\n{framed(self.lines, self.size[0])}"

    def is_shown_in(self, error: BaseException | None) -> bool:
        """Whether an error's message already holds this screen."""
        return self.trace.has_raised(error) and "\n┌" in str(error)

    @property
    def lines(self) -> list[str]:
        """Every row's text, without trailing blanks. Concealed text is blank."""
        with self._lock:
            if self._pump.transcript.facts().has_concealed:
                return [self._line(y) for y in range(self.size[1])]
            return self._emulator.lines()

    def lines_in(self, region: Region) -> list[str]:
        with self._lock:
            columns, rows = region.on(self.size)
            return [visible_text(crop(self.row(y), columns)) for y in rows]

    @property
    def history(self) -> list[str]:
        """The last thousand rows that have scrolled off the top, the oldest first."""
        with self._lock:
            return [self._line(y) for y in range(-min(self._emulator.history_size(), HISTORY), 0)]

    @property
    def text(self) -> str:
        """The rows joined by newlines, without the empty ones at the end."""
        return "\n".join(self.lines).rstrip("\n")

    def line(self, y: int) -> str:
        with self._lock:
            return self._line(range(self.size[1])[y])

    def _line(self, y: int) -> str:
        line = self._emulator.line(y)
        # Reading cells is slow, so do it only for a row that needs it.
        if line and self._pump.transcript.facts().has_concealed and self._emulator.conceals(y):
            return visible_text(self._emulator.row(y))
        return line

    def row(self, y: int) -> list[Cell]:
        with self._lock:
            return self._emulator.row(range(self.size[1])[y])

    def cell(self, x: int, y: int) -> Cell:
        return self.row(y)[x]

    def find(self, text: str) -> tuple[int, int] | None:
        """The column and row where `text` first appears."""
        for y, line in enumerate(self.lines):
            if text in line:
                return wcswidth(line[: line.index(text)]), y
        return None

    def screen(self) -> Screen:
        with self._lock:
            cells = tuple(tuple(self.row(y)) for y in range(self.size[1]))
            return Screen(cells, self.cursor, tuple(self.images))

    @property
    def images(self) -> list[ScreenImage]:
        """Those on the screen, from back to front."""
        with self._lock:
            return self._emulator.images()

    @property
    def cursor(self) -> Cursor:
        with self._lock:
            shape = self._pump.transcript.facts().cursor_shape
            return Cursor(*self._emulator.cursor(), self.mode(25), shape)

    @property
    def title(self) -> str:
        with self._lock:
            return self._emulator.title()

    @property
    def bells(self) -> int:
        """How often the bell has rung."""
        with self._lock:
            return self._emulator.bells

    @property
    def clipboard(self) -> str | None:
        """What the program last copied with OSC 52."""
        with self._lock:
            copied = self._emulator.clipboard
        return None if copied is None else copied.decode(errors="replace")

    def mode(self, number: int) -> bool:
        """Whether a DEC private mode is set, such as 1049 or 2004."""
        with self._lock:
            return self._emulator.mode(number)

    @property
    def kitty_flags(self) -> int:
        with self._lock:
            return self._emulator.kitty_flags()

    @property
    def modify_other_keys(self) -> int:
        with self._lock:
            return self._pump.transcript.facts().modify_other_keys

    @property
    def input_modes(self) -> Modes:
        """What the program has asked of the keyboard and the mouse at this moment."""
        with self._lock:
            facts = self._pump.transcript.facts()
            return Modes(
                application_cursor=self.mode(1),
                backspace_sends_bs=self.mode(67),
                newline_mode=self._emulator.mode(20, ansi=True),
                kitty_flags=self.kitty_flags,
                modify_other_keys=facts.modify_other_keys,
                mouse_tracking=facts.mouse_tracking,
                mouse_format=facts.mouse_format,
                bracketed_paste=self.mode(2004),
                focus_reports=self.mode(1004),
                wheel_sends_arrows=self.mode(1007) and any(map(self.mode, (47, 1047, 1049))),
            )

    def dirty_modes(self) -> list[str]:
        """What the program has switched that would trouble the next one."""
        with self._lock:
            dirty = [
                f"{name} (mode {number})"
                for number, (harmful, name) in DIRTY_MODES.items()
                if self.mode(number) == harmful
            ]
            others = {
                "kitty keyboard flags": self.kitty_flags,
                "modifyOtherKeys": self.modify_other_keys,
                # Programs cannot ask for the shape, so many restore a block, not the default.
                "cursor shape": self.cursor.shape > 2,
            }
        return dirty + [name for name, changed in others.items() if changed]
