"""Prompts and the output between them, as a shell marks them with OSC 133."""

from collections.abc import Iterator

from tuios_py.errors import TuiosError
from tuios_py.history.selection import Selection, Unit
from tuios_py.history.text import Point, Text
from tuios_py.vt.row import OUTPUT, PROMPT

_HOW_TO_MARK = "To have the shell mark them, see: tuios shell-integration --help"


def prompts(text: Text, row: int, step: int) -> Iterator[int]:
    """The rows on which prompts start, going up or down from beside `row`."""
    return _marked(text, row + step, step, PROMPT)


def no_prompt(text: Text, step: int) -> TuiosError:
    if next(prompts(text, text.end, -1), None) is None:
        return TuiosError("No prompt is marked in this pane.", _HOW_TO_MARK)
    return TuiosError(f"There is no {'earlier' if step < 0 else 'later'} prompt.")


def output_at(text: Text, row: int) -> Selection:
    """The output of the command to which `row` belongs, be it a row of its prompt or output."""
    prompt = next(_marked(text, row, -1, PROMPT), None)
    start = None if prompt is None else next(_marked(text, prompt + 1, 1, PROMPT | OUTPUT), None)
    return last_output(text, row) if start is None else _output_from(text, start)


def last_output(text: Text, row: int) -> Selection:
    """The output that began last, as seen from `row`."""
    start = next(_marked(text, row, -1, OUTPUT), None)
    if start is None:
        raise TuiosError("No command's output is marked in this history.", _HOW_TO_MARK)
    return _output_from(text, start)


def _output_from(text: Text, start: int) -> Selection:
    stop = next(_marked(text, start, 1, PROMPT), text.last + 1)
    while stop > start and text.cells(stop - 1)[0][1] == "\n":
        stop -= 1
    if stop <= start:
        raise TuiosError("That command printed nothing.")
    return Selection(Point(start, 0), Point(stop - 1, 0), Unit.LINE)


def _marked(text: Text, row: int, step: int, marks: int) -> Iterator[int]:
    while text.has(row):
        if text.flags(row) & marks:
            yield row
        row += step
