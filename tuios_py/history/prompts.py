"""Prompts and the output between them, as a shell marks them with OSC 133."""

from collections.abc import Iterator
from typing import NamedTuple

from tuios_py.errors import TuiosError
from tuios_py.history.selection import Selection
from tuios_py.history.text import Point, Text
from tuios_py.vt.packing import joined_text
from tuios_py.vt.row import OUTPUT, PROMPT

_HOW_TO_MARK = "To have the shell mark them, see: tuios shell-integration --help"
_COMMAND_ROWS = 10


class Command(NamedTuple):
    row: int
    text: str  # with its prompt
    output: range


def prompts(text: Text, row: int, step: int) -> Iterator[int]:
    """The rows on which prompts start, going up or down from beside `row`."""
    return text.marked(row + step, step, PROMPT)


def no_prompt(text: Text, step: int) -> TuiosError:
    if next(prompts(text, text.end, -1), None) is None:
        return TuiosError("No prompt is marked in this pane.", _HOW_TO_MARK)
    return TuiosError(f"There is no {'earlier' if step < 0 else 'later'} prompt.")


def output_at(text: Text, row: int) -> Selection:
    """The output of the command to which `row` belongs, be it a row of its prompt or output."""
    prompt = next(text.marked(row, -1, PROMPT), None)
    start = None if prompt is None else next(text.marked(prompt + 1, 1, PROMPT | OUTPUT), None)
    return last_output(text, row) if start is None else _output_from(text, start)


def last_output(text: Text, row: int) -> Selection:
    """The output that began last, as seen from `row`."""
    start = next(text.marked(row, -1, OUTPUT), None)
    if start is None:
        raise TuiosError("No command's output is marked in this history.", _HOW_TO_MARK)
    return _output_from(text, start)


def commands(text: Text) -> Iterator[Command]:
    """The newest first. A prompt at which nothing was run is left out."""
    below = text.last + 1
    for prompt in prompts(text, text.end, -1):
        start = next(text.marked(prompt + 1, 1, PROMPT | OUTPUT), None)
        if start is not None and text.flags(start) & OUTPUT:
            typed = joined_text(text.packed_rows(range(prompt, start)[:_COMMAND_ROWS]))
            output = _without_blank_end(text, range(start, below))
            yield Command(prompt, " ".join(typed.decode().split()), output)
        below = prompt


def _output_from(text: Text, start: int) -> Selection:
    stop = next(text.marked(start, 1, PROMPT), text.last + 1)
    if not (rows := _without_blank_end(text, range(start, stop))):
        raise TuiosError("That command printed nothing.")
    # Not whole lines: after output that ends in mid-row, zsh and fish wrap their way to the prompt.
    return Selection(Point(start, 0), Point(rows[-1], text.cols - 1))


def _without_blank_end(text: Text, rows: range) -> range:
    while rows and text.is_blank(rows[-1]):
        rows = rows[:-1]
    return rows
