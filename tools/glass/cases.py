"""What is printed: words whose letters are known, and the emulator's generated cases."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from tools.glass.words import WORDS
from tuios_py.fuzz.vt import generator
from tuios_py.fuzz.vt.case import Size
from tuios_py.vt import Mode, Terminal
from tuios_py.vt.events import Reply
from tuios_py.vt.unicode import summed_width

_LOOKS = ["", "1;31", "4:3;58:5:196;32", "3;38;2;1;2;3;44", "7;9", "4:2;53"]
# tmux keeps 21 bytes in a cell.
_TOO_MANY_MARKS = "\u0301".encode() * 8


class Case(NamedTuple):
    name: str
    output: bytes
    # All that the pane must show, in order. Without it, the pane's own account is believed.
    text: str | None = None


def word_cases(size: Size) -> Iterator[Case]:
    """Each script's words one to a row, and then as a paragraph that fills its rows."""
    for script, words in WORDS.items():
        random = Random(script)
        styled = [f"\x1b[0;{random.choice(_LOOKS) or 0}m{word}\x1b[m" for word in words.split()]
        rows = "\r\n".join(f"{word}." for word in styled)
        text = ".".join(words.split()) + "."
        yield Case(f"{script} words", rows.encode(), text)
        # The pane then keeps clusters whole, and the painter has to make room.
        yield Case(f"{script} words, with mode 2027 set", f"\x1b[?2027h{rows}".encode(), text)
        count = size.cols * (size.rows - 3) // (summed_width(words) + 1)
        if script != "Emoji":  # Where a flag takes four cells, a full row has no room for one.
            paragraph = " ".join(styled * count)
            yield Case(f"{script} paragraph", paragraph.encode(), words * count)


def generated_case(seed: int, size: Size) -> Case:
    """Without the steps that act outside the pane's cells, such as notices and new colours."""
    kept = b""
    for step in generator.generate(seed, size).steps:
        if (
            isinstance(step, bytes)
            and _TOO_MANY_MARKS not in step
            and _only_draws(kept + step, size)
        ):
            kept += step
    return Case(f"seed {seed}", kept)


def _only_draws(output: bytes, size: Size) -> bool:
    terminal = Terminal(*size)
    events = terminal.feed(output)
    return all(isinstance(event, Reply) for event in events) and not (
        terminal.state.colors.redefined
        or terminal.synchronized
        or terminal.mode(Mode.REVERSE_VIDEO)
    )
