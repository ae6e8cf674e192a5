"""What is declared about a reference: what it shows, what it lacks, and where it differs."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from tuios_py.fuzz.vt.case import Case, Size, Step, apply, cut
from tuios_py.fuzz.vt.dump import Dumper
from tuios_py.fuzz.vt.verdict import field
from tuios_py.vt import Row, Terminal
from tuios_py.vt.cell import KIND, TAIL
from tuios_py.vt.parser import ESC, GROUND, OSC_STRING

CSI = r"\x1b\["

# A sequence up to its final byte, in which a parser runs or skips whatever is not printable.
_HEAD = re.compile(rb"\x1b[^\x1b -~\x80-\x9f]*(?:[\[P][^\x1b@-~\x80-\x9f]*)?(?=.)")
# What a string may hold and a parser leaves out of it.
_SKIPPED = re.compile(r"[\x00-\x06\x08-\x17\x19\x1c-\x1f](?=.)", re.DOTALL)


class Moment:
    """The one byte or resize at which two emulators parted for good: the last step of `case`."""

    def __init__(self, case: Case, differing: list[str]) -> None:
        last = case.steps[-1] if case.steps else b""
        self.size = last if isinstance(last, Size) else None
        self.output = b"".join(step for step in case.steps if isinstance(step, bytes))
        self.before = case.with_steps(case.steps[:-1]).replay()
        self.after = case.replay()
        self.sequence = "" if self.size else _last_sequence(case)
        self.fields = frozenset(map(field, differing))
        self.screens_agree = not any(re.search(r" row \d", name) for name in differing)

    def matches(self, pattern: str) -> bool:
        """Whether the character or escape sequence that this byte is part of ends so."""
        plain = _SKIPPED.sub("", self.sequence)
        spellings = self.sequence, plain, re.sub(r"(?<!\d)0+(?=\d)", "", plain)
        return any(re.search(f"(?:{pattern})\\Z", each, re.DOTALL) for each in spellings)

    @property
    def prints(self) -> bool:
        """Whether the byte ends a character, well formed or not, or repeats one."""
        is_text = "\x1b" not in self.sequence and self.sequence >= " "
        return is_text or bool(self.before.parser.partial) or self.matches(rf"{CSI}\d*b")

    @property
    def code(self) -> int:
        """The code point that is printed, or 0."""
        if self.matches(rf"{CSI}\d*b"):
            return self.before.state.last_printed
        return ord(self.sequence[-1]) if self.prints and self.sequence else 0

    @property
    def cell_before_cursor(self) -> str:
        cursor, row = self.before.state.screen.cursor, self.before.state.screen.cursor_row()
        x = cursor.x if cursor.pending_wrap else cursor.x - 1
        return "" if x < 0 else row.text_of(x - (row.cells[x] & KIND == TAIL))

    @property
    def changes_width(self) -> bool:
        return self.after.cols != self.before.cols

    @property
    def main_rows(self) -> list[Row]:
        """History and the main screen, before."""
        return self.before.state.main.history.unpacked() + self.before.state.main.rows

    def signature(self) -> str:
        if self.size:
            cause = "a resize"
        elif "\x1b" in self.sequence:
            cause = "ESC " + re.sub(r"[^ -/<-~]", "", self.sequence.rpartition("\x1b")[2])[:4]
        else:
            cause = "text" if self.prints else repr(self.sequence)
        return f"{min(self.fields - {'text'}, default='text')} differs after {cause.strip()}"


def _last_sequence(case: Case) -> str:
    """The bytes since the parser was last at rest, with C1 controls in their ESC form."""
    terminal, sequence = case.terminal(), b""
    for step in cut(case.steps, 1):
        if terminal.parser.state == GROUND and not terminal.parser.partial:
            sequence = b""
        if isinstance(step, bytes):
            is_c1 = GROUND < terminal.parser.state < OSC_STRING and 0x80 <= step[0] < 0xA0
            sequence += bytes([ESC, step[0] - 0x40]) if is_c1 else step
        apply(terminal, step)
    sequence = _HEAD.sub(lambda head: re.sub(rb"[^\x1b -~]", b"", head[0]), sequence)
    return sequence.decode(errors="replace")


Explanation = Callable[[Moment], bool]
Condition = Callable[[Terminal, str], bool]


class Difference(NamedTuple):
    """A deliberate difference, or a bug of the reference."""

    name: str
    reason: str
    example: Case
    explains: Explanation


class Gap(NamedTuple):
    """A character or sequence that a reference implements, but not in some state."""

    name: str
    reason: str
    example: Case
    applies: Condition


class Profile:
    """`lacks` has a pattern and an example for each kind of sequence that is not implemented.

    `dumper` dumps as much of our state as the reference can show of its own.
    """

    def __init__(self, lacks: dict[str, str], dumper: Dumper, resizes: bool = True):
        self.lacks = lacks
        self.dumper = dumper
        self.resizes = resizes
        self.differences: list[Difference] = []
        self.gaps: list[Gap] = []

    def lacks_when(self, example: Case) -> Callable[[Condition], Condition]:
        """Declare a gap: a function that knows it by the state and what comes next."""

        def declare(applies: Condition) -> Condition:
            name = applies.__name__.replace("_", " ")
            self.gaps.append(Gap(name, applies.__doc__ or "", example, applies))
            return applies

        return declare

    def differs(self, example: Case) -> Callable[[Explanation], Explanation]:
        """Declare a difference: a function that knows it when it sees it, documented with why."""

        def declare(explains: Explanation) -> Explanation:
            name = explains.__name__.replace("_", " ")
            self.differences.append(Difference(name, explains.__doc__ or "", example, explains))
            return explains

        return declare

    @cached_property
    def _lacked(self) -> re.Pattern[str]:
        return re.compile("|".join(self.lacks), re.DOTALL)

    def implemented(self, steps: Iterable[Step], terminal: Terminal) -> Iterator[Step]:
        """These steps without what it lacks. The caller gives each to `terminal` in turn."""
        for step in steps:
            if isinstance(step, Size):
                yield from [step] * self.resizes
            elif not self._lacked.search(text := step.decode(errors="replace")):
                if not self.gaps:
                    yield step
                    continue
                for part in [text] if "\x1b" in text else text:
                    if not self._has_gap(terminal, part):
                        yield part.encode()

    def _has_gap(self, terminal: Terminal, sequence: str) -> bool:
        return any(gap.applies(terminal, sequence) for gap in self.gaps)

    def explain(self, moment: Moment) -> str | None:
        # Mutations and cut sequences can spell what no single step does.
        lacked = moment.matches(self._lacked.pattern) or (moment.size and not self.resizes)
        if lacked or (moment.sequence and self._has_gap(moment.before, moment.sequence)):
            return "outside the profile"
        return next((each.name for each in self.differences if each.explains(moment)), None)
